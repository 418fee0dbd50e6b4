"""What every process that draws needs first."""

import sys
from importlib.resources import files

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from perceptron_gui.gui.kit.theme import apply_theme


def application(*qt_options: str) -> QApplication:
    """The process, made ready for the window or for pictures without one."""
    app = QApplication.instance() or QApplication(["perceptron-gui", *qt_options])
    assert isinstance(app, QApplication)
    app.setWindowIcon(QIcon(str(files("perceptron_gui.resources") / "icon.svg")))
    threadpool_limits(1)  # leaves a core for the window
    sys.setswitchinterval(2e-4)  # or a busy thread holds up each call from Qt for 5 ms
    apply_theme()
    return app
