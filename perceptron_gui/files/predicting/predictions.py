"""A line for each row or picture: its prediction and probabilities, or why it has none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.confusion import predictions
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset, Label
from perceptron_gui.core.pictures import Pixels, as_inputs
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.files.predicting.cases import PICTURE, ROW, Cases
from perceptron_gui.files.predicting.reading import read_cases
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.i18n import N_, _

_AT_ONCE = 2_000  # rows in a forward pass
_VALUE = ".7g"
_PROBABILITY = ".3f"


class Line(NamedTuple):
    file: str
    id: str
    prediction: Label | list[float] | None  # a class, a value, or one for each of several targets
    probabilities: list[float] | None  # one for each class
    reason: str  # why there is no prediction
    remark: str  # what to know about the prediction
    picture: Pixels | None  # as the network gets it


class Field(NamedTuple):
    """A column of the table of predictions."""

    title: str
    cells: Sequence[object]
    digits: str | None = None  # the format of its numbers on screen; None for text

    def text(self, row: int) -> str:
        cell = self.cells[row]
        return "" if cell is None else format(cell, self.digits or "")


@dataclass(frozen=True)
class Predictions:
    dataset: Dataset  # that the network was trained on
    lines: list[Line]
    id_name: str
    notes: list[str]
    fillable: int  # rows that only gaps keep from being predicted

    @property
    def summary(self) -> str:
        count = sum(not line.reason for line in self.lines)
        return _("Predicted: {count:,} of {total:,}").format(count=count, total=len(self.lines))

    def columns(self, translate: Callable[[str], str] = str) -> list[Field]:
        """The last holds the reasons and the remarks."""
        lines = self.lines
        targets = self.dataset.target_names
        columns = []
        if len({line.file for line in lines}) > 1:
            columns.append(Field(translate(N_("file")), [line.file for line in lines]))
        id_name = translate(self.id_name) if self.id_name in (ROW, PICTURE) else self.id_name
        columns.append(Field(id_name, [line.id for line in lines]))
        predicted = [line.prediction for line in lines]
        title = translate(N_("prediction"))
        if len(targets) > 1:
            columns += _spread([f"{title}({name})" for name in targets], predicted, _VALUE)
        else:
            columns.append(Field(title, predicted, _VALUE if targets else None))
        titles = [f"P({name})" for name in self.dataset.class_names]
        columns += _spread(titles, [line.probabilities for line in lines], _PROBABILITY)
        return [
            *columns,
            Field(translate(N_("note")), [line.reason or line.remark for line in lines]),
        ]

    def write(self, path: Path) -> None:
        columns = self.columns()
        rows = zip(*(column.cells for column in columns), strict=True)
        write_csv(path, [column.title for column in columns], rows)


def predict_files(
    run: Run,
    paths: Sequence[Path],
    fill: bool = False,
    encoding: str | None = None,
    progress: Progress = unwatched,
) -> Predictions:
    """With the weights at the run's position. With `fill`, gaps in a table are filled."""
    dataset = run.problem.dataset
    cause = dataset.flaw() if len(dataset.classes) == 1 else dataset.obstacle()
    if cause:
        raise UserError(cause)
    parts = read_cases(run.problem, paths, fill, encoding, progress)
    notes = _cautions(run)
    for cases in parts:
        named = cases.file and len(parts) > 1
        notes += [f"{cases.file}: {note}" if named else note for note in cases.notes]
    id_names = {cases.id_name for cases in parts}
    return Predictions(
        dataset,
        [line for cases in parts for line in _lines(run, cases)],
        id_names.pop() if len(id_names) == 1 else "id",
        list(dict.fromkeys(notes)),
        sum(cases.fillable for cases in parts),
    )


def _cautions(run: Run) -> list[str]:
    notes = []
    if not run.state.step:
        notes.append(_("The network is at step 0, so it has not learned anything yet."))
    if not run.dataset.regression and not run.problem.network.output.log_odds:
        notes.append(
            _(
                "This output activation gives no real probabilities. "
                "The columns P are made from its output, and lie between 0 and 1."
            )
        )
    return notes


def _lines(run: Run, cases: Cases) -> list[Line]:
    pictures = cases.values.astype(np.uint8, copy=False) if cases.values.ndim == 3 else None
    overflow = _("The network's output is not a finite number.")
    lines: list[Line] = []
    for start in range(0, len(cases.ids), _AT_ONCE):
        rows = slice(start, start + _AT_ONCE)
        points = cases.values[rows] if pictures is None else as_inputs(pictures[rows])
        for row, answer in enumerate(_answers(run, np.asarray(points)), start):
            if row in cases.reasons or not answer:
                reason = cases.reasons.get(row, overflow)
                lines.append(Line(cases.file, cases.ids[row], None, None, reason, "", None))
                continue
            picture = None if pictures is None else pictures[row]
            remark = cases.remarks.get(row, "")
            lines.append(Line(cases.file, cases.ids[row], *answer, "", remark, picture))
    return lines


class _Answer(NamedTuple):
    prediction: Label | list[float]
    probabilities: list[float] | None


@np.errstate(all="ignore")
def _answers(run: Run, points: Floats) -> list[_Answer | None]:
    """None where the network overflows."""
    problem = run.problem
    parameters = run.state.parameters
    predicted = predictions(problem, parameters, points)
    if run.dataset.regression:
        finite = np.isfinite(predicted).all(axis=1)
        values = predicted[:, 0] if predicted.shape[1] == 1 else predicted
        answers = [_Answer(value, None) for value in values.tolist()]
    else:
        z, a = problem.network.outputs(parameters, problem.inputs_at(points))
        finite = np.isfinite(z).all(axis=1)
        shares = problem.classification.probabilities(z, a).tolist()
        classes = [run.dataset.classes[k] for k in predicted.tolist()]
        answers = list(map(_Answer, classes, shares))
    return [answer if usable else None for answer, usable in zip(answers, finite, strict=True)]


def _spread(titles: list[str], rows: Sequence[object], digits: str) -> list[Field]:
    """A column for each number in the rows that are lists."""
    return [
        Field(title, [row[k] if isinstance(row, list) else None for row in rows], digits)
        for k, title in enumerate(titles)
    ]
