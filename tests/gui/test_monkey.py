"""For a long run: MONKEY_ACTIONS=20000 MONKEY_SEED=1 pytest tests/gui/test_monkey.py

With MONKEY_HASTY=1 it does not wait for the window, so the seed no longer repeats a run.
"""

import os

import pytest
from PySide6.QtWidgets import QDialog, QLabel, QLineEdit, QPlainTextEdit

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.documents.recovery import Autosave
from perceptron_gui.gui.exercises import form_dialog
from perceptron_gui.gui.lecture import presenter
from perceptron_gui.gui.state import document, editor
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.state.view_options import ViewState
from tests.gui.ledger import LostWork, points_of
from tests.gui.likeness import Leak
from tests.gui.monkey.classroom_moves import (
    add_scene,
    end_lecture,
    enter_lesson,
    exercise,
    form,
    present,
)
from tests.gui.monkey.data_moves import add_drawing, name_class, pictures, rename_class
from tests.gui.monkey.file_moves import close, example, kill, new, race, reopen
from tests.gui.monkey.pace import Hasty, Patient
from tests.gui.monkey.player import Monkey
from tests.gui.monkey.run_moves import keep, remove_tile
from tests.gui.monkey.window_moves import hidden_space

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "300"))
SEED = int(os.environ.get("MONKEY_SEED", "0"))
PACE = Hasty if os.environ.get("MONKEY_HASTY") else Patient


@pytest.mark.timeout(600 + ACTIONS)
@pytest.mark.parametrize("on_pictures", [False, True])
def test_random_use_loses_no_work_and_raises_no_exception_or_qt_warning(
    qtbot, tmp_path, on_pictures
):
    monkey = Monkey(SEED, tmp_path, PACE)
    monkey.prefers_pictures = on_pictures
    try:
        with qtbot.captureExceptions() as exceptions:
            monkey.play(ACTIONS // 2)
    finally:
        monkey.stop()
    if exceptions:
        raise ExceptionGroup("in the window", [error for _kind, error, _trace in exceptions[:20]])
    assert len(monkey.done) > 20  # kinds of move


def do_nothing(*_arguments):
    return None


def agree(*_arguments):
    return True


def play(monkey, moves):
    monkey.ledger.patience = 1
    try:
        for move in moves:
            monkey.do(move)
    finally:
        monkey.stop()


@pytest.mark.parametrize(
    ("owner", "method", "fault", "moves"),
    [
        (Document, "allows", agree, [keep, name_class, remove_tile] * 8),
        (Document, "releases", agree, [name_class, enter_lesson, close]),
        (Autosave, "_write", do_nothing, [name_class, kill]),
        (document, "own_points", lambda experiment: frozenset(), [pictures, add_drawing, new]),
        (Controller, "keep_draft", do_nothing, [form] * 12),
        (form_dialog, "_show", do_nothing, [form] * 12),
        (document, "own_text", lambda experiment: frozenset(), [form, new] * 12),
        (Dataset, "renamed", lambda dataset, *name: dataset, [rename_class] * 40),
        (presenter, "keep_copy", do_nothing, [*[add_scene] * 4, present, name_class, end_lecture]),
    ],
)
def test_the_monkey_notices_a_planted_loss(tmp_path, monkeypatch, owner, method, fault, moves):
    monkeypatch.setattr(owner, method, fault)
    with pytest.raises(LostWork):
        play(Monkey(0, tmp_path), moves)


@pytest.mark.parametrize("kind", [QLineEdit, QPlainTextEdit])
def test_the_monkey_notices_a_new_dialog_that_forgets(tmp_path, kind):
    monkey = Monkey(0, tmp_path)

    def ask(monkey):
        dialog = QDialog(monkey.window)
        kind(dialog)
        dialog.exec()

    with pytest.raises(LostWork):
        play(monkey, [ask] * 12)


def test_the_monkey_notices_a_view_that_outlives_new(tmp_path, monkeypatch):
    monkeypatch.setattr(ViewState, "start_afresh", do_nothing)
    with pytest.raises(Leak, match="'view', 'hidden'"):
        play(Monkey(0, tmp_path), [hidden_space, new])


def test_the_monkey_notices_a_file_that_forgets_its_view(tmp_path, monkeypatch):
    monkeypatch.setattr(editor, "show_stored", do_nothing)
    with pytest.raises(Leak, match="'view', 'hidden'"):
        play(Monkey(0, tmp_path), [hidden_space, reopen] * 3)


@pytest.mark.parametrize("move", [new, example, race, exercise])
def test_the_monkey_notices_a_leak_that_only_a_widget_holds(tmp_path, move):
    monkey = Monkey(0, tmp_path)
    monkey.views = ["compare"]
    monkey.window.commands.named["compare"].trigger()
    QLabel("left over", monkey.window.workspace.area.views.panel("compare")).show()
    with pytest.raises(Leak, match="left over"):
        play(monkey, [move] * 12)  # a demonstration among the examples replaces nothing


def test_drawn_pictures_come_back_after_a_kill(tmp_path):
    monkey = Monkey(0, tmp_path)
    monkey.answerer.buttons = ("restore",)
    monkey.starts_plainly = True
    try:
        for move in (pictures, add_drawing, add_drawing):
            monkey.do(move)
        drawn = points_of(monkey.window.controller.run.dataset)
        assert len(drawn) == 2 and drawn <= monkey.ledger.owed
        monkey.do(kill)
        assert points_of(monkey.window.controller.run.dataset) == drawn
    finally:
        monkey.stop()
