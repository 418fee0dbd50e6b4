"""What the colours of the boundary plot stand for."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.boundary.surfaces import Extent, Surface, value_range
from perceptron_gui.analysis.explain.notation import rounded
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.items import heat_map
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain
from perceptron_gui.i18n import _

_BAR = 64  # pixels


class ColourScale(QWidget):
    """Its picture is made by the plot's own `heat_map`, so the two cannot differ."""

    def __init__(self) -> None:
        super().__init__()
        self.texts = ("", "")  # at the left end and at the right
        self._image = QImage()
        self._shown_for: object = None

    def describe(self, problem: Problem, target: int) -> None:
        output = problem.network.output
        classes = len(problem.dataset.classes)
        values = value_range(problem.dataset, target) if problem.dataset.regression else None
        if (classes, output.label, values) == self._shown_for:
            return
        self._shown_for = (classes, output.label, values)
        along = np.linspace(0, 1, _BAR)
        # One row that goes from the first colour, through none, to the second.
        which = (along >= 0.5)[None].astype(int)
        depth = np.abs(2 * along - 1)[None]
        if values:
            self.texts = rounded(values[0]), rounded(values[1])
            tip = _(
                "The plane's colour is the predicted value, and a point's colour is its true value."
            )
        elif classes > 2:
            self.texts = _("unsure"), _("sure")
            tip = _(
                "The colour is the class with the largest z. It is stronger where that z is "
                "further above the others."
            )
            depth, which = np.meshgrid(along, np.arange(classes))  # a row for each class
            if output.jumps:
                self.texts = _("largest z:"), ""
                tip = _("The colour is the class whose perceptron has the largest z.")
                which = np.arange(classes)[None]
                depth = np.ones((1, classes))
        else:
            name = _("P(class 1)") if output.gives_probability else "a"
            self.texts = f"{name}:  {figure(output.low)}", "1"
            tip = _("The colour is the output a of the network at that place.")
        self._image = heat_map(
            Surface(Extent(0, 1, 0, 1), which, depth, [], of_values=bool(values))
        )
        explain(self, _("Colour scale"), tip)
        advance = self.fontMetrics().horizontalAdvance
        self.setFixedWidth(sum(map(advance, self.texts)) + theme().px(_BAR + 12))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        t = theme()
        align = Qt.AlignmentFlag
        left = self.fontMetrics().horizontalAdvance(self.texts[0]) + t.px(5)
        bar = QRect(left, self.height() // 2 - t.px(6), t.px(_BAR), t.px(12))
        with QPainter(self) as painter:
            painter.drawImage(bar, self._image)
            painter.setPen(t.pen(t.rule))
            painter.drawRect(bar)
            painter.setPen(t.pen(t.muted))
            for text, side in zip(self.texts, (align.AlignLeft, align.AlignRight), strict=True):
                painter.drawText(self.rect(), side | align.AlignVCenter, text)
