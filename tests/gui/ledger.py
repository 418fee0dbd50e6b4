"""What the user made, and a check that none of it is lost.

It looks only at the screen, the disk and the answers given, never at the document's own records.
"""

import time

from PySide6.QtTest import QTest

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.gui.kit.preferences import app_folder
from perceptron_gui.i18n import _
from perceptron_gui.lessons.catalogue import built_in

KILLED = "killed"  # begins the name of a copy that the monkey's kill left behind
_ABOUT_WORK_SET_ASIDE = "Your work from before the lesson is not saved. Save it first?"


class LostWork(AssertionError):
    pass


def points_of(dataset, rows=slice(None)):
    return set(map(tuple, dataset.points[rows].tolist()))


def contents(run, pins):
    """Points as pairs, the names of classes, and the weights at which a stretch of a run begins."""
    found = set()
    for each in (run, *pins):
        found |= points_of(each.dataset) | set(each.dataset.class_names)
        for segment in each.segments:
            found.update(segment.state.parameters.tolist())
    return found


def recovery_copies(prefix=""):
    return sorted((app_folder() / "recovery").glob(f"{prefix}*.perceptron"))


class Ledger:
    def __init__(self, folder, patience=10):
        self.folder, self.patience = folder, patience
        self.made, self.owed = set(), set()
        self.answers = []  # (question, button) during this action
        stages = [stage for lesson in built_in().values() for stage in lesson.stages]
        # A snapped or typed point can fall on one of the app's own, and cannot be told from it.
        self._seen = {point[:2] for stage in stages for point in stage.task.draw}
        self._seen.update(*(points_of(stage.setup.dataset) for stage in stages))
        self._read = {}

    @property
    def recovery_offered(self):
        return any("Restore" in question for question, _button in self.answers)

    def before(self, window):
        controller, place = window.controller, window.tutor.place
        self._screen = contents(controller.run, controller.clock.pins)
        self._dataset, self._pins = controller.run.dataset, controller.clock.pins
        self._asked_to_draw = len(place.stage.task.draw) if place else 0
        self.answers = []

    def after(self, window, edited):
        """`edited`: the action was the user's own edit of points, or the undoing of an edit."""
        controller = window.controller
        dataset, screen = controller.run.dataset, contents(controller.run, controller.clock.pins)
        gone = self._screen - screen
        self._seen |= self._screen
        self.made |= points_of(dataset, dataset.drawn) - self._seen
        if edited and len(moved := points_of(dataset) - self._seen) == 1:
            self.made |= moved

        if edited:
            self.owed -= gone
        elif self._dataset.points is dataset.points:  # the user changed the model, or reset it
            self.owed -= {item for item in gone if isinstance(item, float)}
        if window.tutor.active and 0 < self._dataset.drawn.sum() <= self._asked_to_draw:
            self.owed -= gone & points_of(self._dataset)  # the lesson dictated them
        discarded = [question for question, button in self.answers if button == "discard"]
        if discarded and self.recovery_offered:
            self.owed &= screen | self.saved() | self._held_by(recovery_copies())
        elif discarded and self.answers[-1][1] != "cancel":
            self.owed -= gone
            if _(_ABOUT_WORK_SET_ASIDE) in discarded:
                self.owed &= screen | self._screen | self.saved()
        self.owed |= self.made & screen

        # Outside a lesson, the window's own copy is about to be overwritten with the screen.
        self.expect_copy_of(self.owed - screen, "" if window.tutor.active else KILLED)
        if not window.isWindowModified() and (unsaved := (self.owed & screen) - self.saved()):
            raise LostWork(f"the title has no *, but no file holds {unsaved.pop()}")
        if not len(dataset) or len(controller.clock.pins) < len(self._pins):
            self.owed -= gone  # cleared or unpinned while it was safe; Save may now drop it

    def expect_copy_of(self, items, prefix=""):
        """Of those that no saved file holds. A copy is written shortly after an edit."""
        missing, deadline = items - self.saved(), time.monotonic() + self.patience
        while lost := missing and missing - self._held_by(recovery_copies(prefix)):
            if time.monotonic() > deadline:
                raise LostWork(f"{len(lost)} lost, such as {lost.pop()}, after {self.answers}")
            QTest.qWait(50)

    def saved(self):
        return self._held_by(self.folder.glob("*.perceptron"))

    def _held_by(self, paths):
        found = set()
        for path in paths:
            try:
                key = (path, path.stat().st_mtime_ns)
                if key not in self._read:
                    experiment = load_experiment(path)
                    self._read[key] = contents(experiment.run, experiment.pins)
            except (OSError, UserError):  # a copy may go at any moment
                continue
            found |= self._read[key]
        return found
