"""Bias and variance: one set-up, trained on many fresh samples of built-in regression data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_gui.analysis.compare.common_loss import common_loss
from perceptron_gui.analysis.compare.stacks import part_of
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import fresh_sample, random_recipe, truth_of
from perceptron_gui.core.loop import Loop
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.training import initial_state
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import figure
from perceptron_gui.i18n import N_, _

SAMPLES = 30
MAX_SAMPLES = 200
NEEDS_A_TRUE_CURVE = N_(
    "Fresh samples need built-in regression data with one input, such as the sine."
)
_CURVE_POINTS = 200
_STEPS_BETWEEN_REPORTS = 100
_MOSTLY = 2  # one part of the error dominates when it is so many times the other


@dataclass(frozen=True, eq=False)
class FreshSamples:
    """Its figures are in the target's own units, squared, and are means over `x`."""

    x: Floats  # (points,), across the data's width
    fits: Floats  # (samples, points), without those that diverged
    truth: Floats  # (points,)
    diverged: int  # the number of fits that are left out

    @property
    def mean(self) -> Floats:
        mean: Floats = self.fits.mean(axis=0)
        return mean

    @property
    def bias_squared(self) -> float:
        return float(np.square(self.mean - self.truth).mean())

    @property
    def variance(self) -> float:
        return float(self.fits.var(axis=0).mean())

    def records(self) -> list[dict[str, Any]]:
        """A row for each x."""
        return [
            {
                "x": float(self.x[k]),
                "truth": float(self.truth[k]),
                "mean": float(fits.mean()),
                **{f"fit_{number}": fit for number, fit in enumerate(fits.tolist(), 1)},
            }
            for k, fits in enumerate(self.fits.T)
        ]

    def summary(self) -> str:
        if self.bias_squared > _MOSTLY * self.variance:
            message = _(
                "The error is mostly bias: the {count} fits miss the true curve in the same way "
                "(bias² {bias}, variance {variance})."
            )
        elif self.variance > _MOSTLY * self.bias_squared:
            message = _(
                "The error is mostly variance: the {count} fits differ from sample to sample "
                "(bias² {bias}, variance {variance})."
            )
        else:
            message = _("Over {count} fits, bias² ({bias}) and variance ({variance}) are similar.")
        text = message.format(
            count=len(self.fits),
            bias=figure(self.bias_squared, 2),
            variance=figure(self.variance, 2),
        )
        if not self.diverged:
            return text
        left_out = _("Fits that diverged are left out: {count}.").format(count=self.diverged)
        return joined([text, left_out])


def can_resample(dataset: Dataset) -> bool:
    return truth_of(dataset) is not None and len(dataset.columns) == 1


def fresh_samples(run: Run, count: int = SAMPLES, progress: Progress = unwatched) -> FreshSamples:
    """Train from the run's initial weights on `count` samples, which differ in their noise.

    They train until the run's stop rule, or else as far as its position.
    """
    recipe = random_recipe(run.dataset)
    truth = truth_of(run.dataset)
    if recipe is None or truth is None or not can_resample(run.dataset):
        raise UserError(_(NEEDS_A_TRUE_CURVE))
    if not 2 <= count <= MAX_SAMPLES:
        message = _("The number of samples must be from 2 to {limit}.")
        raise UserError(message.format(limit=MAX_SAMPLES))
    epochs = run.settings.epochs or run.state.epoch
    if not epochs:
        raise UserError(_("Say how many epochs to train for: at least 1."))
    settings = run.settings.changed(epochs=epochs, validation=0)
    width = fresh_sample(recipe, settings.seed, 0).points
    x = np.linspace(width.min(), width.max(), _CURVE_POINTS)[:, None]
    fits = []
    for number in range(count):
        problem = Problem(settings, _training_sample(run, recipe, number + 1))
        parameters = _trained(problem, epochs, part_of(progress, number, count))
        if parameters is not None:
            z = problem.network.outputs(parameters, problem.inputs_at(x))[0]
            fits.append(problem.task.predict(z)[:, 0])
    if len(fits) < 2:
        raise UserError(_("Training diverged on these samples. Try a smaller learning rate."))
    return FreshSamples(x[:, 0], np.array(fits), truth(x), count - len(fits))


def _training_sample(run: Run, recipe: Recipe, number: int) -> Dataset:
    """With new noise, at the places of the run's training points unless the user has moved any."""
    sample = fresh_sample(recipe, run.settings.seed, number)
    places = run.dataset.points[run.dataset.training & ~run.dataset.drawn]
    if len(places) and np.isin(places, sample.points).all():
        return sample.for_training(np.flatnonzero(np.isin(sample.points, places)))
    sample = sample.split(run.settings.validation, run.settings.seed)
    return sample.for_training(np.flatnonzero(sample.training))


def _trained(problem: Problem, epochs: int, progress: Progress) -> Floats | None:
    """The final parameters, or None if they have run away."""
    loop = Loop(problem, initial_state(problem))
    while not loop.stop:
        loop.run(to_step=loop.state.step + _STEPS_BETWEEN_REPORTS)
        progress(loop.state.epoch / epochs)
    end = loop.state.parameters
    if loop.stop == "diverged" or np.isinf(common_loss(problem, end, problem.training)):
        return None
    return end
