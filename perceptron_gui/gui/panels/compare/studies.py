"""Comparisons of more runs than one timeline can hold, which train in the background.

They belong to the controller, so that results and running jobs outlive a rebuilt window.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import data_extent
from perceptron_gui.analysis.compare.fresh_samples import SAMPLES, FreshSamples, fresh_samples
from perceptron_gui.analysis.compare.many_starts import (
    STARTS,
    STARTS_FOR_PICTURES,
    ManyStarts,
    many_starts,
)
from perceptron_gui.analysis.compare.rate_finder import RateSweep, find_rates
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.gui.panel_parts.thumbnail import Thumbnail, thumbnail
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.edits import with_stop_rules_of
from perceptron_gui.gui.state.latest_job import LatestJob

Kind = Literal["starts", "rates", "samples"]

_USUAL_EPOCHS, _FEWEST_EPOCHS = 200, 2
_PICTURES_A_RUN = 56_000  # that a run sees by default, so that 41 runs do not take minutes
_GRID = 32
_TRAINING_SHARE = 0.95  # of a job's progress; the rest is for the pictures
_DIFFERS_IN = {"starts": {"start", "weights", "biases"}, "rates": {"lr"}, "samples": set()}


class Study(NamedTuple):
    kind: Kind
    base: Run  # what it began from
    result: ManyStarts | RateSweep | FreshSamples
    pictures: Sequence[Thumbnail | None] = ()  # None after an overflow

    def describes(self, run: Run) -> bool:
        """Whether `run` is still the set-up that was compared, or one of the compared runs."""
        changed = run.settings.differences(self.base.settings).keys()
        same_settings = changed <= STOP_RULES | _DIFFERS_IN[self.kind]
        return same_settings and run.dataset.same_points(self.base.dataset)


def _usual_epochs(dataset: Dataset) -> int:
    if not dataset.picture:
        return _USUAL_EPOCHS
    epochs = round(_PICTURES_A_RUN / max(1, int(dataset.training.sum())))
    return max(_FEWEST_EPOCHS, min(epochs, _USUAL_EPOCHS))


def _study(kind: Kind, run: Run, epochs: int, count: int, progress: Progress) -> Study:
    base = Run.start(run.settings.changed(epochs=epochs), run.dataset)
    if kind == "rates":
        return Study(kind, base, find_rates(base, progress))
    if kind == "samples":
        return Study(kind, base, fresh_samples(base, count, progress))
    result = many_starts(base, count, progress=lambda share: progress(_TRAINING_SHARE * share))
    stack, problem = result.stack, result.stack.problem
    cut = Slice.of(problem)
    extent = data_extent(problem, cut)
    pictures: list[Thumbnail | None] = []
    for parameters, diverged in zip(stack.parameters, stack.diverged, strict=True):
        progress(_TRAINING_SHARE + (1 - _TRAINING_SHARE) * len(pictures) / count)
        pictures.append(
            None if diverged else thumbnail(problem, parameters, cut, extent, _GRID, False)
        )
    return Study(kind, base, result, pictures)


class Studies(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.training = LatestJob(self, controller.jobs)
        self.opening = LatestJob(self, controller.jobs)
        self._done: dict[Kind, Study] = {}
        self.error = ""
        controller.editor.experiment_replaced.connect(self._forget_all)
        controller.editor.data_replaced.connect(self._forget_those_of_other_data)

    @classmethod
    def of(cls, controller: Controller) -> "Studies":
        return controller.findChild(cls) or cls(controller)

    @property
    def epochs(self) -> int:
        run, options = self._controller.run, self._controller.view.options
        return options.study_epochs or run.settings.epochs or _usual_epochs(run.dataset)

    def count(self, kind: Kind) -> int:
        if typed := self._controller.view.options.study_count:
            return typed
        if kind == "samples":
            return SAMPLES
        return STARTS_FOR_PICTURES if self._controller.run.dataset.picture else STARTS

    def get(self, kind: Kind) -> Study | None:
        """The goal only changes how a result is read, so nothing trains again for it."""
        study, goal = self._done.get(kind), self._controller.view.options.goal
        if study and isinstance(study.result, ManyStarts) and study.result.goal != goal:
            study = self._done[kind] = study._replace(result=replace(study.result, goal=goal))
        return study

    def start(self, kind: Kind) -> None:
        self._controller.clock.settle()
        self._note(kind, False)  # so that it is not begun again after Cancel
        work = partial(_study, kind, self._controller.run, self.epochs, self.count(kind))
        self.training.start(work, self._adopt, self.report)
        self.report("")

    def restore(self, kind: Kind) -> None:
        """A file says which studies it had, and training them again gives the same results."""
        if kind in self._controller.view.options.studies and kind not in self._done:
            self.start(kind)

    def open(self, kind: Kind, index: int) -> None:
        """Train one of a study's runs again, with a timeline, and show it in the window."""
        study = self._done.get(kind)
        if study and not isinstance(study.result, FreshSamples):
            self.opening.start(partial(study.result.open, index), self._load, self.report)

    def report(self, error: str) -> None:
        self.error = error
        self.changed.emit()

    def _adopt(self, study: Study) -> None:
        self._done[study.kind] = study
        self._note(study.kind, True)
        self.changed.emit()

    def _note(self, kind: Kind, done: bool) -> None:
        view = self._controller.view
        others = view.options.studies - {kind}
        view.choose(studies=others | {kind} if done else others)

    def _load(self, run: Run) -> None:
        controller = self._controller
        if not controller.locks.locked("epochs"):
            run = with_stop_rules_of(run, controller.run.settings)
        controller.loader.load_run(run)

    def _forget_all(self) -> None:
        self.training.cancel()
        self.opening.cancel()
        self._done = {}
        self.report("")

    def _forget_those_of_other_data(self) -> None:
        self.training.cancel()
        for kind, study in list(self._done.items()):
            if not self._controller.run.dataset.same_points(study.base.dataset):
                del self._done[kind]
                self._note(kind, False)
        self.report("")
