"""What the plot shows of data that has too many columns, or targets, for one picture."""

from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.widgets import STRETCH, drop_down, fill, label, row
from perceptron_gui.gui.panel_parts.option_controls import option_box
from perceptron_gui.gui.panels.boundary.drawing import is_regression_table
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


class AxisChoices(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.across = drop_down(_("Across"), _("The column along the horizontal axis."), 6)
        self.up = drop_down(_("Up"), _("The column along the vertical axis."), 6)
        self.target = drop_down(_("Target"), _("The target that the plot shows."), 6)
        tip = _("Plot each point's prediction against its true value. This uses all columns.")
        self.against_true = option_box(
            _("Predicted against true"), tip, controller.view, "against_true"
        )
        self._columns = [label(_("Across")), self.across, label(_("Up")), self.up]
        self._targets = [label(_("Target")), self.target]
        parts = (*self._columns, *self._targets, STRETCH)
        self.setLayout(row(*parts, stretch=(0, 9, 0, 9, 0, 9), spacing=4))
        self.across.activated.connect(self._on_column)
        self.up.activated.connect(self._on_column)
        self.target.activated.connect(self._on_target)
        controller.changed.connect(self.follow)
        controller.view.changed.connect(self.follow)
        self._shown_for: object = None

    def follow(self) -> None:
        problem, options = self._controller.run.problem, self._controller.view.options
        if problem.dataset.picture:
            return
        dataset = problem.dataset
        cut = options.cut(problem)
        compares = options.compares(problem)
        data = dataset.columns, dataset.target_names, is_regression_table(dataset)
        wanted = (data, problem.columns, cut.columns, cut.target, compares)
        if wanted == self._shown_for:
            return
        self._shown_for = wanted
        wide = len(problem.columns) > 2
        several = len(dataset.target_names) > 1
        table = is_regression_table(dataset) and len(problem.columns) > 1 and len(dataset) > 1
        chooses = (wide or table) and not compares
        for widgets, shown in ((self._columns, chooses), (self._targets, several)):
            for widget in widgets:
                widget.setVisible(shown)
        self.setVisible(chooses or several)
        self.against_true.setVisible(wide and dataset.regression)
        names = [dataset.columns[k] for k in problem.columns]
        across, *others = (problem.columns.index(each) for each in cut.columns)
        fill(self.across, names, across)
        up = others[0] if others else len(names)  # the target comes after the columns
        fill(self.up, [*names, cut.label_name(dataset)] if dataset.regression else names, up)
        fill(self.target, dataset.target_names, cut.target)

    def _on_column(self) -> None:
        """Choosing the other axis's column swaps the two."""
        problem, view = self._controller.run.problem, self._controller.view
        across = problem.columns[self.across.currentIndex()]
        if not 0 <= self.up.currentIndex() < len(problem.columns):  # the target
            view.choose(plotted=(across,))
        elif (up := problem.columns[self.up.currentIndex()]) == across:
            view.choose(plotted=view.options.cut(problem).columns[::-1])
        else:
            view.choose(plotted=(across, up))

    def _on_target(self, target: int) -> None:
        self._controller.view.choose(target=target)
