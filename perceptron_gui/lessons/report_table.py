"""The report on hand-ins as it is read: its rows, its columns and its summary."""

import re
from pathlib import Path
from typing import NamedTuple

from perceptron_gui.files.experiment.archive import SUFFIX
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.formatting import without_control_codes
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import GOAL_FIGURES
from perceptron_gui.lessons.figures import show_figure
from perceptron_gui.lessons.teacher_points import PREFIX, TEACHER_SCORES

COUNTS = ("neurons", "layers", "epoch")
_MEASURED = ("accuracy", "balanced_accuracy", "r2", "loss")
SCORES = (
    *(
        prefix + name
        for name in _MEASURED
        for prefix in ("", "validation_", "test_")
        if prefix + name in GOAL_FIGURES
    ),
    *COUNTS,
)
# Each score's column, in the order shown.
SCORE_TITLES = TEACHER_SCORES | {name: GOAL_FIGURES[name] for name in SCORES}
_NAMED = 5  # of the files that were left out


class HandIn(NamedTuple):
    file: str  # within the folder
    name: str | None = None  # None unless it is a student's work on an exercise
    exercise: str | None = None  # its title
    goal: str = ""
    goal_met: bool | None = None
    why_not: str = ""
    scores: dict[str, float] = {}  # noqa: RUF012
    changed: str = ""
    notes: str = ""
    warning: str = ""
    error: str | None = None
    loss_name: str | None = None  # of the losses among the scores
    teacher_error: str | None = None  # why it has no scores on the teacher's points

    @property
    def result(self) -> str:
        if self.error:
            return _("Cannot be read")
        if self.goal_met is not None:
            return _("Goal met") if self.goal_met else _("Goal not met")
        if self.exercise is None:
            return _("No exercise")
        return _("The exercise itself") if self.name is None else _("Another exercise")

    @property
    def problem(self) -> str:
        parts = [self.error or "", self.warning, self.why_not]
        if self.teacher_error:
            parts.append(_("Not scored on your points: {cause}").format(cause=self.teacher_error))
        return " ".join(filter(None, parts))

    def record(self) -> dict[str, object]:
        fields = self._asdict()
        scores = fields.pop("scores")
        fields["result"] = self.result
        keys = ["file", "name", "result", "goal_met", *SCORES, *fields, *TEACHER_SCORES]
        return {key: fields.get(key, scores.get(key)) for key in keys}


class Report(NamedTuple):
    rows: list[HandIn]
    left_out: list[str]  # files of other kinds
    test_name: str = ""  # of the file with the teacher's points
    test_notes: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        judged = [row.goal_met for row in self.rows if row.name is not None]
        goals = {row.goal for row in self.rows if row.goal_met is not None}
        text = _("Hand-ins: {count}. Goal met: {met}.")
        parts = [text.format(count=len(judged), met=judged.count(True))]
        if len(goals) == 1:
            parts.append(_("The goal: {goal}.").format(goal=goals.pop()))
        elif goals:
            parts.append(_("These hand-ins do not all have the same goal."))
        losses = {row.loss_name for row in self.rows if row.loss_name}
        if len(losses) == 1:
            parts.append(_("The loss: {loss}.").format(loss=losses.pop()))
        if damaged := sum(bool(row.error) for row in self.rows):
            parts.append(_("Files that cannot be read: {count}.").format(count=damaged))
        if self.left_out:
            names = ", ".join(self.left_out[:_NAMED])
            if len(self.left_out) > _NAMED:
                names += ", …"
            text = _("Left out, as they are not {suffix} files: {names}")
            parts.append(text.format(suffix=SUFFIX, names=names))
        return " ".join(parts)

    @property
    def about_test(self) -> str:
        """Which scores are on the teacher's points. Nothing, if there are none."""
        if not self.test_name:
            return ""
        text = _(
            "The columns “Teacher's …” are scores on your points in {name}. All other scores, "
            "and the goal, use the points that the students had."
        )
        parts = [text.format(name=self.test_name), *self.test_notes]
        if failed := sum(bool(row.teacher_error) for row in self.rows):
            parts.append(_("Files that cannot be scored on them: {count}.").format(count=failed))
        return _one_line(" ".join(parts))

    @property
    def long_titles(self) -> list[str]:
        """Of the columns that hold sentences."""
        return [_("Problem"), _("What was changed"), _("Notes")]

    def table(self) -> dict[str, list[str]]:
        """Each column's title and cells, without empty columns. Only notes have line breaks."""
        rows = self.rows
        several = len({(row.exercise, row.goal) for row in rows if row.exercise is not None}) > 1
        several_losses = len({row.loss_name for row in rows if row.loss_name}) > 1
        columns = {
            _("File"): [row.file for row in rows],
            _("Student"): [row.name or "" for row in rows],
            _("Exercise"): [row.exercise or "" for row in rows if several],
            _("Goal"): [row.goal for row in rows if several],
            _("Result"): [row.result for row in rows],
            **{
                _(title): [_cell(row, name) for row in rows] for name, title in SCORE_TITLES.items()
            },
            _("Loss"): [row.loss_name or "" for row in rows if several_losses],
            _("Problem"): [row.problem for row in rows],
            _("What was changed"): [row.changed for row in rows],
        }
        lines = {title: list(map(_one_line, cells)) for title, cells in columns.items()}
        lines[_("Notes")] = [_paragraphs(row.notes) for row in rows]
        return {title: cells for title, cells in lines.items() if any(cells)}

    def write(self, path: Path) -> None:
        records = [row.record() for row in self.rows]
        write_csv(path, list(records[0]), (list(record.values()) for record in records))


def _cell(row: HandIn, score: str) -> str:
    if score not in row.scores:
        return ""
    return show_figure(score.removeprefix(PREFIX), row.scores[score])


def _paragraphs(text: str) -> str:
    """With its lines, and at most one empty line in a row."""
    lines = "\n".join(_one_line(line) for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def _one_line(text: str) -> str:
    """A student's text must not break the table, or send commands to a terminal."""
    return " ".join(without_control_codes(text).split())
