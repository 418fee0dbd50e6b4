"""The frame of a lesson or an exercise, which takes the sidebar's place."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QElapsedTimer, QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QLayout, QScrollArea, QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    boxed,
    column,
    keep_focus_on_click,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.goal_list import GoalList
from perceptron_gui.gui.panel_parts.setting_fields import SettingsForm
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import Challenge, title_of

_MARGIN = 10


def card(name: str, *parts: QWidget) -> QFrame:
    """`name` is "task" or "outcome"."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(column(*parts, spacing=theme().px(6), margin=theme().px(9)))
    return made


def wrapped(text: str, role: str = "") -> QLabel:
    made = label(text, role, wrap=True)
    made.setMinimumWidth(1)  # a long word is cut rather than widening the page
    return made


def what_is_free(challenge: Challenge, form: SettingsForm) -> QLabel:
    """Names what is free besides the settings in `form`."""
    names = [name for name in challenge.free_settings if name not in form.fields]
    sentences = []
    if names:
        text = _("You may change on the network's diagram: {names}.")
        sentences.append(text.format(names=" · ".join(map(title_of, names))))
    if "weights" in challenge.free:
        sentences.append(_("You may set the weights and biases by hand."))
    if "points" in challenge.free:
        sentences.append(_("You may change the points."))
    return wrapped("\n".join(sentences) or _("Everything else is locked."), "note")


class TaskPanel(QFrame):
    """A title, a page that scrolls, the goal if there is one, and a row of buttons."""

    def __init__(
        self, controller: Controller, name: str, leave: tuple[str, str, Callable[[], Any]]
    ) -> None:
        """`leave` is the name, the tip and the action of the button that closes it."""
        super().__init__()
        self.setObjectName("lesson")
        self.controller = controller
        t = theme()
        self.setAccessibleName(name)
        self.setStyleSheet(f"""
            #lesson {{ background: {t.paper}; border: 1px solid {t.rule}; margin: 0 6px; }}
            #scroll, #page {{ background: {t.paper}; }}
            #title {{ font-size: {t.px(15)}px; }}
            #task {{ background: {t.tint}; border-radius: 6px; }}
            #outcome {{ background: {t.window}; border-radius: 6px; }}
            #right {{ color: {t.good}; }}
            #answer {{ background: {t.window}; border: 1px solid {t.rule}; border-radius: 6px; }}
            #answer:hover, #answer:focus {{ background: {t.tint}; border-color: {t.accent}; }}
        """)
        self.title = wrapped("", "heading")
        self.title.setObjectName("title")
        self.leave_button = tool_button(*leave, symbol="close")
        self.scroll_area = QScrollArea(widgetResizable=True)
        self.scroll_area.setFrameShape(QFrame.Shape.NoFrame)
        self.scroll_area.setObjectName("scroll")
        self.scroll_area.setAccessibleName(name)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.goals = GoalList(controller)
        self._page_age = QElapsedTimer()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A double click that turned the page must not also work what is now under the pointer."""
        is_new = self._page_age.elapsed() < QApplication.doubleClickInterval()
        return is_new and event.type() == QEvent.Type.MouseButtonDblClick

    def lay_out(self, under_title: QLayout, foot: QLayout) -> None:
        px = theme().px
        head = row(self.title, self.leave_button, stretch=(1,))
        head.setAlignment(self.leave_button, Qt.AlignmentFlag.AlignTop)
        parts = (column(head, under_title, spacing=0), self.scroll_area, self.goals, foot)
        layout = column(*parts, spacing=px(8), stretch=(0, 1))
        layout.setContentsMargins(px(_MARGIN) + 6, px(_MARGIN), px(_MARGIN) + 2, px(6))
        self.setLayout(layout)

    def show_page(
        self, parts: Iterable[QWidget], before: Iterable[QWidget], after: Iterable[QWidget]
    ) -> None:
        """Tab leads through the buttons `before` the page, its controls, and those `after` it."""
        if old := self.scroll_area.takeWidget():
            old.deleteLater()  # not at once: one of its buttons may be at work
        page = boxed(column(*parts, STRETCH, spacing=theme().px(8)))
        page.setObjectName("page")
        self.scroll_area.setWidget(page)
        self.goals.follow(self.controller.locks.challenge)
        keep_focus_on_click(self)
        # An open list is a window of its own.
        controls = [w for w in page.findChildren(QWidget) if w.window() is self.window()]
        for control in controls:
            control.installEventFilter(self)
        self._page_age.start()
        stops = [self.leave_button, *before, self.scroll_area, *controls, *after]
        stops = [stop for stop in stops if stop.focusPolicy() != Qt.FocusPolicy.NoFocus]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
