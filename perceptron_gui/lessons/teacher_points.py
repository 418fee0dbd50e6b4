"""Scores on points that only the teacher has, so that no student could tune on them."""

from collections.abc import Hashable
from pathlib import Path

import numpy as np

from perceptron_gui.analysis.scoring import balanced_accuracy, score_on
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.file_names import title_of_path
from perceptron_gui.files.predicting.labelled import read_labelled
from perceptron_gui.i18n import N_, _
from perceptron_gui.lessons.goal_loss import loss_as_in

PREFIX = "teacher_"
TEACHER_SCORES = {
    "teacher_accuracy": N_("Teacher's accuracy"),
    "teacher_balanced_accuracy": N_("Teacher's balanced accuracy"),
    "teacher_r2": N_("Teacher's R²"),
    "teacher_loss": N_("Teacher's loss"),
}


class TeacherPoints:
    """The file is read once for each form of data among the hand-ins."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise UserError(_("There is no file or folder called {name}.").format(name=path))
        self.name = title_of_path(path)
        self.notes: dict[str, None] = {}  # each once, in order
        self._path = path
        self._read: dict[Hashable, Dataset | str] = {}  # the points, or why there are none

    @np.errstate(all="ignore")
    def scores(self, run: Run, given: Problem) -> dict[str, float]:
        """At the run's position, with the loss of `given`. Raises UserError if there are none."""
        problem = run.problem
        parameters = run.state.parameters
        points = self._like(run.dataset)
        sample = Problem(run.settings, points, problem.scaler, problem.target_scaler).test
        if not np.isfinite(problem.network.outputs(parameters, sample.inputs)[0]).all():
            raise UserError(_("The network's output is not a finite number."))
        if shared := _count_shared(points, run.dataset):
            message = _("Points that are also in the students' data: {count:,}.")
            self.notes[message.format(count=shared)] = None
        metric = "teacher_r2" if points.regression else "teacher_accuracy"
        return {
            metric: score_on(problem, parameters, sample).metric,
            "teacher_balanced_accuracy": balanced_accuracy(problem, parameters, sample),
            "teacher_loss": loss_as_in(given, problem, parameters, sample),
        }

    def _like(self, trained_on: Dataset) -> Dataset:
        form = _form_of(trained_on)
        if form not in self._read:
            try:
                points, notes = read_labelled(self._path, trained_on)
            except UserError as error:
                self._read[form] = _("{name}: {message}").format(name=self.name, message=error)
            else:
                self._read[form] = points
                count = _("Points for testing: {count:,}.").format(count=len(points))
                self.notes |= dict.fromkeys([count, *notes])
        found = self._read[form]
        if isinstance(found, str):
            raise UserError(found)
        return found


def _form_of(dataset: Dataset) -> Hashable:
    """All that decides how a file is read for a network that was trained on `dataset`."""
    inputs = dataset.columns, dataset.sources, dataset.picture, tuple(dataset.fillers.items())
    labels = dataset.label_name, dataset.classes, dataset.target_names
    return inputs, labels, tuple(dataset.left_out), dataset.recipe is None


def _count_shared(points: Dataset, trained_on: Dataset) -> int:
    if points.picture:
        return int(np.isin(points.pixels.fingerprints(), trained_on.pixels.fingerprints()).sum())
    known = {point.tobytes() for point in trained_on.points}
    return sum(point.tobytes() in known for point in points.points)
