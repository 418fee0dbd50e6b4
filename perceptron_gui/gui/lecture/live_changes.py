"""Copies of the scenes that were changed in front of a class, so that none is lost unasked."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject

from perceptron_gui.core.run import Progress
from perceptron_gui.files.experiment.archive import SUFFIX, Experiment, save_experiment
from perceptron_gui.files.lecture import scene_stem
from perceptron_gui.gui.kit.preferences import app_folder
from perceptron_gui.gui.state.controller import Controller

KEPT_COPIES = 30
_STAMP = "%Y-%m-%d %H.%M.%S.%f"  # begins each name, so that the names sort by time


def _folder() -> Path:
    return app_folder() / "live-changes"


def copies() -> list[Path]:
    """The newest first."""
    return sorted(_folder().glob(f"*{SUFFIX}"), reverse=True)


def describe(path: Path) -> str:
    day, _space, rest = path.stem.partition(" ")
    time, _space, title = rest.partition(" ")
    return f"{day} {time[:8].replace('.', ':')}  {title}"


def keep_copy(controller: Controller, owner: QObject, experiment: Experiment) -> None:
    title = scene_stem(experiment.title)
    path = _folder() / f"{datetime.now():{_STAMP}} {title}{SUFFIX}"

    def write(progress: Progress) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        save_experiment(path, experiment)
        for old in copies()[KEPT_COPIES:]:
            with suppress(OSError):
                old.unlink()

    controller.jobs.start(owner, write, lambda _nothing: None)
