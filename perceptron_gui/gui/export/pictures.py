"""From a sheet to a PNG, an SVG or a GIF. Panels draw on the GUI thread, and all else in jobs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from perceptron_gui.core.run import Progress, Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import write_bytes
from perceptron_gui.gui.export.sheet import Sheet
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.jobs import JobFunction, T

if TYPE_CHECKING:
    from PIL.Image import Image

SHARPNESS = 2.0  # pixels of a PNG for each of the window's
_DRAWING_SHARE = 0.8  # of the time that a GIF takes; the rest is writing it


class Background(Protocol):
    def run(self, work: JobFunction[T]) -> T:
        """Do `work` where it holds nothing up, and return its result."""

    def until(self, condition: Callable[[], bool]) -> None:
        """Handle events, for at least a moment, until `condition` holds."""


def show(sheet: Sheet, run: Run, background: Background) -> None:
    # Twice, since drawing can move the plots: a legend appears, or long numbers widen an axis.
    for _pass in range(2):
        _draw(sheet, run, background, 0.0)
        sheet.image(1)


def _draw(sheet: Sheet, run: Run, background: Background, share: float) -> None:
    compute = sheet.request(run)

    def work(progress: Progress) -> tuple[Frame, list[Any]]:
        progress(share)
        return compute()

    sheet.draw(*background.run(work))
    while sheet.busy:  # one job may lead to another, as a coarse landscape does to a fine one
        background.until(lambda: not sheet.busy)
        background.until(lambda: True)


def export_picture(
    path: Path, sheet: Sheet, run: Run, background: Background, sharpness: float = SHARPNESS
) -> None:
    """An SVG if `path` ends so, and else a PNG."""
    show(sheet, run, background)
    picture = sheet.svg() if path.suffix.lower() == ".svg" else sheet.image(sharpness)

    def write(progress: Progress) -> None:
        content = _png(picture) if isinstance(picture, QImage) else picture
        progress(1.0)
        write_bytes(path, content)

    background.run(write)


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    if not writer.write(image):
        raise UserError(writer.errorString())
    return bytes(buffer.data().data())


def export_gif(
    path: Path, sheet: Sheet, run: Run, steps: list[int], background: Background
) -> None:
    from perceptron_gui.files.animation import Palette, from_rgbx, write_gif

    def picture(step: int, share: float) -> "Image":
        nonlocal run
        run = background.run(lambda progress: run.seek(step))
        _draw(sheet, run, background, share)
        image = sheet.image(1)
        return from_rgbx(bytes(image.constBits()), (image.width(), image.height()))

    def reduced(image: "Image", palette: Palette) -> "Image":
        return background.run(lambda progress: palette.reduce(image))

    def write(progress: Progress) -> None:
        write_gif(path, images, lambda done: progress(_DRAWING_SHARE * (1 - done) + done))

    show(sheet, run, background)
    samples = [picture(steps[k], 0.0) for k in (-1, len(steps) // 4, 0)]
    palette = background.run(lambda progress: Palette(samples, theme().paper))
    images = [
        reduced(picture(s, _DRAWING_SHARE * k / len(steps)), palette) for k, s in enumerate(steps)
    ]
    background.run(write)
