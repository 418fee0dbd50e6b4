"""What is open, which file holds it, and whether it may be replaced."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.lineup import Replay
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.experiment.exercise import Exercise
from perceptron_gui.files.file_names import file_stem
from perceptron_gui.gui.state.clock import Clock
from perceptron_gui.gui.state.own_work import Items, own_items, own_points, own_text, own_weights
from perceptron_gui.gui.state.sharing import changes_training
from perceptron_gui.i18n import _

Stamp = tuple[int, int, int] | None


def stamp_of(path: Path | None) -> Stamp:
    """It changes when the file does."""
    with suppress(OSError):
        if path:
            status = path.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
    return None


class Origin(NamedTuple):
    """Where the work came from, and how much of it can be had again."""

    clean: Experiment | None = None  # as it was opened or saved
    stored: Items = frozenset()  # what a file or a lesson holds too
    path: Path | None = None  # where Save writes
    stamp: Stamp = None  # of that file, when this window last read or wrote it
    table: Path | None = None  # that the points were read from
    typed: bool = False  # weights were typed; dragged ones are not worth a question
    example: bool = False  # from a book, whose settings would not suit other data
    exercise: Exercise | None = None  # that is being worked on
    spare_points: int | None = None  # up to so many drawn points are an attempt at a lesson's task

    @classmethod
    def of(cls, experiment: Experiment, path: Path | None = None, stamp: Stamp = None) -> "Origin":
        items = own_items(experiment)
        exercise = experiment.exercise
        if exercise and exercise.sheet.student:  # Save must not change what was handed in
            path = stamp = None
        return cls(experiment, items, path and path.absolute(), stamp, exercise=exercise)

    @property
    def guards_changes(self) -> bool:
        """Built-in data is not worth a question, but any change to a file or an exercise is."""
        return bool(self.path or self.exercise)

    @property
    def overwritten(self) -> bool:
        """Another window or program has changed or removed the file."""
        return stamp_of(self.path) != self.stamp

    @property
    def safe(self) -> Items:
        return frozenset() if self.overwritten else self.stored

    def kept(self, new: Experiment) -> "Origin":
        """This and the next two are each a `NextOrigin`: the origin once `new` is shown."""
        return self

    def left(self, new: Experiment) -> "Origin":
        """Other data is another experiment: Save must not write it over the old one's points."""
        typed = self.typed and bool(own_weights(new))
        return Origin(new.alone(), self.safe, typed=typed)

    def kept_if_whole(self, new: Experiment) -> "Origin":
        """The file stays for another run, if that leaves out none of its points."""
        if self.exercise:  # its locks have let the run pass
            return self
        if self.clean and own_items(self.clean) <= own_items(new):
            known = [run.dataset.recipe for run in (self.clean.run, *new.pins)]
            if new.run.dataset.recipe in known:
                return self
        return self.left(new)


NextOrigin = Callable[[Origin, Experiment], Origin]


def _contents(experiment: Experiment) -> tuple[object, ...]:
    runs = [(run.segments, run.head.step) for run in experiment.lineup.runs]
    return runs, experiment.exercise, experiment.drafts, bool(experiment.automatic_rate)


def is_as_prepared(shown: Experiment, prepared: Experiment) -> bool:
    """Whether nothing was done to a demonstration or a scene, except to train it."""
    then, now = prepared.lineup.runs, shown.lineup.runs
    if len(then) != len(now) or any(map(changes_training, then, now)):
        return False
    return own_weights(shown) == own_weights(prepared) and own_items(shown) <= own_items(prepared)


class Visit(NamedTuple):
    """What has the window while the user's own work is set aside."""

    kind: Literal["lesson", "demonstration", "lecture"]
    name: str = ""  # of a demonstration: a key of PRESETS
    folder: Path | None = None  # of a lecture
    prepared: Experiment | None = None  # what a demonstration began with


class Work(NamedTuple):
    experiment: Experiment
    origin: Origin

    @property
    def name(self) -> str:
        dataset = self.experiment.run.dataset
        if self.origin.path:
            return self.origin.path.name
        if exercise := self.origin.exercise:
            return exercise.sheet.title
        if dataset.recipe:
            return _(GENERATORS[dataset.recipe.name].title)
        return dataset.title or _("Untitled")

    @property
    def stem(self) -> str:
        """The start of a proposed file name."""
        exercise = self.origin.exercise
        if exercise and not self.origin.path:  # never the name of the teacher's file
            who = exercise.sheet.student or _("my work")
            return file_stem(f"{self.name} - {who}")
        return Path(file_stem(self.name)).stem

    @property
    def changed(self) -> bool:
        """Moving along the timeline changes nothing."""
        clean = self.origin.clean
        if clean is None or self.origin.overwritten:
            return True
        return _contents(self.experiment) != _contents(clean)

    @property
    def only_here(self) -> Items:
        """What the user drew or typed, and no file holds."""
        items = own_points(self.experiment)
        spare = self.origin.spare_points
        runs = (self.experiment.run, *self.experiment.pins)
        if spare is not None and all(run.dataset.drawn.sum() <= spare for run in runs):
            items = frozenset(item for item in items if isinstance(item, str))  # names of classes
        items |= own_text(self.experiment)
        if self.origin.typed:
            items |= own_weights(self.experiment)
        return items - self.origin.safe

    @property
    def unsaved(self) -> bool:
        return self.changed if self.origin.guards_changes else bool(self.only_here)


