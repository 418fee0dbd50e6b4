"""The side panel of a lesson."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QLineEdit, QPushButton, QWidget

from perceptron_gui.core.settings import NOT_GIVEN
from perceptron_gui.errors import UserError
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    column,
    explain,
    label,
    parse_number,
    push_button,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.setting_fields import SettingsForm
from perceptron_gui.gui.panel_parts.task_panel import TaskPanel, card, what_is_free, wrapped
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.tutor.passage import passage
from perceptron_gui.gui.tutor.place import Place, finished_stages
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import Challenge, describe_changes
from perceptron_gui.lessons.figures import LessonState, is_share, show_figure, value_of
from perceptron_gui.lessons.judging import TaskStatus, is_right
from perceptron_gui.lessons.text import by_hand, filled

_MOST_DOTS = 9
_MOST_DOTS_BESIDE_WORDS = 5


class LessonCommands(Protocol):
    def predict(self, answer: float) -> None: ...
    def give_hint(self) -> None: ...
    def show_me(self) -> None: ...
    def start_over(self) -> None: ...
    def go_back(self) -> None: ...
    def go_on(self) -> None: ...
    def leave(self) -> None: ...


class Answer(QPushButton):
    """A button whose text wraps."""

    def __init__(self, markdown: str, clicked: Callable[[], Any]) -> None:
        super().__init__()
        self.setObjectName("answer")
        text = passage(markdown)
        bullet = label()
        size = theme().px(16)
        bullet.setPixmap(icon("radiobox-blank", theme().accent).pixmap(size, size))
        for part in (bullet, text):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._box = row(bullet, text, margin=theme().px(8), stretch=(0, 1))
        self.setLayout(self._box)
        self.setSizePolicy(text.sizePolicy())
        explain(
            self,
            text.accessibleName(),
            _("Choose this prediction. It does not matter if you are wrong."),
        )
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self._box.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._box.minimumSize()


class NumberAnswer(QWidget):
    """A field for a number that is worked out by hand. It takes a fraction too."""

    def __init__(self, in_percent: bool, answered: Callable[[float], Any]) -> None:
        super().__init__()
        self._in_percent = in_percent
        self._answered = answered
        self.field = QLineEdit(placeholderText=_("Your answer"))
        tip = _("Type a number such as −0.25 or 1/4. It does not matter if you are wrong.")
        explain(self.field, _("Your answer"), tip)
        self.field.returnPressed.connect(self._submit)
        self.button = push_button(_("OK"), tip, self._submit, "primary")
        self.error = wrapped("", "error")
        self.error.hide()
        unit = [label("%")] if in_percent else []
        self.setLayout(column(row(self.field, *unit, self.button), self.error))

    def show_error(self, message: str) -> None:
        self.error.setText(message)
        self.error.show()

    def _submit(self) -> None:
        text = self.field.text().replace("／", "/")
        if self._in_percent:
            text = text.rstrip(" %％")
        top, slash, bottom = text.partition("/")
        try:
            value = parse_number(top) / (parse_number(bottom) if slash else 1)
        except (UserError, ZeroDivisionError):
            self.show_error(_("Type a number such as −0.25 or 1/4."))
            return
        self._answered(value / 100 if self._in_percent and not slash else value)


class LessonPanel(TaskPanel):
    def __init__(self, tutor: LessonCommands, controller: Controller) -> None:
        tip = _("Leave the lesson and return to your own work. Your progress is kept.")
        super().__init__(controller, _("Lesson"), (_("Leave the lesson"), tip, tutor.leave))
        self._tutor = tutor
        self.position = label(role="note")
        self.position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.answers: list[Answer] = []
        self.number: NumberAnswer | None = None
        self.form: SettingsForm | None = None  # the settings that the task asks for
        self.hint = label()
        self.back_button = tool_button(
            _("Previous stage"), "", tutor.go_back, symbol="chevron-left"
        )
        self.again_button = tool_button(
            _("Start over"), _("Begin this stage again."), tutor.start_over
        )
        self.skip_button = tool_button(
            _("Skip"), _("Skip this stage."), tutor.go_on, symbol="chevron-right"
        )
        self.hint_button = push_button(_("Hint"), _("Show a hint."), tutor.give_hint)
        self.show_button = push_button(
            _("Show me"), _("Begin this stage again, and watch how it is done."), tutor.show_me
        )
        self.next_button = push_button(
            _("Next"), _("Go on to what comes next."), tutor.go_on, "primary"
        )
        self._foot = (self.hint_button, self.show_button, self.again_button, self.next_button)
        helps = row(STRETCH, self.hint_button, self.show_button, spacing=theme().px(6))
        ways_on = row(self.again_button, STRETCH, self.next_button, spacing=2)
        self.lay_out(
            row(self.back_button, self.position, self.skip_button, spacing=0, stretch=(0, 1, 0)),
            column(helps, ways_on, spacing=theme().px(4)),
        )

    def show_place(self, place: Place) -> None:
        text = place.lesson.text
        by_keyboard = self.isAncestorOf(QApplication.focusWidget() or self.window())
        self.title.setText(f"{place.number}. {text.title}" if place.number else text.title)
        self.position.setText(_position(place))

        self.answers = []
        self.number = None
        self.hint = label(wrap=True)
        self.form = None
        parts = [*self._parts(place), self.hint]
        self.show_page(parts, (self.back_button, self.skip_button), self._foot)
        self._show_buttons(place)
        self.show_hint(place.verdict)
        if by_keyboard:
            self.scroll_area.setFocus()
        if self.number and place.first_try is not None:
            self.number.field.setFocus()
            QTimer.singleShot(0, self.number, self._scroll_to_number)
        elif not place.stage.goal or place.hinted:
            QTimer.singleShot(0, self, self._scroll_to_card)

    def show_hint(self, verdict: TaskStatus, explained: bool = False) -> None:
        colour = theme().danger if verdict.state == "astray" else theme().muted
        self.hint.setStyleSheet(f"color: {colour}")
        self.hint.setText(verdict.hint)
        self.hint.setVisible(bool(verdict.hint))
        if verdict.state == "astray" or (explained and verdict.hint):
            QTimer.singleShot(0, self, lambda: self.scroll_area.ensureWidgetVisible(self.hint))

    def _scroll_to_number(self) -> None:
        if self.number:
            self.scroll_area.ensureWidgetVisible(self.number.error)

    def _scroll_to_card(self) -> None:
        """Where the page is too long, the question that was already read gives way."""
        for name in ("task", "outcome"):
            for found in self.scroll_area.findChildren(QFrame, name):
                self.scroll_area.verticalScrollBar().setValue(found.y())

    def _show_buttons(self, place: Place) -> None:
        """Each keeps its place, so that a second click never lands on another one."""
        hint_first = bool(place.stage.goal) and not place.hinted
        self.back_button.setEnabled(place.index > 0)
        self.hint_button.setVisible(bool(place.stage.goal))
        self.hint_button.setEnabled(place.doing and hint_first)
        self.show_button.setEnabled(place.doing and not hint_first)
        self.next_button.setEnabled(place.result is not None)
        last = _("Next lesson") if place.next_lesson else _("Finish")
        self.next_button.setText(last if place.is_last else _("Next"))
        self.next_button.setAccessibleName(self.next_button.text())

    def _parts(self, place: Place) -> Iterator[QWidget]:
        text, words = place.lesson.text, place.words
        if not place.index and place.prediction is None and text.introduction:
            yield passage(text.introduction, "note")
        yield label(words.title, "heading", wrap=True)
        challenge = self.controller.locks.challenge
        if place.result:
            if challenge:
                yield card("outcome", *_solution(place, challenge, place.result))
            else:
                yield passage(words.question, "note")
                yield card("outcome", *_outcome(place, place.result))
            yield passage(filled(words.explanation, place.result))
            return
        yield passage(words.question)
        if challenge:
            yield from self._challenge(place, challenge)
        elif place.prediction is None:
            yield from self._question(place)
        else:
            yield _predicted(place)
            asked = [name for name in place.stage.task.set if name not in NOT_GIVEN]
            self.form = SettingsForm(self.controller, asked)
            yield card("task", label(_("Try it"), "heading"), passage(words.do), self.form)

    def _question(self, place: Place) -> Iterator[QWidget]:
        if place.stage.answer:
            self.number = NumberAnswer(is_share(place.stage.answer), self._tutor.predict)
            if place.first_try is not None:
                message = _("It is not {number}. Check your working, and try once more.")
                number = show_figure(place.stage.answer, place.first_try)
                self.number.show_error(message.format(number=number))
            yield self.number
        for k, choice in enumerate(place.words.choices):
            self.answers.append(Answer(choice, partial(self._tutor.predict, k)))
            yield self.answers[-1]

    def _challenge(self, place: Place, challenge: Challenge) -> Iterator[QWidget]:
        if place.hinted:
            yield card("task", label(_("Hint"), "heading"), passage(place.words.do))
        self.form = SettingsForm(self.controller, challenge.free_settings)
        yield from (self.form, what_is_free(challenge, self.form))


def _position(place: Place) -> str:
    """The stage's number, and a dot for each stage, which is filled once that is finished."""
    count = len(place.lesson.stages)
    dots = ""
    if count <= _MOST_DOTS:
        finished = finished_stages(place.lesson)
        dots = "".join("●" if k in finished else "○" for k in range(count))
    if len(dots) > _MOST_DOTS_BESIDE_WORDS:
        return f"{place.index + 1}/{count}  {dots}"
    words = _("Stage {number} of {count}").format(number=place.index + 1, count=count)
    return f"{words}  {dots}"


