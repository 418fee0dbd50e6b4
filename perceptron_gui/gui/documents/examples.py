"""The Examples menu: the textbooks' worked examples, races on a surface, and comparisons."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QMenu, QSpinBox, QWidget

from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.core.examples import BLANK_REMARK, BLANK_TITLE, EXAMPLES, Example, blank
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.kit.widgets import drop_down, explain, label
from perceptron_gui.gui.panel_parts.table import MOST_TYPED
from perceptron_gui.gui.state.comparing import SIDE_BY_SIDE
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import Origin
from perceptron_gui.i18n import _

_BOOK_DECIMALS = 9  # as many as the books print
_RACE_SPEED = 30  # steps a second


def fill_examples_menu(menu: QMenu, controller: Controller, window: QWidget) -> None:
    for example in EXAMPLES.values():
        if example.race:
            continue
        if len(example.starts) == 1:
            menu.addAction(_(example.title), partial(open_example, controller, example, 0))
            continue
        starts = menu.addMenu(_(example.title))
        for k, start in enumerate(example.starts):
            title = f"w = {start['weights'][0][0][0]:g}, b = {start['biases'][0][0]:g}"
            starts.addAction(title, partial(open_example, controller, example, k))
    menu.addAction(_(BLANK_TITLE) + "…", lambda: BlankExampleDialog(controller, window).open())
    menu.addSeparator()
    for example in EXAMPLES.values():
        if example.race:
            menu.addAction(_(example.title), partial(open_race, controller, example))
    menu.addSeparator()
    comparisons = menu.addMenu(_("Comparisons"))
    for name, preset in PRESETS.items():
        comparisons.addAction(_(preset.title), partial(controller.comparing.demonstrate, name))
    comparisons.addAction(
        _("Bias and variance"), controller.comparing.demonstrate_bias_and_variance
    )


def open_example(controller: Controller, example: Example, start: int) -> None:
    if example.recipe:  # it is there to be played, and has no numbers to check
        if _open_lineup(controller, Lineup(example.runs())):
            controller.view.choose(note=(example.credit, example.remark), view="network")
    elif _open(controller, example.run(start), example.credit, example.remark):
        controller.view.choose(phase="forward")


def open_race(controller: Controller, example: Example) -> None:
    varied = frozenset(name for changes in example.race for name in changes)
    if _open_lineup(controller, Lineup(example.runs(), varied=varied)):
        note = example.credit, example.remark
        controller.view.choose(
            note=note, view="landscape", findings=False, speed=_RACE_SPEED, **SIDE_BY_SIDE
        )


def _open_lineup(controller: Controller, lineup: Lineup) -> bool:
    experiment = Experiment(lineup.run, automatic_rate=False).with_lineup(lineup)
    return controller.loader.open(experiment, Origin.of(experiment)._replace(example=True))


def _open(controller: Controller, run: Run, *note: str) -> bool:
    opened = _open_lineup(controller, Lineup((run,)))
    if opened:
        controller.view.choose(note=note, all_digits=True, decimals=_BOOK_DECIMALS)
    return opened


class BlankExampleDialog(QDialog):
    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller = controller
        self.setWindowTitle(_(BLANK_TITLE))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.inputs = QSpinBox(minimum=1, maximum=MOST_TYPED, value=2)
        self.targets = QSpinBox(minimum=1, maximum=MOST_TYPED // 2)
        self.targets.setEnabled(False)
        self.kind = drop_down(_("Each point has"), "")
        self.kind.addItems([_("A class"), _("Target values")])
        self.kind.currentIndexChanged.connect(self.targets.setEnabled)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(label(_(BLANK_REMARK), "note", wrap=True))
        for title, field in (
            (_("Number of inputs"), self.inputs),
            (_("Each point has"), self.kind),
            (_("Number of targets"), self.targets),
        ):
            explain(field, title)
            form.addRow(title, field)
        form.addRow(buttons)
        self.accepted.connect(self._begin)

    def _begin(self) -> None:
        has_targets = self.kind.currentIndex() > 0
        run = blank(self.inputs.value(), self.targets.value() if has_targets else 0)
        if _open(self._controller, run, BLANK_REMARK):
            self._controller.view.choose(view="points")
