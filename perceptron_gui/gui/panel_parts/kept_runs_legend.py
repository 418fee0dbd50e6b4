"""The line that names the kept runs on a chart, and removes them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from perceptron_gui.analysis.compare.naming import pin_names
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import LegendEntry, Readout, row, tool_button
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _


class KeptRunsLegend(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.names = Readout(theme().muted)
        self.remove_button = tool_button(
            _("Remove a kept run"), "", self._remove, symbol="close", role="stepper"
        )
        self.menu = QMenu(self)
        self.setLayout(row(self.names, self.remove_button, spacing=0))
        self.hide()

    def show_runs(self, frame: Frame, drawn: Sequence[int], dashed: bool) -> None:
        """`drawn` are places among the frame's kept runs."""
        names = pin_names(frame.pins, frame.run)
        entries: list[LegendEntry] = [(theme().pin(k), names[k]) for k in drawn]
        if dashed:
            self.names.set_entries([*entries, (None, _("Dashed: validation"))], entries)
        else:
            self.names.set_entries(entries)
        self.setVisible(bool(entries))

    def _remove(self) -> None:
        """The only one at once, or else the one that is chosen from a menu."""
        pins, kept_runs = self._controller.clock.pins, self._controller.kept_runs
        if len(pins) == 1:
            kept_runs.remove(pins[0])
            return
        self.menu.clear()
        for pin, name in zip(pins, pin_names(pins, self._controller.run), strict=True):
            text = _("Remove “{name}”").format(name=name.replace("&", "&&"))
            self.menu.addAction(text, partial(kept_runs.remove, pin))
        self.menu.popup(self.remove_button.mapToGlobal(self.remove_button.rect().bottomLeft()))
