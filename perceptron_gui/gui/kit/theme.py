"""Colours and sizes. Widgets read them when built, so a change of theme rebuilds the window."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

# After Okabe and Ito's colour-blind-safe palette, with two colours from Paul Tol's.
CLASS_COLOURS = (
    *("#1f7fc4", "#e8850c", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d5430a", "#b8a800", "#7d5fc7", "#882255", "#808080"),
)
CLASS_SHAPES = ("o", "t1", "s", "d", "t", "p", "star", "h", "+", "x")  # pyqtgraph's symbols

# Left to itself, an English system may draw Chinese with a Japanese font, whose shapes differ.
_CHINESE_FONTS = ("Noto Sans CJK SC", "Source Han Sans SC", "Microsoft YaHei", "PingFang SC")
_SYMBOL_FONT = "Segoe UI Symbol"  # the Chinese fonts of Windows lack ▾
_TEXT_PIXELS = 13
_PRESENTATION_SCALE = 1.3


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str  # behind plots, fields and tables
    ink: str
    muted: str
    rule: str  # borders and grid lines
    accent: str
    on_accent: str
    tint: str  # a pale accent, for selections
    danger: str
    good: str
    curves: tuple[str, ...]  # for things that are not classes and have no order, such as parameters
    runs: tuple[str, ...]  # each shows on the `terrain`
    terrain: tuple[str, ...]  # from the lowest loss to the highest
    ramp: tuple[str, str, str]  # for layers
    presenting: bool = False

    @property
    def scale(self) -> float:
        return _PRESENTATION_SCALE if self.presenting else 1.0

    @property
    def dark(self) -> bool:
        return self.window == DARK.window

    def px(self, size: float) -> int:
        """`size` pixels, enlarged in presentation mode."""
        return round(size * self.scale)

    def curve(self, index: int) -> str:
        return self.curves[index % len(self.curves)]

    def run(self, place: int) -> str:
        return self.runs[place % len(self.runs)]

    def pen(self, colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
        """A pen whose width is in pixels. Up to 1 it stays a hairline, which is much faster."""
        pen = QPen(QColor(colour), width * self.scale**2 if width > 1 else width)
        pen.setCosmetic(width <= 1)
        pen.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        return pen


LIGHT = Theme(
    window="#f3f4f7",
    paper="#ffffff",
    ink="#1d2330",
    muted="#5d6677",
    rule="#d9dde5",
    accent="#4f46e5",
    on_accent="#ffffff",
    tint="#e4e3fb",
    danger="#c62828",
    good="#1b7f4b",
    curves=(
        *("#4f46e5", "#0d9488", "#db2777", "#b7791f", "#0284c7"),
        *("#65a30d", "#9333ea", "#dc2626", "#475569", "#92400e"),
    ),
    runs=(
        *("#db2777", "#d97706", "#4338ca", "#0f766e", "#111827", "#9333ea"),
        *("#0369a1", "#4d7c0f", "#92400e", "#e11d48", "#64748b", "#a16207"),
    ),
    terrain=("#fffbd0", "#d5efb4", "#96d6b9", "#69b9d2", "#6f93d4"),
    ramp=("#38c3c0", "#5a6ff0", "#2a1560"),
)
DARK = Theme(
    window="#15181f",
    paper="#1e222b",
    ink="#e8eaf0",
    muted="#a0a8b8",
    rule="#373d4a",
    accent="#918cff",
    on_accent="#12141a",
    tint="#35355e",
    danger="#ff7b72",
    good="#56d391",
    curves=(
        *("#918cff", "#2dd4bf", "#f472b6", "#fbbf24", "#38bdf8"),
        *("#a3e635", "#d8a4fe", "#f87171", "#cbd5e1", "#d6a77a"),
    ),
    runs=(
        *("#f472b6", "#fbbf24", "#b4b0ff", "#5eead4", "#f8fafc", "#e0a8ff"),
        *("#7dd3fc", "#bef264", "#d6a77a", "#fda4af", "#b6c2d2", "#fde68a"),
    ),
    terrain=("#6f7d3a", "#35765a", "#1f5d72", "#253f7c", "#27245c"),
    ramp=("#12908d", "#7f8cff", "#f3e8ff"),
)

_current = LIGHT


def theme() -> Theme:
    return _current


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def paper_behind(widget: QWidget) -> None:
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.Window, QColor(_current.paper))
    widget.setPalette(palette)
    widget.setAutoFillBackground(True)


def icon(name: str, colour: str | None = None) -> QIcon:
    """A picture from resources/icons."""
    return _icon(name, colour or _current.ink, _current)


@cache
def _icon(name: str, colour: str, t: Theme) -> QIcon:
    shape = QSvgRenderer((files("perceptron_gui.resources") / "icons" / f"{name}.svg").read_bytes())
    inks = {QIcon.Mode.Normal: QColor(colour), QIcon.Mode.Disabled: faded(t.muted, 0.4)}
    made = QIcon()
    for mode, ink in inks.items():
        for side in (t.px(18), 2 * t.px(18)):
            picture = QPixmap(side, side)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                shape.render(painter)
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                painter.fillRect(picture.rect(), ink)
            made.addPixmap(picture, mode)
    return made


def apply_theme(dark: bool = False, presenting: bool = False) -> None:
    global _current
    _current = chosen = replace(DARK if dark else LIGHT, presenting=presenting)
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if not app.styleSheet():
        app.setStyle("Fusion")
    font = QFont(app.font())
    font.setFamilies([QFontInfo(font).family(), *_CHINESE_FONTS, _SYMBOL_FONT])
    font.setPixelSize(chosen.px(_TEXT_PIXELS))
    app.setFont(font)
    app.setPalette(_palette(chosen))
    app.setStyleSheet(_style_sheet(chosen) + _outlines(chosen))


def _palette(t: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(t.paper), QColor(t.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, t.ink),
        ((role.Base, role.ToolTipBase), t.paper),
        ((role.AlternateBase,), t.window),
        ((role.PlaceholderText,), t.muted),
        ((role.Highlight, role.Link, role.Accent), t.accent),
        ((role.HighlightedText,), t.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(t.muted, 0.6))
    return palette


def _tick_file(t: Theme) -> str:
    name = "tick-dark.svg" if t.dark else "tick-light.svg"
    return str(files("perceptron_gui.resources") / "icons" / name).replace("\\", "/")


def _outlines(t: Theme) -> str:
    """Fusion chooses its outlines by the system's theme, which need not be the app's."""
    return f"""
    QCheckBox::indicator {{ width: {t.px(12)}px; height: {t.px(12)}px;
        border: 1px solid {t.muted}; border-radius: 2px; background: {t.paper}; }}
    QCheckBox::indicator:checked {{
        background: {t.accent}; border-color: {t.accent}; image: url("{_tick_file(t)}"); }}
    QCheckBox::indicator:disabled {{ border-color: {t.rule}; }}
    QCheckBox::indicator:checked:disabled {{ background: {t.rule}; }}
    QCheckBox::indicator:focus {{ border-color: {t.ink}; }}
    NumberField, .QLineEdit {{ border: 1px solid {t.rule}; border-radius: 3px; padding: 2px; }}
    NumberField:focus, .QLineEdit:focus {{ border-color: {t.accent}; }}
    QSpinBox > .QLineEdit {{ border: none; padding: 0; }}
    QSlider {{ min-height: 16px; }}
    QSlider::groove {{ height: 4px; background: {t.rule}; border-radius: 2px; }}
    QSlider::sub-page {{ background: {t.accent}; border-radius: 2px; }}
    QSlider::handle {{ width: 14px; margin: -5px 0; background: {t.muted}; border-radius: 7px; }}
    QSlider::handle:hover, QSlider::handle:focus {{ background: {t.ink}; }}
    """


def _style_sheet(t: Theme) -> str:
    return f"""
    QToolTip {{ color: {t.ink}; background: {t.paper}; border: 1px solid {t.rule}; padding: 4px; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; }}
    QToolButton:hover {{ background: {t.rule}; }}
    QToolButton:checked {{ background: {t.tint}; }}
    QToolButton:focus {{ border-color: {t.accent}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton[role="primary"], QPushButton[role="primary"] {{
        background: {t.accent}; color: {t.on_accent}; font-weight: bold;
        border: 1px solid {t.accent}; border-radius: 5px; padding: 4px 12px; }}
    QToolButton[role="primary"]:focus, QPushButton[role="primary"]:focus {{
        border-color: {t.ink}; }}
    QPushButton[role="primary"]:disabled {{
        background: {t.rule}; border-color: {t.rule}; color: {t.muted}; }}
    QToolButton[role="switch"] {{ background: {t.paper}; border-color: {t.rule}; padding: 2px; }}
    QToolButton[role="switch"]:checked {{ background: {t.tint}; border-color: {t.accent}; }}
    QToolButton[role="switch"]:hover, QToolButton[role="switch"]:focus {{ border-color: {t.ink}; }}
    QToolButton[role="fold"] {{ color: {t.muted}; background: none; padding: 1px; }}
    QToolButton[role="tab"] {{ color: {t.muted}; border: none; border-radius: 0; padding: 0;
        border-bottom: 2px solid transparent; }}
    QToolButton[role="tab"]:checked {{
        color: {t.accent}; background: {t.paper}; border-color: {t.accent}; }}
    QToolButton[role="tab"]:focus {{ background: {t.tint}; }}
    QToolButton[role="phase"] {{ padding: 0; margin: 1px; border-color: {t.rule}; }}
    QToolButton[role="phase"]:checked {{ color: {t.accent}; border-color: {t.tint}; }}
    QToolButton[role="phase"]:focus {{ border-color: {t.accent}; }}
    QToolButton[role="stepper"] {{ padding: 0; }}
    QToolButton[role="link"] {{ color: {t.accent}; background: {t.tint}; }}
    QToolButton[role="add"] {{ color: {t.accent}; padding: 0; }}
    QToolButton[role="add"]:disabled {{ color: {t.muted}; }}
    QToolButton[role="link"]:hover {{ border-color: {t.accent}; }}
    QToolButton[role="picture"] {{ background: {t.paper}; padding: 0; border-color: {t.rule}; }}
    QToolButton[role="picture"]:hover, QToolButton[role="picture"]:focus {{
        border-color: {t.ink}; }}
    QToolButton[role="picture"]:checked {{ border: 2px solid {t.accent}; }}
    QLabel[changed="true"], QCheckBox[changed="true"] {{ color: {t.accent}; }}
    QLineEdit:disabled {{ background: {t.window}; border: 1px solid {t.rule}; }}
    QFrame[role="visit"] {{ background: {t.tint}; margin-bottom: 4px; }}
    QFrame[role="card"] {{ background: {t.window}; border-radius: 6px; }}
    QLabel[role="heading"] {{ font-weight: bold; }}
    QLabel[role="changed"] {{
        color: {t.accent}; font-weight: bold; border-top: 1px solid {t.rule}; qproperty-indent: 0;
    }}
    QLabel[role="note"] {{ color: {t.muted}; }}
    QLabel[role="error"] {{ color: {t.danger}; }}
    QFrame[role="toast"] {{ background: {t.ink}; border-radius: 6px; }}
    QFrame[role="toast"] QLabel {{ color: {t.paper}; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QTableView {{ gridline-color: {t.rule}; border: 1px solid {t.rule};
        selection-background-color: {t.tint}; selection-color: {t.ink}; }}
    """
