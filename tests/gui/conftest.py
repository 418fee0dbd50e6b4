import gc

import pytest
from PySide6.QtCore import QEvent, QStandardPaths
from PySide6.QtWidgets import QApplication

from perceptron_gui.gui.app import application, open_window
from perceptron_gui.gui.kit.theme import apply_theme
from perceptron_gui.gui.language import apply_language
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def _application(qapp):
    application()
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _isolated(_application, tmp_path, monkeypatch):
    """Preferences of its own, and garbage collection on this thread only."""
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(tmp_path / "config"))
    gc.disable()
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    apply_language("en")
    apply_theme()


@pytest.fixture
def window(_isolated, qtbot):
    window = open_window("en")
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.activateWindow()
    yield window
    window.controller.close()
    window.hide()
    window.deleteLater()


@pytest.fixture
def user(window, qtbot):
    driver = Driver(window, qtbot)
    driver.settle()
    return driver
