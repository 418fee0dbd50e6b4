"""Plans that are tried on one set of points, and whether each of them helps."""

import math
from collections.abc import Iterable

from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.outcome import NEARLY, Outcome
from perceptron_gui.analysis.diagnosis.remedies import Changes, Plan
from perceptron_gui.analysis.diagnosis.trials import Trials
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError

_GAIN = 0.03  # in lag, which a change has to bring
_COST_OF_A_CHANGE = 0.01
_COST_OF_INSTABILITY = 0.2
_WORST_LAG = 1e9


class Attempts:
    """Each plan is trained when it is first asked about, exactly as Apply would train it."""

    def __init__(self, exam: Examination, trials: Trials, dataset: Dataset) -> None:
        self.exam = exam
        self.trials = trials
        self.dataset = dataset
        self._settings = exam.settings.changed(epochs=trials.epochs)
        self._outcomes: dict[Settings, Outcome | None] = {}
        self.tried: list[Plan] = []  # that could be trained

    def changes(self, plan: Plan) -> Changes:
        """What Apply is given: the plan's own changes, and those that follow from them."""
        changes = self._changed(plan).differences(self._settings)
        if self.exam.settings.epochs is None and changes.get("epochs", 0) > self.trials.epochs:
            del changes["epochs"]  # a run with no end takes as long as it needs
        return changes

    def outcome(self, plan: Plan) -> Outcome | None:
        """None if the changes do not go together, or do not suit the data."""
        settings = self._changed(plan)
        if settings not in self._outcomes:
            try:
                self._outcomes[settings] = self.trials.outcome(settings, self.dataset)
                self.tried.append(plan)
            except UserError:
                self._outcomes[settings] = None
        return self._outcomes[settings]

    def without(self, plan: Plan) -> Outcome:
        """What the plan is measured against, so that it is not credited with what time does."""
        if self.exam.settings.epochs is not None:
            return self.trials.unchanged(self.trials.epochs)
        return self.trials.unchanged(self._changed(plan).epochs or 0)

    def helps(self, plan: Plan) -> bool:
        """The one rule for a fix and a cause: stable, no lower in validation, clearly better."""
        if not self.changes(plan) and not self.exam.edited:  # it would be the same run again
            return False
        new = self.outcome(plan)
        if not new:
            return False
        old = self.without(plan)
        if new.unstable or new.validation < old.validation:
            return False
        return old.unstable or new.lag <= old.lag - _GAIN

    def solves(self, plan: Plan) -> bool:
        return self.helps(plan) and self.badness(plan) <= NEARLY

    def fits(self, plan: Plan) -> bool:
        """Whether it is stable and fits the training points, so that no larger model is needed."""
        outcome = self.outcome(plan)
        return outcome is not None and not outcome.unstable and outcome.training_lag <= NEARLY

    def badness(self, plan: Plan) -> float:
        """How far its outcome is from the goal; 0 once it is there."""
        if not (outcome := self.outcome(plan)):
            return math.inf
        lag = min(max(outcome.lag, 0), _WORST_LAG)
        return lag + _COST_OF_INSTABILITY if outcome.unstable else lag

    def cost(self, plan: Plan) -> float:
        """By which plans are ranked: of two that do equally well, the smaller is better."""
        return self.badness(plan) + _COST_OF_A_CHANGE * len(self.changes(plan))

    def best_tried(self, plans: Iterable[Plan], otherwise: Plan) -> Plan:
        tried = [plan for plan in plans if self._changed(plan) in self._outcomes]
        return min(tried, key=self.cost, default=otherwise)

    def _changed(self, plan: Plan) -> Settings:
        classes = len(self.dataset.classes)
        changes = {name: value for remedy in plan for name, value in remedy.changes.items()}
        return with_changes(self._settings, changes, classes, classes)
