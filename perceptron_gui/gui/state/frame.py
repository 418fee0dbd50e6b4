"""One moment of a run, with the figures that every panel needs."""

from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.analysis.compare.behaviour import is_diverging
from perceptron_gui.analysis.compare.error_curve import score_on_new_points
from perceptron_gui.analysis.compare.naming import RunName, run_names
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO
from perceptron_gui.analysis.explain.round_off import round_off
from perceptron_gui.analysis.scoring import loss_title
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT
from perceptron_gui.core.generators import NEW_POINTS
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.passes import outputs_on
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Run
from perceptron_gui.core.training import Score, State, Trace, assess, step
from perceptron_gui.formatting import figure
from perceptron_gui.i18n import _

_LONGEST_NAME = 18  # letters
_REST_PER_SCORING = 12  # times as long as it took


class ShownScore(NamedTuple):
    title: str
    value: str
    meaning: str
    alarming: bool = False


class Outcome(NamedTuple):
    """How the network does on all the points."""

    score: Score
    test_metric: float  # NaN without test points
    new_rmse: float  # on new points, of built-in data that is too small for validation; or NaN
    predicted: NDArray[Any]  # like the labels of `problem.dataset`: classes, or values
    sums: Floats  # (points, outputs): the last layer's z
    step: int
    renew_at: float  # the `perf_counter` time from which a moving run is scored again

    @classmethod
    def of(cls, run: Run, trace: Trace | None) -> Self:
        began = perf_counter()
        problem = run.problem
        predicted = np.empty_like(problem.dataset.labels)
        sums = np.empty((len(problem.dataset), problem.task.outputs))
        outputs = []
        for sample in (problem.training, problem.validation, problem.test):
            if trace and trace.batch is sample and problem.training_pass_scores:
                z, a = trace.outputs
            else:
                z, a = outputs_on(problem, run.state.parameters, sample)
            predicted[sample.rows] = problem.task.predict(z)
            sums[sample.rows] = z
            outputs.append((z, a))
        test_metric = float(assess(problem, problem.test, *outputs.pop())[1])
        too_few = problem.dataset.regression and len(problem.dataset) < MIN_POINTS_TO_SPLIT
        new_rmse = score_on_new_points(run).rmse if too_few else np.nan
        score = Score.of(problem, outputs)
        ended = perf_counter()
        renew_at = ended + _REST_PER_SCORING * (ended - began)
        return cls(score, test_metric, new_rmse, predicted, sums, run.state.step, renew_at)


