"""Pictures of an experiment without a window or a display."""

import gc
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.animation import animation_steps
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.export.pictures import export_gif, export_picture
from perceptron_gui.gui.export.sheet import new_sheet
from perceptron_gui.gui.kit.theme import apply_theme
from perceptron_gui.gui.language import NO_FONT, apply_language, has_font
from perceptron_gui.gui.layout.panel_area import Arrangement
from perceptron_gui.gui.process import application
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.jobs import JobFunction, T
from perceptron_gui.i18n import _
from perceptron_gui.panel_names import STILL, VIEW_SETUPS

_SIZES: dict[tuple[str, ...], tuple[int, int]] = {
    ("boundary",): (720, 720),
    ("loss",): (720, 450),
    ("gradients",): (720, 450),
}


class _AtOnce:
    """With no window to keep alive, work needs no thread."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def run(self, work: JobFunction[T]) -> T:
        return work(self._progress)

    def until(self, condition: Callable[[], bool]) -> None:
        QApplication.processEvents()
        while not condition():
            time.sleep(0.005)
            QApplication.processEvents()


def export_offscreen(
    path: Path,
    experiment: Experiment,
    progress: Progress,
    *,
    panel: tuple[str, ...],
    size: tuple[int, int] | None,
    scale: float,
    frames: int,
    dark: bool,
    language: str,
) -> None:
    """A PNG, an SVG or a GIF, by the ending of `path`."""
    run = experiment.run
    steps = animation_steps(run, frames) if path.suffix.lower() == ".gif" else None
    if steps and set(panel) & set(STILL):
        raise UserError(_("That panel does not change during training, so it cannot be animated."))
    if "compare" in panel and not experiment.pins:
        raise UserError(_("This experiment has no runs that were kept for comparison."))
    gc.disable()  # it must not run on the controller's thread, and the process ends soon
    # On Windows, the offscreen platform has no fonts, and the usual one needs no display.
    application("-platform", "windows" if sys.platform == "win32" else "offscreen")
    if not QFontDatabase.families():
        raise UserError(_("No font is installed, so the picture would have no text."))
    if not has_font(language):
        raise UserError(NO_FONT)
    apply_language(language)
    apply_theme(dark)
    controller = Controller(replace(experiment, exercise=None))
    controller.view.choose(side_by_side=experiment.varied is not None)
    for name in VIEW_SETUPS.keys() & panel:
        controller.view.choose(**VIEW_SETUPS[name], checking=name == "check")
    if "step" in panel:  # nobody can ask a picture for more
        controller.view.choose(details="table")
    at_once = _AtOnce(progress)
    try:
        with new_sheet(controller, Arrangement.named(panel), size or _SIZES.get(panel)) as sheet:
            at_once.until(lambda: controller.clock.idle and not sheet.busy)
            if steps:
                export_gif(path, sheet, run, steps, at_once)
            else:
                export_picture(path, sheet, run, at_once, scale)
    finally:
        controller.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
