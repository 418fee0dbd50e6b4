"""One unit's thumbnail shown large, with axes, a colour scale and the training points."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from perceptron_gui.analysis.neurons.maps import UnitMaps, affordable_size, position, unit_maps
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.colour_bar import ColourBar
from perceptron_gui.gui.kit.items import Marker, Markers, Picture
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, column, row
from perceptron_gui.gui.panel_parts.choosers import neuron_name
from perceptron_gui.gui.panels.network.thumbnails import atlas, extent_of, unit_colours
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_DOTS = 400
_WORK_MOVING, _WORK_RESTING = 150_000, 2_500_000
_LARGEST = 96


class UnitCard(QFrame):
    """It floats over the diagram, and the pointer passes through it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        t = theme()
        self.heading, self.note = Readout(), Readout(t.muted)
        self.plot, self.bar = Plot("x", "y"), ColourBar(50)
        self._picture, self._dots = self.plot.add(Picture()), self.plot.add(Markers())
        self.setLayout(
            column(
                self.heading, row(self.plot, self.bar, spacing=0), self.note, spacing=0, margin=4
            )
        )
        self.setStyleSheet(f"UnitCard {{ background: {t.paper}; border: 1px solid {t.rule}; }}")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_unit(self, frame: Frame, unit: Neuron, bias: str, health: str) -> None:
        problem, network = frame.problem, frame.problem.network
        dataset, index = problem.dataset, position(network, unit)
        extent = extent_of(dataset)
        size = affordable_size(network, _WORK_MOVING if frame.moving else _WORK_RESTING, _LARGEST)
        everything = unit_maps(problem, frame.run.state.parameters, extent, size)
        maps = UnitMaps(*(part[index : index + 1] for part in everything))
        colours = unit_colours(network)[index]
        self._picture.set_image(atlas(maps, colours), extent)
        low, high = maps.low[0], maps.high[0]
        if (
            low < 0
            and unit.layer != INPUTS
            and network.layers[unit.layer].activation.bounds[0] == 0
        ):
            low, colours = 0.0, colours[len(colours) // 2 :]
        ticks = [figure(value, 3) for value in (low, (low + high) / 2, high)]
        self.bar.show_scale(_("Value") if unit.layer == INPUTS else "a", colours, ticks)
        self.plot.set_labels(*dataset.columns)
        self.plot.show_extent(extent)

        sample = at_most(problem.training, _DOTS)
        points = dataset.points[sample.rows]
        classes = range(len(dataset.classes))
        self._dots.set_markers(
            [(points[sample.labels == k], Marker.of_class(k, 5.5)) for k in classes]
        )
        sampled = _("{count:,} points shown").format(count=_DOTS) if problem.size > _DOTS else ""
        self.heading.setText(" · ".join(filter(None, (neuron_name(problem, unit), bias, sampled))))
        self.note.setText(health)
        self.note.setVisible(bool(health))
