"""The line that says what a race or a demonstration shows, and leads back from the latter."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import label, row, tool_button
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import is_as_prepared
from perceptron_gui.i18n import _


class VisitBar(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.setProperty("role", "visit")
        self.title = label(role="heading")
        self.remark = Remark()
        tip = _("Make the same comparison with your own network and points.")
        self.try_button = tool_button(_("Try on my data"), tip, self._try, role="switch")
        self.back_button = tool_button(
            _("Back to my experiment"), "", controller.editor.end_visit, role="switch"
        )
        layout = row(self.title, self.remark, self.try_button, self.back_button, spacing=10)
        layout.setContentsMargins(theme().px(10), 3, theme().px(8), 3)
        self.setLayout(layout)
        controller.changed.connect(self._follow)
        controller.view.changed.connect(self._follow)
        self.hide()
        QTimer.singleShot(0, self, self._follow)  # by then it has a parent to be shown in

    def _try(self) -> None:
        if visit := self._controller.document.visit:
            with self._controller.showing_refusals():
                self._controller.comparing.try_on_own_data(visit.name)

    def _follow(self) -> None:
        controller = self._controller
        visit, note = controller.document.visit, controller.view.options.note
        demonstrated = visit is not None and visit.kind == "demonstration"
        if visit and demonstrated:
            preset = PRESETS[visit.name]
            self.title.setText(_("Demonstration: {name}").format(name=_(preset.title)))
            shown = controller.document.shown.experiment
            if visit.prepared and is_as_prepared(shown, visit.prepared):
                text = _(preset.demonstration.lesson)
            else:
                text = _(
                    "You have changed this demonstration. Your own experiment is as you left it."
                )
            self.remark.setText(text)
        else:
            self.remark.setText(" ".join(map(_, note)))
        for part in (self.title, self.try_button, self.back_button):
            part.setVisible(demonstrated)
        self.setVisible(demonstrated or (bool(note) and controller.clock.lineup.several))
