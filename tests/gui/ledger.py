"""What the user made, and a check that none of it is lost.

It looks only at the screen, the disk and the answers given, never at the document's own records.
"""

import time
from pathlib import Path

from PySide6.QtTest import QTest

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from perceptron_gui.gui.kit.preferences import app_folder
from perceptron_gui.i18n import _
from perceptron_gui.lessons.catalogue import built_in
from tests.gui.marks import is_given_up, marks_in, marks_shown

KILLED = "killed"  # begins the name of a copy that the monkey's kill left behind
_AN_ATTEMPT = 51  # so many points in a lesson or a demonstration are a try, and not work to keep
_ABOUT_WORK_SET_ASIDE = (
    "Your work from before the lesson is not saved. Save it first?",
    "Your own experiment is not saved. Save it first?",
)


class LostWork(AssertionError):
    pass


def points_of(dataset, rows=slice(None)):
    """A picture counts by its bytes, and only if it was drawn: there are thousands of others."""
    if dataset.picture:
        return set(map(bytes, dataset.pixels.bytes_at(dataset.drawn)))
    return set(map(tuple, dataset.points[rows].tolist()))


def in_forms(experiment):
    return marks_in(experiment.drafts, experiment.exercise and experiment.exercise.sheet)


def contents(experiment):
    """Points as pairs, names of classes, marks, and the weights at which a run's stretch begins."""
    found = in_forms(experiment)
    for each in (experiment.run, *experiment.pins):
        names = each.dataset.class_names
        found |= points_of(each.dataset) | set(names) | marks_in(names)
        for segment in each.segments:
            found.update(segment.state.parameters.tolist())
    return found


def recovery_copies(prefix=""):
    return sorted((app_folder() / "recovery").glob(f"{prefix}*.perceptron"))


def leave_behind(name, run):
    """A recovery copy whose window is gone. Returns the place of its lock."""
    (folder := app_folder() / "recovery").mkdir(parents=True, exist_ok=True)
    save_experiment(folder / f"{name}.perceptron", Experiment(run))
    return folder / f"{name}.lock"


def live_copies():
    return sorted((app_folder() / "live-changes").glob("*.perceptron"))


def points_in_copies():
    return sorted(len(load_experiment(path).run.dataset) for path in recovery_copies())


