"""How any change is made: checked against the locks, asked about, and recorded for undo."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.adapting import (
    with_start_of,
)
from perceptron_gui.gui.state.document import Document, NextOrigin, Origin, Work
from perceptron_gui.gui.state.edits import edited
from perceptron_gui.gui.state.own_work import own_items, own_weights
from perceptron_gui.gui.state.trainer import Trainer
from perceptron_gui.gui.state.undo import UndoEntry, UndoStack
from perceptron_gui.i18n import N_, _
from perceptron_gui.lessons.challenge import Challenge, challenge_of, refusal_of
from perceptron_gui.lessons.schema import Activity

OTHER_DATA, PINS = N_("change of data"), N_("change of kept runs")
_CHALLENGE_POINTS = 20


class Editor(Trainer):
    """An action that is refused changes nothing, says why through `notified` and returns False.

    An action is an `_edit` of what the user points at, or else goes through `_replace`, where the
    document asks about any work that would be lost.
    """

    changed = Signal()  # settings, points, pins or the undo stack; not each step
    data_replaced = Signal()  # other data altogether, so views should fit it
    lesson_ended = Signal()
    selection_changed = Signal()
    interrupted = Signal()  # an action is about to be taken, so a drag must end
    notified = Signal(str)

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.document = Document(self)
        self.undo_stack = self._own_undo_stack = UndoStack()
        self._task = Activity()  # of the lesson's stage
        self._stage_challenge: Challenge | None = None
        self.awaits_answer = False  # to a lesson's question, which training would give away
        self._selection: tuple[Dataset, int] | None = None

    @property
    def selected(self) -> int | None:
        """A row of the points at the position, which differ from the newest when rewound."""
        return self.selected_in(self.run.points_now)

    def selected_in(self, dataset: Dataset) -> int | None:
        if self._selection is None:
            return None
        chosen_in, row = self._selection
        return row if chosen_in is dataset else chosen_in.row_in(dataset, row)

    def select(self, row: int | None, among: Dataset | None = None) -> None:
        """`among` defaults to the points at the position."""
        among = self.run.points_now if among is None else among
        selection = (among, row) if row is not None and row < len(among) else None
        if selection != self._selection:
            self._selection = selection
            self.refresh()
            self.selection_changed.emit()

    def finish_edits(self) -> None:
        self.interrupted.emit()
        self.settle()

    @property
    def challenge(self) -> Challenge | None:
        """Of the lesson's stage or the open exercise."""
        exercise = self.document.origin.exercise
        return challenge_of(exercise) if exercise else self._stage_challenge

    def locked(self, name: str) -> bool:
        """Whether a challenge locks a setting, or one of its ACTIONS."""
        if self.awaits_answer:
            return name == "training"
        return self.challenge is not None and name not in self.challenge.free

    def refuses(self, name: str) -> bool:
        """`locked`, and the user is told."""
        if locked := self.locked(name):
            first = _("First answer the lesson's question. A wrong guess costs nothing.")
            self.notified.emit(first if self.awaits_answer else refusal_of(name))
        return locked

    def set_playing(self, playing: bool) -> None:
        if not (playing and self.refuses("training")):
            super().set_playing(playing)

    def go_to(self, step: int) -> None:
        if not (step > self.run.head.step and self.refuses("training")):
            super().go_to(step)

    def load_stage(self, stage: Experiment, task: Activity, challenge: Challenge | None) -> bool:
        """Show a stage of a lesson. The first sets the user's work aside."""
        self.finish_edits()
        document, work = self.document, self.document.shown
        # The few points that a task asks for are the lesson's, as long as the lesson goes on.
        added = work.experiment.run.dataset.drawn.sum()
        asked = _CHALLENGE_POINTS if self._stage_challenge else len(self._task.draw)
        as_asked = len(work.only_here) <= added <= asked and not work.origin.path
        if not document.releases(None if as_asked or not document.aside else work):
            return False
        if not document.aside:
            document.aside, self._own_undo_stack = work, self.undo_stack
        origin = Origin(stage, own_items(stage))
        # Undo must not lead to another stage.
        self._switch(Work(stage, origin), UndoStack(), task, challenge)
        return True

    def leave_lesson(self) -> bool:
        self.finish_edits()
        if self.document.aside and self.document.releases(self.document.shown):
            self._end_lesson()
        return not self.document.aside

    def begin_gesture(self, label: str, whole: bool = False) -> None:
        """Open one undo step for all the edits that a drag will `stage`."""
        self.settle()
        self.undo_stack.push(UndoEntry(label, self.run, whole or not self.run.at_head))
        if not self.run.at_head:
            self._say_steps_go(kept=self.run.state.step)

    def stage(self, edit: Callable[[Run], Run]) -> None:
        super().stage(lambda run: with_start_of(run, edit(run)))

    def end_gesture(self) -> None:
        self.settle()
        self._adopt(self.run)

    def undo(self) -> None:
        self._travel(self.undo_stack.past, self.undo_stack.future)

    def redo(self) -> None:
        self._travel(self.undo_stack.future, self.undo_stack.past)

    def _travel(self, source: list[UndoEntry], other: list[UndoEntry]) -> None:
        if not source:
            return
        self.finish_edits()
        moment, now, document = source[-1], self.run, self.document
        run = then = moment.run
        if moment.label == PINS:
            run = now
        elif not moment.whole:
            now = now.seek(now.head.step)  # an edit further back would cut the steps after it
            run = with_start_of(then, edited(now, then.settings, then.dataset))
        pins = None if moment.pins is None else self.pins
        back = UndoEntry(moment.label, now, moment.whole, pins)
        if moment.origin:
            new = Experiment(run, self.pins if moment.pins is None else moment.pins)
            if not document.allows(document.shown, new, moment.origin):
                return
            back = back._replace(origin=document.move_on(new, moment.origin))
        source.pop()
        other.append(back)
        if moment.whole:
            self.set_playing(False)
        self._adopt(run, moment.pins)
        if moment.label == OTHER_DATA:
            self.data_replaced.emit()

    def _replace(
        self,
        label: str,
        make: Callable[[Run], Run],
        origin: NextOrigin,
        pins: tuple[Run, ...] | None = None,
        own: bool = False,
    ) -> bool:
        """With `own`, it is the user's own work that is replaced, so a lesson ends."""
        self.finish_edits()
        document, ends_lesson = self.document, own and self.document.aside is not None
        work = document.own if own else document.shown
        if not (run := self._tried(make, work.experiment.run, own)):
            return False
        new = Experiment(run, work.experiment.pins if pins is None else pins)
        if not (
            document.releases(document.shown if ends_lesson else None)
            and document.allows(work, new, origin)
        ):
            self.changed.emit()  # controls go back to what holds
            return False
        if ends_lesson:
            self._end_lesson()
        old_pins, whole = None if pins is None else self.pins, label != PINS
        way_back = document.move_on(new, origin)
        self.undo_stack.push(UndoEntry(label, self.run, whole, old_pins, way_back))
        if whole:
            self.set_playing(False)
        self._adopt(run, pins)
        if label == OTHER_DATA:
            self.select(None)
            self.data_replaced.emit()
        return True

    def _end_lesson(self) -> None:
        work, self.document.aside = self.document.own, None
        self._switch(work, self._own_undo_stack, Activity(), None)
        self.lesson_ended.emit()

    def _switch(
        self, work: Work, undo_stack: UndoStack, task: Activity, challenge: Challenge | None
    ) -> None:
        self.set_playing(False)
        self.select(None)
        self.document.origin, self.undo_stack = work.origin, undo_stack
        self._task, self._stage_challenge, self.awaits_answer = task, challenge, False
        self._adopt(work.experiment.run, work.experiment.pins)
        self.data_replaced.emit()

    def _edit(
        self, label: str, edit: Callable[[Run], Run], whole: bool = False, quiet: bool = False
    ) -> bool:
        self.interrupted.emit()
        old = self.run
        if not (new := self._tried(lambda run: with_start_of(run, edit(run)), old)):
            return False
        if new is not old:
            lost_steps = new.head.step < old.head.step
            had, has = (own_weights(Experiment(run)) for run in (old, new))
            lost_weights = self.document.origin.typed and bool(had) and not has
            whole = whole or lost_steps or old.must_restart(new.settings, new.dataset)
            self.undo_stack.push(UndoEntry(label, old, whole))
            if lost_weights:
                self.notified.emit(_("Your weights were replaced. Ctrl+Z brings them back."))
            elif lost_steps and not quiet:
                self._say_steps_go(kept=new.head.step)
        self._adopt(new)
        return True

    def _tried(self, edit: Callable[[Run], Run], run: Run, ends_task: bool = False) -> Run | None:
        try:
            new = edit(run)
            if self.challenge and not ends_task:
                # What a file came with is for the report to name, and must not block the work.
                known = self.challenge.locked_changes(run)
                if locked := [n for n in self.challenge.locked_changes(new) if n not in known]:
                    raise UserError(refusal_of(locked[0]))
            return new
        except UserError as error:
            self.notified.emit(str(error))
            self.changed.emit()  # controls go back to what holds
            return None

    def _adopt(self, run: Run, pins: tuple[Run, ...] | None = None) -> None:
        self.select(self.selected_in(run.dataset), run.dataset)
        self.pins = self.pins if pins is None else pins
        self._replace_run(run)
        self.changed.emit()

    def _say_steps_go(self, kept: int) -> None:
        self.notified.emit(
            _("The steps after this one were replaced. Ctrl+Z brings them back.")
            if kept
            else _("This change restarts the run. Ctrl+Z brings the old one back.")
        )
