"""A goal that any solution may reach, and what may be changed on the way to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.analysis.scoring import loss_title, samples_by_prefix
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, STOP_RULES, Settings, describe
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.exercise import Exercise
from perceptron_gui.formatting import figure
from perceptron_gui.i18n import N_, _
from perceptron_gui.lessons.conditions import Condition
from perceptron_gui.lessons.figures import LessonState, as_shown, is_share, show_figure, value_of
from perceptron_gui.lessons.goal_loss import loss_as_in

GOAL_FIGURES = {
    "accuracy": N_("Training accuracy"),
    "validation_accuracy": N_("Validation accuracy"),
    "test_accuracy": N_("Test accuracy"),
    "balanced_accuracy": N_("Balanced training accuracy"),
    "validation_balanced_accuracy": N_("Balanced validation accuracy"),
    "loss": N_("Training loss"),
    "validation_loss": N_("Validation loss"),
    "test_loss": N_("Test loss"),
    "r2": N_("Training R²"),
    "validation_r2": N_("Validation R²"),
    "test_r2": N_("Test R²"),
    "rmse": N_("Training RMSE"),
    "neurons": N_("Hidden neurons"),
    "layers": N_("Hidden layers"),
    "epoch": N_("Epochs"),
    "step": N_("Updates"),
    "points": N_("Training points"),
    "inputs": N_("Inputs"),
    "all_mistakes": N_("Corrections made"),
    "gradient_w2": "∂L/∂w₂",
    "gradient_b": "∂L/∂b",
    "rises": N_("Epochs in which the loss rose"),
    "converged": N_("Training has converged"),
    "separable": N_("A line can split the points"),
}
LIMITS = ("neurons", "layers", "epoch", "step", "inputs")  # they hold until they are overstepped
_LOSSES = ("loss", "validation_loss", "test_loss")
_YES_OR_NO = ("converged", "separable")
_ALL_DIGITS = 12
_WANTED = {
    ">=": N_("at least {value}"),
    "<=": N_("at most {value}"),
    ">": N_("more than {value}"),
    "<": N_("less than {value}"),
    "==": N_("exactly {value}"),
    "~=": N_("about {value}"),
    "!=": N_("not {value}"),
}


class _Action(NamedTuple):
    title: str
    refusal: str  # when it is locked


# What can be free or locked besides the settings.
ACTIONS = {
    "weights": _Action(
        N_("Weights set by hand"), N_("The weights cannot be set by hand in this task.")
    ),
    "points": _Action(N_("The points"), N_("The points cannot be changed in this task.")),
    "training": _Action(
        N_("Training"), N_("This task is solved by hand, so training is switched off.")
    ),
}


def title_of(name: str) -> str:
    """Of a setting or an action."""
    return _(ACTIONS[name].title) if name in ACTIONS else Settings.title(name)


def refusal_of(name: str) -> str:
    if name in ACTIONS:
        return _(ACTIONS[name].refusal)
    return _("“{setting}” cannot be changed in this task.").format(setting=title_of(name))


def show_goal_value(name: str, value: float) -> str:
    if name in _YES_OR_NO and not np.isnan(value):
        return _("yes") if value else _("no")
    return show_figure(name, value)


def wanted_in_words(condition: Condition) -> str:
    """Such as "at least 95 %". Nothing, where the figure's name already says what is wanted."""
    name = condition.figure
    comparison = condition.comparison
    value = show_goal_value(name, condition.factor)
    if name in _YES_OR_NO:
        return "" if condition.factor else value
    if as_shown(name, condition.factor) != condition.factor:  # a goal is never rounded
        value = _in_full(name, condition.factor)
    if is_share(name) and (comparison, condition.factor) == (">=", 1):
        comparison = "=="
    return _(_WANTED[comparison]).format(value=value)


def _in_full(name: str, value: float) -> str:
    if is_share(name):
        return f"{figure(100 * value, _ALL_DIGITS)} %"
    return figure(value, _ALL_DIGITS)


def describe_changes(changes: dict[str, Any]) -> str:
    def phrase(name: str, value: Any) -> str:
        if name == "hidden":
            return f"{_(GOAL_FIGURES['neurons'])} {' + '.join(map(str, value)) or 0}"
        return title_of(name) if name in ACTIONS else describe({name: value})

    return " · ".join(phrase(name, value) for name, value in changes.items() if name != "training")


def check_rules(goal: tuple[Condition, ...], free: frozenset[str]) -> None:
    for condition in goal:
        if condition.other or condition.figure not in GOAL_FIGURES:
            message = _("A goal compares one of these figures with a number: {names}.")
            raise UserError(message.format(names=", ".join(GOAL_FIGURES)))
    if unknown := sorted(free - Settings.model_fields.keys() - ACTIONS.keys()):
        raise UserError(_("There is no setting called {name}.").format(name=unknown[0]))


