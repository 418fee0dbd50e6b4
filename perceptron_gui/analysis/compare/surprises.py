"""Results that go against a usual warning: why they do, and a set-up in which it comes true."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.compare.behaviour import keeps_jumping, zigzags
from perceptron_gui.analysis.compare.common_loss import clearly_above
from perceptron_gui.analysis.compare.error_curve import varied_settings
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Run
from perceptron_gui.i18n import _

_ALIKE = 3  # inputs whose sizes are within this factor of each other are on one scale
_FEWEST_EPOCHS = 10  # before this, a lead says little


class Surprise(NamedTuple):
    message: str  # two sentences: why, and where the warning is true
    preset: str  # whose demonstration shows that
    data: str  # built-in data on which the command's preset shows it too

    @property
    def command(self) -> str:
        return f"perceptron-gui compare {self.data} --preset {self.preset}"


def no_rate_too_high(problem: Problem, metric: float) -> Surprise:
    """`metric` is that of the highest rate."""
    if problem.loss.needs_probability and metric == 1:
        why = _(
            "No learning rate here is too high: once every point is right, the gradient of "
            "cross-entropy is almost 0."
        )
    else:
        why = _("No learning rate here is too high: the limit depends on the data and the model.")
    where = _("In a linear regression, a high learning rate makes the loss diverge.")
    return Surprise(joined([why, where]), preset="rates", data="line")


def _large_and_alike(inputs: Floats) -> bool:
    sizes = np.sqrt(np.square(inputs).mean(axis=0))
    spreads = inputs.std(axis=0)
    return bool(spreads.min() > 1 and sizes.max() < _ALIKE * spreads.min())


def _raw_inputs_win(raw: Problem) -> Surprise:
    if not raw.dataset.picture and _large_and_alike(raw.training.inputs):
        why = _(
            "Raw inputs train faster here: they are on one scale already, and larger than "
            "standardised ones, which acts like a higher learning rate."
        )
    else:
        why = _("Raw inputs train faster here: standardising does not help with all data.")
    where = _("On the badly scaled blobs, whose inputs differ 1,000 times in scale, it is needed.")
    return Surprise(joined([why, where]), preset="scaling", data="badly-scaled")


def surprise_among(runs: Sequence[Run], losses: Sequence[float]) -> Surprise | None:
    """`losses` are the runs' common losses in training."""
    same_points = all(run.dataset.same_points(runs[0].dataset) for run in runs)
    if not same_points or len({run.state.epoch for run in runs}) > 1 or np.isinf(min(losses)):
        return None
    varied = varied_settings(runs)
    best = runs[int(np.argmin(losses))]
    if not best.problem.rule.descends or not clearly_above(max(losses), min(losses)):
        return None
    if best.state.epoch < _FEWEST_EPOCHS or keeps_jumping(best) or zigzags(best):
        return None
    if varied == {"standardize"} and not best.settings.standardize:
        return _raw_inputs_win(best.problem)
    rates = [run.settings.lr for run in runs]
    by_rate = [loss for _rate, loss in sorted(zip(rates, losses, strict=True))]
    higher_is_better = by_rate == sorted(by_rate, reverse=True)
    if varied == {"lr"} and best.settings.lr >= 1 and higher_is_better:
        return no_rate_too_high(best.problem, best.score.metric)
    return None
