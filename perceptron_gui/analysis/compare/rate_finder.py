"""The final loss against the learning rate, sorted into too slow, good and unstable."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from perceptron_gui.analysis.compare.common_loss import common_loss
from perceptron_gui.analysis.compare.stack_records import stack_records
from perceptron_gui.analysis.compare.stacks import Stack, stack_problem, train_stack
from perceptron_gui.analysis.compare.surprises import Surprise, no_rate_too_high
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.training import measure
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

RateRating = Literal["too-slow", "good", "unstable", "no-gain"]

RATES = tuple(float(f"{rate:.2g}") for rate in np.logspace(-5, 3, 41))
_USUAL_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_LAST_EPOCHS = 10  # a rate is judged by the worst of these, so that a jumping loss cannot be lucky
_MARGIN = 0.1  # a good rate comes within this share of the largest fall of the loss
_LEAST_GAIN = 0.01  # as a share of the loss of a network that knows nothing


class RateRange(NamedTuple):
    verdict: RateRating
    lowest: float
    highest: float


@dataclass(frozen=True, eq=False)
class RateSweep:
    stack: Stack
    verdicts: tuple[RateRating, ...]
    scores: tuple[dict[str, Any], ...]  # for each rate

    @property
    def rates(self) -> list[float]:
        return [member.lr for member in self.stack.members]

    @property
    def ranges(self) -> list[RateRange]:
        """From the smallest rates to the largest; each verdict appears once at most."""
        ranges = []
        for verdict, pairs in groupby(zip(self.verdicts, self.rates, strict=True), lambda p: p[0]):
            rates = [rate for _verdict, rate in pairs]
            ranges.append(RateRange(verdict, rates[0], rates[-1]))
        return ranges

    @property
    def surprise(self) -> Surprise | None:
        if self.verdicts[-1] != "good":
            return None
        return no_rate_too_high(self.stack.problem, float(self.stack.metrics[-1]))

    def open(self, index: int, progress: Progress = unwatched) -> Run:
        return self.stack.open(index, progress)

    def records(self) -> list[dict[str, Any]]:
        return [
            {"lr": rate, **self.scores[k], "verdict": self.verdicts[k]}
            for k, rate in enumerate(self.rates)
        ]

    def summary(self) -> str:
        ranges = {found.verdict: found for found in self.ranges}
        epochs = int(self.stack.marks[-1])
        if "good" not in ranges:
            message = _(
                "No learning rate that was tried lowers the loss steadily by epoch {epochs:,}."
            )
            return message.format(epochs=epochs)
        good = ranges["good"]
        found = _("Up to epoch {epochs:,}, learning rates from {lowest:g} to {highest:g} are good.")
        found = found.format(epochs=epochs, lowest=good.lowest, highest=good.highest)
        if surprise := self.surprise:
            return joined([found, surprise.message])
        beyond = _("From {unstable:g} on, training is unstable.")
        return joined([found, beyond.format(unstable=ranges["unstable"].lowest)])


def find_rates(run: Run, progress: Progress = unwatched) -> RateSweep:
    """Train the run's set-up at each of RATES, from the same start."""
    if not run.settings.rule.descends:
        raise UserError(
            _(
                "The perceptron rule has no loss to plot. From zeros, its learning rate only "
                "scales w and b."
            )
        )
    stack, verdicts = _sweep(run, RATES, progress)
    return RateSweep(stack, verdicts, stack_records(stack, progress))


def best_rate(run: Run, progress: Progress = unwatched) -> float:
    """The stable learning rate that ends lowest, on the validation points if there are any."""
    stack, verdicts = _sweep(run, _USUAL_RATES, progress)
    problem = stack.problem
    sample = problem.validation if len(problem.validation.rows) else problem.training
    losses = {
        rate: float(common_loss(problem, end, sample))
        for rate, end, verdict in zip(_USUAL_RATES, stack.parameters, verdicts, strict=True)
        if verdict != "unstable"
    }
    return min(losses, key=losses.__getitem__, default=_USUAL_RATES[0])


def _sweep(
    run: Run, rates: tuple[float, ...], progress: Progress
) -> tuple[Stack, tuple[RateRating, ...]]:
    problem = stack_problem(run)
    epochs = problem.settings.epochs or 0
    last = max(1, min(_LAST_EPOCHS, epochs // 10))
    marks = np.array([0, *range(epochs - last + 1, epochs + 1)])
    stack = train_stack(problem, [problem.settings.changed(lr=r) for r in rates], marks, progress)
    baseline = measure(problem, np.zeros(problem.network.size), problem.training)[0]
    verdicts = judge(float(stack.losses[0, 0]), stack.losses[1:].max(axis=0), float(baseline))
    return stack, verdicts


def judge(start: float, ends: Floats, baseline: float) -> tuple[RateRating, ...]:
    """A verdict for each rate, from the loss at the `start` and at the `ends` of rising rates.

    `baseline`, the loss of all-zero weights, sets the scale when the start is far off.
    """
    least = _LEAST_GAIN * baseline
    largest_fall = start - min(start, ends.min())
    margin = _MARGIN * max(least, min(largest_fall, baseline))
    worse = ends > np.minimum.accumulate(np.minimum(ends, start)) + margin
    # One bad rate among good ones is luck. Instability begins where another soon follows.
    followed = np.append(worse, [True, True])
    lasting = np.isinf(ends) | (worse & (followed[1:-1] | followed[2:]))
    stable = ends[: lasting.argmax()] if lasting.any() else ends
    verdicts: list[RateRating] = ["no-gain"] * len(stable)
    if len(stable) and start - stable.min() >= least:
        good = np.flatnonzero(stable <= stable.min() + margin)
        verdicts = ["too-slow" if k < good[0] else "good" for k in range(good[-1] + 1)]
    unstable: list[RateRating] = ["unstable"] * (len(ends) - len(verdicts))
    return (*verdicts, *unstable)
