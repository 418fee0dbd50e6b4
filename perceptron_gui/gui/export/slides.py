"""The scenes of a lecture as a PDF of 16:9 pages."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from perceptron_gui.core.run import Progress
from perceptron_gui.files.atomic import write_bytes
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.lecture import Scene
from perceptron_gui.gui.export.pictures import Background, show
from perceptron_gui.gui.export.sheet import new_sheet, own_controller
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.layout.panel_area import Arrangement

PAGE = QSizeF(960, 540)  # points, as a slide of PowerPoint has
# The panels are laid out small and then enlarged, so that their 13-pixel type gets 15 points.
LAYOUT = (832, 468)
_PIXELS_ACROSS = 2560


def export_slides(path: Path, scenes: Sequence[Scene], background: Background) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(
        QPageSize(PAGE, QPageSize.Unit.Point, "16:9", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    writer.setTitle(path.stem)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for k, scene in enumerate(scenes):
            background.run(partial(_report, k / len(scenes)))
            if k:
                writer.newPage()
            whole_page = QRect(0, 0, writer.width(), writer.height())
            painter.drawImage(whole_page, _page(scene, background))
    content = bytes(buffer.data().data())

    def write(progress: Progress) -> None:
        progress(1.0)
        write_bytes(path, content)

    background.run(write)


def _report(share: float, progress: Progress) -> None:
    progress(share)


def _as_played(experiment: Experiment) -> Experiment:
    """A scene that was rewound, to be played for the class, is printed as they last saw it."""
    lineup = experiment.lineup
    if (experiment.view or {}).get("phase"):  # it is about this one step
        return experiment
    return experiment.with_lineup(lineup.advanced(lineup.last - lineup.step))


def _page(scene: Scene, background: Background) -> QImage:
    size = [theme().px(side) for side in LAYOUT]
    with own_controller(_as_played(scene.experiment)) as controller:
        arrangement = Arrangement.as_in_window(controller)
        explains = arrangement.view == "network" and controller.view.options.phase
        if explains or not controller.run.head.step:  # the charts would be in the way, or empty
            arrangement = arrangement.without("loss", "gradients")
        with new_sheet(controller, arrangement, size, scene.title) as sheet:
            background.until(sheet.is_ready)
            show(sheet, controller.run, background)
            return sheet.image(_PIXELS_ACROSS / size[0])
