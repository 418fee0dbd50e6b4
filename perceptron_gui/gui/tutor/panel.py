"""The side panel of a lesson."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QPushButton, QScrollArea, QWidget

from perceptron_gui.analysis.explain.notation import short
from perceptron_gui.core.settings import NOT_GIVEN
from perceptron_gui.formatting import figure, percent
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    boxed,
    column,
    explain,
    keep_focus_on_click,
    label,
    push_button,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.setting_fields import SettingsForm
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.tutor.place import Place, finished_stages
from perceptron_gui.i18n import _
from perceptron_gui.lessons.figures import LessonState, is_share, value_of
from perceptron_gui.lessons.judging import TaskStatus
from perceptron_gui.lessons.schema import StageText
from perceptron_gui.lessons.text import filled

_MARGIN = 10
# Spaces at which a line must not break: in "z = 0", "(3, 1)" and "90 %".
_TIES = re.compile(r" [=≈<>≥←] (?!\*\*)|(?<=[0-9₁]), (?=[^ ]+\))| %| [×/] |(?<=\S )[+−=≈] ")
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownNoHTML  # CommonMark, in which tags stay text


class LessonCommands(Protocol):
    def predict(self, choice: int) -> None: ...
    def show_me(self) -> None: ...
    def start_over(self) -> None: ...
    def go_back(self) -> None: ...
    def go_on(self) -> None: ...
    def leave(self) -> None: ...


def _document(markdown: str) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(QApplication.font())
    unbroken = _TIES.sub(lambda tie: tie[0].replace(" ", "\N{NO-BREAK SPACE}"), markdown)
    document.setMarkdown(unbroken, _MARKDOWN)
    return document


def _passage(markdown: str, role: str = "") -> QLabel:
    document = _document(markdown)
    block = document.firstBlock()
    while block.isValid():
        form = block.blockFormat()
        form.setTopMargin(theme().px(7) if block.blockNumber() else 0)
        form.setBottomMargin(0)
        QTextCursor(block).setBlockFormat(form)
        block = block.next()
    passage = label(role=role, wrap=True)
    passage.setTextFormat(Qt.TextFormat.RichText)
    passage.setText(document.toHtml())
    passage.setAccessibleName(document.toPlainText())
    passage.setMinimumWidth(1)  # a long word is cut rather than widening the page
    return passage


def _shown(scene: LessonState, name: str, full: bool) -> str:
    value = value_of(name, scene)
    if is_share(name):
        return percent(value)
    if full:
        return short(value)
    if abs(value) < 1e6 and (value.is_integer() or abs(value) >= 1000):
        return f"{round(value):,}".replace("-", "−")
    return figure(value)


def _card(name: str, *parts: QWidget) -> QFrame:
    card = QFrame()
    card.setObjectName(name)
    card.setLayout(column(*parts, spacing=theme().px(6), margin=theme().px(9)))
    return card


class Answer(QPushButton):
    """A button whose text wraps."""

    def __init__(self, markdown: str, clicked: Callable[[], Any]) -> None:
        super().__init__()
        self.setObjectName("answer")
        text = _passage(markdown)
        bullet, size = label(), theme().px(16)
        bullet.setPixmap(icon("radiobox-blank", theme().accent).pixmap(size, size))
        for part in (bullet, text):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._box = row(bullet, text, margin=theme().px(8), stretch=(0, 1))
        self.setLayout(self._box)
        self.setSizePolicy(text.sizePolicy())
        explain(self, text.accessibleName(), _("Predict this. A wrong guess costs nothing."))
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self._box.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._box.minimumSize()


class LessonPanel(QFrame):
    def __init__(self, tutor: LessonCommands, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._tutor, self._controller = tutor, controller
        t, px = theme(), theme().px
        self.setAccessibleName(_("Lesson"))
        self.setStyleSheet(f"""
            #lesson {{ background: {t.paper}; border: 1px solid {t.rule}; margin: 0 6px; }}
            #scroll, #page {{ background: {t.paper}; }}
            #title {{ font-size: {px(15)}px; }}
            #task {{ background: {t.tint}; border-radius: 6px; }}
            #outcome {{ background: {t.window}; border-radius: 6px; }}
            #right {{ color: {t.good}; }}
            #answer {{ background: {t.window}; border: 1px solid {t.rule}; border-radius: 6px; }}
            #answer:hover, #answer:focus {{ background: {t.tint}; border-color: {t.accent}; }}
        """)
        self.title, self.position = label(role="heading", wrap=True), label(role="note")
        self.title.setObjectName("title")
        self.position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.leave_button = tool_button(
            _("Leave the lesson"),
            _("Leave the lesson and return to your own work. Your progress is kept."),
            tutor.leave,
            symbol="close",
        )
        self.scroll_area = QScrollArea(widgetResizable=True)
        self.scroll_area.setFrameShape(QFrame.Shape.NoFrame)
        self.scroll_area.setObjectName("scroll")
        self.scroll_area.setAccessibleName(_("Lesson"))
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.answers: list[Answer] = []
        self.form: SettingsForm | None = None  # the settings that the task asks for
        self.hint = label()
        self.back_button = tool_button(
            _("Previous stage"), "", tutor.go_back, symbol="chevron-left"
        )
        self.again_button = tool_button(
            _("Start over"), _("Set this stage up afresh."), tutor.start_over
        )
        self.skip_button = tool_button(
            _("Skip"), _("Go on without this stage."), tutor.go_on, symbol="chevron-right"
        )
        self.show_button = push_button(
            _("Show me"), _("Set this stage up afresh, and watch it being done."), tutor.show_me
        )
        self.next_button = push_button(
            _("Next"), _("Go on to what comes next."), tutor.go_on, "primary"
        )

        head = row(self.title, self.leave_button, stretch=(1,))
        head.setAlignment(self.leave_button, Qt.AlignmentFlag.AlignTop)
        position = row(
            self.back_button, self.position, self.skip_button, spacing=0, stretch=(0, 1, 0)
        )
        foot = row(self.again_button, STRETCH, self.show_button, self.next_button, spacing=2)
        layout = column(
            *(column(head, position, spacing=0), self.scroll_area, foot),
            spacing=px(8),
            margin=px(_MARGIN),
            stretch=(0, 1),
        )
        layout.setContentsMargins(px(_MARGIN) + 6, px(_MARGIN), px(_MARGIN) + 2, px(6))
        self.setLayout(layout)

    def show_place(self, place: Place) -> None:
        text, count = place.lesson.text, len(place.lesson.stages)
        by_keyboard = self.isAncestorOf(QApplication.focusWidget() or self.window())
        self.title.setText(f"{place.number}. {text.title}" if place.number else text.title)
        finished = finished_stages(place.lesson)
        dots = "".join("●" if k in finished else "○" for k in range(count)) if count < 10 else ""
        position = _("Stage {number} of {count}").format(number=place.index + 1, count=count)
        self.position.setText(f"{position}  {dots}")

        self.answers, self.hint, self.form = [], label(wrap=True), None
        if old := self.scroll_area.takeWidget():
            old.deleteLater()  # not at once: one of its buttons may be at work
        page = boxed(column(*self._parts(place), self.hint, STRETCH, spacing=theme().px(8)))
        page.setObjectName("page")
        self.scroll_area.setWidget(page)
        self._show_buttons(place)
        self.show_hint(place.verdict if place.doing else TaskStatus("waiting"))
        keep_focus_on_click(self)
        stops = [
            self.leave_button,
            self.back_button,
            self.skip_button,
            self.scroll_area,
            *self.answers,
        ]
        stops += self.form.findChildren(QWidget) if self.form else []
        stops += [self.again_button, self.show_button, self.next_button]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        if by_keyboard:
            self.scroll_area.setFocus()
        QTimer.singleShot(0, self, self._scroll_to_card)

    def show_hint(self, verdict: TaskStatus) -> None:
        colour = theme().danger if verdict.state == "astray" else theme().muted
        self.hint.setStyleSheet(f"color: {colour}")
        self.hint.setText(verdict.hint)
        self.hint.setVisible(bool(verdict.hint))
        if verdict.state == "astray":
            QTimer.singleShot(0, self, lambda: self.scroll_area.ensureWidgetVisible(self.hint))

    def _scroll_to_card(self) -> None:
        """Where the page is too long, the question that was already read gives way."""
        for name in ("task", "outcome"):
            for card in self.scroll_area.findChildren(QFrame, name):
                self.scroll_area.verticalScrollBar().setValue(card.y())

    def _show_buttons(self, place: Place) -> None:
        done = place.result is not None
        self.back_button.setEnabled(place.index > 0)
        self.skip_button.setEnabled(not done)
        self.show_button.setVisible(place.doing)
        self.next_button.setVisible(done)
        last = _("Next lesson") if place.next_lesson else _("Finish")
        self.next_button.setText(last if place.is_last else _("Next"))
        self.next_button.setAccessibleName(self.next_button.text())

    def _parts(self, place: Place) -> Iterator[QWidget]:
        text = place.lesson.text
        words = text.stages[place.index]
        if not place.index and place.prediction is None and text.introduction:
            yield _passage(text.introduction, "note")
        yield label(words.title, "heading", wrap=True)
        if place.prediction is None:
            yield _passage(words.question)
            for k, choice in enumerate(words.choices):
                self.answers.append(Answer(choice, partial(self._tutor.predict, k)))
                yield self.answers[-1]
        elif place.result is None:
            yield _passage(words.question)
            yield _passage(_predicted(words, place.prediction), "note")
            asked = [name for name in place.stage.task.set if name not in NOT_GIVEN]
            self.form = SettingsForm(self._controller, asked)
            yield _card("task", label(_("Try it"), "heading"), _passage(words.do), self.form)
        else:
            yield _passage(words.question, "note")
            yield _card("outcome", *_outcome(words, place.prediction))
            yield _passage(filled(words.explanation, partial(_shown, place.result)))


def _predicted(words: StageText, prediction: int) -> str:
    return _("You predicted: {choice}").format(choice=words.choices[prediction])


def _outcome(words: StageText, prediction: int) -> Iterator[QWidget]:
    if prediction == words.answer:
        heading = label(_("As you predicted"), "heading")
        heading.setObjectName("right")
        yield from (heading, _passage(words.choices[words.answer]))
    else:
        yield from (label(_("The answer"), "heading"), _passage(words.choices[words.answer]))
        yield _passage(_predicted(words, prediction), "note")