@dataclass(frozen=True, eq=False)
class Frame:
    run: Run
    outcome: Outcome  # while pictures train, of a step that may be a moment ago
    trace: Trace | None  # of the update that comes next; None if nothing can be trained
    after: State | None  # what that update leads to
    lineup: Lineup  # in which `run` is the chosen one
    moving: bool = False  # another frame follows at once, so speed matters more than detail
    each: tuple[Self, ...] = ()  # a frame for every run, if there are several

    @classmethod
    def of(cls, run: Run, moving: bool = False, last: Self | None = None) -> Self:
        """Slow for large runs, unless `last` has the figures: call it off the GUI thread."""
        alone = Lineup((run,))
        if last and last.shows(run) and last.outcome.step == run.state.step:
            return cls(run, last.outcome, last.trace, last.after, alone, moving)
        problem = run.problem
        after, trace = (None, None) if problem.obstacle else step(problem, run.state)
        # To score thousands of pictures takes far longer than to train on one batch of them.
        hurried = moving and problem.dataset.picture is not None and not run.stopped
        if last and hurried and last.problem is problem and perf_counter() < last.outcome.renew_at:
            return cls(run, last.outcome, trace, after, alone, moving)
        return cls(run, Outcome.of(run, trace), trace, after, alone, moving)

    @classmethod
    def of_lineup(cls, lineup: Lineup, moving: bool = False, last: Self | None = None) -> Self:
        if not lineup.several:
            return cls.of(lineup.run, moving, last)
        earlier = dict(enumerate(last.each)) if last else {}
        each = tuple(cls.of(run, moving, earlier.get(k)) for k, run in enumerate(lineup.runs))
        return replace(each[lineup.chosen], lineup=lineup, each=each)

    @property
    def frames(self) -> tuple[Self, ...]:
        """One for each run, in their order."""
        return self.each or (self,)

    @property
    def names(self) -> tuple[RunName, ...]:
        return run_names(self.lineup.runs)

    @property
    def rewound_to(self) -> float | None:
        """The epoch, unless this is the end of the timeline."""
        return float(self.lineup.epoch) if self.lineup.step < self.lineup.last else None

    @cached_property
    def diverging(self) -> bool:
        return is_diverging(self.run, self.score.loss)

    @property
    def score(self) -> Score:
        return self.outcome.score

    @property
    def predicted(self) -> NDArray[Any]:
        return self.outcome.predicted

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
    def fits_exactly(self) -> bool:
        """Whether a regression's error is only round-off."""
        if not (self.problem.dataset.regression and self.problem.size):
            return False
        largest = float(np.abs(self.problem.training.labels).max())
        return 0 < self.score.rmse <= self.problem.precision.negligible * largest

    @property
    def round_off_floor(self) -> float:
        """In an exact fit, every error and all that follows from it is round-off."""
        if not self.fits_exactly:
            return 0
        largest = float(np.abs(self.problem.training.targets).max())
        return 10 * self.problem.precision.negligible * largest

    def shown_scores(self, held_out: bool) -> list[ShownScore]:
        """The epoch, how the training points fare, and if asked for, how the others do."""
        problem, score = self.problem, self.score
        meaning = _("The number of passes over the training points so far.")
        scores = [ShownScore(_("Epoch"), f"{self.run.state.epoch:,}", meaning)]
        if self.lineup.several:
            scores.insert(0, self._chosen_run())
        if not problem.size:
            return scores
        if problem.rule.descends:
            diverged = self.run.stopped and self.run.stop_reason == "diverged"
            value = NEARLY_ZERO if self.fits_exactly else figure(score.loss, 4, padded=True)
            title = _("Loss (diverged)") if diverged else _("Loss")
            scores.append(ShownScore(title, value, loss_title(problem), self.diverging))
        if problem.dataset.regression:
            meaning = _("The usual size of an error on the training points, in the target's units.")
            scores.append(ShownScore(_("RMSE"), self._rmse, meaning))
        if held_out and not np.isnan(self.outcome.new_rmse):
            message = _("The RMSE on {count:,} new points of the same kind.")
            meaning = message.format(count=NEW_POINTS)
            value = figure(self.outcome.new_rmse, 3, padded=True)
            scores.append(ShownScore(_("RMSE, new points"), value, meaning))
        return scores + self._metrics(held_out)

    def _chosen_run(self) -> ShownScore:
        name = self.names[self.lineup.chosen]
        short = name.short
        if len(short) > _LONGEST_NAME:
            short = short[: _LONGEST_NAME - 1] + "…"
        return ShownScore(_("Chosen run"), short, name.full)

    def _metrics(self, held_out: bool) -> list[ShownScore]:
        """The accuracy, or R², of each set of points that has one."""
        problem, score = self.problem, self.score
        metric = _(problem.task.metric_title)
        sets = [(metric, score.metric, _("On the training points."))]
        if held_out:
            validation = _("Validation R²") if problem.dataset.regression else _("Validation")
            test = _("Test R²") if problem.dataset.regression else _("Test")
            meaning = _("{score} on points that the network does not train on.")
            sets.append((validation, score.validation_metric, meaning.format(score=metric)))
            sets.append((test, self.outcome.test_metric, _("On the points of the test file.")))
        return [
            ShownScore(title, problem.task.show_metric(share), meaning)
            for title, share, meaning in sets
            if not np.isnan(share)  # there are no such points, or no targets that differ
        ]

    @property
    def _rmse(self) -> str:
        if self.fits_exactly:
            return NEARLY_ZERO
        rmse = self.score.rmse
        return f"{rmse:.0f}" if 1e3 <= rmse < 1e7 else figure(rmse, 3, padded=True)

    @property
    def epoch(self) -> float:
        return self.run.epoch_of(self.run.state)
