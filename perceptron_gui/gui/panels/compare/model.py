"""What the Compare tab knows: its options, its results and the jobs that make them.

It belongs to the controller, so that results and running jobs outlive a rebuilt window.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.compare.comparison import TARGET, Comparison, check_target, compare
from perceptron_gui.analysis.compare.many_starts import (
    GOAL,
    STARTS,
    ManyStarts,
    check_goal,
    many_starts,
)
from perceptron_gui.analysis.compare.naming import run_names
from perceptron_gui.analysis.compare.rate_finder import find_rates
from perceptron_gui.analysis.compare.results import CompareResult
from perceptron_gui.analysis.compare.stacks import part_of
from perceptron_gui.analysis.compare.variants import Variant, example_values
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.gui.panels.compare.drawable import DrawableResult, drawable_pins, make_drawable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.latest_job import LatestJob

Mode = Literal["pins", "vary", "starts", "rates"]
Variants = Callable[[Settings, int], Sequence[Variant]]  # from settings and the number of classes

DEFAULT_EPOCHS = 200
_PARTS = 20  # of a job's progress: the pictures take the last, and training the others


class CompareModel(QObject):
    changed = Signal()
    finished = Signal()  # a comparison has a new result

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.mode: Mode = "vary"
        self.drawables: dict[Mode, DrawableResult] = {}
        self.jobs = [LatestJob(self, controller.jobs) for _kind in range(3)]
        self._comparing, self._measuring_pins, self._opening = self.jobs
        self.error = ""
        self.setting, self.values = "lr", example_values("lr")
        self.chosen_epochs: int | None = None
        self.target, self.count, self.goal = TARGET, STARTS, GOAL
        self._pins_asked: tuple[Run, ...] = ()
        self._varied: Variants | None = None  # what made the runs that "vary" shows

    @classmethod
    def of(cls, controller: Controller) -> "CompareModel":
        return controller.findChild(cls) or cls(controller)

    @property
    def epochs(self) -> int:
        return self.chosen_epochs or self._controller.run.settings.epochs or DEFAULT_EPOCHS

    @property
    def drawable(self) -> DrawableResult | None:
        return self.drawables.get(self.mode)

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self.jobs)

    @property
    def _pins_measured(self) -> tuple[Run, ...]:
        shown = self.drawables.get("pins")
        entries = shown.result.entries if shown and isinstance(shown.result, Comparison) else ()
        return tuple(entry.run for entry in entries)

    def show_mode(self, mode: Mode) -> None:
        self.mode = mode
        if not self._measuring_pins.busy:  # after Cancel, they are measured after all
            self._pins_asked = self._pins_measured
        self.report("")

    def report(self, error: str) -> None:
        self.error = error
        self.changed.emit()

    def set_target(self, target: float) -> None:
        check_target(target)
        self.target = target
        self._apply_options()

    def set_goal(self, goal: float) -> None:
        check_goal(goal)
        self.goal = goal
        self._apply_options()

    def run_variants(self, make: Variants) -> None:
        def work(run: Run, progress: Progress) -> Comparison:
            variants = make(run.settings, len(run.dataset.classes))
            return compare(variants, run.dataset, progress=progress)

        self._compare("vary", work, make)

    def retranslate(self) -> None:
        """Name the varied runs in the present language."""
        shown = self.drawables.get("vary")
        if shown and shown.base and self._varied:
            with suppress(UserError):  # the values may have been typed in the old language
                variants = self._varied(shown.base.settings, len(shown.base.dataset.classes))
                self._rename("vary", [variant.name for variant in variants])

    def run_starts(self) -> None:
        count = self.count
        self._compare("starts", lambda run, progress: many_starts(run, count, progress=progress))

    def run_rates(self) -> None:
        self._compare("rates", find_rates)

    def open(self, index: int) -> None:
        """Load a row's run into the main window. A member of a stack is trained again first."""
        if self.drawable:
            result = self.drawable.result
            self._opening.start(partial(result.open, index), self._controller.load_run, self.report)

    def follow_pins(self) -> None:
        """Measure the pins that are new, and name them all by how they differ from the main run."""
        pins, known = self._controller.pins, self.drawables.get("pins")
        if not pins:
            self._measuring_pins.cancel()
            self.drawables.pop("pins", None)
        elif pins != self._pins_asked:
            self._measuring_pins.start(
                partial(drawable_pins, pins, known), self._on_pins, self.report
            )
        self._pins_asked = pins
        self._name_pins()

    def _on_pins(self, made: DrawableResult) -> None:
        self.drawables["pins"] = made
        self._name_pins()
        self._apply_options()

    def _name_pins(self) -> None:
        if pins := self._pins_measured:
            self._rename("pins", run_names([*pins, self._controller.run])[:-1])

    def _rename(self, mode: Mode, names: Sequence[str]) -> None:
        shown = self.drawables[mode]
        assert isinstance(shown.result, Comparison)
        old = shown.result.entries
        if list(names) != [entry.name for entry in old]:
            entries = tuple(replace(e, name=name) for e, name in zip(old, names, strict=True))
            self.drawables[mode] = replace(shown, result=replace(shown.result, entries=entries))

    def _compare(
        self,
        mode: Mode,
        train: Callable[[Run, Progress], CompareResult],
        varied: Variants | None = None,
    ) -> None:
        self._controller.settle()
        run, epochs = self._controller.run, self.epochs

        def work(progress: Progress) -> DrawableResult:
            base = Run.start(run.settings.changed(epochs=epochs), run.dataset)
            result = train(base, lambda share: progress(share * (_PARTS - 1) / _PARTS))
            return make_drawable(result, base, part_of(progress, _PARTS - 1, _PARTS))

        def done(made: DrawableResult) -> None:
            self.drawables[mode] = made
            self._varied = varied or self._varied
            self._apply_options()
            self.finished.emit()

        self._comparing.start(work, done, self.report)
        self.show_mode(mode)

    def _apply_options(self) -> None:
        """The target and the goal only change how results are read, so nothing trains again."""
        for mode, shown in self.drawables.items():
            result = shown.result
            if isinstance(result, Comparison) and result.target != self.target:
                self.drawables[mode] = replace(shown, result=replace(result, target=self.target))
            elif isinstance(result, ManyStarts) and result.goal != self.goal:
                self.drawables[mode] = replace(shown, result=replace(result, goal=self.goal))
        self.changed.emit()
