"""The order in which plans are tried: ever larger changes.

The model only grows once its present size has failed with a sound set-up, or else its size would
be blamed for everything that more neurons can make up for.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from perceptron_gui.analysis.diagnosis import causes, remedies
from perceptron_gui.analysis.diagnosis.attempts import Attempts
from perceptron_gui.analysis.diagnosis.causes import first_shown
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.remedies import Plan, Remedy


def shows(exam: Examination, remedy: Remedy) -> bool:
    """Whether the run has a symptom of what the remedy cures."""
    return first_shown(remedy.cause.symptoms, exam) is not None


def _single_changes(attempts: Attempts) -> Iterator[Plan]:
    """What the run shows signs of comes first. Any activation may be sound, so that comes last."""
    exam = attempts.exam
    if exam.edited:
        yield (Remedy(causes.EDITS, {}),)
    ideas = [*remedies.restraints(exam)] if exam.outcome.trouble == "overfit" else []
    if exam.settings.epochs is not None and not exam.outcome.unstable:
        ideas += _more_time(attempts)
    ideas += [*remedies.repairs(exam), *remedies.rates(exam)]
    ideas.sort(key=lambda remedy: (not shows(exam, remedy), remedy.cause is causes.ACTIVATION))
    yield from ((remedy,) for remedy in ideas)
    if exam.settings.epochs is None:  # then more time is no change
        yield from ((repair, *_most_time(attempts)) for repair in _sound(attempts))


def _sound_set_up(attempts: Attempts) -> list[Plan]:
    """All unusual settings undone, at several learning rates."""
    sound = _sound(attempts)
    return [sound, *((*sound, rate) for rate in remedies.rates(attempts.exam))]


def _larger_model(attempts: Attempts) -> list[Plan]:
    exam = attempts.exam
    if attempts.fits(_tuned(attempts)):
        return []
    sizes = remedies.sizes(exam)
    first = len(sizes) if exam.settings.hidden else 2  # an input is less than a second layer
    return [*sizes[:first], *((other,) for other in remedies.others(exam)), *sizes[first:]]


def _first_hidden_layer(attempts: Attempts) -> list[Plan]:
    """Where no line is enough, a line's best learning rate says nothing about a network's."""
    exam = attempts.exam
    if exam.settings.hidden or not first_shown(causes.TOO_STRAIGHT, exam):
        return []
    layers = [(*_sound(attempts), *size) for size in remedies.sizes(exam)[:2]]
    rate = remedies.rates(exam)[:1]
    return [plan for layer in layers for plan in (layer, (*layer, *rate))]


def _tuned_and_larger(attempts: Attempts) -> Iterator[Plan]:
    if growth := _larger_model(attempts):
        tuned = attempts.best_tried(_first_hidden_layer(attempts), _tuned(attempts))
        yield (*tuned, *_most_time(attempts))
        yield from ((*tuned, *larger) for larger in growth)


def _with_adam(attempts: Attempts) -> Iterator[Plan]:
    if attempts.fits(_tuned(attempts)):
        return
    sound = _sound(attempts)
    sizes = remedies.sizes(attempts.exam)
    adam = remedies.adam(attempts.exam)
    yield from ((*sound, *method) for method in adam)
    yield from ((*sound, *size, *method) for method in adam for size in sizes[-2:])
    for size in ((), *sizes[-1:]):
        yield (*sound, *size, *adam[-1], *_most_time(attempts))


def _against_overfitting(attempts: Attempts) -> Iterator[Plan]:
    best = attempts.best_tried(attempts.tried, _sound(attempts))
    if attempts.fits(best):
        yield from ((*best, restraint) for restraint in remedies.restraints(attempts.exam))


def _best_refined(attempts: Attempts) -> Iterator[Plan]:
    """The best plan so far, with one thing tuned again."""
    exam = attempts.exam
    for options in (_more_time(attempts), remedies.rates(exam), [*remedies.others(exam)]):
        best = attempts.best_tried(attempts.tried, _sound(attempts))
        for option in options:
            kept = [remedy for remedy in best if remedy.changes.keys() != option.changes.keys()]
            yield (*kept, option)


class Stage(NamedTuple):
    plans: Callable[[Attempts], Iterable[Plan]]
    budget: float  # it ends once this share of the search's work is done
    settles: bool = False  # after it, a plan that brings most of the possible gain is enough


STAGES = (
    Stage(_single_changes, budget=0.3),
    Stage(_sound_set_up, budget=0.45, settles=True),
    Stage(_larger_model, budget=0.6),
    Stage(_first_hidden_layer, budget=0.7),
    Stage(_tuned_and_larger, budget=0.75),
    Stage(_with_adam, budget=0.85),
    Stage(_against_overfitting, budget=0.9),
    Stage(_best_refined, budget=1.0),
)


def _sound(attempts: Attempts) -> Plan:
    """All unusual settings undone."""
    return tuple(remedies.repairs(attempts.exam))


def _tuned(attempts: Attempts) -> Plan:
    """The sound set-up, at the best learning rate that has been tried with it."""
    return attempts.best_tried(_sound_set_up(attempts), _sound(attempts))


def _more_time(attempts: Attempts) -> list[Remedy]:
    return [Remedy(causes.TIME, {"epochs": epochs}) for epochs in attempts.trials.longer()]


def _most_time(attempts: Attempts) -> Plan:
    """It is empty if the run cannot be made longer."""
    return tuple(_more_time(attempts)[-1:])
