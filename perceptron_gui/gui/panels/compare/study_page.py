"""The pages of Compare on which many runs train in the background."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.compare.fresh_samples import (
    NEEDS_A_TRUE_CURVE,
    FreshSamples,
    can_resample,
)
from perceptron_gui.analysis.compare.many_starts import MAX_STARTS, ManyStarts, check_goal
from perceptron_gui.analysis.compare.rate_finder import RateSweep
from perceptron_gui.analysis.compare.results import csv_table, loss_note
from perceptron_gui.core.settings import MAX_EPOCHS
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    parse_number,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch
from perceptron_gui.gui.panel_parts.waiting import JobBar
from perceptron_gui.gui.panels.compare.number_options import NumberOption, whole_number
from perceptron_gui.gui.panels.compare.rate_plot import RatePlot, verdict_colour
from perceptron_gui.gui.panels.compare.samples_plot import SamplesPlot, samples_key
from perceptron_gui.gui.panels.compare.studies import Kind, Studies, Study
from perceptron_gui.gui.panels.compare.table import ResultTable, export_csv
from perceptron_gui.gui.panels.compare.wall import Wall
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import N_, _

_INVITATIONS: dict[Kind, str] = {
    "starts": N_(
        "Press Run to train this model from many random initialisations and count how many "
        "succeed. Try XOR with 2 hidden neurons, a learning rate of 0.5 and 2000 epochs."
    ),
    "rates": N_("Press Run to train this model at 41 learning rates, from 0.00001 to 1000."),
    "samples": N_(
        "Press Run to train this model on many fresh samples of the data, and see all the fits "
        "together."
    ),
}
_PAGES = {
    "study-picture": (N_("Picture"), N_("All the runs in one picture.")),
    "study-table": (N_("Table"), N_("The numbers of each run.")),
}


def _goal(text: str) -> float:
    goal = parse_number(text.rstrip("% ")) / 100
    check_goal(goal)
    return goal


class StudyPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.studies = Studies.of(controller)
        self.kind: Kind = "starts"
        self._add_fields()
        tip = _("Train these runs in the background.")
        self.run_button = tool_button(_("Run"), tip, self._run, role="primary")
        self.wall = Wall()
        self.rate_plot = RatePlot()
        self.table = ResultTable(controller)
        self.samples_plot = SamplesPlot()
        self.legend = Readout(theme().muted)
        self.legend.set_entries(samples_key())
        self._samples = boxed(column(self.legend, self.samples_plot, spacing=0))
        self.invitation = Remark(theme().muted)
        self.key = Remark(theme().muted)
        self.summary = Remark()
        self.error = Remark(theme().danger)
        self.pages = PageSwitch(controller.view, _PAGES, self.refresh)
        tip = _("Watch a demonstration in which the usual warning is true.")
        self.surprise_button = tool_button(
            _("Show where it fails"), tip, self._demonstrate, role="link"
        )
        tip = _("Save this table as a CSV file, with every digit.")
        self.export_button = tool_button(_("Export CSV"), tip, self._export, symbol="download")
        self.sine_button = tool_button(
            _("Watch a demonstration"),
            _("Polynomials of five degrees, each on many samples of the sine."),
            controller.comparing.demonstrate_bias_and_variance,
            role="switch",
        )
        self._chosen = 0  # of the runs on the timeline, when a study was last shown
        self._lay_out()
        for source in (self.wall, self.rate_plot, self.table):
            source.picked.connect(self._open)
        self.studies.changed.connect(self.refresh)
        controller.changed.connect(self.refresh)
        controller.view.changed.connect(self.refresh)

    def _add_fields(self) -> None:
        field = partial(NumberOption, self._controller)
        tip = _("How many runs to train.")
        self.count = field(
            "study_count", _("Number of runs"), tip, lambda text: whole_number(text, 2, MAX_STARTS)
        )
        tip = _("How long each run trains.")
        self.epochs = field(
            "study_epochs", _("Epochs"), tip, lambda text: whole_number(text, 1, MAX_EPOCHS)
        )
        tip = _("A run counts as solved if its training accuracy, or R², reaches this percentage.")
        self.goal = field("goal", _("Solved at %"), tip, _goal)

    def _lay_out(self) -> None:
        job_bar = JobBar(self.studies.training, self.studies.opening)
        head = boxed(row(self.count, self.epochs, self.run_button, job_bar, STRETCH))
        self._foot = boxed(
            row(self.pages, self.surprise_button, STRETCH, self.goal, self.export_button)
        )
        self.controls = [head, boxed(row(self._foot))]
        offer = row(self.sine_button, STRETCH)
        self._empty = boxed(column(STRETCH, self.invitation, offer, STRETCH, margin=theme().px(24)))
        self._bodies = (self._empty, self.wall, self.rate_plot, self._samples, self.table)
        parts = head, *self._bodies, self.key, self.summary, self.error, self.controls[1]
        self.setLayout(column(*parts, spacing=2, stretch=(0, *[1] * len(self._bodies))))

    def show_kind(self, kind: Kind) -> None:
        self.kind = kind
        self.studies.error = ""
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        kind, options = self.kind, self._controller.view.options
        self.studies.restore(kind)
        study = self.studies.get(kind)
        self._follow_chosen_run(study)
        self.sine_button.setVisible(kind == "samples" and not self._controller.document.in_lesson)
        can_run = kind != "samples" or can_resample(self._controller.run.dataset)
        self.run_button.setEnabled(can_run)
        self.count.setVisible(kind != "rates")
        self.count.show_value(self.studies.count(kind))
        self.epochs.show_value(self.studies.epochs)
        self.goal.setVisible(kind == "starts")
        self.goal.show_value(100 * options.goal)
        self.invitation.setText(_(_INVITATIONS[kind] if can_run else NEEDS_A_TRUE_CURVE))
        self.error.setText(self.studies.error)
        self._foot.setVisible(study is not None)
        body = self._show_study(study) if study else self._empty
        for each in self._bodies:
            each.setVisible(each is body)
        self.key.setText(self._key_to(body))
        self.summary.setText(self._summary(study) if study else "")

    def _key_to(self, body: QWidget) -> str:
        if body is self.wall:
            return _("A red frame marks a run that failed. Click a picture to show its run.")
        if body is self.rate_plot:
            return _("Click to load a run · △▽ outside the plot · × diverged")
        if body is self._samples and self._controller.clock.lineup.several:
            return _("Click another run on the right to see its fits.")
        return ""

    def _follow_chosen_run(self, study: Study | None) -> None:
        """A click on another run of a comparison makes the same study of that run."""
        if study is None or self.studies.training.busy:  # the click counts when a study has come
            return
        lineup = self._controller.clock.lineup
        clicked = lineup.several and lineup.chosen != self._chosen
        self._chosen = lineup.chosen
        if clicked and not study.describes(lineup.run):
            self.studies.start(self.kind)

    def _show_study(self, study: Study) -> QWidget:
        t, result, run = theme(), study.result, self._controller.run
        self.pages.setVisible(not isinstance(result, FreshSamples))
        self.surprise_button.setVisible(isinstance(result, RateSweep) and bool(result.surprise))
        if isinstance(result, FreshSamples):
            self.samples_plot.show_samples(result, study.base.dataset)
            return self._samples
        picture: QWidget
        if isinstance(result, ManyStarts):
            known = (
                study.describes(run) and run.head.step and run.settings.start < len(result.solved)
            )
            chosen = run.settings.start if known else None
            self.wall.show_starts(result, study.pictures, chosen)
            picture = self.wall
            colours = [t.good if solved else t.danger for solved in result.solved]
        else:
            known = study.describes(run) and run.settings.lr in result.rates
            chosen = result.rates.index(run.settings.lr) if known else None
            self.rate_plot.show_rates(result, chosen)
            picture = self.rate_plot
            colours = [verdict_colour(each) for each in result.verdicts]
        self.table.show_result(result, colours, chosen)
        return self.table if self.pages.current == "study-table" else picture

    def _summary(self, study: Study) -> str:
        note = "" if isinstance(study.result, FreshSamples) else loss_note(study.result)
        summary = f"{study.result.summary()} {note}".strip()
        if study.describes(self._controller.run):
            return summary
        return _("For earlier settings or data: {summary}").format(summary=summary)

    def _run(self) -> None:
        if self.count.commit() and self.epochs.commit():
            self.studies.start(self.kind)

    def _export(self) -> None:
        study = self.studies.get(self.kind)
        if study and isinstance(study.result, FreshSamples):
            export_csv(self, self._controller, *csv_table(study.result))
        else:
            self.table.export()

    def _open(self, index: int) -> None:
        self.studies.open(self.kind, index)

    def _demonstrate(self) -> None:
        study = self.studies.get(self.kind)
        if study and isinstance(study.result, RateSweep) and (surprise := study.result.surprise):
            self._controller.comparing.demonstrate(surprise.preset)