def drafts_in_copies():
    return [draft for path in recovery_copies() for draft in load_experiment(path).drafts.values()]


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
        self._opened_tables = set()
        self._typed_in = {}  # the kind of dialog, for each mark
        self._open = {}  # the marks that each open dialog has shown

    @property
    def recovery_offered(self):
        return any("Restore" in question for question, _button in self.answers)

    def see(self, dialog):
        """A dialog must show again what was typed into it, for as long as the window has that."""
        if dialog in self._open:
            return
        self._open[dialog] = marks_shown(dialog)
        dialog.finished.connect(lambda: self._closed(dialog))
        due = {mark for mark in self._in_forms if self._typed_in.get(mark) is type(dialog)}
        self._not_shown |= (due & self.owed) - self._open[dialog]

    def typed(self, mark, dialog):
        self.see(dialog)
        self._open[dialog].add(mark)
        self._typed_in[mark] = type(dialog)

    def _closed(self, dialog):
        """What the user typed over is given up. What still stands in a field is owed."""
        standing = marks_shown(dialog) & self._typed_in.keys()
        shown = self._open.pop(dialog, set())
        if not is_given_up(dialog):
            self.made = self.made - shown | standing
            self.owed = self.owed - shown | standing

    def before(self, window):
        controller = window.controller
        experiment = controller.document.shown.experiment
        self._screen, self._in_forms = contents(experiment), in_forms(experiment)
        self._not_shown = set()
        # In this window's language: after a close, the next one may have another.
        self._about_work_set_aside = set(map(_, _ABOUT_WORK_SET_ASIDE))
        self._dataset, self._pins = controller.run.dataset, experiment.pins
        self._lecture = window.lectures if window.lectures.active else None
        self._scenes = self._scene_files() if self._lecture else set()
        self.answers = []

    def after(self, window, edited):
        """`edited`: the action was the user's own edit of points, or the undoing of an edit."""
        controller = window.controller
        if window.windowFilePath().endswith(".csv"):
            self._opened_tables.add(Path(window.windowFilePath()))
        if self._not_shown:
            raise LostWork(f"a dialog opened without {self._not_shown.pop()}")
        if self._lecture:
            self._expect_an_undisturbed_lecture(window)
        experiment, visit = controller.document.shown.experiment, controller.document.visit
        dataset, screen = controller.run.dataset, contents(experiment)
        gone = self._screen - screen
        self._seen |= self._screen
        self.made |= points_of(dataset, dataset.drawn) - self._seen
        if edited and len(moved := points_of(dataset) - self._seen) == 1:
            self.made |= moved

        if edited:
            self.owed -= gone - self._in_forms
        elif self._dataset.points is dataset.points:  # the user changed the model, or reset it
            self.owed -= {item for item in gone if isinstance(item, float)}
        trying = visit and not window.lectures.active and not controller.document.path
        if trying and dataset.drawn.sum() <= _AN_ATTEMPT:
            self.made -= points_of(dataset)
            self.owed -= points_of(dataset)
        discarded = [question for question, button in self.answers if button == "discard"]
        if discarded and self.recovery_offered:
            self.owed &= screen | self.saved() | self._held_by(recovery_copies())
        elif discarded and self.answers[-1][1] != "cancel":
            self.owed -= gone
            if self._about_work_set_aside.intersection(discarded):
                self.owed &= screen | self._screen | self.saved()
        self.owed |= self.made & screen

        # Outside a visit, the window's own copy is about to be overwritten with the screen.
        self.expect_copy_of(self.owed - screen, "" if visit else KILLED)
        self.owed -= self._held_by(live_copies()) - screen  # of which only the newest are kept
        if not window.isWindowModified() and (unsaved := (self.owed & screen) - self.saved()):
            raise LostWork(f"the title has no *, but no file holds {unsaved.pop()}")
        if not len(dataset) or len(experiment.pins) < len(self._pins):
            self.owed -= gone  # cleared or unpinned while it was safe; Save may now drop it

    def _expect_an_undisturbed_lecture(self, window):
        if self._scenes - self._scene_files():
            raise LostWork("a scene was written over")
        asked = [question for question, button in self.answers if button in ("save", "discard")]
        goes_on = window.lectures is self._lecture and self._lecture.active
        if goes_on and set(asked) - self._about_work_set_aside:
            raise LostWork(f"the class was asked {asked}")

    def _scene_files(self):
        """Whatever their numbers, which change when a scene is put between them."""
        statuses = (path.stat() for path in self.folder.glob("*/*.perceptron"))
        return {(status.st_size, status.st_mtime_ns) for status in statuses}

    def expect_copy_of(self, items, prefix=""):
        """Of those that no saved file holds. A copy is written shortly after an edit."""
        missing, deadline = items - self.saved(), time.monotonic() + self.patience
        while lost := missing and missing - self._held_by(recovery_copies(prefix) + live_copies()):
            if time.monotonic() > deadline:
                raise LostWork(f"{len(lost)} lost, such as {lost.pop()}, after {self.answers}")
            QTest.qWait(50)

    def saved(self):
        """A scene's title is in its name, and a class's name may come from an exported table."""
        paths = list(self.folder.rglob("*.perceptron"))
        tables = [path.read_bytes() for path in self._opened_tables if path.exists()]
        return self._held_by(paths) | marks_in([path.name for path in paths], tables)

    def _held_by(self, paths):
        found = set()
        for path in paths:
            try:
                key = (path, path.stat().st_mtime_ns)
                if key not in self._read:
                    self._read[key] = contents(load_experiment(path))
            except (OSError, UserError):  # a copy may go at any moment
                continue
            found |= self._read[key]
        return found
