"""Results that go against a usual warning: why they do, and a set-up in which it comes true."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.generators import generate
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.i18n import _

_ALIKE = 3  # inputs whose sizes are within this factor of each other are on one scale


class Surprise(NamedTuple):
    message: str
    data: str  # built-in data on which, with `changes` to the default settings, the warning is true
    changes: dict[str, Any]
    preset: str  # the comparison that shows it

    def run(self) -> Run:
        settings = Settings.of(**self.changes)
        return Run.start(settings, generate(Recipe.of(name=self.data), settings.seed))

    @property
    def command(self) -> str:
        options = [f"--{name} {value}" for name, value in self.changes.items()]
        return " ".join(["perceptron-gui compare", self.data, *options, "--preset", self.preset])


def no_rate_too_high(problem: Problem, metric: float) -> Surprise:
    """`metric` is that of the highest rate."""
    if problem.loss.needs_probability and metric == 1 and not problem.dataset.regression:
        why = _(
            "No learning rate here is too high. Once every point is right, the gradient of "
            "cross-entropy is almost 0, so even large steps do no harm."
        )
    else:
        why = _("No learning rate here is too high: the limit depends on the data and the model.")
    where = _("On the blobs, an identity output diverges at a learning rate of 10.")
    return Surprise(f"{why} {where}", "blobs", {"output": "identity"}, "rates")


def _large_and_alike(inputs: Floats) -> bool:
    sizes, spreads = np.sqrt(np.square(inputs).mean(axis=0)), inputs.std(axis=0)
    return bool(spreads.min() > 1 and sizes.max() < _ALIKE * spreads.min())


def raw_inputs_win(raw: Problem) -> Surprise:
    if not raw.dataset.picture and _large_and_alike(raw.training.inputs):
        why = _(
            "Raw inputs train faster here: they are on one scale already, and larger than "
            "standardised ones, which acts like a higher learning rate."
        )
    else:
        why = _("Raw inputs train faster here: standardising does not help with all data.")
    where = _("On the badly scaled blobs, whose inputs differ 1,000 times in scale, it is needed.")
    return Surprise(f"{why} {where}", "badly-scaled", {}, "scaling")


def surprise_among(runs: Sequence[Run], losses: Sequence[float]) -> Surprise | None:
    """`losses` are the runs' common losses in training."""
    same_points = all(run.dataset.same_points(runs[0].dataset) for run in runs)
    if not same_points or len({run.state.epoch for run in runs}) > 1 or np.isinf(min(losses)):
        return None
    varied = {name for run in runs for name in run.settings.differences(runs[0].settings)}
    best = runs[int(np.argmin(losses))]
    if not best.problem.rule.descends or losses.count(min(losses)) > 1:
        return None
    if varied == {"standardize"} and not best.settings.standardize:
        return raw_inputs_win(best.problem)
    by_rate = [
        loss for _lr, loss in sorted(zip((r.settings.lr for r in runs), losses, strict=True))
    ]
    if varied == {"lr"} and best.settings.lr >= 1 and by_rate == sorted(by_rate, reverse=True):
        return no_rate_too_high(best.problem, best.score.metric)
    return None
