"""One moment of a run, with the figures that every panel needs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.analysis.explain.round_off import round_off
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Run
from perceptron_gui.core.training import Score, State, Trace, step
from perceptron_gui.formatting import figure
from perceptron_gui.i18n import _


@dataclass(frozen=True, eq=False)
class Frame:
    run: Run
    score: Score
    predicted: NDArray[Any]  # like the labels of `problem.dataset`: classes, or values
    trace: Trace | None  # of the update that comes next; None if nothing can be trained
    after: State | None  # what that update leads to
    pins: tuple[Run, ...] = ()
    moving: bool = False  # another frame follows at once, so speed matters more than detail

    @classmethod
    def of(
        cls, run: Run, pins: tuple[Run, ...] = (), moving: bool = False, last: Self | None = None
    ) -> Self:
        """Slow for large runs, unless `last` has the figures: call it off the GUI thread."""
        if last and last.shows(run):
            return replace(last, run=run, pins=pins, moving=moving)
        problem = run.problem
        predicted = np.empty_like(problem.dataset.labels)
        after, trace = (None, None) if problem.obstacle else step(problem, run.state)
        outputs = []
        for sample in (problem.training, problem.validation):
            if trace and trace.batch is sample:
                z, a = trace.outputs
            else:
                z, a = problem.network.outputs(run.state.parameters, sample.inputs)
            predicted[sample.rows] = problem.task.predict(z)
            outputs.append((z, a))
        return cls(run, Score.of(problem, outputs), predicted, trace, after, pins, moving)

    def shows(self, run: Run) -> bool:
        """Whether its figures are those of `run` at its position."""
        at = run.state.step
        return run.state is self.run.state and run.segment_at(at) is self.run.segment_at(at)

    @property
    def problem(self) -> Problem:
        return self.run.problem

    @cached_property
    def round_off(self) -> frozenset[float]:
        return round_off(self.problem, self.run.state.parameters, self.trace)

    @property
    def summary(self) -> list[str]:
        """The epoch and how the training points fare, in phrases."""
        run, score = self.run, self.score
        parts = [_("Epoch {epoch}").format(epoch=f"{run.state.epoch:,}")]
        if run.stopped and run.stop_reason == "diverged":
            parts.append(_("diverged"))
        if self.problem.size and run.settings.rule.descends:
            parts.append(_("loss {loss}").format(loss=figure(score.loss, 4, padded=True)))
        if self.problem.size:
            task = self.problem.task
            if self.problem.dataset.regression:
                error = (
                    f"{score.rmse:.0f}"
                    if 1e3 <= score.rmse < 1e7
                    else figure(score.rmse, 3, padded=True)
                )
                parts.append(_("RMSE {error}").format(error=error))
            if not np.isnan(score.metric):  # R² needs targets that differ
                parts.append(_(task.metric_phrase).format(share=task.show_metric(score.metric)))
        return parts

    @property
    def held_out_summary(self) -> list[str]:
        """How the validation or test points fare, if there are any."""
        problem = self.problem
        share = problem.task.show_metric(self.score.validation_metric)
        if problem.dataset.regression:  # or it would be taken for the validation loss
            share = _(problem.task.metric_phrase).format(share=share)
        text = _("test {share}") if problem.dataset.test_title else _("validation {share}")
        return [text.format(share=share)] * bool(len(problem.validation.rows))

    @property
    def epoch(self) -> float:
        return self.run.epoch_of(self.run.state)
