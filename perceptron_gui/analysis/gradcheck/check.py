"""The gradient check: the gradient that trains, against central differences.

A gradient is called wrong only when the gap is more than a kink, round-off or too long a nudge
can explain. It is called right only when some of it was confirmed. Dropout's masks are held fixed.
The check is always in float64, since float32 has too few digits for a nudge of 1e-6.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.analysis.gradcheck.differences import (
    SMALL_MOVE,
    central_differences,
    loss_round_off,
)
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.dropout import Dropout
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, unwatched
from perceptron_gui.core.streams import Stream
from perceptron_gui.core.training import State, Trace, initial_state, step
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

EPSILON = 1e-6
TOLERANCE = 1e-7
MAX_PARAMETERS = 200  # of a larger network, a sample is checked
_WORK = 2e9  # multiplications; a batch that would need more is sampled too
_WORK_PER_NEURON = 30  # an activation costs about as much as so many multiplications
_MIN_POINTS = 32
_RETRIES = 12

Status = Literal["agrees", "zero", "round-off", "kink", "overflow", "wrong"]
CheckOutcome = Literal["passed", "failed", "inconclusive"]
# A planted bug is caught, or changes no number, or changes them by less than can be measured.
BugFate = Literal["caught", "no-effect", "too-small"]


class GradientPair(NamedTuple):
    parameter: int  # its place in the flat vector
    name: str
    analytic: float
    numeric: float
    relative_error: float  # |analytic − numeric| / max(|analytic|, |numeric|)
    epsilon: float
    status: Status


@dataclass(frozen=True)
class Check:
    comparisons: tuple[GradientPair, ...]  # none under the perceptron rule, which has no gradient
    network: Network
    step: int
    points: int  # those used,
    batch: int  # out of so many in the batch
    bug: str | None = None  # a key of BUGS
    bug_fate: BugFate | None = None
    masked: bool = False  # both gradients are those of one fixed mask of dropout

    @property
    def counts(self) -> Counter[Status]:
        return Counter(comparison.status for comparison in self.comparisons)

    @property
    def outcome(self) -> CheckOutcome:
        """Zeros alone confirm a loss that is flat everywhere, but no gradient beside them."""
        if self.counts["wrong"]:
            return "failed"
        confirmed = self.counts["agrees"] or self.counts.keys() == {"zero"}
        return "passed" if confirmed else "inconclusive"

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"


@np.errstate(all="ignore")
def check_gradient(
    problem: Problem, state: State, bug: str | None = None, progress: Progress = unwatched
) -> Check:
    """Check the gradient of the update that follows `state`, with `bug` planted in a copy."""
    if bug is not None and bug not in BUGS:
        raise UserError(_("There is no planted bug called {name}.").format(name=bug))
    if obstacle := problem.dataset.obstacle():
        raise UserError(obstacle)
    network = problem.network
    parameters = state.parameters.astype(float)
    batch = problem.batch(state.epoch, state.cursor).rows
    if not problem.rule.descends:
        return Check(
            (),
            network,
            state.step,
            points=0,
            batch=len(batch),
            bug=bug,
            bug_fate="no-effect" if bug else None,
        )

    random = np.random.default_rng([problem.settings.seed, Stream.GRADIENT_CHECK])
    rows = _some_points(network, batch, random)
    dropout = problem.dropout(state.step, len(rows))  # the update's own, if no point is left out
    checker = _Checker(problem, parameters, _Points(rows, dropout), bug, progress)
    indices = _some_parameters(network, checker.analytic, random)
    comparisons = checker.compare(indices)
    fate: BugFate = "caught"
    if all(comparison.status != "wrong" for comparison in comparisons):
        same = np.array_equal(checker.analytic, checker.trace.gradient, equal_nan=True)
        fate = "no-effect" if same else "too-small"
    return Check(
        tuple(comparisons),
        network,
        state.step,
        points=len(rows),
        batch=len(batch),
        bug=bug,
        bug_fate=fate if bug else None,
        masked=dropout is not None,
    )


def _some_points(network: Network, batch: Ints, random: np.random.Generator) -> Ints:
    per_pass = network.size + _WORK_PER_NEURON * network.neurons
    limit = max(_MIN_POINTS, int(_WORK / (2 * min(network.size, MAX_PARAMETERS) * per_pass)))
    return batch if len(batch) <= limit else random.choice(batch, limit, replace=False)


def _some_parameters(network: Network, gradient: Floats, random: np.random.Generator) -> Ints:
    """All of them, or from each layer's weights and biases the steepest and some at random."""
    everything = np.arange(network.size)
    if network.size <= MAX_PARAMETERS:
        return everything
    groups = [
        everything[part] for layer in network.layers for part in (layer.biases, layer.weights)
    ]
    groups = sorted(filter(len, groups), key=len)
    chosen: list[int] = []
    for done, group in enumerate(groups):  # small groups first: what they leave goes to the rest
        share = (MAX_PARAMETERS - len(chosen)) // (len(groups) - done)
        steepest = group[np.abs(gradient[group]).argmax()]
        chosen += [steepest, *random.permutation(group[group != steepest])[: share - 1]]
    return np.sort(chosen)


class _Measurement(NamedTuple):
    numeric: Floats
    epsilon: Floats
    round_off: Floats  # how far the numeric gradient may be off; infinite if it says nothing
    crossed: Bools  # (parameters, points)


