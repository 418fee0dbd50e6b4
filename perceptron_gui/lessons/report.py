"""A row for each hand-in in a folder. Scores are worked out from the stored weights and points."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.analysis.scoring import confusion_on, loss_title
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import SUFFIX, is_experiment, load_experiment
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import Challenge, challenge_of, describe_changes
from perceptron_gui.lessons.report_table import COUNTS, SCORES, HandIn, Report
from perceptron_gui.lessons.teacher_points import PREFIX, TeacherPoints

MAX_ENTRIES = 20_000  # files and folders, so that a home folder is refused at once


class _File(NamedTuple):
    row: HandIn
    points: bytes = b""  # a digest of its exercise's points
    identity: Hashable = None  # what tells its exercise from any other
    weights: bytes = b""


def report_on(
    folder: Path,
    progress: Progress = unwatched,
    original: Path | None = None,
    test: Path | None = None,
) -> Report:
    """On the folder and those in it, as course websites give each student one.

    With the teacher's `original` file, no hand-in of any other exercise can pass.
    With `test`, a table or pictures with labels, each is also scored on those points.
    """
    teacher = TeacherPoints(test) if test else None
    reference = _read(original, original.name) if original else None
    if reference and reference.identity is None:
        message = _("{name} is not an exercise.").format(name=reference.row.file)
        raise UserError(reference.row.error or message)
    if not folder.is_dir():
        raise UserError(_("{name} is not a folder.").format(name=folder))
    entries = list(islice(folder.rglob("*"), MAX_ENTRIES + 1))
    if len(entries) > MAX_ENTRIES:
        message = _("{name} holds more than {limit:,} files. Choose the folder of the hand-ins.")
        raise UserError(message.format(name=folder, limit=MAX_ENTRIES))
    names = sorted((path.relative_to(folder) for path in entries), key=lambda p: str(p).casefold())
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    read = []
    left_out = []
    for done, name in enumerate(names):
        progress(done / len(names))
        path = folder / name
        if path.is_file() and is_experiment(path):
            read.append(_read(path, name.as_posix(), teacher))
        elif path.is_file():
            left_out.append(name.as_posix())
    if not read:
        raise UserError(
            _("There is no {suffix} file in {name}.").format(suffix=SUFFIX, name=folder)
        )
    rows = _compared(read, reference)
    if teacher:
        return Report(rows, left_out, teacher.name, tuple(teacher.notes))
    return Report(rows, left_out)


def _read(path: Path, file: str, teacher: TeacherPoints | None = None) -> _File:
    try:
        experiment = load_experiment(path)
    except UserError as error:
        return _File(HandIn(file, error=str(error)))
    run = experiment.run
    exercise = experiment.exercise
    if exercise is None:
        return _File(_scored(file, run, Challenge(run, (), frozenset()), teacher))
    sheet = exercise.sheet
    challenge = challenge_of(exercise)
    row = _scored(file, run, challenge, teacher)
    row = row._replace(exercise=sheet.title, goal=challenge.in_words(challenge.goal))
    if sheet.student is not None:
        why_not = challenge.why_not_met(run)
        row = row._replace(
            name=sheet.student,
            goal_met=not why_not,
            why_not=why_not,
            changed=describe_changes(challenge.changes(run)),
            notes=sheet.notes,
        )
        if row.goal_met and _gives_one_answer(run):
            row = row._replace(warning=_("It gives every training point the same class."))
    given = exercise.given
    dataset = given.dataset
    points = _digest(
        dataset.pixels.fingerprints() if dataset.picture else dataset.points, dataset.labels
    )
    start = _digest(dataset.held_out, dataset.testing, given.state.parameters), given.settings
    identity = hash((points, start, frozenset(challenge.goal), challenge.free))
    return _File(row, points, identity, _digest(run.state.parameters))


def _digest(*arrays: NDArray[Any]) -> bytes:
    return sha256(b"".join(array.tobytes() for array in arrays)).digest()


def _scored(file: str, run: Run, challenge: Challenge, teacher: TeacherPoints | None) -> HandIn:
    """Every hand-in gets the exercise's loss, so that one column has one scale."""
    names = list(SCORES)
    given = challenge.given.problem
    if not given.rule.descends:  # it has no loss
        names = [name for name in names if not name.endswith("loss")]
    if not any("balanced" in condition.figure for condition in challenge.goal):
        names = [name for name in names if "balanced" not in name]
    values = {name: challenge.value(name, run) for name in names}
    teacher_error = None
    if teacher:
        try:
            found = teacher.scores(run, given)
            values |= {name: found[name] for name in found if name.removeprefix(PREFIX) in names}
        except UserError as error:
            teacher_error = str(error)
    scores = {name: value for name, value in values.items() if not math.isnan(value)}
    scores |= {name: int(values[name]) for name in COUNTS}
    loss_name = loss_title(given) if given.rule.descends else None
    return HandIn(file, scores=scores, loss_name=loss_name, teacher_error=teacher_error)


def _gives_one_answer(run: Run) -> bool:
    if run.dataset.regression:
        return False
    matrix = confusion_on(run.problem, run.state.parameters, run.problem.training)
    true_classes = np.count_nonzero(matrix.any(axis=1))
    predicted_classes = np.count_nonzero(matrix.any(axis=0))
    return bool(predicted_classes == 1 and true_classes > 1)


def _compared(files: Sequence[_File], reference: _File | None) -> list[HandIn]:
    """A hand-in carries its own goal, so one that is not the teacher's must not pass as met."""
    handed_in = [file for file in files if file.row.name is not None]
    votes = Counter((file.row.exercise, file.points, file.identity) for file in handed_in)
    blank = {file.identity for file in files if file.row.name is None}
    same_work: defaultdict[Hashable, dict[str | None, str]] = defaultdict(dict)
    for file in handed_in:
        same_work[file.weights, file.row.notes][file.row.name] = file.row.file

    @cache
    def likeliest(title: str | None, points: bytes) -> list[Hashable]:
        """The most common of the exercises with this title or these points."""
        alike: Counter[Hashable] = Counter()
        for (other_title, other_points, identity), count in votes.items():
            if other_title == title or other_points == points:
                alike[identity] += count
        # A student can hand in an exercise file too, so such files only break a tie.
        ranks = {identity: (count, identity in blank) for identity, count in alike.items()}
        best = max(ranks.values())
        return [identity for identity, rank in ranks.items() if rank == best]

    def compared(file: _File) -> HandIn:
        row = file.row
        warning = row.warning
        accepted = [reference.identity] if reference else likeliest(row.exercise, file.points)
        if file.identity not in accepted:
            warning = _("Its points, start, goal or locks differ from those of the exercise.")
            return row._replace(goal_met=None, why_not="", warning=warning)
        same = same_work[file.weights, row.notes]
        copies = [other for student, other in same.items() if student != row.name]
        if len(accepted) > 1:
            warning = _(
                "The hand-ins come from different exercises. Compare them with your own file."
            )
        elif not row.name:
            warning = _("This work was saved without “Hand in”, so it has no name.")
        elif row.notes and copies:
            warning = _("It has the same weights and notes as {file}.").format(file=copies[0])
        return row._replace(warning=warning)

    return [file.row if file.row.name is None else compared(file) for file in files]
