"""The differences among compared runs that matter, each with its kind, in a few sentences."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.compare.behaviour import is_diverging, keeps_jumping, zigzags
from perceptron_gui.analysis.compare.common_loss import clearly_above, margin
from perceptron_gui.analysis.compare.entry import Entry
from perceptron_gui.analysis.compare.error_curve import errors_of, judged_alike, varied_settings
from perceptron_gui.analysis.compare.surprises import Surprise
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.core.generators import NEW_POINTS
from perceptron_gui.core.history import Logged
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.i18n import N_, _

_MOST_SENTENCES = 3
_SLOWER = 1.5  # times as many epochs
_FEW_EPOCHS = 5  # a lead of fewer says nothing, and neither does a run that is shorter
_MORE_WRONG = 0.02  # of the held-out points
_STILL_GAINING = 0.05  # of its distance from the best run, in the second half of a run's epochs

# What is said of one run and of several, the most important kind first.
_KINDS = {
    "diverges": (N_("{runs} diverges."), N_("{runs} diverge.")),
    "huge": (N_("{runs} has huge outputs."), N_("{runs} have huge outputs.")),
    "overfits": (
        N_("{runs} overfits: it does worse on points that it has not trained on."),
        N_("{runs} overfit: they do worse on points that they have not trained on."),
    ),
    "noisy": (N_("{runs} is noisy."), N_("{runs} are noisy.")),
    "oscillates": (N_("{runs} oscillates."), N_("{runs} oscillate.")),
    "zigzags": (N_("{runs} zigzags."), N_("{runs} zigzag.")),
    "underfits": (N_("{runs} underfits."), N_("{runs} underfit.")),
    "stuck": (N_("{runs} is stuck at a higher loss."), N_("{runs} are stuck at a higher loss.")),
}


class _Lag(NamedTuple):
    """The epochs that two runs took to reach the same loss."""

    slow: Entry
    fast: Entry
    slow_epochs: float
    fast_epochs: float


def is_graded(entry: Entry) -> bool:
    """Whether it can be ranked. A step output claims certainty, so its log-loss says little."""
    jumps = not entry.run.dataset.regression and entry.run.problem.network.output.jumps
    return math.isfinite(entry.common_loss) and not jumps


def summarise(entries: Sequence[Entry], surprise: Surprise | None) -> str:
    runs = [entry.run for entry in entries]
    if not any(run.state.step for run in runs):
        return _("No run has made a step yet.")
    kinds = {entry: _own_kind(entry) for entry in entries}
    if all(kind == "diverges" for kind in kinds.values()):
        return _("Every run diverged. Try a smaller learning rate.")
    ends = [run.state.parameters for run in runs]
    if len(ends) > 1 and all(np.array_equal(end, ends[0]) for end in ends):
        if not varied_settings(runs) - STOP_RULES:
            return _("All runs end with the same weights.")
        return _(
            "All runs end with the same weights, so the setting that differs has no effect here."
        )
    graded = [entry for entry in entries if is_graded(entry) and entry.run.state.step]
    closing = []
    if len({run.dataset.regression for run in runs}) > 1:
        closing.append(_("Classification runs and regression runs cannot be ranked together."))
    elif not judged_alike(runs):
        closing.append(_("These runs have different points, so they are not ranked."))
    elif len(graded) > 1:
        ranking = _Ranking(graded)
        for entry in graded:
            behind = ranking.kind_of(entry)
            if behind == "overfits" or not kinds[entry]:
                kinds[entry] = behind
        closing += ranking.sentences([entry for entry in graded if not kinds[entry]], len(entries))
    if any(math.isfinite(entry.common_loss) and not is_graded(entry) for entry in entries):
        closing.append(
            _("The step function gives no probabilities, so compare these runs by accuracy.")
        )
    sentences = []
    for kind, (one, several) in _KINDS.items():
        if named := [entry for entry in entries if kinds[entry] == kind]:
            sentences.append(_(one if len(named) == 1 else several).format(runs=_listed(named)))
    sentences += closing
    if surprise:  # which has two sentences
        sentences = [*sentences[: _MOST_SENTENCES - 2], surprise.message]
    return joined(sentences[:_MOST_SENTENCES])


def _own_kind(entry: Entry) -> str | None:
    """What can be said of a run without looking at the others."""
    run = entry.run
    if math.isinf(entry.common_loss):
        curve = run.epochs.until(run.state.step)
        has_risen = len(curve) > 0 and run.score.loss > curve[Logged.LOSS][0]
        return "diverges" if has_risen or is_diverging(run, run.score.loss) else "huge"
    if keeps_jumping(run):
        return "noisy" if run.problem.noisy_updates else "oscillates"
    return "zigzags" if zigzags(run) else None


class _Ranking:
    """Runs that can be measured against each other: on held-out points, if all have some."""

    def __init__(self, entries: list[Entry]) -> None:
        self._entries = entries
        self._held_out = not any(math.isnan(entry.held_out_loss) for entry in entries)
        self._best = min(entries, key=self._loss)

    def _loss(self, entry: Entry) -> float:
        return entry.held_out_loss if self._held_out else entry.common_loss

    def _is_behind(self, entry: Entry) -> bool:
        lowest = self._loss(self._best)
        luck = 0.0
        if self._held_out:
            points = len(entry.run.problem.validation.rows) or NEW_POINTS
            luck = lowest / math.sqrt(points)
        return clearly_above(self._loss(entry), lowest + luck)

    def kind_of(self, entry: Entry) -> str | None:
        """Why it is behind the best run, unless it only needs more epochs."""
        best = self._best
        if not self._is_behind(entry):
            return None
        if not clearly_above(entry.common_loss, best.common_loss):
            has_gap = entry.held_out_loss > entry.common_loss + 2 * margin(entry.common_loss)
            return "overfits" if has_gap and _errs_more(entry, best) else None
        if entry.run.state.epoch < 2 * _FEW_EPOCHS:
            return None
        halfway = np.interp(entry.run.state.epoch / 2, entry.epochs, entry.common_losses)
        distance = entry.common_loss - best.common_loss
        if halfway - entry.common_loss > _STILL_GAINING * distance:
            return None
        own, other = entry.run.problem, best.run.problem
        penalised = own.settings.l1 > other.settings.l1 or own.settings.l2 > other.settings.l2
        if own.network.size < other.network.size or penalised:
            return "underfits"
        # Steps that are merely shorter would get there in the end.
        differs = own.settings.differences(other.settings).keys() - STOP_RULES
        if differs == {"lr"} and own.settings.lr < other.settings.lr:
            return None
        return "stuck"

    def sentences(self, unnamed: list[Entry], compared: int) -> list[str]:
        """On speed and on the outcome. Of the `compared` runs, the `unnamed` have no kind yet."""
        lags = [lag for entry in unnamed if (lag := self._lag(entry))]
        sentences = [_slower(lags)] if lags else []
        level = [entry for entry in self._entries if not self._is_behind(entry)]
        if len(level) == compared:
            sentences.append(_("These runs end about the same."))
        elif len(level) > 1:
            sentences.append(_("{runs} end about the same.").format(runs=_listed(level)))
        else:
            sentences.append(self._winner())
        return sentences

    def _winner(self) -> str:
        if not self._held_out:
            message = _("{run} fits the training points best.")
        elif math.isnan(self._best.validation_loss):
            message = _("{run} has the lowest loss on new points.")
        else:
            message = _("{run} has the lowest validation loss.")
        return message.format(run=self._best.name)

    def _lag(self, entry: Entry) -> _Lag | None:
        """How much longer than the fastest run it took to get as far as it has come."""
        rivals = [
            other
            for other in self._entries
            if other.run.problem.size == entry.run.problem.size
            and (other is entry or not self._is_behind(other))
        ]
        lowest = min(rival.common_loss for rival in rivals)
        if not self._is_behind(entry):  # a closer fit that does no better is no lead
            lowest = max(lowest, self._best.common_loss)
        level = max(entry.common_loss, lowest + margin(lowest))
        fast = min(rivals, key=lambda rival: _epochs_until(rival, level))
        own, least = _epochs_until(entry, level), _epochs_until(fast, level)
        if least > 0 and own >= max(_SLOWER * least, least + _FEW_EPOCHS):
            return _Lag(entry, fast, own, least)
        return None


def _errs_more(entry: Entry, best: Entry) -> bool:
    """A higher log-loss alone may only mean that a run is surer of the same answers."""
    if entry.run.dataset.regression:
        return True
    return errors_of(entry.run).validation > errors_of(best.run).validation + _MORE_WRONG


def _epochs_until(entry: Entry, level: float) -> float:
    """The first epoch at which the loss was at `level`; infinite unless it is there now."""
    if entry.common_loss > level:
        return math.inf
    reached = np.flatnonzero(entry.common_losses <= level)
    return float(entry.epochs[reached[0]]) if len(reached) else entry.run.epoch_of(entry.run.state)


def _slower(lags: list[_Lag]) -> str:
    lag = max(lags, key=lambda lag: lag.slow_epochs / lag.fast_epochs)
    if len(lags) == 1:
        message = _(
            "{slow} is slower: it needs about {many} epochs for a loss that {fast} reaches "
            "in {few}."
        )
    else:
        message = _(
            "{slow} is the slowest: it needs about {many} epochs for a loss that {fast} reaches "
            "in {few}."
        )
    return message.format(
        slow=lag.slow.name,
        fast=lag.fast.name,
        many=_rounded(lag.slow_epochs),
        few=_rounded(lag.fast_epochs),
    )


def _rounded(epochs: float) -> str:
    """To two digits, since a long run's curve is not measured at every epoch."""
    two_digits = float(f"{math.ceil(epochs):.2g}")
    return f"{two_digits:,.0f}"


def _listed(entries: Sequence[Entry]) -> str:
    first, *others = (entry.name for entry in entries)
    if not others:
        return first
    if len(others) == 1:
        return _("{first} and {second}").format(first=first, second=others[0])
    if len(others) == 2:
        message = _("{first}, {second} and {third}")
        return message.format(first=first, second=others[0], third=others[1])
    message = _("{first}, {second} and {count} other runs")
    return message.format(first=first, second=others[0], count=len(others) - 1)
