"""Undo and redo."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from perceptron_gui.core.run import Run
from perceptron_gui.gui.state.adapting import with_start_of
from perceptron_gui.gui.state.document import NextOrigin

_DEPTH = 300
_HISTORY_BYTES = 120_000_000
_STATE_OVERHEAD = 300  # bytes of Python objects around one checkpoint's numbers


class UndoEntry(NamedTuple):
    """How things stood before an action."""

    label: str  # of the action, untranslated
    run: Run
    # If not, only its points and settings come back, and training carries on from where it is.
    whole: bool
    pins: tuple[Run, ...] | None = None  # if the action changed them
    origin: NextOrigin | None = None  # if it replaced work, rather than editing it


class UndoStack:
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

    def push(self, moment: UndoEntry) -> None:
        repeated = self._drag is not None and self._drag == self._last_drag and not self.future
        self._last_drag = self._drag
        if repeated:
            return
        self.future.clear()
        self.past = [*self.past[1 - _DEPTH :], moment]
        # The oldest moments give up their curves and checkpoints, but never their points.
        spent = 0
        for index in reversed(range(len(self.past))):
            run = self.past[index].run
            spent += _history_bytes(run) if self.past[index].whole else 0
            unneeded = not self.past[index].whole or (
                spent > _HISTORY_BYTES and run is not moment.run
            )
            if unneeded and run.head.step:
                self.past[index] = self.past[index]._replace(
                    run=with_start_of(run, run.restarted())
                )


def _history_bytes(run: Run) -> int:
    state = run.head.parameters.nbytes * (1 + len(run.head.moments)) + _STATE_OVERHEAD
    return len(run.checkpoints.states) * state + run.epochs.rows.nbytes + run.gradients.rows.nbytes
