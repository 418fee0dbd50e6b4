"""The clock of training: one request a tick to the worker, never while one is in flight."""

import math
from collections.abc import Callable
from functools import partial
from threading import Event
from time import perf_counter
from typing import Any, Literal, NamedTuple, Protocol

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from perceptron_gui.analysis.workload import work_per_point
from perceptron_gui.core.cancelling import Cancelled, cancelled_when
from perceptron_gui.core.lineup import Lineup, Replay
from perceptron_gui.core.run import Run
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.worker import Worker

TICK_MS = 16
ONE_A_TICK = 1000 / TICK_MS
# In steps a second.
SPEEDS = (1, 3, 10, 30, ONE_A_TICK, 4 * ONE_A_TICK, 16 * ONE_A_TICK, math.inf)
_WORK_SECONDS = 0.017  # of training in one request
# At top speed, training gets what painting leaves of a frame, within these limits.
_TOP_SPEED_FRAME = 1 / 30.6
_LEAST_WORK = 0.012
_MOST_WORK = 0.028
_MOST_STEPS = 1e9  # of one request, since top speed is infinite
_SEEK_SECONDS = 0.08
_REPLAY_SECONDS = 0.06
_PATIENCE_MS = 400  # a frame that comes sooner needs no sign of work
_SURELY_SLOW = 30_000_000  # the work of one pass, from which the sign does not wait

Compute = Callable[[Frame], Any]
# While a frame is slow to come. "working": what is on screen still holds. "outdated": it does not.
Delay = Literal["working", "outdated"] | None


class Viewer(Protocol):
    def request(self) -> Compute | None: ...
    def draw(self, frame: Frame, computed: Any) -> None: ...


class _Reply(NamedTuple):
    frame: Frame
    computed: list[Any]
    replayed: bool  # no replay is left to do


def _work(
    lineup: Lineup,
    move: int | Replay,
    seconds: float,
    moving: bool,
    computes: list[Compute | None],
    last: Frame | None,
    outdated: Event,
) -> _Reply | None:
    try:
        with cancelled_when(outdated.is_set):
            if isinstance(move, Replay):
                lineup, replayed = lineup.replayed(move, perf_counter() + seconds)
            else:
                lineup = lineup.advanced(move, perf_counter() + seconds)
                replayed = True
            frame = Frame.of_lineup(lineup, moving, last)
            computed = [compute(frame) if compute else None for compute in computes]
            return _Reply(frame, computed, replayed)
    except Cancelled:
        return None


