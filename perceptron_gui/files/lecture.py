"""A lecture: a folder of experiments, which are its scenes in the order of their names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from perceptron_gui.core.run import Progress, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import (
    SUFFIX,
    Experiment,
    load_experiment,
    save_experiment,
)
from perceptron_gui.files.file_names import file_stem, whole_letters
from perceptron_gui.files.pictures.idx import training_file_in
from perceptron_gui.files.suffixes import IMAGE_SUFFIXES
from perceptron_gui.i18n import _

MAX_SCENES = 100
MAX_TITLE = 120
_LONGEST_STEM = 60
_MOST_BYTES = 180  # of a stem; a whole name can have 255
_SPARE_NUMBER = 1_000  # far above any scene's
_NUMBER = re.compile(r"\d+(?:[ ._-]+|$)")


class Scene(NamedTuple):
    title: str
    experiment: Experiment
    folder: Path | None = None  # None for a scene of the tour


def scene_files(folder: Path) -> list[Path]:
    """Scene 2 comes before scene 10. The names that begin with a dot are the system's."""

    def by_number(path: Path) -> list[str | int]:
        parts = re.split(r"([0-9]+)", path.stem.casefold())
        return [int(part) if k % 2 else part for k, part in enumerate(parts)]

    files = (path for path in folder.iterdir() if path.suffix.lower() == SUFFIX and path.is_file())
    return sorted((path for path in files if not path.name.startswith(".")), key=by_number)


def is_lecture(path: Path) -> bool:
    """A folder of pictures is none, though an experiment may have been saved beside them."""
    with suppress(OSError):
        return bool(scene_files(path)) and not holds_pictures(path)
    return False


def holds_pictures(folder: Path) -> bool:
    """To train on: in idx files, or in two subfolders or more."""
    pictures = (path for path in folder.glob("*/**/*") if path.suffix.lower() in IMAGE_SUFFIXES)
    first = next(pictures, None)
    if first and any(path.parent != first.parent for path in pictures):
        return True
    return training_file_in(folder) is not None


def name_of(path: Path) -> str:
    """Without the number that gives the order."""
    number = _NUMBER.match(path.stem)
    return (path.stem[number.end() :] if number else "") or path.stem


def read_scene(path: Path) -> Scene:
    """A file that has been renamed since it was added has its new name as its title."""
    experiment = replace(load_experiment(path), exercise=None)
    keeps_title = experiment.title and scene_stem(experiment.title) == name_of(path)
    return Scene(experiment.title if keeps_title else name_of(path), experiment, path.parent)


def read_lecture(folder: Path, progress: Progress = unwatched) -> list[Scene]:
    files = scene_files(folder)
    if not files:
        raise UserError(
            _("{name} has no scenes: no file in it ends in .perceptron.").format(name=folder.name)
        )
    _check_count(len(files))
    scenes = []
    for path in files:
        scenes.append(read_scene(path))
        progress(len(scenes) / len(files))
    return scenes


def as_scene(experiment: Experiment) -> Experiment:
    """What a scene holds of it."""
    return replace(experiment, exercise=None, drafts={})


def add_scene(folder: Path, title: str, experiment: Experiment, place: int | None = None) -> Path:
    """At `place` among the scenes, or last. It never replaces a file."""
    title = " ".join(whole_letters(title).split())[:MAX_TITLE]
    if not title:
        raise UserError(_("Type a title for the scene."))
    files = scene_files(folder)
    _check_count(len(files) + 1)
    path = _unused(folder, len(files) + 1, scene_stem(title))
    save_experiment(path, replace(as_scene(experiment), title=title))
    place = len(files) if place is None else min(place, len(files))
    return put_in_order([*files[:place], path, *files[place:]])[place]


def rename_scene(files: Sequence[Path], place: int, title: str) -> None:
    """Only the file's name changes, and that is then the scene's title."""
    if not title.strip():
        raise UserError(_("Type a title for the scene."))
    paths = list(files)
    old = paths[place]
    if scene_stem(title) != name_of(old):
        paths[place] = old.rename(_unused(old.parent, place + 1, scene_stem(title)))
        put_in_order(paths)


def remove_scene(path: Path) -> None:
    """Into a subfolder, from which it can be had back."""
    removed = path.parent / "removed"
    removed.mkdir(exist_ok=True)
    path.rename(_unused(removed, 1, name_of(path)))


def put_in_order(files: Sequence[Path]) -> list[Path]:
    """Number them, unless their names already give this order. Returns their paths."""
    if list(files) == scene_files(files[0].parent):
        return list(files)
    paths = list(files)
    renamed = []
    try:
        # Twice, since two scenes with one title may each need the other's name.
        for first in (_SPARE_NUMBER, 1):
            for k, path in enumerate(paths):
                paths[k] = path.rename(_unused(path.parent, first + k, name_of(path)))
                renamed.append((paths[k], path))
    except OSError:  # half of the new numbers would give an order that nobody chose
        for new, old in reversed(renamed):
            new.rename(old)
        raise
    return paths


def scene_stem(title: str) -> str:
    """The part of a file's name that stands for `title`."""
    return whole_letters(file_stem(title)[:_LONGEST_STEM], _MOST_BYTES).strip(" ._-") or "scene"


def _unused(folder: Path, number: int, stem: str) -> Path:
    while (path := folder / f"{number:02} {stem}{SUFFIX}").exists():
        number += 1
    return path


def _check_count(scenes: int) -> None:
    if scenes > MAX_SCENES:
        raise UserError(_("A lecture can have at most {limit} scenes.").format(limit=MAX_SCENES))
