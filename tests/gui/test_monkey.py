"""For a long run: MONKEY_ACTIONS=20000 MONKEY_SEED=1 pytest tests/gui/test_monkey.py"""

import os

import pytest

from perceptron_gui.gui.documents.recovery import Autosave
from perceptron_gui.gui.state.document import Document
from tests.gui.ledger import LostWork
from tests.gui.monkey import Monkey

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "300"))


@pytest.mark.timeout(120 + ACTIONS // 4)
def test_random_use_loses_no_work_and_raises_no_exception_or_qt_warning(qtbot, tmp_path, qtlog):
    monkey = Monkey(int(os.environ.get("MONKEY_SEED", "0")), tmp_path)
    try:
        with qtbot.captureExceptions() as exceptions:
            monkey.play(ACTIONS)
    finally:
        monkey.stop()
    if exceptions:
        raise ExceptionGroup("in the window", [error for _kind, error, _trace in exceptions[:20]])
    assert monkey.done.total() == ACTIONS


@pytest.mark.parametrize(
    ("owner", "method", "answer", "moves"),
    [
        (Document, "allows", True, "pin name_class compare_row"),
        (Document, "releases", True, "enter_lesson name_class close"),
        (Autosave, "_write", None, "name_class kill"),
    ],
)
def test_the_monkey_notices_a_planted_fault(tmp_path, monkeypatch, owner, method, answer, moves):
    monkeypatch.setattr(owner, method, lambda *_arguments: answer)
    monkey = Monkey(0, tmp_path)
    monkey.ledger.patience = 1
    try:
        with pytest.raises(LostWork):
            for move in moves.split():
                monkey.do(getattr(monkey, move))
    finally:
        monkey.stop()
