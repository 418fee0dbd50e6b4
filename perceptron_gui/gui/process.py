"""What every process that draws needs first."""

import ctypes
import os
import sys
from importlib.resources import files

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from perceptron_gui.gui.kit.theme import apply_theme

# How Windows tells this program from other Pythons. Users' pins hold it, so it must never change.
APP_USER_MODEL_ID = "PerceptronGUI.Window"


def application(*qt_options: str) -> QApplication:
    """The process, made ready for the window or for pictures without one."""
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(APP_USER_MODEL_ID)
    _reach_fcitx_through_ibus()
    app = QApplication.instance() or QApplication(["perceptron-gui", *qt_options])
    assert isinstance(app, QApplication)
    app.setWindowIcon(QIcon(str(files("perceptron_gui.resources") / "icon.svg")))
    threadpool_limits(1)  # leaves a core for the window
    sys.setswitchinterval(2e-4)  # or a busy thread holds up each call from Qt for 5 ms
    apply_theme()
    return app


def _reach_fcitx_through_ibus() -> None:
    """PySide6 has no plug-in for the input method fcitx, but fcitx 5 also answers Qt's IBus one."""
    # Qt takes the first of these that works. With neither variable, it asks Wayland if it can.
    modules = os.environ.get("QT_IM_MODULES") or os.environ.get("QT_IM_MODULE")
    if "fcitx" not in (modules or os.environ.get("XMODIFIERS", "")):
        return
    os.environ["QT_IM_MODULES"] = f"{modules or 'wayland'};ibus"
    os.environ["IBUS_USE_PORTAL"] = "1"  # or the plug-in gives up unless IBus itself is installed
