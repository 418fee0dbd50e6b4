"""What the lesson's stage or the open exercise forbids."""

from collections.abc import Callable

from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.gui.state.document import Document
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import Challenge, challenge_of, refusal_of
from perceptron_gui.lessons.schema import Activity


class Locks:
    def __init__(self, document: Document, say: Callable[[str], None]) -> None:
        self._document = document
        self._say = say
        self.begin_stage(Activity(), None)

    def begin_stage(self, activity: Activity, challenge: Challenge | None) -> None:
        self.activity = activity  # what the stage asks the learner to do
        self.stage_challenge = challenge
        self.awaits_answer = False  # to a lesson's question, which training would give away

    @property
    def challenge(self) -> Challenge | None:
        """Of the lesson's stage or the open exercise."""
        exercise = self._document.origin.exercise
        return challenge_of(exercise) if exercise else self.stage_challenge

    def locked(self, name: str) -> bool:
        """Whether a task locks a setting, or one of the ACTIONS."""
        if name == "other runs":  # a lesson's task is about its own run
            return self._document.in_lesson and self._document.shown.experiment.varied is None
        if self.challenge:
            return name not in self.challenge.free
        if name == "points":  # or a stray click would spoil the stage
            return self._document.in_lesson and not self.activity.draw
        return name == "training" and self.awaits_answer

    def refuses(self, name: str) -> bool:
        """`locked`, and the user is told."""
        if not self.locked(name):
            return False
        self._say(self.reason(name))
        return True

    def reason(self, name: str) -> str:
        """Why it is locked."""
        if name == "training" and self.awaits_answer:
            return _("First answer the lesson's question. A wrong guess costs nothing.")
        if name == "other runs":
            return _("In this lesson, the kept run is only there to be compared with.")
        return refusal_of(name)

    def check(self, old: Run, new: Run) -> None:
        """Raises UserError if `new` changes something locked."""
        if not self.challenge:
            if self.locked("points") and not new.dataset.same_points(old.dataset):
                raise UserError(refusal_of("points"))
            return
        # What a file came with is for the report to name, and must not block the work.
        known = self.challenge.locked_changes(old)
        for name in self.challenge.locked_changes(new):
            if name not in known:
                raise UserError(refusal_of(name))
