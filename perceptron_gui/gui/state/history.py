"""What undo and redo remember."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum, auto
from typing import NamedTuple

from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.document import NextOrigin
from perceptron_gui.gui.state.opening import with_start_of
from perceptron_gui.gui.state.sharing import with_edit
from perceptron_gui.gui.state.view_options import ViewOptions

_DEPTH = 300
_HISTORY_BYTES = 120_000_000
_STATE_OVERHEAD = 300  # bytes of Python objects around one checkpoint's numbers


class Reach(IntEnum):
    """How much an action changes, and its undoing brings back. Each adds to the last."""

    KEPT_RUNS = auto()
    POINTS_AND_SETTINGS = auto()  # training carries on from where it is
    RUN = auto()
    DATA = auto()  # the views fit themselves to it
    EXPERIMENT = auto()  # with its typed text, and how it was viewed


class UndoEntry(NamedTuple):
    """How things stood before an action."""

    label: str  # of the action, untranslated
    reach: Reach
    experiment: Experiment
    view: ViewOptions
    origin: NextOrigin | None = None  # if it replaced work, rather than editing it

    def without_training(self) -> "UndoEntry":
        run = self.experiment.run
        if not run.head.step:
            return self
        untrained = with_edit(self.experiment.lineup, with_start_of(run, run.restarted()))
        return self._replace(experiment=self.experiment.with_lineup(untrained))


class History:
    def __init__(self) -> None:
        self.past: list[UndoEntry] = []
        self.future: list[UndoEntry] = []
        self._drag: object = None  # that is under way
        self._last_drag: object = None  # that made the newest entry

    @contextmanager
    def as_one_step(self, drag: object) -> Iterator[None]:
        """Actions in a row with an equal `drag`, other than None, are undone together."""
        self._drag = drag
        try:
            yield
        finally:
            self._drag = None

    def push(self, newest: UndoEntry) -> None:
        repeated = self._drag is not None and self._drag == self._last_drag and not self.future
        self._last_drag = self._drag
        if repeated:
            return
        self.future.clear()
        self.past = [*self.past[1 - _DEPTH :], newest]
        # The oldest entries give up their curves and checkpoints, but never their points.
        spent = 0
        for index in reversed(range(len(self.past))):
            entry = self.past[index]
            if entry.reach >= Reach.RUN:
                spent += _history_bytes(entry.experiment)
            if entry.reach < Reach.RUN or (spent > _HISTORY_BYTES and entry is not newest):
                self.past[index] = entry.without_training()


def _history_bytes(experiment: Experiment) -> int:
    """Kept runs do not count, since every entry holds the same ones."""
    runs = [experiment.run] if experiment.varied is None else experiment.lineup.runs
    return sum(map(_run_bytes, runs))


def _run_bytes(run: Run) -> int:
    state = run.head.parameters.nbytes * (1 + len(run.head.moments)) + _STATE_OVERHEAD
    return len(run.checkpoints.states) * state + run.epochs.rows.nbytes + run.gradients.rows.nbytes
