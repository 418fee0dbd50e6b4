from threading import Event

import pytest
from PySide6.QtCore import QObject

from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.latest_job import LatestJob


@pytest.mark.parametrize(("cancel", "expected"), [(False, ["first", 4]), (True, [4])])
def test_only_the_newest_request_follows_the_running_one(qtbot, cancel, expected):
    owner, results, gate = QObject(), [], Event()
    latest = LatestJob(owner, Jobs(owner))
    latest.follow(lambda progress: gate.wait() and "first", results.append, moving=True)
    if cancel:
        latest.cancel()
    for number in range(5):
        latest.follow(lambda progress, number=number: number, results.append, moving=True)
    gate.set()
    qtbot.waitUntil(lambda: not latest.busy)
    assert results == expected


def test_a_new_start_neither_waits_for_the_old_job_nor_shows_its_result(qtbot):
    owner, results, gate = QObject(), [], Event()
    latest = LatestJob(owner, jobs := Jobs(owner))
    latest.start(lambda progress: gate.wait(10) and "old", results.append)
    latest.start(lambda progress: "new", results.append)
    qtbot.waitUntil(lambda: not latest.busy)
    assert jobs.busy
    gate.set()
    qtbot.waitUntil(lambda: not jobs.busy)
    assert results == ["new"]
