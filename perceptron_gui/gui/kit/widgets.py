"""Small widgets and builders that the panels share."""

import html
import math
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from perceptron_gui.errors import UserError
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.i18n import _

STRETCH = None  # in `row` and `column`: space that grows
Part = QWidget | QLayout | None
LegendEntry = tuple[str | Marker | None, str]  # a colour or a marker, and its text


def row(*parts: Part, spacing: int = 6, margin: int = 0, stretch: Sequence[int] = ()) -> QBoxLayout:
    """`stretch` gives the first parts their shares of the spare room."""
    layout = QBoxLayout(QBoxLayout.Direction.LeftToRight)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    for index, share in enumerate(stretch):
        layout.setStretch(index, share)
    return layout


def column(
    *parts: Part, spacing: int = 4, margin: int = 0, stretch: Sequence[int] = ()
) -> QBoxLayout:
    layout = row(*parts, spacing=spacing, margin=margin, stretch=stretch)
    lay_across(layout, across=False)
    return layout


def lay_across(layout: QBoxLayout, across: bool) -> None:
    """Make `layout` a row, or else a column."""
    directions = QBoxLayout.Direction
    layout.setDirection(directions.LeftToRight if across else directions.TopToBottom)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Plain text, never HTML. `role` is "heading", "note" or "error"."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def font_like(widget: QWidget, size: int, bold: bool = False) -> QFont:
    """The widget's font at `size` pixels, enlarged in presentation mode."""
    font = QFont(widget.font())
    font.setPixelSize(theme().px(size))
    font.setBold(bold)
    return font


def draw_elided(
    painter: QPainter, box: QRectF, text: str, colour: str, centred: bool = False
) -> None:
    """One line of plain text, which ends in … if it does not fit."""
    across = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.setPen(QColor(colour))
    painter.drawText(box, across | Qt.AlignmentFlag.AlignVCenter, fitted)


def rich_tip(*lines: str) -> str:
    """Plain lines as a tooltip. It is rich text, since only that wraps."""
    return f"<qt>{'<br>'.join(map(html.escape, lines))}</qt>"


def explain(widget: QWidget, name: str, tip: str = "") -> None:
    """Give a control its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(rich_tip(tip or name))


class _ToolButton(QToolButton):
    """If it appears under the pointer in the middle of a double-click, it is not pressed."""

    _had_first_click = False

    def hideEvent(self, event: QHideEvent) -> None:
        self._had_first_click = False
        super().hideEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._had_first_click = True
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._had_first_click:
            super().mouseDoubleClickEvent(event)


def tool_button(
    name: str,
    tip: str = "",
    clicked: Callable[[], Any] | None = None,
    *,
    symbol: str = "",
    checkable: bool = False,
    with_text: bool = False,
    role: str = "",
) -> QToolButton:
    """A flat button that shows its name, an icon called `symbol`, or both. `role` is its style."""
    button = _ToolButton()
    button.setText(name)
    button.setCheckable(checkable)
    button.setProperty("role", role)
    if symbol:
        button.setIcon(icon(symbol))
        button.setIconSize(QSize(theme().px(18), theme().px(18)))
    show_name(button, with_text)
    explain(button, name, tip)
    if clicked:
        button.clicked.connect(lambda: clicked())
    return button


def attach_menu(button: QToolButton) -> QMenu:
    """A new menu that a click on `button` opens."""
    menu = QMenu(button)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return menu


def show_name(button: QToolButton, shown: bool) -> None:
    """Show or hide a button's name beside its icon."""
    styles = Qt.ToolButtonStyle
    button.setToolButtonStyle(
        styles.ToolButtonTextBesideIcon if shown else styles.ToolButtonIconOnly
    )


def push_button(name: str, tip: str, clicked: Callable[[], Any], role: str = "") -> QPushButton:
    button = QPushButton(name, autoDefault=True)  # so that Enter presses it too
    button.setProperty("role", role)
    explain(button, name, tip)
    button.clicked.connect(clicked)
    return button


def check_box(name: str, tip: str, clicked: Callable[..., Any]) -> QCheckBox:
    box = QCheckBox(name)
    explain(box, name, tip)
    box.clicked.connect(clicked)
    return box


