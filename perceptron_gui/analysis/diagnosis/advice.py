"""A fix as sentences: what to do, and what a trial of it gave."""

import math
from collections.abc import Iterator

from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import joined
from perceptron_gui.analysis.diagnosis.outcome import Outcome
from perceptron_gui.analysis.diagnosis.remedies import Changes
from perceptron_gui.core.features import FEATURES, usable
from perceptron_gui.core.settings import NOT_GIVEN, show_value
from perceptron_gui.i18n import N_, _

_CLEAR_GAIN = 0.05
_TO_DO = {
    "activation": N_("Change the activation function of the hidden layers to {new}."),
    "output": N_("Change the output activation to {new}."),
    "loss": N_("Change the loss to {new}."),
    "optimizer": N_("Change the method to {new}."),
    "bias": N_("Switch the bias on."),
    "standardize": N_("Standardise the inputs."),
    "class_weight": N_("Use balanced class weights."),
    "columns_off": N_("Switch all columns on."),
    "init": N_("Use the automatic initialisation."),
    "start": N_("Re-initialise with other random weights."),
    "decay": N_("Switch off the decay of the learning rate."),
    "target_loss": N_("Remove the target loss."),
    "batch_size": N_("Use all points in each batch."),
    "l1": N_("Switch L1 regularisation off."),
}


def go_on(now: Outcome, later: Outcome, hidden: bool) -> str:
    validation = now.worth_quoting_validation(hidden)
    return _("Keep training. In a trial, the {measure} reached {new} by epoch {epochs:,}.").format(
        measure=later.measure_name(validation, hidden),
        new=later.show(later.validation if validation else later.training),
        epochs=later.epochs,
    )


def for_fix(exam: Examination, changes: Changes, old: Outcome, new: Outcome, hidden: bool) -> str:
    """`old` is the outcome without the changes. `hidden` says whether validation is."""
    steps = list(_steps(exam, changes, new)) or [_("Start again with the present settings.")]
    # The validation score is what counts, unless it hides the gain.
    gain = new.validation - old.validation
    shows_gain = old.unstable or gain >= min(_CLEAR_GAIN, new.training - old.training)
    validation = shows_gain and old.worth_quoting_validation(hidden)
    before, after = ((o.validation if validation else o.training) for o in (old, new))
    if math.isnan(after):
        result = _("In a trial of {epochs:,} epochs, the loss was stable.")
    elif old.unstable and not new.unstable:
        result = _(
            "In a trial of {epochs:,} epochs, the loss was stable and the {measure} was {new}."
        )
    else:
        result = _("In a trial of {epochs:,} epochs, the {measure} was {new} instead of {old}.")
    result = result.format(
        epochs=new.epochs,
        measure=new.measure_name(validation, hidden),
        new=new.show(after),
        old=new.show(before),
    )
    more = [_("You may need more changes after this one.")] if new.trouble else []
    return joined([*steps, result, *more])


def _steps(exam: Examination, changes: Changes, trial: Outcome) -> Iterator[str]:
    classes = len(exam.problem.dataset.classes)
    old, new = exam.settings.in_force(classes), trial.problem.settings.in_force(classes)
    columns = [trial.problem.dataset.columns[k] for k in trial.problem.columns]
    if changes.keys() & NOT_GIVEN and not changes.keys() & {"init", "start"}:
        yield _("Start from random weights.")
    for name in changes:
        was, now = old[name], changes[name] if name == "epochs" else new[name]
        if name in NOT_GIVEN or was == now:
            continue
        if name == "features":
            added = [each for each in usable(now, len(trial.problem.columns)) if each not in was]
            words = _("Add {new} to the inputs.") if added else _("Use only the inputs {new}.")
            yield words.format(new=", ".join(FEATURES[k].named(columns) for k in added or now))
            continue
        if name == "hidden":
            yield _layers(was, now)
            continue
        if name == "lr" and now > was:
            words = _("Raise the learning rate from {old} to {new}.")
        elif name == "lr":
            words = _("Lower the learning rate from {old} to {new}.")
        elif name == "epochs":
            longer = was is not None and now > was
            words = _("Train for {new} epochs.") if longer else _("Stop at epoch {new}.")
            now = f"{now:,}"
        elif name == "l2":
            words = (
                _("Set L2 regularisation to {new}.") if now else _("Switch L2 regularisation off.")
            )
        else:
            words = _(_TO_DO[name])
        yield words.format(old=show_value(name, was), new=show_value(name, now))


def _layers(old: tuple[int, ...], new: tuple[int, ...]) -> str:
    if not new:
        return _("Remove the hidden layers.")
    if len(new) == 1 and old:
        words = _("Use one hidden layer of {new} neurons.")
    elif len(new) == 1:
        words = _("Add a hidden layer of {new} neurons.")
    elif len(set(new)) == 1:
        words = _("Use {layers} hidden layers of {new} neurons each.")
    else:
        return _("Use hidden layers of {new} neurons.").format(new=show_value("hidden", new))
    return words.format(layers=len(new), new=new[0])