class _Points(NamedTuple):
    rows: Ints
    dropout: Dropout | None

    def only(self, chosen: Ints) -> "_Points":
        return _Points(self.rows[chosen], self.dropout.take(chosen) if self.dropout else None)


class _PrivateProblem(Problem):
    """It has just some points of another problem, and each keeps its mask at any step."""

    def __init__(self, problem: Problem, points: _Points) -> None:
        super().__init__(
            problem.settings.changed(
                validation=0, batch_size=None, weights=None, biases=None, dtype="float64"
            ),
            problem.dataset.for_training(points.rows),
            problem.scaler,
            problem.target_scaler,
        )
        self.loss = problem.loss  # its class weights are those of all the training points
        self._held = points.dropout

    def dropout(self, step: int, points: int, first: int = 0) -> Dropout | None:
        return self._held.take(slice(first, first + points)) if self._held else None


class _Checker:
    """One network on some of its points."""

    def __init__(
        self,
        problem: Problem,
        parameters: Floats,
        points: _Points,
        bug: str | None,
        report: Progress,
    ) -> None:
        self.problem = problem
        self.parameters = parameters
        self.points = points
        self.bug = bug
        self.report = report
        self.trace = self._update(None)
        self.analytic = (self._update(bug) if bug else self.trace).gradient

    def _update(self, bug: str | None) -> Trace:
        """The real training step."""
        private = _PrivateProblem(self.problem, self.points)
        if bug:
            BUGS[bug].plant(private)
        return step(private, initial_state(private, self.parameters))[1]

    def compare(self, indices: Ints) -> list[GradientPair]:
        numeric, epsilon, round_off, crossed = self._measure(indices)
        analytic = self.analytic[indices]
        gap = np.abs(analytic - numeric)
        error = _relative_error(analytic, numeric)
        # Within ε of 0, |w| has a slope anywhere from −1 to 1.
        on_l1_kink = self.problem.network.is_weight[indices] & (
            np.abs(self.parameters[indices]) < epsilon
        )
        kink = crossed.any(axis=1)
        suspect = (error >= TOLERANCE) & (gap > round_off)
        excused = on_l1_kink & (gap <= round_off + 2 * self.problem.settings.l1)
        excused |= self._right_away_from_kinks(indices, suspect & kink & ~excused, crossed)
        cases: dict[Status, Bools] = {
            "overflow": ~np.isfinite(gap),
            "zero": (analytic == 0) & (numeric == 0) & np.isfinite(round_off),
            "agrees": (error < TOLERANCE) & (numeric != 0),
            "round-off": ~suspect,
            "kink": excused,
        }
        statuses = np.select(list(cases.values()), list(cases), "wrong")
        names = [self.problem.network.parameter_name(index) for index in indices]
        columns = (analytic, numeric, error, epsilon, statuses)
        rows = zip(indices.tolist(), names, *(column.tolist() for column in columns), strict=True)
        return [GradientPair(*row) for row in rows]

    def _right_away_from_kinks(self, indices: Ints, doubtful: Bools, crossed: Bools) -> Bools:
        """One point on a kink must not hide a bug, so these are checked again without it."""
        excused = doubtful.copy()
        smooth = self.points.only(np.flatnonzero(~crossed[doubtful].any(axis=0)))
        if doubtful.any() and len(smooth.rows):
            rest = _Checker(
                self.problem, self.parameters, smooth, self.bug, self._report_no_progress
            )
            excused[doubtful] = [c.status != "wrong" for c in rest.compare(indices[doubtful])]
        return excused

    def _report_no_progress(self, share: float) -> None:
        """A second try can be cancelled, but it must not move the progress back."""
        self.report(1.0)

    def _measure(self, indices: Ints) -> _Measurement:
        """With ε = 1e-6; again with a smaller ε wherever that one may be what caused a gap."""
        problem = self.problem
        parameters = self.parameters
        trace = self.trace
        analytic = self.analytic[indices]
        noise = loss_round_off(problem, parameters, trace)
        # 1e-6 would vanish in the last digits of a huge weight.
        powers = np.log10(EPSILON) + np.floor(np.log10(np.abs(parameters[indices]) / 1e3).clip(0))
        numeric = np.zeros(len(indices))
        round_off = np.zeros(len(indices))
        crossed = np.zeros((len(indices), len(self.points.rows)), dtype=bool)
        todo = np.arange(len(indices))
        report = self.report
        for _attempt in range(_RETRIES):
            epsilon = 10.0**powers
            found = central_differences(
                problem, parameters, trace, indices[todo], epsilon[todo], report
            )
            numeric[todo] = found.slope
            crossed[todo] = found.crossed
            round_off[todo] = 2 * noise / found.span
            again = (
                (found.move > SMALL_MOVE)
                & (_relative_error(analytic[todo], found.slope) >= TOLERANCE)
                & (np.abs(analytic[todo] - found.slope) > round_off[todo])
            )
            todo = todo[again]
            report = self._report_no_progress
            if not len(todo):
                break
            powers[todo] -= np.ceil(np.log10(found.move[again] / SMALL_MOVE)).clip(1, 30)
        round_off[todo] = np.inf
        return _Measurement(numeric, epsilon, round_off, crossed)


def _relative_error(analytic: Floats, numeric: Floats) -> Floats:
    size = np.maximum(np.abs(analytic), np.abs(numeric))
    return np.where(size == 0, 0.0, np.abs(analytic - numeric) / size)
