"""What is open, which file holds it, and whether it may be replaced."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.own_work import Items, own_items, own_points, own_weights
from perceptron_gui.gui.state.trainer import Trainer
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

    @classmethod
    def of(cls, experiment: Experiment, path: Path | None = None, stamp: Stamp = None) -> "Origin":
        return cls(experiment, own_items(experiment), path and path.absolute(), stamp)

    @property
    def overwritten(self) -> bool:
        """Another window or program has changed or removed the file."""
        return stamp_of(self.path) != self.stamp

    @property
    def safe(self) -> Items:
        return frozenset() if self.overwritten else self.stored

    def kept(self, new: Experiment) -> "Origin":
        return self

    def left(self, new: Experiment) -> "Origin":
        """Other data is another experiment: Save must not write it over the old one's points."""
        return Origin(Experiment(new.run), self.safe, typed=self.typed and bool(own_weights(new)))

    def kept_if_whole(self, new: Experiment) -> "Origin":
        """The file stays for another run, if that leaves out none of its points."""
        if self.clean and own_items(self.clean) <= own_items(new):
            known = [run.dataset.recipe for run in (self.clean.run, *new.pins)]
            if new.run.dataset.recipe in known:
                return self
        return self.left(new)


NextOrigin = Callable[[Origin, Experiment], Origin]


class Work(NamedTuple):
    experiment: Experiment
    origin: Origin

    @property
    def name(self) -> str:
        dataset = self.experiment.run.dataset
        if self.origin.path:
            return self.origin.path.name
        if dataset.recipe:
            return _(GENERATORS[dataset.recipe.name].title)
        return dataset.title or _("Untitled")

    @property
    def stem(self) -> str:
        """The start of a proposed file name."""
        return Path(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", self.name)).stem

    @property
    def changed(self) -> bool:
        """Moving along the timeline changes nothing."""
        if (clean := self.origin.clean) is None or self.origin.overwritten:
            return True
        a, b = ((e.run.segments, e.run.head.step, e.pins) for e in (self.experiment, clean))
        return a != b

    @property
    def only_here(self) -> Items:
        """What the user drew or typed, and no file holds."""
        own = own_items if self.origin.typed else own_points
        return own(self.experiment) - self.origin.safe

    @property
    def unsaved(self) -> bool:
        """Built-in data is not worth a question, but any change to a file is."""
        return self.changed if self.origin.path else bool(self.only_here)


class Document:
    """The controller replaces nothing that this does not allow."""

    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self.origin = Origin.of(Experiment(trainer.run))
        self.aside: Work | None = None  # the user's work, while a lesson has the window
        # Whether the user saves the work or gives it up. Without a window to ask in, it stays.
        self.ask: Callable[[Work], bool] = lambda work: False
        self._asking = False

    @property
    def shown(self) -> Work:
        return Work(Experiment(self._trainer.run, self._trainer.pins), self.origin)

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

    def at_risk(self, in_lesson: bool) -> Experiment | None:
        """What a recovery copy must hold: of the lesson, or else of the user's own work."""
        if in_lesson:
            return self.shown.experiment if self.aside and self.unsaved else None
        work = self.own
        trained = (work.experiment.run.head.step or work.experiment.pins) and work.changed
        return work.experiment if trained or work.unsaved else None

    def mark_saved(self, work: Work, path: Path) -> None:
        origin = Origin.of(work.experiment, path, stamp_of(path))._replace(table=work.origin.table)
        if work is self.aside:
            self.aside = Work(work.experiment, origin)
        else:
            self.origin = origin

    def move_on(self, new: Experiment, next_origin: NextOrigin) -> NextOrigin:
        """Take note of a replacement that was allowed, and return the way back for undo."""
        old, self.origin = self.origin, next_origin(self.origin, new)
        return Origin.kept if self.origin is old else lambda now, new: old

    def allows(self, work: Work, new: Experiment, next_origin: NextOrigin) -> bool:
        """Whether `new` may take the place of `work`."""
        origin = next_origin(work.origin, new)
        other_file = origin is not work.origin
        if work.only_here <= own_items(new) and not (
            other_file and work.origin.path and work.changed
        ):
            return not self._asking
        # If the answer was to save into the very file that is being opened, `new` is out of date.
        before = stamp_of(origin.path)
        return self.releases(work) and (not other_file or stamp_of(origin.path) == before)

    def releases(self, work: Work | None) -> bool:
        """Whether all of `work` may go: it is safe, or the user saves it or gives it up."""
        if self._asking:  # a job that ends behind the question must not answer it
            return False
        if work is None or not work.unsaved:
            return True
        self._trainer.set_playing(False)
        self._asking = True
        try:
            return self.ask(work)
        finally:
            self._asking = False
