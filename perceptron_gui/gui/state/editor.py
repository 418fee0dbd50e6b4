"""How any change is made: checked against the locks, asked about, and recorded for undo."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.lineup import Lineup, Replay
from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.clock import Clock
from perceptron_gui.gui.state.document import Document, NextOrigin, Origin, Visit, Work
from perceptron_gui.gui.state.edits import edited, with_run
from perceptron_gui.gui.state.history import History, Reach, UndoEntry
from perceptron_gui.gui.state.locks import Locks
from perceptron_gui.gui.state.opening import with_start_of
from perceptron_gui.gui.state.own_work import own_items, own_weights, without_hand_in
from perceptron_gui.gui.state.selection import Selection
from perceptron_gui.gui.state.sharing import is_replayed, with_edit
from perceptron_gui.gui.state.stored_view import show_stored, stored_view
from perceptron_gui.gui.state.view_options import ViewState
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import Challenge
from perceptron_gui.lessons.schema import Activity

Change = Callable[[Experiment], Experiment]  # may raise UserError
_STRAY_POINTS = 50  # more than one stroke across the plot draws
_WHOLE_PATH = 300  # steps


class Editor(QObject):
    """An action that is refused changes nothing, says why through `notified` and returns False.

    An action is an `edit` of what the user points at, or else goes through `replace`, where the
    document asks about any work that would be lost.
    """

    changed = Signal()  # settings, points, pins or the history; not each step
    data_replaced = Signal()  # other data altogether, so views should fit it
    experiment_replaced = Signal()  # nothing of the old one may stay in any view
    lesson_ended = Signal()
    leaving = Signal()  # what is shown is about to be set aside, or to go without a question
    visit_changed = Signal()
    interrupted = Signal()  # an action is about to be taken, so a drag must end
    notified = Signal(str)

    def __init__(
        self, clock: Clock, document: Document, locks: Locks, selection: Selection, view: ViewState
    ) -> None:
        super().__init__(clock)
        self._clock = clock
        self._document = document
        self._locks = locks
        self._selection = selection
        self._view = view
        self.history = History()
        self._own_history = self.history  # of the user's work, also during a visit
        self._own_view = view.options
        self._own_point: int | None = None
        self.in_gesture = False
        self._replay: Replay | None = None  # after each edit of the gesture that is under way
        self.changed.connect(view.follow_axes)
        self.data_replaced.connect(view.follow_new_data)

    def finish_edits(self) -> None:
        self.interrupted.emit()
        self._clock.settle()

    def edit(
        self,
        label: str,
        change: Change,
        reach: Reach = Reach.POINTS_AND_SETTINGS,
        quiet: bool = False,
    ) -> bool:
        """If the edit costs steps, undo brings back the whole run. Unless `quiet`, that is said."""
        self.interrupted.emit()
        old = self._document.shown.experiment

        def keeping_start(old: Experiment) -> Experiment:
            new = change(old)
            return replace(new, run=with_start_of(old.run, new.run))

        new = self._tried(keeping_start, old)
        if not new:
            return False
        replay = self._clock.destination if is_replayed(old.lineup, new.run) else None
        if new != old:
            lost_steps = new.run.head.step < old.run.head.step
            if lost_steps or old.run.must_restart(new.run.settings, new.run.dataset):
                reach = Reach.RUN
            self.history.push(self._entry(label, reach))
            if self._loses_typed_weights(old.run, new.run):
                self.notified.emit(_("Your weights were replaced. Ctrl+Z brings them back."))
            elif lost_steps and not (quiet or replay):
                self._say_steps_go(kept=new.run.head.step)
        self._show(new, replay)
        return True

    def replace(
        self, label: str, reach: Reach, change: Change, origin: NextOrigin, own: bool = False
    ) -> bool:
        """With `own`, it is the user's own work that is replaced, so a visit ends."""
        self.finish_edits()
        document = self._document
        ends_visit = own and document.aside is not None
        work = document.own if own else document.shown
        new = self._tried(change, work.experiment, past_locks=own)
        if not new:
            return False
        visit_may_end = not ends_visit or document.releases(document.shown)
        if not (visit_may_end and document.allows(work, new, origin)):
            self.changed.emit()  # controls go back to what holds
            return False
        if ends_visit:
            self._return_to_own_work()
        self._spare_live_work(new)
        entry = self._entry(label, reach)
        self.history.push(entry._replace(origin=document.move_on(new, origin)))
        self._show_replacement(new, reach)
        return True

    def _spare_live_work(self, new: Experiment) -> None:
        """A lecture asks nothing, so it must get the chance to copy what `new` would drop."""
        document = self._document
        if document.in_lecture and not document.shown.only_here <= own_items(new):
            self.leaving.emit()

    def begin_gesture(
        self, label: str, reach: Reach = Reach.POINTS_AND_SETTINGS, whole_path: bool = False
    ) -> None:
        """Open one undo step for all the edits that a drag will `stage`.

        With `whole_path`, each edit begins the run again, and it is trained at once.
        """
        self._clock.settle()
        run = self._clock.run
        step, last = self._clock.destination
        self.history.push(self._entry(label, reach if run.at_head else Reach.RUN))
        self.in_gesture = True
        self._replay = None
        if whole_path:
            self._replay = Replay(step, max(last, _WHOLE_PATH))
        elif self._clock.lineup.varied is not None:
            self._replay = Replay(step, last) if last else None
        elif not run.at_head:
            self._say_steps_go(kept=run.state.step)

    def stage(self, edit: Callable[[Run], Run]) -> None:
        def edited_lineup(lineup: Lineup) -> Lineup:
            try:
                return with_edit(lineup, with_start_of(lineup.run, edit(lineup.run)))
            except UserError as error:
                self.notified.emit(str(error))
                return lineup

        self._clock.stage(edited_lineup, self._replay)

    def choose_run(self, place: int) -> None:
        """Let the views show another of the runs. Like a selection, this is no step to undo."""
        self.finish_edits()
        lineup = self._clock.lineup

        def chosen(old: Experiment) -> Experiment:
            new = old.with_lineup(Lineup.of(lineup.runs, place, lineup.varied))
            return with_run(new, new.run)

        if place == lineup.chosen or place >= len(lineup.runs) or self._locks.refuses("other runs"):
            return
        if new := self._tried(chosen, self._document.shown.experiment, past_locks=True):
            self._show(new)

    def end_gesture(self) -> None:
        self.in_gesture = False
        self._clock.settle()
        self._show(self._document.shown.experiment)

    def undo(self) -> None:
        self._travel(self.history.past, self.history.future)

    def redo(self) -> None:
        self._travel(self.history.future, self.history.past)

    def forget_history(self) -> None:
        self.history = History()
        self.changed.emit()

    def load_stage(self, stage: Experiment, task: Activity, challenge: Challenge | None) -> bool:
        """Show a stage of a lesson."""
        origin = Origin(stage, own_items(stage), spare_points=len(task.draw) + _STRAY_POINTS)
        return self.visit(Visit("lesson"), Work(stage, origin), task, challenge)

    def load_demonstration(self, name: str, shown: Experiment) -> bool:
        origin = Origin(shown, own_items(shown), spare_points=_STRAY_POINTS)
        return self.visit(Visit("demonstration", name, prepared=shown), Work(shown, origin))

    def visit(
        self,
        visit: Visit,
        work: Work,
        task: Activity | None = None,
        challenge: Challenge | None = None,
    ) -> bool:
        """Show `work`, and set the user's own aside until `end_visit`."""
        self.finish_edits()
        document = self._document
        if not document.releases(document.shown if document.aside else None):
            return False
        self.leaving.emit()
        if not document.aside:
            document.aside = document.shown
            self._own_history = self.history
            self._own_view = self._view.options
            self._own_point = self._selection.row
        self._locks.begin_stage(task or Activity(), challenge)
        self._change_visit(visit, work, History())  # undo must not lead to another stage
        return True

    def end_visit(self) -> bool:
        self.finish_edits()
        document = self._document
        if document.aside and document.releases(document.shown):
            self._return_to_own_work()
        return not document.aside

    def _return_to_own_work(self) -> None:
        self.leaving.emit()
        work = self._document.own
        self._document.aside = None
        self._locks.begin_stage(Activity(), None)
        self._change_visit(None, work, self._own_history)
        self._view.return_to(self._own_view)
        self._selection.choose(self._own_point)

    def _change_visit(self, visit: Visit | None, work: Work, history: History) -> None:
        document = self._document
        was_lesson = document.in_lesson
        was_lecture = document.in_lecture
        document.visit = visit
        document.origin = work.origin
        self.history = history
        reach = Reach.EXPERIMENT if was_lecture or document.in_lecture else Reach.DATA
        self._show_replacement(work.experiment, reach)
        if was_lesson and not document.in_lesson:
            self.lesson_ended.emit()
        self.visit_changed.emit()

    def _travel(self, source: list[UndoEntry], other: list[UndoEntry]) -> None:
        if not source:
            return
        self.finish_edits()
        entry = source[-1]
        document = self._document
        new = _brought_back(entry, document.shown.experiment)
        way_back = self._entry(entry.label, entry.reach)
        if entry.origin:
            if not document.allows(document.shown, new, entry.origin):
                return
            self._spare_live_work(new)
            way_back = way_back._replace(origin=document.move_on(new, entry.origin))
        source.pop()
        other.append(way_back)
        self._show_replacement(new, entry.reach)
        if entry.reach == Reach.EXPERIMENT:
            self._view.return_to(entry.view._replace(part=None))

    def _entry(self, label: str, reach: Reach) -> UndoEntry:
        experiment = self._document.shown.experiment
        if experiment.pins:  # another run may be the chosen one by the time of the undo
            reach = max(reach, Reach.RUN)
        return UndoEntry(label, reach, experiment, self._view.options)

    def _tried(
        self, change: Change, old: Experiment, past_locks: bool = False
    ) -> Experiment | None:
        """What `change` leads to, or None after a refusal, which the user is told about."""
        try:
            new = change(old)
            if old.pins and new.pins is old.pins:  # the change was of the chosen run alone
                new = new.with_lineup(with_edit(old.lineup, new.run))
            if not past_locks:
                self._locks.check(old.run, new.run)
        except UserError as error:
            self.notified.emit(str(error))
            self.changed.emit()  # controls go back to what holds
            return None
        return new

    def _show(self, experiment: Experiment, replay: Replay | None = None) -> None:
        dataset = experiment.run.dataset
        self._selection.choose(self._selection.row_in(dataset), dataset)
        self._document.show(experiment, replay)
        self.changed.emit()

    def _show_replacement(self, experiment: Experiment, reach: Reach) -> None:
        if reach >= Reach.RUN:
            self._clock.set_playing(False)
        if reach >= Reach.DATA:
            self._selection.choose(None)
        self._show(experiment)
        if reach == Reach.EXPERIMENT:
            self._view.start_afresh()
            self.experiment_replaced.emit()
        if reach >= Reach.DATA:
            self.data_replaced.emit()
            self.show_view(experiment)

    def show_view(self, experiment: Experiment) -> None:
        """Show the view that the experiment's file holds, if it holds one."""
        if experiment.view:
            show_stored(experiment.view, experiment.run, self._view, self._selection)

    def with_view(self, work: Work) -> Experiment:
        """The experiment as it is saved: with where the user is looking."""
        if work is self._document.aside:
            return replace(work.experiment, view=stored_view(self._own_view, self._own_point))
        return replace(work.experiment, view=stored_view(self._view.options, self._selection.row))

    def _loses_typed_weights(self, old: Run, new: Run) -> bool:
        had = self._document.origin.typed and bool(own_weights(Experiment(old)))
        return had and not own_weights(Experiment(new))

    def _say_steps_go(self, kept: int) -> None:
        if kept:
            self.notified.emit(
                _("The steps after this one were replaced. Ctrl+Z brings them back.")
            )
        else:
            self.notified.emit(_("This change restarts the run. Ctrl+Z brings the old one back."))


def _brought_back(entry: UndoEntry, now: Experiment) -> Experiment:
    """The experiment that undoing `entry` leads to."""
    then = entry.experiment
    if entry.reach == Reach.EXPERIMENT:
        return then
    run = then.run
    if entry.reach == Reach.KEPT_RUNS:
        run = now.run
    elif entry.reach == Reach.POINTS_AND_SETTINGS:
        head = now.run.seek(now.run.head.step)  # an edit further back would cut the steps after it
        run = with_start_of(run, edited(head, run.settings, run.dataset))
    drafts = now.drafts  # undo does not take back what was typed into a form
    if not then.exercise:
        drafts = without_hand_in(drafts)
    elif not now.exercise:
        drafts = {**then.drafts, **drafts}
    return replace(then, run=run, drafts=drafts)
