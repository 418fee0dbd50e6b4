"""The row under the diagram: the way into one step, and then its four phases."""

from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.explain.explanation import PHASES, Phase
from perceptron_gui.gui.kit.tab_row import Tab, TabRow
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import row, tool_button
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.walking import walk
from perceptron_gui.i18n import N_, _

_PHASE_TIPS: dict[Phase, str] = {
    "forward": N_("The point's values go from left to right."),
    "loss": N_("The output is compared with the target y."),
    "backward": N_("δ goes back from right to left, and gives each weight its gradient."),
    "update": N_("Each weight changes."),
}
_CORRECTION_TIP = N_("If the prediction is wrong, each weight gets a correction.")


class Foot(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.phases = TabRow("phase")
        self.phases.chosen.connect(self._choose_phase)
        self.close_button = tool_button(_("Close the explanation"), "", self._close, symbol="close")
        tip = _("Go through one update phase by phase, and then through the next update. (W)")
        self.next_button = tool_button(
            _("Next phase"), tip, partial(walk, controller, 1), role="link"
        )
        self.row = row(self.phases, self.close_button, self.next_button, spacing=4)
        self.setLayout(self.row)
        self.setFixedHeight(theme().px(28))

    def follow(self, explaining: bool) -> None:
        """While `explaining`, the formulas are open."""
        phase, rule = self._controller.view.options.phase, self._controller.run.settings.rule
        tabs = []
        for k, (each, title) in enumerate(zip(PHASES, rule.stage_titles, strict=True)):
            tip = _CORRECTION_TIP if each == "backward" and not rule.descends else _PHASE_TIPS[each]
            tabs.append(Tab(each, _(title), _(tip), f"numeric-{k + 1}-circle-outline"))
        self.phases.show_tabs(tabs, phase or PHASES[0])
        self.phases.setVisible(phase is not None)
        self.close_button.setVisible(explaining)
        words = {None: _("Explain one step"), "update": _("Apply it")}
        self.next_button.setText(words.get(phase, _("Next phase")) + " ▸")
        self.next_button.setMinimumWidth(theme().px(84))

    def _choose_phase(self, phase: Phase) -> None:
        self._controller.view.choose(phase=phase, delta_layer=None)

    def _close(self) -> None:
        self._controller.view.choose(phase=None, part=None, details=None, checking=False)
        self._controller.selection.choose(None)
