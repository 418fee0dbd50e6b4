"""A row for each hand-in in a folder. Scores are worked out from the stored weights and points."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import SUFFIX, is_experiment, load_experiment
from perceptron_gui.files.experiment.exercise import Exercise, Score
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import (
    GOAL_FIGURES,
    challenge_of,
    describe_changes,
    title_of,
)
from perceptron_gui.lessons.figures import LessonState, show_figure, value_of

MAX_ENTRIES = 20_000  # files and folders, so that a home folder is refused at once
SCORES: tuple[str, ...] = get_args(Score)
_NAMED = 5  # of the files that were left out


class HandIn(NamedTuple):
    file: str  # within the folder
    name: str | None = None  # None unless it is a student's work on an exercise
    exercise: str | None = None  # its title
    goal_met: bool | None = None
    scores: dict[str, float] = {}  # noqa: RUF012
    changed: str = ""
    notes: str = ""
    warning: str = ""
    error: str | None = None

    @property
    def result(self) -> str:
        if self.error:
            return _("Cannot be read")
        if self.goal_met is not None:
            return _("Goal met") if self.goal_met else _("Goal not met")
        if self.exercise is None:
            return _("No exercise")
        return _("The exercise itself") if self.name is None else _("Another exercise")

    def record(self) -> dict[str, object]:
        fields = self._asdict()
        scores = fields.pop("scores")
        keys = ["file", "name", "exercise", "goal_met", *SCORES, *fields]
        return {key: fields.get(key, scores.get(key)) for key in keys}


class Report(NamedTuple):
    rows: list[HandIn]
    left_out: list[str]  # files of other kinds

    @property
    def summary(self) -> str:
        judged = [row.goal_met for row in self.rows if row.name is not None]
        text = _("Hand-ins: {count}. Goal met: {met}.")
        parts = [text.format(count=len(judged), met=judged.count(True))]
        if damaged := sum(bool(row.error) for row in self.rows):
            parts.append(_("Files that cannot be read: {count}.").format(count=damaged))
        if self.left_out:
            names = ", ".join(self.left_out[:_NAMED] + ["…"] * (len(self.left_out) > _NAMED))
            text = _("Left out, as they are not {suffix} files: {names}")
            parts.append(text.format(suffix=SUFFIX, names=names))
        return " ".join(parts)

    @property
    def long_titles(self) -> list[str]:
        """Of the columns that hold sentences."""
        return [_("What was changed"), _("Notes"), _("Problem")]

    def table(self) -> dict[str, list[str]]:
        """Each column's title and cells, as they are read. Empty columns are left out."""
        rows = self.rows
        several = len({row.exercise for row in rows} - {None}) > 1
        columns = {
            _("File"): [row.file for row in rows],
            _("Student"): [row.name or "" for row in rows],
            _("Exercise"): [row.exercise or "" for row in rows if several],
            _("Result"): [row.result for row in rows],
            **{_(GOAL_FIGURES[name]): [_cell(row, name) for row in rows] for name in SCORES},
        }
        long = zip(
            *((row.changed, row.notes, row.error or row.warning) for row in rows), strict=True
        )
        columns |= zip(self.long_titles, map(list, long), strict=True)
        return {
            title: list(map(_one_line, cells)) for title, cells in columns.items() if any(cells)
        }

    def write(self, path: Path) -> None:
        records = [row.record() for row in self.rows]
        write_csv(path, list(records[0]), (list(record.values()) for record in records))


def report_on(folder: Path, progress: Progress = unwatched) -> Report:
    """On the folder and those in it, as course websites give each student one."""
    if not folder.is_dir():
        raise UserError(_("{name} is not a folder.").format(name=folder))
    entries = list(islice(folder.rglob("*"), MAX_ENTRIES + 1))
    if len(entries) > MAX_ENTRIES:
        message = _("{name} holds more than {limit:,} files. Choose the folder of the hand-ins.")
        raise UserError(message.format(name=folder, limit=MAX_ENTRIES))
    names = sorted((path.relative_to(folder) for path in entries), key=lambda p: str(p).casefold())
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    read, left_out = [], []
    for done, name in enumerate(names):
        progress(done / len(names))
        if (path := folder / name).is_file() and is_experiment(path):
            read.append(_read(path, name.as_posix()))
        elif path.is_file():
            left_out.append(name.as_posix())
    if not read:
        raise UserError(
            _("There is no {suffix} file in {name}.").format(suffix=SUFFIX, name=folder)
        )
    return Report(_with_other_exercises_marked(read), left_out)


def _read(path: Path, file: str) -> tuple[HandIn, Hashable]:
    """The row, and what tells its exercise from any other."""
    try:
        experiment = load_experiment(path)
    except UserError as error:
        return HandIn(file, error=str(error)), None
    run, exercise = experiment.run, experiment.exercise
    row = HandIn(file, scores=_scores(run))
    if exercise is None:
        return row, None
    sheet, challenge = exercise.sheet, challenge_of(exercise)
    row = row._replace(exercise=sheet.title)
    if sheet.student is not None:
        locked = ", ".join(map(title_of, challenge.locked_changes(run)))
        row = row._replace(
            name=sheet.student,
            goal_met=challenge.is_met(run),
            changed=describe_changes(challenge.changes(run)),
            notes=sheet.notes,
            warning=locked and _("Changed although it is locked: {names}.").format(names=locked),
        )
    return row, _identity(exercise)


def _scores(run: Run) -> dict[str, float]:
    scores = {name: value_of(name, LessonState(run, run)) for name in SCORES}
    if not run.settings.rule.descends:  # it has no loss
        del scores["loss"], scores["validation_loss"]
    counts = {name: int(scores[name]) for name in ("neurons", "layers", "epoch")}
    return {name: value for name, value in scores.items() if not math.isnan(value)} | counts


def _identity(exercise: Exercise) -> Hashable:
    challenge, given = challenge_of(exercise), exercise.given
    digest, dataset = sha256(), given.dataset
    for part in (dataset.points, dataset.labels, dataset.held_out, given.state.parameters):
        digest.update(np.ascontiguousarray(part).tobytes())
    return digest.digest(), given.settings, frozenset(challenge.goal), challenge.free


def _with_other_exercises_marked(read: Sequence[tuple[HandIn, Hashable]]) -> list[HandIn]:
    """A hand-in carries its own goal, so one that is not the teacher's must not pass as met."""
    by_teacher, handed_in = defaultdict(set), defaultdict[str | None, Counter[Hashable]](Counter)
    for row, identity in read:
        if row.name is None:
            by_teacher[row.exercise].add(identity)
        else:
            handed_in[row.exercise][identity] += 1

    def differs(row: HandIn, identity: Hashable) -> bool:
        if row.name is None:
            return False
        if by_teacher[row.exercise]:
            return identity not in by_teacher[row.exercise]
        return handed_in[row.exercise][identity] < max(handed_in[row.exercise].values())

    warning = _(
        "Its points, start, goal or locks differ from those of the exercise with its title."
    )
    return [
        row._replace(goal_met=None, warning=warning) if differs(row, identity) else row
        for row, identity in read
    ]


def _cell(row: HandIn, score: str) -> str:
    return show_figure(score, row.scores[score]) if score in row.scores else ""


def _one_line(text: str) -> str:
    """A student's text must not break the table, or send commands to a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
