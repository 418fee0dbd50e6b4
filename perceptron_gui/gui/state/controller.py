"""The one owner of the window's state, and every undoable action on it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.adapting import (
    first_run,
    regenerated,
    with_start_of,
)
from perceptron_gui.gui.state.automatic import FIRST_WIDTH, rate_for
from perceptron_gui.gui.state.document import Document, NextOrigin, Origin, Work
from perceptron_gui.gui.state.edits import cleared, edited, settings_for, with_edits, with_value
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.own_work import own_items, own_points, own_weights
from perceptron_gui.gui.state.trainer import Trainer, why_halted
from perceptron_gui.gui.state.undo import UndoEntry, UndoStack
from perceptron_gui.gui.state.view_options import ViewState
from perceptron_gui.i18n import N_, _
from perceptron_gui.lessons.schema import Task

MAX_PINS = 8
_BOOK_WIDTH = 2
_OTHER_DATA, _PINS = N_("change of data"), N_("change of kept runs")


class Controller(Trainer):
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

    def __init__(self, run: Run | None = None) -> None:
        super().__init__(run or first_run())
        self.jobs = Jobs(self)
        self.document = Document(self)
        self.undo_stack = self._own_undo_stack = UndoStack()
        self._task = Task()  # of the lesson's stage
        self._selection: tuple[Dataset, int] | None = None
        self._chosen_rate: float | None = None  # by the user
        self.view = ViewState(self)
        self.data_replaced.connect(self.view.follow_new_data)
        self.changed.connect(self.view.follow_axes)
        self.jobs.failed.connect(self.notified)
        self.halted.connect(self._say_why_halted)

    def close(self) -> None:
        super().close()
        self.jobs.stop()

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
    def automatic_rate(self) -> bool:
        return self._rate_follows(self.run)

    def _rate_follows(self, run: Run) -> bool:
        """Until the user, a file or a fix sets another rate. A lesson sets its own."""
        automatic = rate_for(run.settings, run.dataset)
        own = run is self.document.own.experiment.run
        return own and run.settings.lr == automatic != self._chosen_rate

    def set_automatic_rate(self, automatic: bool) -> None:
        run = self.run
        rate = rate_for(run.settings, run.dataset)
        self.change_settings(lr=rate if automatic else run.settings.lr)
        self._chosen_rate = None if automatic else self._chosen_rate
        self.changed.emit()

    @property
    def first_width(self) -> int:
        """Of a first hidden layer: what a lesson asks for, or else enough for the built-in data."""
        usual = _BOOK_WIDTH if self.document.origin.example else FIRST_WIDTH
        return next(iter(Settings.of(**self._task.set).hidden), usual)

    def change_settings(self, **changes: Any) -> bool:
        def changed(run: Run) -> Run:
            new = with_edits(run, changes, run.dataset, self._rate_follows(run))
            self._chosen_rate = new.settings.lr if "lr" in changes else self._chosen_rate
            return new

        return self._edit(N_("change of settings"), changed)

    def edit_points(self, dataset: Dataset) -> bool:
        edit = N_("edit of points")
        return self._edit(edit, lambda run: with_edits(run, {}, dataset, self._rate_follows(run)))

    def clear_points(self) -> bool:
        return self._replace(N_("edit of points"), cleared, Origin.kept)

    def set_parameters(self, parameters: Floats) -> bool:
        """For typed weights, which count as unsaved work. A drag is a gesture, and does not."""
        if not self._task.weights:
            self.document.origin = self.document.origin._replace(typed=True)
        edit = N_("edit of weights")
        return self._edit(edit, lambda run: run.with_parameters(parameters), whole=True)

    def set_parameter(self, index: int, value: float) -> bool:
        self.settle()
        return self.set_parameters(with_value(self.run.state.parameters, index, value))

    def restart_from(self, parameters: Floats) -> bool:
        return self._edit(N_("restart"), lambda run: run.started_from(parameters), whole=True)

    def reset(self) -> None:
        self.set_playing(False)
        if self.run.head.step:
            self._edit(N_("restart"), Run.restarted, whole=True, quiet=True)

    def new_start(self) -> bool:
        settings = self.run.settings
        zeros = (settings.rule.init if settings.init == "auto" else settings.init) == "zeros"
        init = "large" if zeros and not settings.hidden else "auto" if zeros else settings.init
        return self.change_settings(start=settings.start + 1, init=init)

    def load_data(self, dataset: Dataset) -> bool:
        """Start again on other data, with the same settings as far as they fit."""
        return self._replace(_OTHER_DATA, partial(self._started_on, dataset), Origin.left)

    def load_table(self, dataset: Dataset, table: Path | None, stored: bool) -> bool:
        """Pasted cells are not `stored`: no file holds them."""

        def origin(old: Origin, new: Experiment) -> Origin:
            held = old.safe | own_points(Experiment(new.run)) if stored else old.safe
            return old.left(new)._replace(stored=held, table=table and table.absolute())

        return self._replace(_OTHER_DATA, partial(self._started_on, dataset), origin, own=True)

    def load_recipe(self, recipe: Recipe) -> bool:
        return self.load_data(generate(recipe, self.run.settings.seed))

    def change_recipe(self, seed: int | None = None, **changes: Any) -> bool:
        """Another size or noise for the built-in data, or another draw of it."""

        def remake(run: Run) -> Run:
            assert run.dataset.recipe
            settings = run.settings if seed is None else run.settings.changed(seed=seed)
            dataset = regenerated(run.dataset, run.dataset.recipe.changed(**changes), settings.seed)
            return Run.start(settings_for(run, {"seed": settings.seed}, dataset, False), dataset)

        return self._replace(_OTHER_DATA, remake, Origin.left)

    def new_data(self) -> bool:
        return self.change_recipe(seed=(self.run.settings.seed + 1) % 2**32)

    def _started_on(self, dataset: Dataset, run: Run) -> Run:
        if self.document.own.origin.example:
            run, self._chosen_rate = first_run(), None
            return Run.start(settings_for(run, {}, dataset, True), dataset)
        return Run.start(settings_for(run, NOT_GIVEN, dataset, self._rate_follows(run)), dataset)

    def load_run(self, run: Run) -> bool:
        """Show another run of this experiment, such as a compared one."""
        return self._replace(_OTHER_DATA, lambda old: run, Origin.kept_if_whole)

    def open(self, experiment: Experiment, origin: Origin) -> bool:
        """Replace the whole of the user's work, pins and all."""
        return self._replace(
            _OTHER_DATA, lambda old: experiment.run, lambda *_old: origin, experiment.pins, own=True
        )

    def load_stage(self, stage: Experiment, task: Task) -> bool:
        """Show a stage of a lesson. The first sets the user's work aside."""
        self.finish_edits()
        document, work = self.document, self.document.shown
        # The few points that a task asks for are the lesson's, as long as the lesson goes on.
        added = work.experiment.run.dataset.drawn.sum()
        as_asked = len(work.only_here) <= added <= len(self._task.draw) and not work.origin.path
        if not document.releases(None if as_asked or not document.aside else work):
            return False
        if not document.aside:
            document.aside, self._own_undo_stack = work, self.undo_stack
        origin = Origin(stage, own_items(stage))
        self._switch(Work(stage, origin), UndoStack(), task)  # undo must not lead to another stage
        return True

    def leave_lesson(self) -> bool:
        self.finish_edits()
        if self.document.aside and self.document.releases(self.document.shown):
            self._end_lesson()
        return not self.document.aside

    def apply_fix(self, changes: Mapping[str, Any]) -> bool:
        """Pin the run, and train it again from the start with exactly these changes."""

        def fixed(run: Run) -> Run:
            return Run.start(run.settings.changed(**changes), run.dataset)

        pins = self._pins_and_run()
        applied = pins is not None and self._replace(N_("fix"), fixed, Origin.kept, pins)
        self.set_playing(applied)
        return applied

    def pin(self) -> None:
        if pins := self._pins_and_run():
            self._replace(_PINS, lambda run: run, Origin.kept, pins)

    def unpin(self, pin: Run) -> None:
        rest = tuple(other for other in self.pins if other is not pin)
        self._replace(_PINS, lambda run: run, Origin.kept, rest)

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
        if moment.label == _PINS:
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
        if moment.label == _OTHER_DATA:
            self.data_replaced.emit()

    def _pins_and_run(self) -> tuple[Run, ...] | None:
        """The oldest pin makes room, unless it alone has some of the user's work."""
        self.finish_edits()
        pins = (*self.pins[1 - MAX_PINS :], self.run.seek(self.run.head.step))
        if len(self.pins) < MAX_PINS:
            return pins
        work = self.document.shown
        own = (work.only_here | work.origin.stored) & own_items(work.experiment)
        if own <= own_items(Experiment(self.run, pins)):
            message = _("There is room for {count} kept runs, so the oldest was removed.")
            self.notified.emit(message.format(count=MAX_PINS))
            return pins
        message = _(
            "There is room for {count} kept runs, and the oldest has points or weights that the "
            "others lack. Remove one in Compare first."
        )
        self.notified.emit(message.format(count=MAX_PINS))
        return None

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
        if not (run := self._tried(make, work.experiment.run)):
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
        old_pins, whole = None if pins is None else self.pins, label != _PINS
        way_back = document.move_on(new, origin)
        self.undo_stack.push(UndoEntry(label, self.run, whole, old_pins, way_back))
        if whole:
            self.set_playing(False)
        self._adopt(run, pins)
        if label == _OTHER_DATA:
            self.select(None)
            self.data_replaced.emit()
        return True

    def _end_lesson(self) -> None:
        work, self.document.aside = self.document.own, None
        self._switch(work, self._own_undo_stack, Task())
        self.lesson_ended.emit()

    def _switch(self, work: Work, undo_stack: UndoStack, task: Task) -> None:
        self.set_playing(False)
        self.select(None)
        self.document.origin, self.undo_stack, self._task = work.origin, undo_stack, task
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

    def _tried(self, edit: Callable[[Run], Run], run: Run) -> Run | None:
        try:
            return edit(run)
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

    def _say_why_halted(self) -> None:
        self.notified.emit(why_halted(self.run))
