"""The grey box under the diagram: the formula, and the point that it is for."""

from functools import partial

from PySide6.QtWidgets import QFrame, QToolButton

from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import rounded
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, attach_menu, boxed, column, row, tool_button
from perceptron_gui.gui.panel_parts.followed_picture import DRAWING
from perceptron_gui.gui.panel_parts.option_controls import OptionLink, option_action
from perceptron_gui.gui.panels.network.formula_card import FormulaCard
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.gui.state.walking import follow_next_point
from perceptron_gui.i18n import _


class FormulaBar(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._row = 0  # of the point that is shown
        view = controller.view
        self.setProperty("role", "card")
        self.card = FormulaCard()
        self.point = Readout(theme().muted)
        self.previous_point = self._stepper(_("Previous point"), -1, "chevron-left")
        self.next_point = self._stepper(_("Next point"), 1, "chevron-right")
        tip = _("Compare backpropagation with a gradient measured from the loss.")
        self.check_button = tool_button(_("Gradient check"), tip)
        OptionLink(self.check_button, view, "details", "check")
        self.check_button.clicked.connect(lambda on: view.choose(checking=on))
        close = partial(view.choose, details=None)
        self.less = tool_button(_("Close the details"), "", close, symbol="close")
        self.less.hide()
        self.more = tool_button(
            _("Show more") + " ▾", _("Show all digits, all formulas, a table or a large picture.")
        )
        menu = attach_menu(self.more)
        self.entries = {
            "digits": option_action(menu, _("All digits"), view, "all_digits"),
            "formulas": option_action(menu, _("All formulas"), view, "details", "formulas"),
            "table": option_action(menu, "", view, "details", "table"),
            "neuron": option_action(
                menu, _("The neuron's picture, large"), view, "details", "neuron"
            ),
        }
        menu.insertSeparator(self.entries["formulas"])
        steppers = boxed(row(self.previous_point, self.next_point, spacing=0))
        buttons = boxed(row(self.check_button, self.more, self.less, spacing=2))
        self.controls = [steppers, buttons]
        foot = row(steppers, self.point, buttons, spacing=2)
        foot.setContentsMargins(theme().px(8), 0, theme().px(4), theme().px(2))
        self.setLayout(column(self.card, foot, spacing=0))

    def show_frame(self, frame: Frame, options: ViewOptions, f: PointFormulas | None) -> None:
        phase, dataset = options.phase, frame.problem.dataset
        checks = frame.problem.rule.descends or options.details == "check"  # it also closes that
        self.check_button.setVisible(phase == "backward" and checks)
        self.entries["neuron"].setVisible(not dataset.picture)
        self.less.setVisible(options.details not in (None, "check"))
        tables = {None: _("Table of weights"), "update": _("Table of every parameter")}
        self.entries["table"].setText(tables.get(phase, _("Table of every point")))
        for button in (self.previous_point, self.next_point):
            button.setEnabled(f is not None and (frame.problem.rule.descends or not phase))
        if f is None:
            self.card.show_remark(dataset.obstacle() or "")
            self.point.setText("")
            return
        self._row = f.point.row
        self.card.show_formulas(f, phase, options.part)
        if self._row == DRAWING:
            self.point.setText(_("Your drawing"))
            return
        text = _("Picture {number:,}") if dataset.picture else _("Point {number}")
        number = text.format(number=self._row + 1)
        named = f"{number} · {_label_of(dataset, self._row)}"
        whole = f"{named} · {_role_in_update(dataset, f)}" if phase else named
        self.point.setText(whole, named, number)

    def _stepper(self, name: str, by: int, symbol: str) -> QToolButton:
        tip = f"{name}. " + _("You can also click a point on the plot.")
        return tool_button(name, tip, partial(self._other_point, by), symbol=symbol, role="stepper")

    def _other_point(self, by: int) -> None:
        follow_next_point(self._controller, self._row, by)


def _role_in_update(dataset: Dataset, f: PointFormulas) -> str:
    if f.point.place is not None:
        return _("batch of n = {count:,}").format(count=f.update.size)
    if dataset.training[f.point.row]:
        return _("not in this batch")
    return _(dataset.set_name(f.point.row))


def _label_of(dataset: Dataset, row: int) -> str:
    if not dataset.regression:
        return class_label(dataset.classes[dataset.labels[row]])
    targets = zip(dataset.target_names, dataset.labels[row], strict=True)
    return ", ".join(
        _("true {name} = {value}").format(name=name, value=rounded(value))
        for name, value in targets
    )
