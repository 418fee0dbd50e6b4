import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from perceptron_gui.core.recipe import Recipe
from perceptron_gui.files.experiment.archive import Experiment, load_experiment
from perceptron_gui.gui.app import begin
from perceptron_gui.gui.kit.preferences import app_folder
from tests.files.exported_runs import start
from tests.gui.answers import CELLS, accept_preview, answering, choose
from tests.gui.driver import CTRL
from tests.gui.ledger import recovery_copies


def test_save_new_and_reopen_from_the_recent_files(drawn, path):
    window, controller = drawn.window, drawn.controller
    drawn.train(9)
    controller.comparing.keep()
    drawn.train(-4)
    assert window.isWindowModified()
    with answering(path.with_suffix("")):
        drawn.key(Qt.Key.Key_S, CTRL)
    assert window.windowTitle().startswith(path.name) and not window.isWindowModified()
    with answering():
        choose(window, "New")
        assert (len(drawn.run.dataset), controller.clock.lineup.others) == (200, ())
        choose(window, "Open recent", "我的")
    run = drawn.run
    assert (len(run.dataset), run.state.step, run.head.step) == (201, 5, 9)
    assert len(controller.clock.lineup.others) == 1
    drawn.train(2)
    assert not window.isWindowModified()  # still on the recorded timeline
    drawn.train(10)
    assert window.isWindowModified()
    with answering():
        choose(window, "Save")
    assert load_experiment(path).run.head.step == 17


def test_built_in_data_closes_without_a_question_and_leaves_no_copy(user):
    user.train(5)
    user.until(recovery_copies)
    with answering():
        assert user.window.close()
    assert not list((app_folder() / "recovery").iterdir())


@pytest.mark.parametrize("answers", [["cancel"], ["escape"], ["save", "escape"]])
def test_declining_keeps_the_points_and_the_window(drawn, answers):
    with answering(*answers, *answers):
        choose(drawn.window, "New")
        assert not drawn.window.close()
    assert len(drawn.run.dataset) == 201


def test_saving_from_the_question(drawn, path):
    with answering("save", path) as texts:
        choose(drawn.window, "New")
    assert texts == ["Your points are not saved. Save them first?"]
    assert (len(load_experiment(path).run.dataset), len(drawn.run.dataset)) == (201, 200)


def test_every_edit_of_points_is_worth_a_question_until_it_is_undone(user):
    data, documents = user.run.dataset, user.controller.document
    for edited in (data.without(0), data.moved(0, (0, 0)), data.renamed(0, "a")):
        user.controller.edit_points(edited)
        assert documents.unsaved
        user.controller.editor.undo()
        assert not documents.unsaved


def test_points_that_only_a_pin_holds_are_worth_a_question(drawn):
    drawn.controller.comparing.keep()
    drawn.controller.edit_points(drawn.run.dataset.without(slice(200, None)))
    with answering("cancel") as texts:
        choose(drawn.window, "New")
    assert "Your points" in texts[0] and drawn.controller.clock.lineup.others


