"""The one line over a chart: its title, its legend and its menu."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    LegendEntry,
    Readout,
    attach_menu,
    boxed,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.audience import HiddenFromAudience
from perceptron_gui.gui.panel_parts.option_controls import MaximiseButton
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import Slot
from perceptron_gui.i18n import _


class ChartHeader(QWidget):
    def __init__(self, controller: Controller, slot: Slot, panel: QWidget) -> None:
        super().__init__()
        self.title = Readout(bold=True)
        self.legend = Readout(theme().muted, right=True)
        self.menu_button = tool_button(_("Chart options"), symbol="chevron-down", role="stepper")
        self.menu = attach_menu(self.menu_button)
        self.menu.setToolTipsVisible(True)
        maximise = MaximiseButton(controller.view, slot, panel)
        maximise.setProperty("role", "stepper")
        self._buttons = boxed(row(self.menu_button, maximise, spacing=0))
        self.controls = boxed(row(self._buttons))
        self.setLayout(row(self.title, self.legend, self.controls, spacing=2))
        self.setFixedHeight(theme().px(22))
        self.menu_button.hide()
        HiddenFromAudience(controller, self._buttons)

    def offer_menu(self, offered: bool) -> None:
        self.menu_button.setVisible(offered)

    def show_texts(
        self, titles: Sequence[str], legends: Sequence[Sequence[LegendEntry]], key_entry: int = -1
    ) -> None:
        """Both are longest first. The title takes what the shortest legend leaves.

        Where even that legend has no room, its `key_entry` stands alone.
        """
        room = self.width() - self.controls.sizeHint().width() - self.legend.width_of(legends[-1])
        widths = {title: self.title.width_of([(None, title)]) for title in titles}
        title = next((each for each in titles if widths[each] + 8 <= room), titles[-1])
        self.title.setFixedWidth(widths[title])
        self.title.setText(title)
        self.legend.set_entries(*legends, [legends[-1][key_entry]])
