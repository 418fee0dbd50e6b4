"""The line of findings under the plots, and the details that it opens to."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.gui.findings.diagnoser import Diagnoser, FixState
from perceptron_gui.gui.kit.prose import Prose, paragraph
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    column,
    label,
    push_button,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.waiting import JobBar
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _
from perceptron_gui.panel_names import VIEW_SETUPS

_DETAILS_WIDTH = 560
_DETAILS_MARGIN = 12
_GAP = '<p style="font-size: 4px">&nbsp;</p>'


def _apply_button(clicked: Callable[[], Any]) -> QPushButton:
    tip = _("Keep this run for comparison, and train again from the beginning with the fix.")
    button = push_button(_("Apply"), tip, clicked, "primary")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Space still plays and pauses
    return button


def _details_text(count: int) -> str:
    return _("Details ({count})").format(count=count) if count > 1 else _("Details")


class Details(QFrame):
    """A pop-up, so that opening it moves nothing."""

    def __init__(self, bar: QWidget, apply: Callable[[], Any]) -> None:
        super().__init__(bar, Qt.WindowType.Popup)
        self.setObjectName("details")
        self._bar = bar
        # Otherwise the click on the bar that closes it would open it again.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.setAccessibleName(_("Findings"))
        self.setStyleSheet(
            f"#details {{ background: {theme().paper}; border: 1px solid {theme().muted}; }}"
        )
        self.prose = Prose(_("Findings"))
        self.apply_button = _apply_button(apply)
        margin = theme().px(_DETAILS_MARGIN)
        self.setLayout(column(self.prose, row(STRETCH, self.apply_button), margin=margin))

    def fit(self) -> None:
        """As tall as its text, above the bar's right end."""
        window = self._bar.window()
        margin = theme().px(_DETAILS_MARGIN)
        width = min(theme().px(_DETAILS_WIDTH), window.width())
        document = self.prose.document().clone()
        document.setTextWidth(width - 2 * margin - 2)
        height = round(document.size().height()) + 2 * margin + theme().px(6)
        if not self.apply_button.isHidden():
            height += self.apply_button.sizeHint().height() + 4
        height = min(height, window.height() * 3 // 4)
        self.setFixedSize(width, height)
        self.move(self._bar.mapToGlobal(QPoint(self._bar.width() - width - 4, -height - 2)))


class FindingsBar(QWidget):
    """One line of fixed height. It never takes the focus and never asks for more room."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.diagnoser = Diagnoser(controller, self)
        self._icon = label()
        self._symbol = ""
        self.title = label(role="heading")
        self.line = Readout()
        self.job_bar = JobBar(self.diagnoser.asked_trial)
        self.job_bar.setMaximumWidth(theme().px(220))
        self.try_button = tool_button(
            _("Try fixes"),
            _("Try other settings in the background. This run is large, so it may take some time."),
            self.diagnoser.try_fixes,
            symbol="flask-outline",
            with_text=True,
        )
        self.apply_button = _apply_button(self._apply)
        tip = _("Open the picture that shows this finding.")
        self.show_button = tool_button(
            _("Show"), tip, self._show_picture, symbol="eye-outline", with_text=True
        )
        self.details_button = tool_button(
            _("Details"),
            _("Show every finding, with its evidence and why it happens."),
            self.open_details,
            symbol="chevron-up",
            with_text=True,
        )
        # Room for a count, so that Apply never slides from under the pointer.
        self.details_button.setText(_details_text(9))
        self.details_button.setFixedWidth(self.details_button.sizeHint().width())
        self.details = Details(self, self._apply)
        buttons = (
            self.job_bar,
            self.try_button,
            self.show_button,
            self.apply_button,
            self.details_button,
        )
        layout = row(self._icon, self.title, self.line, *buttons, spacing=theme().px(8))
        layout.setContentsMargins(theme().px(10), 0, theme().px(6), 0)
        self.setLayout(layout)
        self.setAccessibleName(_("Findings"))
        for widget in (self, self.title, self.line):  # one height, so one baseline
            widget.setFixedHeight(theme().px(32))
        self.setMinimumWidth(1)  # in place of the layout's, which changes with the text
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.diagnoser.changed.connect(self._refresh)
        controller.view.changed.connect(self._offer_picture)
        self._refresh()

    @property
    def _in_exercise(self) -> bool:
        return self._controller.document.origin.exercise is not None

    @property
    def _findings(self) -> list[Finding]:
        """An exercise shows none, since a finding or its fix would solve it."""
        return [] if self._in_exercise else self.diagnoser.findings

    def open_details(self) -> None:
        if self._findings:
            self._fill_details()
            self.details.show()
            self.details.prose.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.open_details()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _apply(self) -> None:
        self.details.hide()
        search = self.diagnoser.search
        if search and search.changes is not None and self.diagnoser.fix_state is FixState.TRIED:
            self._controller.comparing.apply_fix(search.changes)

    def _with_picture(self) -> ViewOptions:
        """The view in which the first finding's picture is in sight."""
        options, findings = self._controller.view.options, self._findings
        picture = findings[0].picture if findings else None
        if picture is None:
            return options
        slot: Any = "view" if picture in VIEW_SETUPS else picture
        setup = dict(VIEW_SETUPS.get(picture, {}))
        if options.turned >= setup.get("turned", frozenset()):
            setup.pop("turned", None)
        maximised = options.maximised if options.maximised == slot else None
        return options._replace(hidden=options.hidden - {slot}, maximised=maximised, **setup)

    def _offer_picture(self) -> None:
        self.show_button.setVisible(self._with_picture() != self._controller.view.options)

    def _show_picture(self) -> None:
        self._controller.view.restore(self._with_picture())

    def _fix_in_words(self) -> str:
        state, search = self.diagnoser.fix_state, self.diagnoser.search
        if state is FixState.OUTDATED:
            return _("The points were edited later. Go to the end of the timeline to try fixes.")
        if not search:
            return _("Trying fixes…") if state is FixState.TRYING else ""
        hidden = self.diagnoser.validation_hidden
        advice = search.message_with_validation_hidden if hidden else search.message
        return advice if search.changes is None else _("Fix: {advice}").format(advice=advice)

    def _refresh(self) -> None:
        findings, search = self._findings, self.diagnoser.search
        state = self.diagnoser.fix_state if findings else FixState.NONE
        fixable = bool(state is FixState.TRIED and search and search.changes is not None)
        self.apply_button.setVisible(fixable)
        self.details.apply_button.setVisible(fixable)
        self.try_button.setVisible(state is FixState.ON_REQUEST)
        self._offer_picture()
        self.details_button.setVisible(bool(findings))
        self.details_button.setText(_details_text(len(findings)))
        self.title.setText(findings[0].title if findings else "")
        self.title.setVisible(bool(findings))
        if layout := self.layout():
            layout.activate()  # the line has to know its width to choose what fits
        if findings:
            self._show_symbol("alert" if findings[0].fault else "information-outline")
            evidence = (None, findings[0].evidence + " ")
            fix = (None, self._fix_in_words() + " ")
            # When both do not fit, what came of the trials matters more.
            if fixable:
                short = [fix]
            elif search:
                short = [fix, evidence]
            else:
                short = [evidence, fix]
            self.line.set_entries([evidence, fix], short)
        else:
            self._show_symbol("stethoscope")
            self.line.setText(self._all_clear())
        self.setAccessibleDescription(f"{self.title.text()} {self.line.text()}".strip())
        if not findings:
            self.details.hide()
        elif self.details.isVisible():
            self._fill_details()

    def _all_clear(self) -> str:
        if self._in_exercise:
            return _("There are no findings in an exercise.")
        if not self.diagnoser.has_judged:
            return _("If training goes wrong, the reason appears here.")
        # A finding takes a moment to arrive while the run plays.
        return _("Not solved yet.") if self.diagnoser.behind else _("No fault found.")

    def _show_symbol(self, symbol: str) -> None:
        if symbol != self._symbol:
            self._symbol = symbol
            size = theme().px(18)
            colour = theme().danger if symbol == "alert" else theme().muted
            self._icon.setPixmap(icon(symbol, colour).pixmap(size, size))

    def _fill_details(self) -> None:
        # A line must not break between a number and its per cent sign.
        paragraphs = (text.replace(" %", "&nbsp;%") for text in self._paragraphs())
        self.details.prose.show_paragraphs(paragraphs)
        self.details.fit()

    def _paragraphs(self) -> Iterator[str]:
        for place, finding in enumerate(self._findings):
            if place:
                yield _GAP
            yield paragraph(finding.title, theme().danger if finding.fault else None, bold=True)
            yield paragraph(finding.evidence)
            yield paragraph(finding.explanation, theme().muted)
        if fix := self._fix_in_words():  # last, so that it stands over Apply
            yield _GAP
            yield paragraph(fix, theme().accent)