class Document:
    """The open experiment, and its guard: the editor replaces nothing that this does not allow."""

    def __init__(self, clock: Clock, experiment: Experiment) -> None:
        self._clock = clock
        self.origin = Origin.of(experiment)
        self.drafts = experiment.drafts  # what is typed into forms
        self.automatic_rate = bool(experiment.automatic_rate)
        self.aside: Work | None = None  # the user's work, during a `visit`
        self.visit: Visit | None = None
        # Whether the user saves the work or gives it up. Without a window to ask in, it stays.
        self.ask: Callable[[Work], bool] = lambda work: False
        self._asking = False

    @property
    def shown(self) -> Work:
        clean = self.origin.clean
        experiment = Experiment(
            self._clock.run,
            exercise=self.origin.exercise,
            drafts=self.drafts,
            automatic_rate=self.automatic_rate,
            title=clean.title if clean and self.origin.path else "",
        )
        return Work(experiment.with_lineup(self._clock.lineup), self.origin)

    def show(self, experiment: Experiment, replay: Replay | None = None) -> None:
        self.drafts = experiment.drafts
        self.automatic_rate = bool(experiment.automatic_rate)
        self._clock.set_lineup(experiment.lineup, replay)

    @property
    def in_lesson(self) -> bool:
        return self.visit is not None and self.visit.kind == "lesson"

    @property
    def in_lecture(self) -> bool:
        return self.visit is not None and self.visit.kind == "lecture"

    @property
    def own(self) -> Work:
        return self.aside or self.shown

    @property
    def path(self) -> Path | None:
        return self.origin.path

    @property
    def unsaved(self) -> bool:
        return self.shown.unsaved

    @property
    def tables(self) -> list[Path | None]:
        """The open tables, which no output may replace."""
        return [self.origin.table, self.own.origin.table]

    @property
    def visit_at_risk(self) -> Experiment | None:
        """What the recovery copy of a visit must hold."""
        return self.shown.experiment if self.aside and self.unsaved else None

    @property
    def own_at_risk(self) -> Experiment | None:
        """What the recovery copy of the user's own work must hold."""
        work = self.own
        trained = (work.experiment.run.head.step or work.experiment.pins) and work.changed
        return work.experiment if trained or work.unsaved else None

    def mark_saved(self, work: Work, path: Path) -> None:
        origin = Origin.of(work.experiment, path, stamp_of(path))._replace(table=work.origin.table)
        if work is self.aside:
            self.aside = Work(work.experiment, origin)
        else:
            self.origin = origin
            self.drafts = work.experiment.drafts

    def follow_renaming(self, files: Iterable[Path]) -> None:
        """If the open file is now one of `files`, Save writes to it under its new name."""
        for path in files:
            if self.origin.path and stamp_of(path) == self.origin.stamp:
                self.origin = self.origin._replace(path=path.absolute())

    def mark_stored(self, items: Items) -> None:
        """These can be had again from elsewhere, so they are no longer worth a question."""
        self.origin = self.origin._replace(stored=self.origin.stored | items)

    def move_on(self, new: Experiment, next_origin: NextOrigin) -> NextOrigin:
        """Take note of a replacement that was allowed, and return the way back for undo."""
        old = self.origin
        self.origin = next_origin(old, new)
        if self.origin is old:
            return Origin.kept
        return lambda now, new: old

    def _is_scene(self, work: Work) -> bool:
        """Nothing is asked in front of a class. The lecture keeps what is changed live."""
        return self.in_lecture and work is not self.aside

    def allows(self, work: Work, new: Experiment, next_origin: NextOrigin) -> bool:
        """Whether `new` may take the place of `work`."""
        origin = next_origin(work.origin, new)
        other_file = origin is not work.origin
        leaves_changed_file = other_file and work.origin.guards_changes and work.changed
        if work.only_here <= own_items(new) and not leaves_changed_file:
            return not self._asking
        # If the answer was to save into the very file that is being opened, `new` is out of date.
        before = stamp_of(origin.path)
        return self.releases(work) and (not other_file or stamp_of(origin.path) == before)

    def releases(self, work: Work | None) -> bool:
        """Whether all of `work` may go: it is safe, or the user saves it or gives it up."""
        if self._asking:  # a job that ends behind the question must not answer it
            return False
        if work is None or self._is_scene(work) or not work.unsaved:
            return True
        self._clock.set_playing(False)
        self._asking = True
        try:
            return self.ask(work)
        finally:
            self._asking = False
