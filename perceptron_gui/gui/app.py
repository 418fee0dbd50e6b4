"""Starting the application."""

import faulthandler
import gc
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer

from perceptron_gui.error_log import where_logged
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.kit.dialogs import warn
from perceptron_gui.gui.kit.preferences import is_on, preferences
from perceptron_gui.gui.kit.theme import apply_theme
from perceptron_gui.gui.language import NO_FONT, apply_language, has_font, system_language
from perceptron_gui.gui.process import application
from perceptron_gui.gui.window import Window
from perceptron_gui.i18n import LANGUAGES, _


def collect_on_this_thread() -> GarbageCollector:
    """On a worker, the collector would destroy Qt objects. Its timer lets Python see Ctrl-C too."""
    return GarbageCollector(interval=0.25)


def open_window(language: str | None = None) -> Window:
    language = language or str(preferences().value("language"))
    language = language if language in LANGUAGES else system_language()
    apply_language(language if has_font(language) else "en")
    if is_on("dark") or is_on("presenting"):
        apply_theme(is_on("dark"), is_on("presenting"))
    window = Window()
    window.show()
    if not has_font(language):
        window.controller.notified.emit(NO_FONT)
    return window


def begin(window: Window, file: Path | Experiment | None, lesson: str | None) -> None:
    if isinstance(file, Experiment):  # from Python; recovery copies wait for the next usual start
        window.documents.open_experiment(file)
        return
    restored = window.documents.offer_recovery()
    if file and restored:
        message = _("Your work was restored, so {name} was not opened.")
        window.controller.notified.emit(message.format(name=file.name))
    elif file:
        window.documents.open_path(file)
    if lesson:
        window.tutor.start(lesson)


def report_errors(window: Window) -> None:
    """Without a console, the first also gets a dialog. Not each: a bug may come on every frame."""
    first = True

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        nonlocal first
        traceback.print_exception(error)
        text = _("Something went wrong ({error}). Your work is still here.")
        text = text.format(error=repr(error))
        window.controller.notified.emit(text)
        log = where_logged()
        if first and log:
            QTimer.singleShot(0, window, lambda: warn(window, "Perceptron GUI", f"{text}\n\n{log}"))
        first = False

    sys.excepthook = report


def launch(file: Path | Experiment | None, lesson: str | None, language: str | None) -> int:
    faulthandler.enable()
    app = application()
    collector = collect_on_this_thread()
    window = open_window(language)
    gc.freeze()  # what start-up made stays, so collections need not look at it
    report_errors(window)
    signal.signal(signal.SIGINT, lambda *_ignored: app.exit(0))
    app.aboutToQuit.connect(window.controller.close)

    QTimer.singleShot(0, window, lambda: begin(window, file, lesson))
    code = app.exec()
    collector.timer.stop()
    window.controller.close()
    return code