def test_a_failed_save_discards_nothing(drawn, path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with answering("save", path, "ok") as texts:
        choose(drawn.window, "New")
    assert "Nothing was saved" in texts[1] and "No space" in texts[1]
    assert len(drawn.run.dataset) == 201 and drawn.window.isWindowModified()
    drawn.until(lambda: "No recovery copy" in drawn.toast)


def test_a_name_without_its_suffix_does_not_overwrite_unasked(drawn, path):
    path.write_bytes(b"old")
    with answering(path.with_suffix(""), "cancel") as texts:
        choose(drawn.window, "Save as")
    assert "already exists" in texts[0] and path.read_bytes() == b"old"


def test_other_data_is_not_saved_over_the_old_file(drawn, path):
    drawn.window.documents.save_to(path)
    drawn.controller.loader.load_recipe(Recipe.of(name="xor"))
    with answering("escape"):
        choose(drawn.window, "Save")
    assert len(load_experiment(path).run.dataset) == 201


def test_reopening_the_open_file_after_saving_shows_what_was_saved(drawn, path):
    drawn.window.documents.save_to(path)
    drawn.click_at(-2.5, 2.5)
    with answering("save"):
        drawn.window.documents.open_path(path)
    assert len(drawn.run.dataset) == 202


def test_a_file_that_is_damaged_leaves_the_work_alone(drawn, path):
    before = drawn.run
    with answering(path, "ok") as texts:
        path.write_bytes(b"PK")
        choose(drawn.window, "Open…")
    assert "damaged" in texts[0]
    assert drawn.run is before


def test_a_table_asks_once_it_is_read_and_is_then_safe_in_its_file(drawn, tmp_path):
    (table := tmp_path / "cells.tsv").write_text(CELLS)
    with answering("discard"):
        drawn.window.documents.open_path(table)
        accept_preview(drawn)
    assert drawn.run.dataset.columns == ("height", "weight")
    assert not drawn.controller.document.unsaved


def test_pasted_cells_count_as_unsaved(user):
    QGuiApplication.clipboard().setText(CELLS)
    user.key(Qt.Key.Key_V, CTRL)
    accept_preview(user)
    assert len(user.run.dataset) == 3 and user.controller.document.unsaved


def test_the_penguins(user):
    choose(user.window, "Open the penguins")
    accept_preview(user)
    assert len(user.run.dataset.classes) == 3 and not user.controller.document.unsaved


def test_a_window_does_not_take_a_live_window_s_work(drawn, second_window, path):
    drawn.until(recovery_copies)
    with answering():
        second_window.documents.offer_recovery()
        second_window.close()
    assert len(recovery_copies()) == 1
    drawn.window.documents.save_to(path)
    drawn.until(lambda: not recovery_copies())


KILLED = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QStandardPaths
from PySide6.QtTest import QTest
QStandardPaths.writableLocation = lambda kind: sys.argv[1]
from perceptron_gui.gui.app import application, open_window
application()
controller = open_window("en").controller
controller.edit_points(controller.run.dataset.added([7, 8], 1))
while not list(Path(sys.argv[1]).glob("*/recovery/*.perceptron")):
    QTest.qWait(20)
os.kill(os.getpid(), 9)
"""


def test_after_a_kill_the_work_is_offered_to_one_window(user, second_window):
    killed = subprocess.run([sys.executable, "-c", KILLED, app_folder().parent], timeout=100)
    assert killed.returncode in (-9, 9)
    with answering("later", "restore"):
        second_window.documents.offer_recovery()
        user.window.documents.offer_recovery()
        second_window.documents.offer_recovery()
    assert user.run.dataset.points[-1].tolist() == [7, 8]
    assert len(recovery_copies()) == 1 and user.window.isWindowModified()
    with answering("discard"):
        user.window.close()
    assert not recovery_copies()


def test_a_damaged_copy_stays_until_it_is_discarded(user):
    (app_folder() / "recovery").mkdir(parents=True)
    (app_folder() / "recovery" / "a.perceptron").write_bytes(b"")
    with answering("ok", "keep", "ok", "discard") as texts:
        user.window.documents.offer_recovery()
        user.window.documents.offer_recovery()
    assert "damaged" in texts[0] and "could not be read" in texts[1] and not recovery_copies()


def test_undoing_an_open_brings_back_the_unsaved_work(drawn, path):
    drawn.window.documents.save_to(path)
    drawn.click_at(-2.5, 2.5)
    with answering("discard"):
        drawn.window.documents.open_path(path)
    drawn.controller.editor.undo()
    assert len(drawn.run.dataset) == 202
    assert drawn.controller.document.path == path and drawn.controller.document.unsaved


def test_a_run_from_python_opens_without_a_file(user):
    run = start("spirals", hidden=3).complete()
    begin(user.window, Experiment(run), None)
    assert user.controller.run.state.parameters.tolist() == run.head.parameters.tolist()
    assert user.controller.document.path is None  # so Save asks for a name
