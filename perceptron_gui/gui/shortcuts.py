"""The sheet of keys and mouse gestures."""

import html
from collections.abc import Collection, Iterator

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMainWindow, QMenu, QTextBrowser

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import column, row
from perceptron_gui.gui.layout.panel_area import PAD_TITLE
from perceptron_gui.i18n import _, with_key_names


def _on_the_plot() -> list[tuple[str, str]]:
    return [
        (_("Click"), _("Add a point, or select one")),
        (_("Right-click"), _("Add a point of the other class")),
        (_("Drag"), _("Draw points, or move a point or the line's handle")),
        (_("Shift+drag"), _("Move the view")),
        (_("Wheel, pinch, + and −"), _("Zoom")),
        ("0 … 9", _("Choose a class")),
        (_("Shift+arrows"), _("Move the cursor")),
        ("Enter", _("Use the tool at the cursor")),
        ("Shift+Enter", _("Use the tool with the other class")),
        ("Delete", _("Erase the selected point")),
        (_("Ctrl+arrows"), _("Move the view")),
        ("Tab", _("Go to the next control")),
    ]


def _on_the_pad() -> list[tuple[str, str]]:
    return [
        (_("Drag"), _("Draw on the pad")),
        (_("Right-click"), _("Empty the pad")),
        (_("Click"), _("Follow a picture of the gallery in every view")),
        (_("Shift+arrows"), _("Move in the gallery")),
        ("Delete", _("Remove the selected picture")),
        ("Esc", _("Go back to your drawing")),
        ("Tab", _("Go to the next control")),
    ]


def _in_the_views() -> list[tuple[str, str]]:
    return [
        (_("Drag"), _("Change a weight; hold Shift for small changes")),
        (_("Wheel"), _("Change the selected weight")),
        (_("Shift+arrows"), _("Move in the network or the loss surface")),
        (_("A number, Enter"), _("Set the selected weight; Tab goes to the next")),
        (_("Ctrl+arrows"), _("Change the selected weight by 0.1")),
        ("Esc", _("Clear the selection")),
        ("Page Down, Page Up", _("Go through the phases, and the scenes of a lecture")),
        ("Enter", _("Show a compared run")),
        ("O", _("Sort the compared runs")),
        (with_key_names("Ctrl+C"), _("Copy a table")),
    ]


def _table(title: str, rows: list[tuple[str, str]]) -> str:
    cells = "".join(
        f"<tr><td style='color:{theme().accent}; white-space:nowrap; padding-right:10px'>"
        f"{html.escape(keys)}</td><td>{html.escape(what)}</td></tr>"
        for keys, what in rows
    )
    return f"<h4>{html.escape(title)}</h4><table>{cells}</table>" if rows else ""


def _keyed(menu: QMenu, left_out: Collection[QAction], name: str = "") -> Iterator[tuple[str, str]]:
    """An entry of a submenu follows the submenu's name."""
    # Not `action.menu()`: PySide6 6.10 then takes the menu for deleted when `action` is let go.
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        if submenu := submenus.get(action):
            yield from _keyed(submenu, left_out, f"{action.iconText()} › ")
        elif action in left_out:
            continue
        elif keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield keys, name + action.iconText()


def _menu_table(menu: QMenu, left_out: Collection[QAction] = ()) -> str:
    return _table(menu.menuAction().iconText().split("(")[0], list(_keyed(menu, left_out)))


class ShortcutSheet(QDialog):
    def __init__(
        self,
        window: QMainWindow,
        menus: dict[str, QMenu],
        pictures: bool = False,
        left_out: Collection[QAction] = (),
    ) -> None:
        """`left_out` are the commands that this kind of data has no use for."""
        super().__init__(window)
        self.setWindowTitle(_("Keyboard and mouse"))
        if pictures:
            gestures = _table(_(PAD_TITLE), _on_the_pad())
        else:
            gestures = _table(_("On the plot"), _on_the_plot())
        pages = (
            gestures + _menu_table(menus["train"]),
            _menu_table(menus["file"])
            + _menu_table(menus["edit"], left_out)
            + _menu_table(menus["lecture"]),
            _menu_table(menus["view"], left_out)
            + _table(_("In the views"), _in_the_views())
            + _menu_table(menus["help"]),
        )
        self.pages = [QTextBrowser() for _page in pages]
        for browser, page in zip(self.pages, pages, strict=True):
            browser.setHtml(page)
            browser.setAccessibleName(self.windowTitle())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(row(*self.pages, stretch=(4, 3, 3)), buttons, margin=10))
        self.resize(QSize(theme().px(1060), theme().px(540)).boundedTo(window.size() * 0.96))