@dataclass(frozen=True, eq=False)
class Challenge:
    given: Run
    goal: tuple[Condition, ...]  # limits too
    free: frozenset[str]  # names of settings and of ACTIONS; all others are locked

    @property
    def free_settings(self) -> list[str]:
        names = [n for n in Settings.model_fields if n in self.free and n not in NOT_GIVEN]
        seldom_changed = ("init", "start", *STOP_RULES)
        return sorted(names, key=lambda name: name in seldom_changed)  # those come last

    def changes(self, run: Run) -> dict[str, Any]:
        """What was changed anywhere on the run's timeline, with each setting's last new value."""
        given = self.given.segments
        classes = len(self.given.dataset.classes)
        found: dict[str, Any] = {}
        for settings in dict.fromkeys(segment.settings for segment in run.segments):
            # A value that the given run had at any time is no change.
            first, *later = (_differences(settings, old.settings, classes) for old in given)
            for name, value in first.items():
                if all(name in differences for differences in later):
                    found[name] = value
        if not _weights_by_hand(run) <= _weights_by_hand(self.given):
            found["weights"] = True
        for dataset in {segment.dataset for segment in run.segments}:
            if not any(_same_points(dataset, old.dataset) for old in given):
                found["points"] = True
        if run.head.step > self.given.head.step:
            found["training"] = True
        return found

    def locked_changes(self, run: Run) -> list[str]:
        return [name for name in self.changes(run) if name not in self.free]

    def value(self, name: str, run: Run) -> float:
        """The figure as it is judged. A loss is the one that the task was set with."""
        if name not in _LOSSES:
            return value_of(name, LessonState(run, self.given))
        sample = samples_by_prefix(run.problem)[name.removesuffix("loss")]
        return loss_as_in(self.given.problem, run.problem, run.state.parameters, sample)

    def figure_title(self, name: str) -> str:
        title = _(GOAL_FIGURES[name])
        if name not in _LOSSES:
            return title
        return _("{figure} ({loss})").format(figure=title, loss=loss_title(self.given.problem))

    def in_words(self, goal: Iterable[Condition]) -> str:
        parts = (f"{self.figure_title(each.figure)} {wanted_in_words(each)}" for each in goal)
        return " · ".join(map(str.strip, parts))

    def missed(self, run: Run) -> list[Condition]:
        return [each for each in self.goal if not each.is_reached_by(self.value(each.figure, run))]

    def is_met(self, run: Run) -> bool:
        return not (self.missed(run) or self.locked_changes(run))

    def why_not_met(self, run: Run) -> str:
        reasons = []
        if missed := self.missed(run):
            reasons.append(_("Not met: {goal}.").format(goal=self.in_words(missed)))
        if locked := ", ".join(map(title_of, self.locked_changes(run))):
            reasons.append(_("Changed although it is locked: {names}.").format(names=locked))
        return " ".join(reasons)


@lru_cache(maxsize=2)
def challenge_of(exercise: Exercise) -> Challenge:
    sheet = exercise.sheet
    goal = tuple(
        Condition(_as_meant(name, exercise.given.dataset), comparison, value, None)
        for comparison, bounds in ((">=", sheet.at_least), ("<=", sheet.at_most))
        for name, value in bounds.items()
    )
    known = Settings.model_fields.keys() | {"weights", "training"}  # the points are never free
    return Challenge(exercise.given, goal, frozenset(sheet.free) & known)


def _as_meant(score: str, dataset: Dataset) -> str:
    """Where a test file took the place of the validation points, the goal was set on it."""
    if dataset.can_split or "balanced" in score:
        return score
    return score.replace("validation_", "test_")


def comparable(settings: Settings, classes: int) -> dict[str, Any]:
    """The same whether a choice was made in the window or left to follow from the others."""
    activations = settings.hidden_activations
    return {
        **settings.in_force(classes),
        "activation": activations[:1] if len(set(activations)) == 1 else activations,
    }


def _differences(new: Settings, old: Settings, classes: int) -> dict[str, Any]:
    """Without what only follows from another change, such as an automatic loss."""
    now = comparable(new, classes)
    before = comparable(old, classes)
    names = [n for n in new.differences(old) if n not in NOT_GIVEN and now[n] != before[n]]
    if new.hidden != old.hidden and set(new.activation) <= set(old.activation):
        names = [name for name in names if name != "activation"]
    return {name: now[name] for name in names}


def _weights_by_hand(run: Run) -> set[object]:
    first = run.segments[0].settings
    edits = {s.state.parameters.tobytes() for s in run.segments if "parameters" in s.edits}
    return {given for given in (first.weights, first.biases, *edits) if given is not None}


def _same_points(new: Dataset, old: Dataset) -> bool:
    """Another validation share is a change of that setting, and not of the points."""
    same_split = new.split_by != old.split_by or np.array_equal(new.held_out, old.held_out)
    same_sets = same_split and np.array_equal(new.testing, old.testing)
    return new.outline == old.outline and new.same_points(old) and same_sets
