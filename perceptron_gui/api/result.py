"""What `train` and `load` return."""

from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.analysis.boundary.confusion import precision_and_recall, predictions
from perceptron_gui.analysis.diagnosis.diagnose import diagnose, trouble_to_try
from perceptron_gui.analysis.diagnosis.search import Search, find_fix
from perceptron_gui.analysis.diagnosis.trials import quick_to_try
from perceptron_gui.analysis.scoring import confusion_on, replayed_epochs, score_on, score_on_test
from perceptron_gui.api.finding import RunFinding
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.conversion import as_array, as_points, as_points_like
from perceptron_gui.core.history import Logged
from perceptron_gui.core.loop import StopReason
from perceptron_gui.core.pictures import as_inputs
from perceptron_gui.core.problem import Sample
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings, TaskName
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import SUFFIX, Experiment, save_experiment
from perceptron_gui.files.guard import check_replaceable
from perceptron_gui.files.kept_work import check_keeps_work
from perceptron_gui.files.pictures.arrays import Labelled, pictures_like
from perceptron_gui.files.pictures.dataset import as_array_of_pictures
from perceptron_gui.i18n import _
from perceptron_gui.printing import Printable, printable
from perceptron_gui.progress import progress_bar


class Result:
    """A trained run."""

    def __init__(self, run: Run, opened: Experiment | None = None) -> None:
        """Saving keeps all else that the `opened` file held."""
        self._saved = replace(opened, run=run) if opened else Experiment(run)
        self._run = run.seek(run.head.step)

    @property
    def settings(self) -> Settings:
        return self._run.settings

    @property
    def task(self) -> TaskName:
        return self._run.problem.task.name

    @property
    def inputs(self) -> list[str]:
        """A name for each row of the first layer's weights."""
        return list(map(Printable, self._run.problem.input_names))

    @property
    def classes(self) -> list[Any]:
        """The labels, in the order of `predict_proba`'s columns; none in regression."""
        return list(self._run.dataset.classes)

    @property
    def epochs(self) -> int:
        return self._run.head.epoch

    @property
    def losses(self) -> Floats:
        """The training loss without penalties: [0] before any update, [k] after k epochs."""
        return self._loss_curve(self._run.epochs[Logged.LOSS])

    @property
    def validation_losses(self) -> Floats:
        """Like `losses`; empty without validation points."""
        if not len(self._run.problem.validation.rows):
            return np.empty(0)
        return self._loss_curve(self._run.epochs[Logged.VALIDATION_LOSS])

    @cached_property
    def test_losses(self) -> Floats:
        """The same for a test file. They are not recorded, so this repeats the training."""
        if not len(self._run.problem.test.rows):
            return np.empty(0)
        losses = [
            score_on(problem, parameters, problem.test).loss
            for problem, parameters in replayed_epochs(self._run)
        ]
        return self._loss_curve(losses)

    @property
    def loss_standardized(self) -> bool:
        """Whether the losses are in standardised units, and not in the targets' own."""
        return self._run.problem.standardizes_targets

    @property
    def mistakes(self) -> list[int]:
        """The perceptron rule's mistakes in each epoch; empty for other methods."""
        if self.settings.rule.descends:
            return []
        return [int(count) for count in self._run.epochs[Logged.MISTAKES][1:]]

    @property
    def weights(self) -> list[Floats]:
        """An (inputs, outputs) matrix a layer, for standardised values if that was on."""
        return self._run.problem.network.unpack(self._run.head.parameters)[0]

    @property
    def biases(self) -> list[Floats]:
        return self._run.problem.network.unpack(self._run.head.parameters)[1]

    @property
    def raw_weights(self) -> list[Floats]:
        """With `raw_biases`, the same network for inputs and targets in their own units."""
        return self._run.problem.raw_layers(self._run.head.parameters)[0]

    @property
    def raw_biases(self) -> list[Floats]:
        return self._run.problem.raw_layers(self._run.head.parameters)[1]

    @property
    def accuracy(self) -> float | None:
        """On the training points, from 0 to 1. Like every score, None where there is none."""
        return self._figure("classification", self._run.score.metric)

    @property
    def validation_accuracy(self) -> float | None:
        return self._figure("classification", self._run.score.validation_metric)

    @property
    def test_accuracy(self) -> float | None:
        """On the points of the test file, if the experiment has one."""
        return self._figure("classification", score_on_test(self._run).metric)

    @property
    def r2(self) -> float | None:
        """R² on the training points, averaged over the targets that vary."""
        return self._figure("regression", self._run.score.metric)

    @property
    def validation_r2(self) -> float | None:
        return self._figure("regression", self._run.score.validation_metric)

    @property
    def test_r2(self) -> float | None:
        return self._figure("regression", score_on_test(self._run).metric)

    @property
    def rmse(self) -> float | None:
        """The root of the mean squared error on the training points, in the targets' own units."""
        return self._figure("regression", self._run.score.rmse)

    @property
    def validation_rmse(self) -> float | None:
        return self._figure("regression", self._run.score.validation_rmse)

    @property
    def test_rmse(self) -> float | None:
        return self._figure("regression", score_on_test(self._run).rmse)

    @property
    def rmse_by_target(self) -> dict[str, float] | None:
        """Each target's name and RMSE. `rmse` takes them together, whatever their units."""
        return self._by_target(self._run.problem.training)

    @property
    def validation_rmse_by_target(self) -> dict[str, float] | None:
        return self._by_target(self._run.problem.validation)

    @property
    def test_rmse_by_target(self) -> dict[str, float] | None:
        return self._by_target(self._run.problem.test)

    @property
    def precision(self) -> list[float | None] | None:
        """On the training points, one for each of `classes`."""
        return self._by_class(self._run.problem.training, "precision")

    @property
    def recall(self) -> list[float | None] | None:
        return self._by_class(self._run.problem.training, "recall")

    @property
    def validation_precision(self) -> list[float | None] | None:
        return self._by_class(self._run.problem.validation, "precision")

    @property
    def validation_recall(self) -> list[float | None] | None:
        return self._by_class(self._run.problem.validation, "recall")

    @property
    def test_precision(self) -> list[float | None] | None:
        return self._by_class(self._run.problem.test, "precision")

    @property
    def test_recall(self) -> list[float | None] | None:
        return self._by_class(self._run.problem.test, "recall")

    @property
    def stop_reason(self) -> StopReason:
        return self._run.stop_reason or "finished"

    @cached_property
    def findings(self) -> list[RunFinding]:
        """What went wrong or is worth knowing, the most important first."""
        return self.diagnose()

    def diagnose(self, try_fixes: bool = False) -> list[RunFinding]:
        """`findings`. Trial runs find their cause if they are quick, or with `try_fixes`."""
        tried = trouble_to_try(self._run) and (try_fixes or quick_to_try(self._run))
        found = diagnose(self._run, self._search if tried else None)
        return [RunFinding(finding, lambda: self._search) for finding in found]

    @cached_property
    def _search(self) -> Search:
        with progress_bar(_("Trying fixes")) as progress:
            return find_fix(self._run, progress)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """A label for each row of `X`; or a value, or with several targets a row of values.

        All are in the data's own units.
        """
        found = predictions(self._run.problem, self._run.head.parameters, self._points(X))
        if self.task == "regression":
            return found[:, 0] if found.shape[1] == 1 else found
        return as_array(self.classes).take(found)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(rows, classes). Each row adds up to 1; docs/settings.md says how, for each output."""
        if self.task == "regression":
            raise UserError(_("Regression predicts values, not probabilities. Use predict."))
        problem = self._run.problem
        inputs = problem.inputs_at(self._points(X))
        z, a = problem.network.outputs(self._run.head.parameters, inputs)
        return problem.classification.probabilities(z, a)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .perceptron file, which the window and `load` open.

        It replaces no other kind of file, and none with work that it lacks, such as a hand-in.
        """
        check_replaceable(Path(path), SUFFIX)
        check_keeps_work(Path(path), self._saved)
        save_experiment(Path(path), self._saved)

    def export(self, path: str | PathLike[str], **options: Any) -> None:
        """Write what `perceptron-gui export` writes for this ending, such as .ipynb or .png.

        The keywords are its options, such as panel="loss", size=(800, 600) or language="zh_CN".
        """
        from perceptron_gui.cli import from_python

        from_python.export(self._saved, Path(path), options)

    def show(self, language: str | None = None) -> None:
        """Open a window on a copy of this run. The program goes on, and the window outlives it."""
        from perceptron_gui.cli import from_python

        from_python.show(self._saved, language)

    def __repr__(self) -> str:
        task = self._run.problem.task
        metric = task.metric_phrase.format(share=task.show_metric(self._run.score.metric))
        return printable(f"<{self.stop_reason} after {self.epochs} epochs, {metric}>")

    def _figure(self, task: TaskName, value: float) -> float | None:
        return value if task == self.task and not np.isnan(value) else None

    def _by_target(self, sample: Sample) -> dict[str, float] | None:
        errors = score_on(self._run.problem, self._run.head.parameters, sample).rmse_by_target
        return dict(zip(self._run.dataset.target_names, errors, strict=True)) if errors else None

    def _by_class(
        self, sample: Sample, which: Literal["precision", "recall"]
    ) -> list[float | None] | None:
        if self.task == "regression" or not len(sample.rows):
            return None
        matrix = confusion_on(self._run.problem, self._run.head.parameters, sample)
        precision, recall = precision_and_recall(matrix)
        shares = precision if which == "precision" else recall
        return [self._figure("classification", share) for share in shares.tolist()]

    def _loss_curve(self, recorded: ArrayLike) -> Floats:
        if not self.settings.rule.descends:
            return np.empty(0)
        # The window thins the curves of very long runs; those epochs stay NaN.
        curve = np.full(self.epochs + 1, np.nan)
        epochs = self._run.epochs
        curve[epochs[Logged.EPOCH].astype(int)] = recorded
        return curve

    def _points(self, X: ArrayLike) -> Floats:
        dataset = self._run.dataset
        if len(dataset.classes) == 1:  # the window saves such data; the other class has no name
            raise UserError(dataset.flaw())
        if not dataset.picture:
            return as_points_like(X, dataset.columns)
        pictures = as_array_of_pictures(X)
        values = as_points(X) if pictures is None else pictures
        return as_inputs(pictures_like(Labelled("X", values), dataset.picture))
