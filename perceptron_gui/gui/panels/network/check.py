"""The gradient check, which stands under the diagram in the Backward phase."""

import math
from functools import partial
from typing import Any

from PySide6.QtGui import QColor

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import short
from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.analysis.gradcheck.check import EPSILON, TOLERANCE, Check, check_gradient
from perceptron_gui.analysis.gradcheck.verdict import STATUS_LABELS, verdict
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.gui.kit.prose import Prose, paragraph
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    column,
    drop_down,
    label,
    push_button,
    row,
)
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.table import LazyTable
from perceptron_gui.gui.panel_parts.waiting import JobBar
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.i18n import N_, _

_BUG_NAMES = (None, *BUGS)
_VERDICT_COLUMN = 1
_COLUMNS = (
    (N_("Parameter"), N_("A weight or a bias")),
    (N_("Verdict"), N_("The check fails only if a verdict is “wrong”")),
    (N_("Analytic"), N_("From backpropagation, as in training")),
    (N_("Numeric"), N_("From the loss at θ + ε and at θ − ε")),
    (N_("Relative error"), N_("The difference between the two, divided by the larger one")),
    ("ε", N_("How far the parameter is moved each way")),
)


class CheckPanel(Panel):
    """Once asked, it checks again wherever the timeline comes to rest."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.result: Check | None = None
        self._bug: str | None = None  # of the latest check
        self._asked: Run | None = None  # the run of the latest check, finished or not
        self._answered: Run | None = None  # the run that `result` is about
        self._obstacle = ""

        tip = _("Compare the gradient of the next update with one measured from the loss alone.")
        self.run_button = push_button(_("Check the gradient"), tip, self.run_check, "primary")
        tip = _(
            "For practice: make the checked gradient wrong on purpose. Training is never affected."
        )
        self.bug_box = drop_down(_("Planted bug"), tip)
        self.bug_box.addItems([_("None"), *(_(bug.title) for bug in BUGS.values())])
        self._job = LatestJob(self, controller.jobs)
        self.job_bar = JobBar(self._job)
        self.verdict = Prose(_("Verdict"))
        self.table = LazyTable(controller, _("Analytic and numeric gradients"))
        self.table.meanings = [_(meaning) for _title, meaning in _COLUMNS]
        self.controls = [self.run_button, self.job_bar]

        top = row(self.run_button, label(_("Planted bug")), self.bug_box, self.job_bar, STRETCH)
        self.setLayout(column(top, self.verdict, self.table, stretch=(0, 2, 3)))
        self.bug_box.activated.connect(self._on_bug)
        self._show_table()
        self._show_verdict()

    @property
    def bug(self) -> str | None:
        return self.controller.view.options.bug

    def run_check(self) -> None:
        """Pause, and check the next update in the background."""
        self.controller.clock.set_playing(False)
        self.controller.view.choose(checking=True)
        self._start(self.controller.run)

    def draw(self, frame: Frame, computed: Any) -> None:
        self.bug_box.setCurrentIndex(_BUG_NAMES.index(self.bug))
        if not self.controller.view.options.checking:
            self._job.cancel()
            self._asked = None
            self._adopt(None, "")
            return
        current = self._asked and _same_moment(frame.run, self._asked) and self._bug == self.bug
        if not (frame.moving or current):
            self._start(frame.run)
        self._show_verdict()

    def _start(self, run: Run) -> None:
        self._asked = run
        self._bug = self.bug
        work = partial(_check, run, self.bug)
        self._job.start(work, self._on_done, self._on_refusal)

    def _on_bug(self, index: int) -> None:
        self.controller.view.choose(bug=_BUG_NAMES[index])

    def _on_done(self, result: Check) -> None:
        self._adopt(result, "")
        self.controller.view.check = result
        self.controller.view.checked.emit()

    def _on_refusal(self, reason: str) -> None:
        self._adopt(None, reason)

    def _adopt(self, result: Check | None, obstacle: str) -> None:
        self.result = result
        self._obstacle = obstacle
        self._answered = self._asked
        self._show_table()
        self._show_verdict()

    def _show_verdict(self) -> None:
        method = _(
            "Each parameter θ is moved up and down by ε = {epsilon}. The numeric gradient, "
            "(L(θ + ε) − L(θ − ε)) / 2ε, should match the analytic one from backpropagation "
            "to a relative error under {tolerance}."
        ).format(epsilon=short(EPSILON), tolerance=short(TOLERANCE))
        parts = [paragraph(self._obstacle)] if self._obstacle else []
        if self.result and self._answered:
            same_run = _same_moment(self._answered, self.controller.run)
            parts += _paragraphs(self.result, current=same_run and self.result.bug == self.bug)
        self.verdict.show_paragraphs([*parts, paragraph(method, theme().muted)])

    def _show_table(self) -> None:
        result = self.result
        comparisons = result.comparisons if result else ()
        colours = {"wrong": faded(theme().danger, 0.16), "agrees": faded(theme().good, 0.14)}
        rows = _rows(result) if result else []

        def shade(row: int, column: int) -> QColor | None:
            status = comparisons[row].status
            return colours.get(status) if status == "wrong" or column == _VERDICT_COLUMN else None

        self.table.shade = shade
        header = [_(title) for title, _meaning in _COLUMNS]
        self.table.show_cells(header, len(rows), lambda row, column: rows[row][column])
        self.table.setVisible(bool(rows))


def _paragraphs(result: Check, current: bool) -> list[str]:
    t = theme()
    headline, details = verdict(result)
    if not current:
        when = _("This result is from step {step:,}, and is out of date.").format(step=result.step)
        return [
            paragraph(headline, t.muted, bold=True),
            paragraph(when, t.muted),
            *map(paragraph, details),
        ]
    if result.outcome == "failed":
        colour = t.danger
    else:
        colour = t.good if result.counts["agrees"] else t.ink
    when = _("Checked at step {step:,}.").format(step=result.step)
    return [
        paragraph(headline, colour, bold=True),
        *map(paragraph, details),
        paragraph(when, t.muted),
    ]


def _rows(result: Check) -> list[tuple[str, ...]]:
    return [
        (
            symbols.parameter(result.network, each.parameter),
            _(STATUS_LABELS[each.status]),
            _scientific(each.analytic, decimals=8),
            _scientific(each.numeric, decimals=8),
            _scientific(each.relative_error, decimals=1),
            _scientific(each.epsilon, decimals=0),
        )
        for each in result.comparisons
    ]


def _check(run: Run, bug: str | None, progress: Progress) -> Check:
    return check_gradient(run.problem, run.state, bug, progress)


def _same_moment(one: Run, other: Run) -> bool:
    at = one.state.step
    return at == other.state.step and one.segment_at(at) is other.segment_at(at)


def _scientific(value: float, decimals: int) -> str:
    if not (value and math.isfinite(value)):
        return short(value)
    return f"{value:.{decimals}e}".replace("-", "−")