def _heading(text: str, right: bool) -> QLabel:
    heading = label(text, "heading", wrap=True)
    heading.setObjectName("right" if right else "")
    return heading


def _predicted(place: Place) -> QLabel:
    assert place.prediction is not None
    if name := place.stage.answer:
        text = _("Your answer: {number}").format(number=show_figure(name, place.prediction))
    else:
        choice = place.words.choices[int(place.prediction)]
        text = _("You predicted: {choice}").format(choice=choice)
    return passage(text, "note")


def _as_worked_out(name: str, value: float) -> str:
    text = show_figure(name, by_hand(value))
    return text if math.isclose(by_hand(value), value) else f"≈ {text}"


def _outcome(place: Place, result: LessonState) -> Iterator[QWidget]:
    assert place.prediction is not None
    if name := place.stage.answer:
        value = value_of(name, result)
        right = is_right(place.prediction, value)
        answer = _as_worked_out(name, value)
        praise = _("Your answer is right")
    else:
        right = place.prediction == place.words.answer
        answer = place.words.choices[place.words.answer]
        praise = _("As you predicted")
    yield _heading(praise if right else _("The answer"), right)
    yield passage(answer)
    if not right:
        yield _predicted(place)


def _solution(place: Place, challenge: Challenge, result: LessonState) -> Iterator[QWidget]:
    if place.demonstrated:
        yield _heading(_("This is one solution"), right=False)
    else:
        yield _heading(_("You solved it"), right=True)
    if changes := describe_changes(challenge.changes(result.run)):
        yield wrapped(changes)
    if place.demonstrated:
        yield wrapped(_("Press Start over to find your own."), "note")
