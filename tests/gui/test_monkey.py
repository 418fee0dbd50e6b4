"""For a long run: MONKEY_ACTIONS=20000 MONKEY_SEED=1 pytest tests/gui/test_monkey.py"""

import os

import pytest

from tests.gui.monkey import Monkey

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "300"))


@pytest.mark.timeout(120 + ACTIONS // 4)
def test_random_use_raises_no_exception_and_no_qt_warning(qtbot, tmp_path, qtlog):
    monkey = Monkey(int(os.environ.get("MONKEY_SEED", "0")), tmp_path)
    try:
        with qtbot.captureExceptions() as exceptions:
            monkey.play(ACTIONS)
    finally:
        monkey.stop()
    if exceptions:
        raise ExceptionGroup("in the window", [error for _kind, error, _trace in exceptions[:20]])
    assert monkey.done.total() == ACTIONS
