"""From the files and folders that the user gave to the cases in them, in the order given."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.core.pictures import PictureFormat
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import is_experiment
from perceptron_gui.files.file_names import valid_text
from perceptron_gui.files.pictures.folders import check_entries
from perceptron_gui.files.pictures.idx import training_file_in
from perceptron_gui.files.pictures.reading import is_picture_set, read_picture_set
from perceptron_gui.files.predicting import pictures
from perceptron_gui.files.predicting.cases import Cases
from perceptron_gui.files.predicting.rows import read_new_table, rows_of
from perceptron_gui.files.suffixes import IMAGE_SUFFIXES
from perceptron_gui.files.system_errors import unreadable
from perceptron_gui.i18n import _


def is_picture_file(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES and not path.is_dir()


def read_cases(
    problem: Problem, paths: Sequence[Path], fill: bool, encoding: str | None, progress: Progress
) -> list[Cases]:
    form = problem.dataset.picture
    named = list(zip(_names(paths), paths, strict=True))
    parts = []
    for are_pictures, group in groupby(named, key=lambda pair: is_picture_file(pair[1])):
        if are_pictures and form:
            parts.append(pictures.of_files(list(group), form, progress))
            continue
        for name, path in group:
            if not (are_pictures or is_picture_set(path)):
                parts.append(_table(problem, name, path, fill, encoding))
            elif form is None:
                message = _("The network was not trained on pictures. Give a table, not {name}.")
                raise UserError(message.format(name=name))
            elif path.is_dir() and not training_file_in(path):
                parts.append(_folder(name, path, form, progress))
            else:
                parts += _arrays(name, path, form)
    return parts


def _table(problem: Problem, name: str, path: Path, fill: bool, encoding: str | None) -> Cases:
    dataset = problem.dataset
    if is_experiment(path):
        raise UserError(_("{name} is an experiment, not data to predict.").format(name=name))
    try:
        table, notes = read_new_table(path, dataset, encoding)
        if dataset.picture:
            cases = pictures.of_table(table, dataset, dataset.picture)
        else:
            cases = rows_of(table, dataset, problem.settings.columns_off, fill)
    except UserError as error:
        raise UserError(_("{name}: {message}").format(name=name, message=error)) from None
    return replace(cases, file=name, notes=(*notes, *cases.notes))


def _arrays(name: str, path: Path, form: PictureFormat) -> list[Cases]:
    found = read_picture_set(path)
    parts = [pictures.of_array(name, found, form)]
    # The test pictures of an idx file are in another file, which was not asked for.
    if found.test and (path.is_dir() or path.suffix.lower() == ".npz"):
        test = replace(found.test, shades=found.shades)
        parts.append(pictures.of_array(f"{name} (test)", test, form))
    return parts


def _folder(name: str, folder: Path, form: PictureFormat, progress: Progress) -> Cases:
    """All the pictures in it, at any depth."""
    files = _files_below(folder)
    found = [(_as_text(p.relative_to(folder)), p) for p in files if is_picture_file(p)]
    if not found:
        raise UserError(_("There are no PNG or JPEG files in {name}.").format(name=name))
    cases = pictures.of_files(sorted(found, key=lambda pair: _in_order(pair[0])), form, progress)
    notes = list(cases.notes)
    if others := len(files) - len(found):
        message = _("Files that are not PNG or JPEG were left out: {count:,}.")
        notes.append(message.format(count=others))
    return replace(cases, file=name, notes=tuple(notes))


def _files_below(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise unreadable(folder, error)

    files: list[Path] = []
    entries = 0
    for place, folders, names in os.walk(folder, onerror=refuse):
        stop_if_cancelled()
        entries += len(folders) + len(names)
        check_entries(folder, entries)
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths = (Path(place, name) for name in names if not name.startswith("."))
        files += [path for path in paths if path.is_file()]
    return files


def _in_order(name: str) -> list[str]:
    """2.png comes before 10.png."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _names(paths: Sequence[Path]) -> list[str]:
    """Without their folders, unless two would then be alike."""
    names = [_as_text(Path(path.absolute().name)) for path in paths]
    return names if len(set(names)) == len(set(paths)) else [_as_text(path) for path in paths]


def _as_text(path: Path) -> str:
    return valid_text(path.as_posix())