def drop_down(name: str, tip: str, letters: int = 0) -> QComboBox:
    """As wide as its entries, or as `letters`, however long a class's name may be."""
    box = QComboBox()
    policies = QComboBox.SizeAdjustPolicy
    box.setSizeAdjustPolicy(policies.AdjustToContents)
    if letters:
        box.setSizeAdjustPolicy(policies.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(letters)
        box.setMaxVisibleItems(16)
        box.setStyleSheet("QComboBox { combobox-popup: 0; }")  # a list that scrolls
    explain(box, name, tip)
    return box


def fill(box: QComboBox, entries: Sequence[str], current: int) -> None:
    """Leaves a list that is open alone, unless its entries have changed."""
    if list(entries) != [box.itemText(k) for k in range(box.count())]:
        box.clear()
        box.addItems(list(entries))
    if box.currentIndex() != current:
        box.setCurrentIndex(current)


def typed_number(text: str) -> str:
    """A number as typed on any keyboard, with a comma or a point, as Python spells it."""
    plain = unicodedata.normalize("NFKC", text).strip()
    return plain.replace(",", ".").replace("。", ".").replace("−", "-")


def parse_number(text: str) -> float:
    try:
        value = float(typed_number(text))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise UserError(_("“{text}” is not a finite number.").format(text=text))
    return value


class NumberField(QLineEdit):
    """Takes a comma, a point and an exponent, and commits when editing ends."""

    committed = Signal(str)  # ready for `float`, or empty

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self.editingFinished.connect(self._commit)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(64), super().sizeHint().height())

    def show_value(self, value: float | None) -> None:
        if not self.isModified():  # never overwrite what is being typed
            self.setText("" if value is None else f"{value:.10g}")

    def event(self, event: QEvent) -> bool:
        if _is_for_the_window(event, self):
            self._commit()
            return False
        return super().event(event)

    def _commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.committed.emit(typed_number(self.text()))
            self.selectAll()


class CountField(QSpinBox):
    """A spin box that leaves the window's shortcuts alone, as a NumberField does."""

    def event(self, event: QEvent) -> bool:
        return not _is_for_the_window(event, self.lineEdit()) and super().event(event)


def _is_for_the_window(event: QEvent, field: QLineEdit) -> bool:
    """Whether a key that a field would claim should stay a shortcut."""
    if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
        return False
    if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_R):  # no number has these
        return True
    keys = QKeySequence.StandardKey
    steps = event.matches(keys.MoveToNextChar) or event.matches(keys.MoveToPreviousChar)
    undoes = event.matches(keys.Undo) or event.matches(keys.Redo)
    just_entered = field.selectedText() == field.text()
    return not field.isModified() and (undoes or (steps and just_entered))


class Readout(QWidget):
    """A line of plain text that may change every frame: unlike a label, it never moves others.

    With colours or markers, it is a legend.
    """

    def __init__(self, colour: str | None = None, right: bool = False, bold: bool = False) -> None:
        super().__init__()
        if bold:
            self.setStyleSheet("font-weight: bold")
        self._colour = QColor(colour or theme().ink)
        self._right = right
        self.entries: Sequence[LegendEntry] = ()
        self._versions: Sequence[Sequence[LegendEntry]] = [()]
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height() + 4)

    def text(self) -> str:
        return "  ".join(text for _sign, text in self.entries)

    def setText(self, *versions: str) -> None:
        self.set_entries(*([(None, text)] for text in versions))

    def set_entries(self, *versions: Sequence[LegendEntry]) -> None:
        """Show the first version that fits, or else the last."""
        self._versions = versions
        fitting = (v for v in versions[:-1] if self.width_of(v) <= self.width())
        entries = next(fitting, versions[-1])
        if entries != self.entries:
            self.entries = entries
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_entries(*self._versions)

    def width_of(self, entries: Sequence[LegendEntry]) -> int:
        return sum(self._widths(entries))

    def _widths(self, entries: Sequence[LegendEntry]) -> list[int]:
        advance = self.fontMetrics().horizontalAdvance
        swatch = theme().px(23)
        return [advance(text) + (swatch if sign else 2) for sign, text in entries]

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:  # the whole text, in case it was cut
            self.setToolTip(rich_tip(self.text()))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        px = theme().px
        height = self.height()
        widths = self._widths(self.entries)
        x = max(0, self.width() - sum(widths)) if self._right else 0
        with QPainter(self) as painter:
            for (sign, text), width in zip(self.entries, widths, strict=True):
                left = x + (px(15) if sign else 0)
                if isinstance(sign, Marker):
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    sign.draw(painter, x + px(6), height / 2)
                elif sign:
                    painter.fillRect(x, height // 2 - 1, px(10), px(4), QColor(sign))
                painter.setPen(self._colour)
                room = self.width() - left
                if x + width > self.width():
                    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
                painter.drawText(left, 0, room, height, Qt.AlignmentFlag.AlignVCenter, text)
                x += width


def keep_focus_on_click(root: QWidget) -> None:
    """Controls take the focus from Tab only, so Space and the arrows still work after a click."""
    for child in root.findChildren(QWidget):
        if isinstance(child, QAbstractButton | QComboBox | QSlider):
            child.setFocusPolicy(Qt.FocusPolicy.TabFocus)
