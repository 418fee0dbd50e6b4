import gc
import os

import pytest
from PySide6.QtCore import QEvent, QStandardPaths, QTimer
from PySide6.QtGui import QCursor, QFontDatabase, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from perceptron_gui.gui.app import open_window
from perceptron_gui.gui.kit.theme import apply_theme
from perceptron_gui.gui.language import apply_language
from perceptron_gui.gui.process import application
from tests.gui.driver import Driver, dispose_of
from tests.gui.learner import Learner
from tests.gui.panels.on_pad import OnPad


@pytest.fixture(scope="session")
def _application(qapp):
    application()
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _isolated(_application, tmp_path, monkeypatch):
    """Preferences of its own, garbage collection on this thread only, and no widget left over."""
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(tmp_path / "config"))
    gc.disable()
    before, pointer = _parentless_widgets(), QCursor.pos()
    yield
    _release_mouse()
    QCursor.setPos(pointer)  # the offscreen pointer would stay where a test hovered
    for _pass in range(2):  # deleting a plot asks for the deletion of its menu
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    apply_language("en")
    apply_theme()
    assert not _parentless_widgets() - before, "these widgets outlived the test"


def _release_mouse():
    """QTest's double-click leaves the button down, and the next test's hover would be a drag."""
    spare = QWidget()
    for button in QApplication.mouseButtons():
        QTest.mouseRelease(spare, button)
    spare.deleteLater()


def _parentless_widgets():
    return {repr(widget) for widget in QApplication.topLevelWidgets() if not widget.parent()}


@pytest.fixture(autouse=True)
def _no_unanswered_question(_isolated):
    """It would wait for ever, out of the reach of pytest's time limit."""
    seen, unanswered = [], []

    def look():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            if any(box is earlier for earlier in seen):
                unanswered.append(box.text())
                box.close()
            seen.append(box)

    timer = QTimer(interval=3000)
    timer.timeout.connect(look)
    timer.start()
    yield
    timer.stop()
    assert not unanswered


@pytest.fixture
def window(_isolated, qtbot):
    window = open_window("en")
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.activateWindow()
    yield window
    dispose_of(window)


@pytest.fixture
def user(window, qtbot):
    driver = Driver(window, qtbot)
    driver.settle()
    return driver


@pytest.fixture
def learner(user):
    return Learner(user)


@pytest.fixture
def path(tmp_path):
    markup = "&amp;" if os.name == "nt" else "<b>&"  # Windows allows no < or > in a name
    return tmp_path / f"我的 {markup}.perceptron"


@pytest.fixture
def drawn(user):
    user.click_at(2.5, -2.5)
    user.settle()
    assert len(user.run.dataset) == 201
    return user


@pytest.fixture
def pad(user):
    """The window on the built-in digits."""
    user.set("name", "digits")
    user.settle()
    return OnPad(user)


@pytest.fixture
def second_window(window):
    other = open_window("en")
    yield other
    dispose_of(other)


@pytest.fixture
def chinese_font(monkeypatch):
    """The text can be checked on a machine that could not draw it."""
    monkeypatch.setattr(QFontDatabase, "families", lambda *system: ["Noto Sans CJK SC"])


@pytest.fixture
def start(qtbot):
    """Starts the app, as often as a test likes."""
    windows = []

    def started(code=None):
        windows.append(window := open_window(code))
        with qtbot.waitActive(window):
            window.activateWindow()
        user = Driver(window, qtbot)
        user.settle()
        return user

    yield started
    for window in windows:
        dispose_of(window)


@pytest.fixture
def painted(monkeypatch):
    """Collects the text that widgets paint for themselves."""
    texts, draw = set(), QPainter.drawText

    def record(painter, *arguments):
        texts.update(each for each in arguments if isinstance(each, str))
        return draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", record)
    return texts
