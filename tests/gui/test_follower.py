from threading import Event

import pytest
from PySide6.QtCore import QObject

from perceptron_gui.gui.state.follower import Follower
from perceptron_gui.gui.state.jobs import Jobs


@pytest.mark.parametrize(("cancel", "expected"), [(False, ["first", 4]), (True, [4])])
def test_only_the_newest_request_follows_the_running_one(qtbot, cancel, expected):
    owner, results, gate = QObject(), [], Event()
    follower = Follower(owner, Jobs(owner), results.append)
    follower.ask(lambda progress: gate.wait() and "first", moving=True)
    if cancel:
        follower.cancel()
    for number in range(5):
        follower.ask(lambda progress, number=number: number, moving=True)
    gate.set()
    qtbot.waitUntil(lambda: not follower.busy)
    assert results == expected
