"""A fix as sentences: what to do, and what a trial of it gave."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from perceptron_gui.analysis.diagnosis.attainable import score_of
from perceptron_gui.analysis.diagnosis.outcome import Outcome, most_missed_class
from perceptron_gui.analysis.diagnosis.remedies import Changes
from perceptron_gui.analysis.diagnosis.score_words import measure_name, quoted_sets, shown
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.core.features import FEATURES, usable
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import NOT_GIVEN, Settings, show_value
from perceptron_gui.formatting import percent
from perceptron_gui.i18n import N_, _

Parts = Literal["one", "first-helps", "together"]  # what the changes of a fix do by themselves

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
    "init_scale": N_("Change the initial scale from {old} to {new}."),
    "momentum": N_("Lower the momentum β from {old} to {new}."),
    "dropout": N_("Switch dropout off."),
    "start": N_("Re-initialise with other random weights."),
    "decay": N_("Switch off the decay of the learning rate."),
    "target_loss": N_("Remove the target loss."),
    "batch_size": N_("Use all points in each batch."),
    "l1": N_("Switch L1 regularisation off."),
    "l2": N_("Switch L2 regularisation off."),
    "lr": N_("Lower the learning rate from {old} to {new}."),
}


def go_on(now: Outcome, later: Outcome, validation_hidden: bool) -> str:
    scores = [
        _("the {measure} was {new}").format(
            measure=measure_name(later, points, validation_hidden),
            new=shown(later, getattr(later, points)),
        )
        for points in quoted_sets(now, validation_hidden)
    ]
    return joined([_("Keep training."), _in_a_trial(later, scores)])


def for_fix(
    settings: Settings,
    changes: Changes,
    parts: Parts,
    old: Outcome,
    new: Outcome,
    validation_hidden: bool,
) -> str:
    """`old` is the outcome without the changes, and `new` is that with them."""
    sentences = [*_steps(settings, changes, new)] or [_("Start again with the present settings.")]
    if parts == "together":
        sentences.append(_("These changes are needed together: none was enough by itself."))
    sentences.append(_in_a_trial(new, list(_compared(old, new, validation_hidden))))
    if parts == "first-helps":
        sentences.append(_("The first change also helped by itself."))
    if old.unstable:
        sentences.append(_("The loss was stable."))
    if new.goal.balanced:
        sentences.extend(_for_the_rare_class(old, new, validation_hidden))
    if new.trouble:
        sentences.append(_("You may need more changes after this one."))
    return joined(sentences)


def _in_a_trial(trial: Outcome, scores: list[str]) -> str:
    """Validation comes first, since a narrow window cuts the sentence short."""
    if not scores:
        return _("A trial ran for {epochs:,} epochs.").format(epochs=trial.epochs)
    if len(scores) == 1:
        words = _("In a trial of {epochs:,} epochs, {training}.")
    else:
        words = _("In a trial of {epochs:,} epochs, {validation}, and {training}.")
    return words.format(epochs=trial.epochs, training=scores[0], validation=scores[-1])


def _compared(old: Outcome, new: Outcome, validation_hidden: bool) -> Iterator[str]:
    for points in quoted_sets(old, validation_hidden):
        before, after = getattr(old, points), getattr(new, points)
        if np.isnan(after):  # targets that do not vary have no R²
            continue
        if old.overflowed:
            words = _("the {measure} was {new}")
        elif shown(new, after) == shown(old, before):
            words = _("the {measure} stayed at {new}")
        else:
            words = _("the {measure} was {new} instead of {old}")
        measure = measure_name(new, points, validation_hidden)
        yield words.format(measure=measure, new=shown(new, after), old=shown(old, before))


def _for_the_rare_class(old: Outcome, new: Outcome, validation_hidden: bool) -> Iterator[str]:
    """What a better balanced accuracy means, and what it costs."""
    missed = most_missed_class(old)
    training = new.problem.training
    found = new.predicted(training)[training.labels == missed] == missed
    yield _("The trial found {share} of the training points of the class “{name}”.").format(
        share=percent(found.mean()), name=new.problem.dataset.class_names[missed]
    )
    before, after = _plain_validation_accuracy(old), _plain_validation_accuracy(new)
    if after < before and not validation_hidden:
        words = _("The price is that the plain validation accuracy was {new} instead of {old}.")
        yield words.format(new=percent(after), old=percent(before))


def _plain_validation_accuracy(outcome: Outcome) -> float:
    validation = outcome.problem.validation
    return score_of(outcome.predicted(validation), validation.labels, balanced=False)


def _steps(settings: Settings, changes: Changes, trial: Outcome) -> Iterator[str]:
    """In the order of `changes`."""
    classes = len(trial.problem.dataset.classes)
    old = settings.in_force(classes)
    new = settings.changed(**changes).in_force(classes)
    given = [name for name in changes if name in NOT_GIVEN]
    for name in changes:
        was, now = old[name], new[name]
        if name in given[:1] and not changes.keys() & {"init", "start"}:
            yield _("Start from random weights.")
        if name in given or was == now:
            continue
        if name == "features":
            yield _inputs(was, now, trial.problem)
        elif name == "hidden":
            yield _layers(was, now)
        elif name == "epochs":
            longer = was is not None and now > was
            words = _("Train for {new} epochs.") if longer else _("Stop at epoch {new}.")
            yield words.format(new=f"{now:,}")
        else:
            words = _to_do(name, was, now)
            yield words.format(old=show_value(name, was), new=show_value(name, now))


def _to_do(name: str, was: Any, now: Any) -> str:
    if name == "lr" and now > was:
        return _("Raise the learning rate from {old} to {new}.")
    if name == "l2" and now:
        return _("Set L2 regularisation to {new}.")
    return _(_TO_DO[name])


def _inputs(old: tuple[str, ...], new: tuple[str, ...], problem: Problem) -> str:
    columns = [problem.dataset.columns[k] for k in problem.columns]
    added = [name for name in usable(new, len(columns)) if name not in old]
    words = _("Add {new} to the inputs.") if added else _("Use only the inputs {new}.")
    return words.format(new=", ".join(FEATURES[name].named(columns) for name in added or new))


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
