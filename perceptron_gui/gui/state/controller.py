"""The one owner of the window's state, and what the user can do with it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.experiment.exercise import Exercise
from perceptron_gui.gui.state.adapting import (
    first_run,
    regenerated,
)
from perceptron_gui.gui.state.automatic import FIRST_WIDTH, rate_for
from perceptron_gui.gui.state.document import NextOrigin, Origin
from perceptron_gui.gui.state.editor import OTHER_DATA, PINS, Editor
from perceptron_gui.gui.state.edits import cleared, settings_for, with_edits, with_value
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.own_work import own_items, own_points
from perceptron_gui.gui.state.trainer import why_halted
from perceptron_gui.gui.state.view_options import ViewState
from perceptron_gui.i18n import N_, _

MAX_PINS = 8
_BOOK_WIDTH = 2


class Controller(Editor):
    def __init__(self, run: Run | None = None) -> None:
        super().__init__(run or first_run())
        self.jobs = Jobs(self)
        self._chosen_rate: float | None = None  # by the user
        self.view = ViewState(self)
        self.data_replaced.connect(self.view.follow_new_data)
        self.changed.connect(self.view.follow_axes)
        self.jobs.failed.connect(self.notified)
        self.halted.connect(self._say_why_halted)

    def close(self) -> None:
        super().close()
        self.jobs.stop()

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """A `UserError` ends the block, and the user sees its message."""
        try:
            yield
        except UserError as error:
            self.notified.emit(str(error))

    @property
    def automatic_rate(self) -> bool:
        return self._rate_follows(self.run)

    def _rate_follows(self, run: Run) -> bool:
        """Until the user, a file or a fix sets another rate. A lesson sets its own."""
        automatic = rate_for(run.settings, run.dataset)
        own = run is self.document.own.experiment.run
        return own and not self.locked("lr") and run.settings.lr == automatic != self._chosen_rate

    def set_automatic_rate(self, automatic: bool) -> None:
        run = self.run
        rate = rate_for(run.settings, run.dataset)
        self.change_settings(lr=rate if automatic else run.settings.lr)
        self._chosen_rate = None if automatic else self._chosen_rate
        self.changed.emit()

    @property
    def first_width(self) -> int:
        """Of a first hidden layer: what a lesson asks for, or else enough for the built-in data."""
        if self.challenge:  # whose task is a solution, and whose limit may be low
            return _BOOK_WIDTH
        usual = _BOOK_WIDTH if self.document.origin.example else FIRST_WIDTH
        return next(iter(Settings.of(**self._task.set).hidden), usual)

    def change_settings(self, **changes: Any) -> bool:
        def changed(run: Run) -> Run:
            new = with_edits(run, changes, run.dataset, self._rate_follows(run))
            if run.stopped and new is not run and self.locked("epochs"):
                new = new.restarted()  # or Play would have no epoch left to try the change in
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
        if self.refuses("weights"):
            return False
        if not (self._task.weights or self._stage_challenge):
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
        return self._load(dataset, Origin.left, own=False)

    def load_table(self, dataset: Dataset, table: Path | None, stored: bool) -> bool:
        """Pasted cells are not `stored`: no file holds them."""

        def origin(old: Origin, new: Experiment) -> Origin:
            held = old.safe | own_points(Experiment(new.run)) if stored else old.safe
            return old.left(new)._replace(stored=held, table=table and table.absolute())

        return self._load(dataset, origin, own=True)

    def load_recipe(self, recipe: Recipe) -> bool:
        return self.load_data(generate(recipe, self.run.settings.seed))

    def change_recipe(self, seed: int | None = None, **changes: Any) -> bool:
        """Another size or noise for the built-in data, or another draw of it."""

        def remake(run: Run) -> Run:
            assert run.dataset.recipe
            settings = run.settings if seed is None else run.settings.changed(seed=seed)
            dataset = regenerated(run.dataset, run.dataset.recipe.changed(**changes), settings.seed)
            return Run.start(settings_for(run, {"seed": settings.seed}, dataset, False), dataset)

        return self._replace(OTHER_DATA, remake, Origin.left)

    def new_data(self) -> bool:
        return self.change_recipe(seed=(self.run.settings.seed + 1) % 2**32)

    def _load(self, dataset: Dataset, origin: NextOrigin, own: bool) -> bool:
        example = self.document.own.origin.example

        def started(run: Run) -> Run:
            if example:
                return Run.start(settings_for(first_run(), {}, dataset, True), dataset)
            return Run.start(
                settings_for(run, NOT_GIVEN, dataset, self._rate_follows(run)), dataset
            )

        if (loaded := self._replace(OTHER_DATA, started, origin, own=own)) and example:
            self._chosen_rate = None
            self.changed.emit()
        return loaded

    def load_run(self, run: Run) -> bool:
        """Show another run of this experiment, such as a compared one."""
        return self._replace(OTHER_DATA, lambda old: run, Origin.kept_if_whole)

    def open(self, experiment: Experiment, origin: Origin) -> bool:
        """Replace the whole of the user's work, pins and all."""
        return self._replace(
            OTHER_DATA, lambda old: experiment.run, lambda *_old: origin, experiment.pins, own=True
        )

    def restart_exercise(self, exercise: Exercise) -> bool:
        return self._replace(N_("restart"), lambda run: exercise.given, Origin.kept)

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
            self._replace(PINS, lambda run: run, Origin.kept, pins)

    def unpin(self, pin: Run) -> None:
        rest = tuple(other for other in self.pins if other is not pin)
        self._replace(PINS, lambda run: run, Origin.kept, rest)

    def _pins_and_run(self) -> tuple[Run, ...] | None:
        """The oldest pin makes room, unless it alone has some of the user's work."""
        self.finish_edits()
        pins = (*self.pins[1 - MAX_PINS :], self.run.seek(self.run.head.step))
        if len(self.pins) < MAX_PINS:
            return pins
        work = self.document.shown
        own = (work.only_here | work.origin.stored) & own_items(work.experiment)
        if own <= own_items(Experiment(self.run, pins)):
            message = _("At most {count} runs can be kept, so the oldest was removed.")
            self.notified.emit(message.format(count=MAX_PINS))
            return pins
        message = _(
            "At most {count} runs can be kept, and the oldest has points or weights that the "
            "others lack. Remove one in Compare first."
        )
        self.notified.emit(message.format(count=MAX_PINS))
        return None

    def _say_why_halted(self) -> None:
        free = not self.locked("epochs") if self.challenge else not self.document.aside
        self.notified.emit(why_halted(self.run, may_go_on=free))
