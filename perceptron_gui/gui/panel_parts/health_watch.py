"""Keeps a panel told which neurons are dead or saturated, however long the judging takes."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.neurons.health import LayerHealth, neuron_health
from perceptron_gui.analysis.neurons.health_sentence import health_sentence
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.analysis.workload import work_per_point
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.i18n import _

_WORK_IN_A_FRAME = 100_000


class Judgement(NamedTuple):
    problem: Problem
    step: int
    layers: list[LayerHealth]

    @classmethod
    def of(cls, frame: Frame) -> "Judgement":
        state = frame.run.state
        return cls(frame.problem, state.step, neuron_health(frame.problem, state.parameters))

    @classmethod
    def if_quick(cls, frame: Frame) -> "Judgement | None":
        work = work_per_point(frame.problem.network) * frame.problem.size
        return cls.of(frame) if work <= _WORK_IN_A_FRAME else None

    def about(self, neuron: Neuron) -> str:
        return health_sentence(self.problem, self.layers, neuron)


class HealthWatch(QObject):
    """A quick judgement comes with its frame. A slow one arrives later, and says so meanwhile."""

    arrived = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.judgement: Judgement | None = None
        self.job = LatestJob(self, jobs)
        self._problem: Problem | None = None
        self._step = 0

    def follow(self, frame: Frame, quick: Judgement | None) -> None:
        # Every edit makes a new problem, so a problem and a step name one set of weights.
        if quick or frame.problem is not self._problem:
            self.judgement = quick
            self.job.cancel()
        self._problem = frame.problem
        self._step = frame.run.state.step
        if self.judgement and self.judgement.step == self._step:
            self.job.cancel()
        else:
            self.job.follow(lambda progress: Judgement.of(frame), self._on_judged, frame.moving)

    def rest(self) -> None:
        """Judge nothing, and claim nothing, until `follow` is called again."""
        self.judgement = None
        self.job.cancel()

    @property
    def caveat(self) -> str:
        if not self.judgement:
            return _("Looking for dead and saturated neurons…")
        if self.judgement.step != self._step:
            return _("The neurons were checked at step {step:,}.").format(step=self.judgement.step)
        return ""

    def _on_judged(self, judgement: Judgement) -> None:
        self.judgement = judgement
        self.arrived.emit()
