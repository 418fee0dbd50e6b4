"""The line over the result while there are several runs: how to see them, and how to end that."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.compare.naming import run_names
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.switch import Switch
from perceptron_gui.gui.kit.theme import paper_behind, theme
from perceptron_gui.gui.kit.widgets import STRETCH, drop_down, row, tool_button
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import N_, _

HEIGHT = 30  # pixels
_LAYOUTS = {
    True: (N_("Side by side"), N_("A small picture of each run.")),
    False: (N_("One run"), N_("The chosen run at full size, with the drawing tools.")),
}


class RunBar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.layouts = Switch(_LAYOUTS, self._on_layout)
        self.chooser = drop_down(_("Chosen run"), _("The run that the views show."), letters=6)
        self.chooser.activated.connect(controller.editor.choose_run)
        tip = _("Only the chosen run stays. Ctrl+Z brings the others back.")
        self.end_button = tool_button(
            _("End comparison"), tip, controller.comparing.end, role="link"
        )
        self.setLayout(row(self.layouts, self.chooser, STRETCH, self.end_button, stretch=(0, 100)))
        self.setContentsMargins(theme().px(4), 2, theme().px(4), 0)
        paper_behind(self)
        controller.changed.connect(self._follow)
        controller.view.changed.connect(self._follow)
        self._follow()

    def _on_layout(self) -> None:
        self._controller.view.choose(side_by_side=self.layouts.current)

    def _follow(self) -> None:
        lineup, beside = self._controller.clock.lineup, self._controller.view.options.side_by_side
        self.layouts.buttons[beside].setChecked(True)
        self.chooser.setVisible(not beside)
        self.end_button.setVisible(self._controller.document.visit is None)
        if not lineup.several:
            return
        names = [name.full for name in run_names(lineup.runs)]
        if names != [self.chooser.itemText(k) for k in range(self.chooser.count())]:
            self.chooser.clear()
            for k, name in enumerate(names):
                dot = Marker("o", theme().px(6), theme().run(k), None)
                self.chooser.addItem(QIcon(dot.pixmap()), name)
        self.chooser.setCurrentIndex(lineup.chosen)
