"""Pictures of an experiment without a window or a display."""

import gc
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.animation import animation_steps
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.lecture import Scene
from perceptron_gui.gui.export.pictures import export_gif, export_picture
from perceptron_gui.gui.export.sheet import new_sheet, own_controller
from perceptron_gui.gui.export.slides import export_slides
from perceptron_gui.gui.kit.theme import apply_theme
from perceptron_gui.gui.language import NO_FONT, apply_language, has_font
from perceptron_gui.gui.layout.panel_area import Arrangement
from perceptron_gui.gui.process import application
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.jobs import JobFunction, T
from perceptron_gui.i18n import _
from perceptron_gui.panel_names import PLOTS, STILL, VIEW_SETUPS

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
    panel: tuple[str, ...] | None,
    size: tuple[int, int] | None,
    scale: float,
    frames: int,
    dark: bool,
    language: str,
) -> None:
    """A PNG, an SVG or a GIF, by the ending of `path`. Without `panel`, as the file was saved."""
    run = experiment.run
    if panel is None:
        panel = () if experiment.view else tuple(PLOTS)
    steps = animation_steps(run, frames) if path.suffix.lower() == ".gif" else None
    if steps and set(panel) & set(STILL):
        raise UserError(_("That panel does not change during training, so it cannot be animated."))
    if "compare" in panel and not experiment.pins and not (experiment.view or {}).get("studies"):
        raise UserError(_("This experiment has no runs that were kept for comparison."))
    at_once = _AtOnce(progress)
    with _without_a_display(dark, language), own_controller(experiment) as controller:
        _turn_to(controller, panel)
        shown = Arrangement.named(panel) if panel else Arrangement.as_in_window(controller)
        with new_sheet(controller, shown, size or _SIZES.get(panel)) as sheet:
            at_once.until(sheet.is_ready)
            if steps:
                export_gif(path, sheet, run, steps, at_once)
            else:
                export_picture(path, sheet, run, at_once, scale)


def export_slides_offscreen(
    path: Path, scenes: Sequence[Scene], progress: Progress, *, dark: bool, language: str
) -> None:
    with _without_a_display(dark, language):
        export_slides(path, scenes, _AtOnce(progress))


def _turn_to(controller: Controller, panel: tuple[str, ...]) -> None:
    for name in VIEW_SETUPS.keys() & panel:
        controller.view.choose(**VIEW_SETUPS[name], checking=name == "check")
    if "step" in panel:  # nobody can ask a picture for more
        controller.view.choose(details="table")


@contextmanager
def _without_a_display(dark: bool, language: str) -> Iterator[None]:
    gc.disable()  # it must not run on the controller's thread, and the process ends soon
    # On Windows, the offscreen platform has no fonts, and the usual one needs no display.
    application("-platform", "windows" if sys.platform == "win32" else "offscreen")
    if not QFontDatabase.families():
        raise UserError(_("No font is installed, so the picture would have no text."))
    if not has_font(language):
        raise UserError(NO_FONT)
    apply_language(language)
    apply_theme(dark)
    try:
        yield
    finally:
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
