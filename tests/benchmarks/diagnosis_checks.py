"""Whether a fix and a cause hold, by training again. Only what a user reads is consulted."""

import numpy as np

from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.history import Logged
from perceptron_gui.core.run import Run
from tests.benchmarks.diagnosis_cases import scores, unstable

INITIAL_WEIGHTS = "init init_scale weights biases"
# For each title that blames something, the things that it may mean. A thing is some settings.
BLAMED = {
    "Training ended too early": ["epochs"],
    "The target loss ends training too early": ["target_loss"],
    "The output activation or the loss does not suit the task": ["output", "loss"],
    "The hidden layers need another activation function": ["activation"],
    "The initial weights make training difficult": [INITIAL_WEIGHTS],
    "The initial weights are too small": ["init_scale"],
    "The initial weights are too large": ["init_scale"],
    "The dropout is too strong": ["dropout"],
    "The momentum β is too high": ["momentum"],
    "These initial weights were unlucky": ["start"],
    "The inputs are not standardised": ["standardize"],
    "The inputs are badly scaled": ["standardize"],
    "The regularisation is too strong": ["l1", "l2"],
    "The bias is missing": ["bias"],
    "The network lacks an input that it needs": ["columns_off", "features"],
    "This shape is hard to learn from these inputs": ["features"],
    "The learning rate decays too fast": ["decay"],
    "The learning rate is too small": ["lr"],
    "The learning rate is too large": ["lr"],
    "The batches are too small for this learning rate": ["batch_size"],
    "This shape needs a larger network": ["hidden"],
    "The network has more layers than it needs": ["hidden"],
    "This method learns these points slowly": ["optimizer"],
    "The perceptron rule does poorly here": ["optimizer"],
    "The model often misses the rare class": ["class_weight"],
    "The gradient vanishes": ["activation", INITIAL_WEIGHTS, "hidden", "optimizer"],
    "Neurons are saturated": ["output", "loss", INITIAL_WEIGHTS, "lr"],
}
# These titles state what is proved or seen, and may stand without a fix. Where the fix changes
# a thing that they speak of, they are held to the same check.
SHAPE = ["hidden", "features", "columns_off", "activation", "optimizer"]
STATED = {
    "The step function gives no gradient": ["activation", "output"],
    "The output cannot reach the targets": ["output"],
    "Hidden neurons are copies of each other": [INITIAL_WEIGHTS],
    "No boundary without a bias splits these classes": ["bias", "features", "columns_off"],
    "No straight boundary splits these classes": SHAPE,
    "The network has too few neurons": SHAPE,
    "A linear model is too simple for these points": SHAPE,
    "The classes overlap": ["optimizer"],
    "ReLU neurons are dead": ["activation", INITIAL_WEIGHTS, "start", "lr"],
    "The output neuron is dead": ["output", "activation", INITIAL_WEIGHTS, "start", "lr"],
    "Training diverged": ["lr"],
    "The loss keeps going up and down": ["lr", "batch_size"],
    "The loss is very noisy": ["dropout", "lr", "batch_size"],
    "The model is overfitting": ["l2", "epochs", "hidden", "features"],
    "One class is never predicted": ["class_weight"],
    "The accuracy mostly reflects the largest class": ["class_weight"],
    "The model has not reached the least-squares fit": ["epochs"],
    "The model does worse on new points": [],
    "The model does not fit the points well": [],
}
TOGETHER = "are needed together"
LEAST_GAIN = 0.01


def retrained(run, changes):
    """As Apply does it."""
    return Run.start(run.settings.changed(**changes), run.dataset).complete()


def lowers_validation(run, other):
    return bool(scores(other)[1] < scores(run)[1] - 1e-9)


def rises(run):
    """By how much the loss rose in all, in its last 20 epochs."""
    return np.maximum(np.diff(run.epochs[Logged.LOSS][-21:]), 0).sum()


def helps(run, other):
    """Stable, no worse in validation, and either a point better or at most half as unsteady."""
    if unstable(other) or lowers_validation(run, other):
        return False
    calmer = run.stop_reason == "diverged" or rises(other) < rises(run) / 2
    return bool(calmer or np.nanmax(scores(other) - scores(run)) >= LEAST_GAIN)


def cause_holds(run, finding):
    """Whether changing only what the finding names helps. None if it names no cause."""
    title, fix = finding.message.split(". ")[0], finding.fix or {}
    things = (BLAMED | STATED)[title]
    changes = [{name: fix[name] for name in thing.split() if name in fix} for thing in things]
    if title in STATED and (TOGETHER in finding.fix_message or not any(changes)):
        return None
    classes = len(run.dataset.classes)
    for change in filter(None, changes):
        # A click in the window also drops what no longer fits, such as given weights.
        settings = with_changes(run.settings, change, classes, classes)
        if not settings.conflict(classes) and helps(run, retrained(run, dict(settings))):
            return True
    return False