class Clock(QObject):
    """Moves the runs along their timeline and hands each frame to the visible panels."""

    frame_ready = Signal(object)
    playing_changed = Signal()
    delay_changed = Signal()
    halted = Signal()  # asked to go on, but the run cannot

    def __init__(self, lineup: Lineup, may_train: Callable[[], bool]) -> None:
        """`may_train` is asked before the run goes past its end."""
        super().__init__()
        self._may_train = may_train
        self.lineup = lineup
        self.frame: Frame | None = None
        self.playing = False
        self.speed: float = ONE_A_TICK
        self.viewers: list[Viewer] = []
        self.delay: Delay = None
        self._drawn: list[Viewer] = []  # those that were given `frame`
        self._goal: int | None = None  # a step to move to
        self._replay: Replay | None = None
        self._owed = 0.0  # steps that playing has earned
        self._stale = False  # the panels need a frame
        self._tick_missed = False
        self._asked = 0.0  # when the last request at top speed was made
        self._top_work = _WORK_SECONDS  # and how long it could train
        self._in_flight: list[Viewer] | None = None  # those that the request is for
        self._outdated = Event()  # set when the request in flight no longer counts
        self._staged: tuple[Callable[[Lineup], Lineup], Replay | None] | None = None
        self._closed = False
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._patience = QTimer(self, interval=_PATIENCE_MS, singleShot=True)
        self._patience.timeout.connect(self._announce_delay)
        self._worker = Worker()
        self._worker.replied.connect(self._on_reply)
        self.refresh()

    @property
    def run(self) -> Run:
        """The chosen one."""
        return self.lineup.run

    @property
    def destination(self) -> Replay:
        """The position and the end of the timeline, once any replay is over."""
        return self._replay or Replay(self.lineup.step, self.lineup.last)

    @property
    def idle(self) -> bool:
        """Nothing is moving, and the panels show the run as it is."""
        waiting = self._in_flight is not None or self._goal is not None or self._replay
        return not (self.playing or self._stale or waiting)

    @property
    def top_speed(self) -> bool:
        return self.speed == SPEEDS[-1]

    def refresh(self) -> None:
        """Ask for a frame, because a panel wants to show something else."""
        self._stale = True
        if self.delay:
            self._announce_delay()
        if not self._timer.isActive() and not self._closed:
            self._timer.start()
            QTimer.singleShot(0, self, self._tick)

    def set_playing(self, playing: bool) -> None:
        if playing and not self._may_train():
            return
        if playing != self.playing:
            self.playing = playing
            self._owed = 1.0
            self._goal = self._replay = None
            self._outdated.set()  # so that a pause holds the very step that is on screen
            self.playing_changed.emit()
            self._hurry()

    def go_to(self, step: int) -> None:
        if step > self.lineup.last and not self._may_train():
            return
        self.set_playing(False)
        self._goal = max(0, step)
        self._replay = None
        self.refresh()

    def move(self, steps: int) -> None:
        self.go_to(self._heading_for + steps)

    @property
    def _heading_for(self) -> int:
        """The step from which a move counts, so that quick presses add up."""
        return self.lineup.step if self._goal is None else self._goal

    def next_epoch(self) -> None:
        problem, state = self.run.problem, self.run.state
        ahead = self._heading_for - state.step
        done = math.ceil(state.cursor / problem.batch_size) + ahead
        self.move(problem.steps_per_epoch - done % max(1, problem.steps_per_epoch))

    def stage(self, edit: Callable[[Lineup], Lineup], replay: Replay | None = None) -> None:
        """Make `edit` just before the next request, unless a newer one replaces it.

        A drag edits faster than frames return; applied at once, it would make them all stale.
        """
        self._staged = edit, replay
        self._hurry()

    def settle(self) -> None:
        """Make the staged edit now."""
        staged = self._staged
        self._staged = None
        if staged:
            edit, replay = staged
            self.set_lineup(edit(self.lineup), replay)

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self._patience.stop()
        self._outdated.set()
        self._worker.stop()

    def _hurry(self) -> None:
        """A frame without waiting for the next tick, unless the ticks set the pace of playing."""
        if self._timer.isActive() and not self.playing:
            QTimer.singleShot(0, self, self._tick)
        self.refresh()

    def set_lineup(self, lineup: Lineup, replay: Replay | None = None) -> None:
        """With `replay`, the runs are trained again, over as many frames as that takes."""
        if lineup.runs != self.lineup.runs or replay:
            self._replay = replay if replay and self._may_train() else None
        self.lineup = lineup
        self._goal = None
        run = lineup.run
        self._outdated.set()
        self.refresh()
        slow = work_per_point(run.problem.network) * len(run.points_now) > _SURELY_SLOW
        if slow and not (self.frame and self.frame.shows(run)):
            self._announce_delay()

    def _announce_delay(self) -> None:
        all_drawn = all(viewer in self._drawn for viewer in self.viewers)
        holds = self.frame and self.frame.shows(self.run) and all_drawn
        self._set_delay("working" if holds else "outdated")

    def _set_delay(self, delay: Delay) -> None:
        if delay != self.delay:
            self.delay = delay
            self.delay_changed.emit()

    def _tick(self) -> None:
        self._tick_missed = self._in_flight is not None
        if self._tick_missed or self._closed:
            return
        self.settle()
        steps: int | Replay = 0
        seconds = _WORK_SECONDS
        if self._replay:
            steps, seconds = self._replay, _REPLAY_SECONDS
        elif self._goal is not None:
            steps = self._goal - self.lineup.step
            seconds = _SEEK_SECONDS
        elif self.playing:
            owed = min(self._owed, _MOST_STEPS)
            steps = int(owed)
            self._owed = owed % 1 + self.speed / ONE_A_TICK
            seconds = self._time_left_for_training() if self.top_speed else seconds
        if steps or self._stale:
            self._stale = False
            computes = [viewer.request() for viewer in self.viewers]
            self._in_flight = list(self.viewers)
            self._outdated = Event()
            moment = (self.lineup, steps, seconds, self.playing)
            self._worker.requested.emit(
                partial(_work, *moment, computes, self.frame, self._outdated)
            )
            if not self._patience.isActive():  # it runs on through requests that edits outdate
                self._patience.start()
        elif not self.playing:
            self._goal = None
            self._timer.stop()
            self._patience.stop()

    def _time_left_for_training(self) -> float:
        """It moves a little towards the time that would make a frame last _TOP_SPEED_FRAME."""
        before = self._asked
        self._asked = perf_counter()
        spare = max(-_TOP_SPEED_FRAME, _TOP_SPEED_FRAME - (self._asked - before))
        self._top_work = max(_LEAST_WORK, min(self._top_work + spare / 8, _MOST_WORK))
        return self._top_work

    def _on_reply(self, reply: _Reply | Exception | None) -> None:
        viewers = self._in_flight or []
        self._in_flight = None
        if self._closed:
            return
        try:
            if isinstance(reply, Exception):
                raise reply
            if reply and not self._outdated.is_set():
                self._show(reply, viewers)
        except Exception:
            # Report once, not on every tick.
            self.set_playing(False)
            self._goal = None
            self._replay = None
            self._stale = False
            self._patience.stop()
            self._set_delay(None)
            raise
        if self._tick_missed and self.playing:
            self._tick()  # at once, so that the worker makes the next frame while this is painted
        elif self._tick_missed or self._outdated.is_set():
            QTimer.singleShot(0, self, self._tick)

    def _show(self, reply: _Reply, viewers: list[Viewer]) -> None:
        self.frame = frame = reply.frame
        self.lineup = lineup = frame.lineup
        self._stale |= not lineup.level
        if reply.replayed:
            self._replay = None
        self._drawn = viewers
        slow = not self._patience.isActive()
        self._patience.stop()
        for viewer, computed in zip(viewers, reply.computed, strict=True):
            if viewer in self.viewers:
                viewer.draw(frame, computed)
        self.frame_ready.emit(frame)
        if lineup.blocked and (self.playing or (self._goal or 0) > lineup.step):
            self._goal = None
            self.set_playing(False)
            self.halted.emit()
        elif self._goal == lineup.step:
            self._goal = None
        if slow and (self.playing or self._goal is not None):  # or the sign would blink
            self._announce_delay()
        else:
            self._set_delay(None)
