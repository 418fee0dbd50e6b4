"""What the Compare view knows: its options, its results and the jobs that make them.

It belongs to the controller, so that results and running jobs outlive a rebuilt window.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.compare.comparison import TARGET, Comparison, compare
from perceptron_gui.analysis.compare.many_starts import (
    GOAL,
    STARTS,
    STARTS_FOR_PICTURES,
    many_starts,
)
from perceptron_gui.analysis.compare.naming import run_names
from perceptron_gui.analysis.compare.rate_finder import find_rates
from perceptron_gui.analysis.compare.results import CompareResult
from perceptron_gui.analysis.compare.stacks import part_of
from perceptron_gui.analysis.compare.variants import PRESETS, Variant, example_values, vary
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.gui.panels.compare.drawable import DrawableResult, drawable_pins, make_drawable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.edits import with_stop_rules_of
from perceptron_gui.gui.state.latest_job import LatestJob

Mode = Literal["pins", "vary", "starts", "rates"]
Variants = Callable[[Settings, int], Sequence[Variant]]  # from settings and the number of classes

DEFAULT_EPOCHS = 200
_PICTURES_A_RUN = 56_000  # that a run sees by default, so that 41 runs do not take minutes
_FEWEST_EPOCHS = 2
_PARTS = 20  # of a job's progress: the pictures take the last, and training the others


def _usual_epochs(dataset: Dataset) -> int:
    if not dataset.picture:
        return DEFAULT_EPOCHS
    epochs = round(_PICTURES_A_RUN / max(1, int(dataset.training.sum())))
    return max(_FEWEST_EPOCHS, min(epochs, DEFAULT_EPOCHS))


class CompareModel(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.jobs = [LatestJob(self, controller.jobs) for _kind in range(3)]
        self._comparing, self._measuring_pins, self._opening = self.jobs
        self._start_afresh()
        controller.editor.experiment_replaced.connect(self._start_afresh)
        controller.editor.data_replaced.connect(self._drop_results_of_other_data)

    def _start_afresh(self) -> None:
        for job in self.jobs:
            job.cancel()
        self.mode: Mode = "vary"
        self.drawables: dict[Mode, DrawableResult] = {}
        self.setting, self.values = "lr", example_values("lr")
        self.chosen_epochs: int | None = None
        self.chosen_count: int | None = None
        self.target, self.goal = TARGET, GOAL
        self._pins_asked: tuple[Run, ...] = ()
        self._varied: Variants | None = None  # what made the runs that "vary" shows
        self.report("")

    def _drop_results_of_other_data(self) -> None:
        self._comparing.cancel()
        points = self._controller.run.dataset
        self.drawables = {
            mode: drawable for mode, drawable in self.drawables.items() if drawable.is_about(points)
        }
        self.changed.emit()

    @classmethod
    def of(cls, controller: Controller) -> "CompareModel":
        return controller.findChild(cls) or cls(controller)

    @property
    def epochs(self) -> int:
        run = self._controller.run
        return self.chosen_epochs or run.settings.epochs or _usual_epochs(run.dataset)

    @property
    def count(self) -> int:
        """Of initialisations."""
        pictures = self._controller.run.dataset.picture
        return self.chosen_count or (STARTS_FOR_PICTURES if pictures else STARTS)

    @property
    def drawable(self) -> DrawableResult | None:
        """The target and the goal only change how a result is read, so nothing trains again."""
        if shown := self.drawables.get(self.mode):
            shown = self.drawables[self.mode] = shown.changed(target=self.target, goal=self.goal)
        return shown

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self.jobs)

    def show_mode(self, mode: Mode) -> None:
        self.mode = mode
        if not self._measuring_pins.busy:  # after Cancel, they are measured after all
            known = self.drawables.get("pins")
            self._pins_asked = tuple(entry.run for entry in known.entries) if known else ()
        self.report("")

    def report(self, error: str) -> None:
        self.error: str = error
        self.changed.emit()

    def run(self) -> None:
        """Train what the mode and its options ask for."""
        setting, values, count = self.setting, self.values, self.count
        if self.mode == "vary":
            self.run_variants(lambda base, classes: vary(base, setting, values, classes))
        elif self.mode == "starts":
            self._compare(lambda run, progress: many_starts(run, count, progress=progress))
        else:
            self._compare(find_rates)

    def run_variants(self, make: Variants, demonstration: Run | None = None) -> None:
        def work(run: Run, progress: Progress) -> Comparison:
            variants = make(run.settings, len(run.dataset.classes))
            return compare(variants, run.dataset, progress=progress)

        self._compare(work, make, demonstration)

    def retranslate(self) -> None:
        """Name the varied runs in the present language."""
        shown = self.drawables.get("vary")
        if shown and shown.base and self._varied:
            with suppress(UserError):  # the values may have been typed in the old language
                variants = self._varied(shown.base.settings, len(shown.base.dataset.classes))
                pairs = zip(variants, shown.entries, strict=True)
                names = [variant.name_for(entry.run.settings) for variant, entry in pairs]
                self.drawables["vary"] = shown.renamed(names)

    def show_the_warning(self) -> None:
        """Compare the same thing on the set-up that a surprising result offers."""
        if self.drawable and (surprise := self.drawable.surprise):
            if self.mode == "rates":
                self._compare(find_rates, demonstration=surprise.run())
            else:
                self.mode = "vary"
                self.run_variants(PRESETS[surprise.preset].variants, surprise.run())

    def open(self, index: int) -> None:
        """Load a row's run into the main window. A member of a stack is trained again first."""
        if drawable := self.drawable:
            load = partial(self._load, drawable)
            self._opening.start(partial(drawable.result.open, index), load, self.report)

    def _load(self, source: DrawableResult, run: Run) -> None:
        controller = self._controller
        if source.demonstration:
            controller.loader.load_demonstration(run)
        elif source.base is None or controller.locks.locked("epochs"):
            controller.loader.load_run(run)
        else:
            controller.loader.load_run(with_stop_rules_of(run, controller.run.settings))

    def follow_pins(self) -> None:
        """Measure the pins that are new, and name them all by how they differ from the main run."""
        pins, known = self._controller.clock.pins, self.drawables.get("pins")
        if not pins:
            self._measuring_pins.cancel()
            self.drawables.pop("pins", None)
        elif pins != self._pins_asked:
            work = partial(drawable_pins, pins, known)
            self._measuring_pins.start(work, partial(self._adopt, "pins"), self.report)
        self._pins_asked = pins
        if known := self.drawables.get("pins"):
            runs = [entry.run for entry in known.entries]
            self.drawables["pins"] = known.renamed(run_names([*runs, self._controller.run])[:-1])

    def _adopt(self, mode: Mode, made: DrawableResult) -> None:
        self.drawables[mode] = made
        self.changed.emit()

    def _compare(
        self,
        train: Callable[[Run, Progress], CompareResult],
        varied: Variants | None = None,
        demonstration: Run | None = None,
    ) -> None:
        """From the user's run, or else from that of a `demonstration`."""
        self._controller.clock.settle()
        run, mode = demonstration or self._controller.run, self.mode
        epochs = DEFAULT_EPOCHS if demonstration else self.epochs

        def work(progress: Progress) -> DrawableResult:
            base = Run.start(run.settings.changed(epochs=epochs), run.dataset)
            result = train(base, lambda share: progress(share * (_PARTS - 1) / _PARTS))
            made = make_drawable(result, base, part_of(progress, _PARTS - 1, _PARTS))
            return replace(made, demonstration=demonstration is not None)

        def done(made: DrawableResult) -> None:
            self._varied = varied or self._varied
            self._adopt(mode, made)

        self._comparing.start(work, done, self.report)
        self.report("")
