"""The one owner of the window's state, and every undoable action on it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.gui.state.adapting import adapted, first_run, regenerated, was_edited
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.trainer import Trainer
from perceptron_gui.gui.state.undo import UndoEntry, UndoStack
from perceptron_gui.i18n import N_, _

MAX_PINS = 8
_OTHER_DATA = N_("change of data")


class Controller(Trainer):
    """An action that is refused changes nothing, says why through `notified` and returns False."""

    changed = Signal()  # settings, points, pins or the undo stack; not each step
    data_replaced = Signal()  # other data altogether, so views should fit it
    selection_changed = Signal()
    interrupted = Signal()  # an action is about to be taken, so a drag must end
    notified = Signal(str)

    def __init__(self, run: Run | None = None) -> None:
        super().__init__(run or first_run())
        self.jobs = Jobs(self)
        self.undo_stack = UndoStack()
        self._selection: tuple[Dataset, int] | None = None
        self.show_pinned_boundaries = False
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
            self.selection_changed.emit()

    def change_settings(self, **changes: Any) -> bool:
        return self._attempt(N_("change of settings"), lambda run: _with(run, changes))

    def edit_points(self, dataset: Dataset) -> bool:
        return self._attempt(N_("edit of points"), lambda run: _with(run, {}, dataset))

    def clear_points(self) -> bool:
        def cleared(run: Run) -> Run:
            blank = replace(
                run.dataset.without(slice(None)), recipe=Recipe.of(name="empty"), title=""
            )
            return Run.start(run.settings.changed(**NOT_GIVEN), blank)

        self.set_playing(False)
        return self._attempt(N_("edit of points"), cleared, whole=True)

    def set_parameters(self, parameters: Floats) -> bool:
        edit = N_("edit of weights")
        return self._attempt(edit, lambda run: run.with_parameters(parameters), whole=True)

    def restart_from(self, parameters: Floats) -> bool:
        return self._attempt(N_("restart"), lambda run: run.started_from(parameters), whole=True)

    def reset(self) -> None:
        self.set_playing(False)
        if self.run.head.step:
            self._attempt(N_("restart"), Run.restarted, whole=True, quiet=True)

    def new_start(self) -> bool:
        settings = self.run.settings
        zeros = (settings.rule.init if settings.init == "auto" else settings.init) == "zeros"
        init = "large" if zeros and not settings.hidden else "auto" if zeros else settings.init
        return self.change_settings(start=settings.start + 1, init=init)

    def load_data(self, dataset: Dataset) -> bool:
        """Start again on other data, with the same settings as far as they fit."""
        return self._load(lambda run: Run.start(_settings_for(run, NOT_GIVEN, dataset), dataset))

    def load_recipe(self, recipe: Recipe) -> bool:
        return self.load_data(generate(recipe, self.run.settings.seed))

    def change_recipe(self, **changes: Any) -> bool:
        """Another size or noise for the built-in data."""

        def remake(run: Run) -> Run:
            assert run.dataset.recipe
            recipe = run.dataset.recipe.changed(**changes)
            dataset = regenerated(run.dataset, recipe, run.settings.seed)
            return Run.start(_settings_for(run, {}, dataset), dataset)

        return self._load(remake)

    def load_run(self, run: Run, pins: tuple[Run, ...] | None = None) -> bool:
        """Show `run`, and `pins` in place of the present ones if they are given."""
        if len(run.dataset.columns) != 2:
            message = _("The window shows data with two columns; this has {count}.")
            self.notified.emit(message.format(count=len(run.dataset.columns)))
            return False
        return self._load(lambda old: run, pins)

    def apply_fix(self, changes: Mapping[str, Any]) -> bool:
        """Pin the run, and train it again from the start with exactly these changes."""

        def fixed(run: Run) -> Run:
            return Run.start(run.settings.changed(**changes), run.dataset)

        applied = self._attempt(N_("fix"), fixed, whole=True, pins=self._pins_and_run(), quiet=True)
        self.set_playing(applied)
        return applied

    def pin(self) -> None:
        self._attempt(N_("change of pins"), lambda run: run, pins=self._pins_and_run())

    def unpin(self, pin: Run) -> None:
        rest = tuple(other for other in self.pins if other is not pin)
        self._attempt(N_("change of pins"), lambda run: run, pins=rest)

    def set_show_pinned_boundaries(self, shown: bool) -> None:
        self.show_pinned_boundaries = shown
        self.refresh()

    def begin_gesture(self, label: str, whole: bool = False) -> None:
        """Open one undo step for all the edits that a drag will `stage`."""
        self.settle()
        self.undo_stack.push(UndoEntry(label, self.run, whole or not self.run.at_head))
        if not self.run.at_head:
            self._say_steps_go(kept=self.run.state.step)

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
        self.interrupted.emit()
        moment, now = source.pop(), self.run
        if not moment.whole and moment.pins is None:
            now = now.seek(now.head.step)  # an edit further back would cut the steps after it
        pins = None if moment.pins is None else self.pins
        other.append(UndoEntry(moment.label, now, moment.whole, pins))
        if moment.whole:
            self.set_playing(False)
        run = then = moment.run
        if not moment.whole:
            run = now if moment.pins is not None else _edited(now, then.settings, then.dataset)
        self._adopt(run, moment.pins)
        if moment.label == _OTHER_DATA:
            self.data_replaced.emit()

    def _pins_and_run(self) -> tuple[Run, ...]:
        if len(self.pins) >= MAX_PINS:
            message = _("There is room for {count} pins, so the oldest was removed.")
            self.notified.emit(message.format(count=MAX_PINS))
        return (*self.pins[1 - MAX_PINS :], self.run.seek(self.run.head.step))

    def _load(self, make: Callable[[Run], Run], pins: tuple[Run, ...] | None = None) -> bool:
        self.set_playing(False)
        loaded = self._attempt(_OTHER_DATA, make, whole=True, pins=pins, quiet=True)
        if loaded:
            self.select(None)
            self.data_replaced.emit()
        return loaded

    def _attempt(
        self,
        label: str,
        edit: Callable[[Run], Run],
        whole: bool = False,
        pins: tuple[Run, ...] | None = None,
        quiet: bool = False,
    ) -> bool:
        self.interrupted.emit()
        old = self.run
        try:
            new = edit(old)
        except UserError as error:
            self.notified.emit(str(error))
            self.changed.emit()  # controls go back to what holds
            return False
        if new is not old or pins is not None:
            lost_steps = new.head.step < old.head.step
            whole = whole or lost_steps or old.must_restart(new.settings, new.dataset)
            self.undo_stack.push(UndoEntry(label, old, whole, None if pins is None else self.pins))
            if lost_steps and not quiet:
                self._say_steps_go(kept=new.head.step)
        self._adopt(new, pins)
        return True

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
        run = self.run
        if run.stop_reason == "diverged":
            message = _("The numbers overflowed, so training stopped at the last finite step.")
        elif run.stop_reason == "finished":
            message = _("Reached epoch {epoch}. To go on, raise or clear “Stop at epoch”.")
        elif run.stop_reason:
            message = _(run.settings.rule.converged_message)
        else:
            message = run.dataset.obstacle() or ""
        self.notified.emit(message.format(epoch=run.head.epoch))


def _settings_for(run: Run, changes: Mapping[str, Any], dataset: Dataset) -> Settings:
    return adapted(run.settings, changes, len(run.dataset.classes), len(dataset.classes))


def _with(run: Run, changes: Mapping[str, Any], dataset: Dataset | None = None) -> Run:
    dataset = run.dataset if dataset is None else dataset
    settings = _settings_for(run, changes, dataset)
    recipe = dataset.recipe
    reseeded = settings.seed != run.settings.seed and not was_edited(dataset, run.settings.seed)
    if reseeded and recipe and GENERATORS[recipe.name].noise is not None:
        dataset = regenerated(dataset, recipe, settings.seed)
        settings = _settings_for(run, changes, dataset)
    return _edited(run, settings, dataset)


def _edited(run: Run, settings: Settings, dataset: Dataset) -> Run:
    unchanged = settings == run.settings and dataset is run.dataset
    return run if unchanged else run.edited(settings, dataset)
