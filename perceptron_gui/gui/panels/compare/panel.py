"""The Compare view: the runs on the timeline, and studies of many more."""

from typing import Any

from perceptron_gui.gui.kit.widgets import STRETCH, boxed, column, row
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch
from perceptron_gui.gui.panel_parts.panel import ResponsivePanel
from perceptron_gui.gui.panels.compare.runs_page import RunsPage
from perceptron_gui.gui.panels.compare.study_page import StudyPage
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import N_

_PAGES = {
    "runs": (
        N_("Settings"),
        N_("Change one setting. The data and the initialisation stay the same."),
    ),
    "starts": (N_("Initialisations"), N_("Train many times, each from other random weights.")),
    "rates": (N_("Learning rates"), N_("Train at 41 learning rates, to see which ones work.")),
    "samples": (N_("Bias, variance"), N_("Train on many fresh samples of the data.")),
}


class ComparePanel(ResponsivePanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.pages = PageSwitch(controller.view, _PAGES, self._turn)
        self.runs = RunsPage(controller)
        self.study = StudyPage(controller)
        head = boxed(row(self.pages, STRETCH))
        self.controls = [head, *self.runs.controls, *self.study.controls]
        self.setLayout(column(head, self.runs, self.study, margin=6, spacing=3, stretch=(0, 1, 1)))
        self._turn()

    def request(self) -> Compute | None:
        return self.runs.request() if self.pages.current == "runs" else None

    def draw(self, frame: Frame, computed: Any) -> None:
        if self.pages.current == "runs":
            self.runs.draw(frame, computed)

    def _turn(self) -> None:
        page = self.pages.current
        self.runs.setVisible(page == "runs")
        self.study.setVisible(page != "runs")
        if page != "runs":
            self.study.show_kind(page)
