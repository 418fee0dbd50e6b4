"""Help → About: the version, and the licences of what the app is built with."""

import platform
import sys
from importlib.metadata import version
from pathlib import Path

import numpy
import pyqtgraph
from PySide6.QtCore import QSize, Qt, qVersion
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import column, label
from perceptron_gui.i18n import _


def _notices() -> Path | None:
    """Downloads carry the file. After `pip install`, each package has its own licence."""
    paths = (Path(sys.prefix, up, "THIRD-PARTY-NOTICES.txt") for up in (".", ".."))
    return next((path for path in paths if path.is_file()), None)


def show_about(window: QWidget) -> None:
    built = _("Built with Python {python}, Qt {qt}, NumPy {numpy} and pyqtgraph {pyqtgraph}.")
    versions = {"numpy": numpy.__version__, "pyqtgraph": pyqtgraph.__version__}
    licences = _(
        "Qt and PySide6 are used under the GNU Lesser General Public License (LGPL), version 3. "
        "The icons are Material Design Icons, under the Apache License 2.0."
    )
    digits = _(
        "The digits are adapted from MNIST (Yann LeCun, Corinna Cortes and Christopher Burges, "
        "CC BY-SA 3.0) and from Pen-Based Recognition of Handwritten Digits (E. Alpaydin and "
        "F. Alimoglu, CC BY 4.0)."
    )
    lines = (
        label(f"Perceptron GUI {version('perceptron-gui')}", "heading"),
        label(built.format(python=platform.python_version(), qt=qVersion(), **versions), wrap=True),
        label(licences, "note", wrap=True),
        label(digits, "note", wrap=True),
    )
    for line in lines:
        line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        line.setMinimumWidth(theme().px(440))
    dialog, buttons = _dialog(window, _("About Perceptron GUI"), *lines)
    if notices := _notices():
        button = buttons.addButton(_("Licences"), QDialogButtonBox.ButtonRole.ActionRole)
        button.clicked.connect(lambda: _show_notices(dialog, notices))
    dialog.show()


def _show_notices(about: QDialog, notices: Path) -> None:
    text = QPlainTextEdit(notices.read_text("utf-8-sig", errors="replace"), readOnly=True)
    text.setAccessibleName(_("Licences"))
    dialog, _buttons = _dialog(about, _("Licences"), text)
    dialog.resize(QSize(theme().px(760), theme().px(560)).boundedTo(about.screen().availableSize()))
    dialog.show()


def _dialog(parent: QWidget, title: str, *parts: QWidget) -> tuple[QDialog, QDialogButtonBox]:
    dialog = QDialog(parent, modal=True)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(*parts, buttons, margin=14, spacing=10))
    return dialog, buttons
