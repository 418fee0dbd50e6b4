"""Whether a used window is like a fresh one. It knows Qt's widgets, and none of the app's own."""

import time
from collections import Counter

from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QGraphicsTextItem,
    QGraphicsView,
    QScrollBar,
    QWidget,
)

_PROPERTIES = ("text", "plainText", "currentText", "value", "checked", "enabled")
_ROWS = 5  # of each table
_NOT_IN_A_FILE = ("tool", "label", "value", "radius", "snap", "presented_sidebar", "studies")


class Leak(AssertionError):
    pass


def _state(window):
    controller = window.controller
    experiment, origin = controller.document.shown
    for number, run in enumerate((experiment.run, *experiment.pins)):
        yield from ((number, *each) for each in vars(run.settings).items())
        yield number, "steps", run.state.step, run.head.step, run.stop_reason
        dataset = run.dataset
        points = dataset.pixels.fingerprints() if dataset.picture else dataset.points
        arrays = (run.state.parameters, points, dataset.labels)
        yield number, "arrays", *(hash(array.tobytes()) for array in arrays)
    yield "compared", experiment.lineup.chosen, sorted(experiment.lineup.varied or ())
    yield "visit", controller.document.visit
    yield "beside the run", experiment.drafts, experiment.automatic_rate
    yield "window", window.windowTitle(), window.isWindowModified(), window.size().toTuple()
    yield "origin", origin.path, origin.table, origin.typed, origin.example
    yield "clock", controller.clock.playing, controller.clock.speed, controller.selection.row
    yield "locks", controller.locks.challenge is None, controller.locks.awaits_answer
    yield from controller.view.options._asdict().items()


def place_in(window):
    """What a file must bring back: the runs, and the view but for the drawing tools."""
    controller = window.controller
    lineup, options = controller.clock.lineup, controller.view.options._asdict()
    runs = [(run.settings, run.state.step, run.head.step) for run in lineup.runs]
    facts = {name: value for name, value in options.items() if name not in _NOT_IN_A_FILE}
    facts |= {"runs": repr(runs), "chosen": lineup.chosen, "varied": lineup.varied}
    if not lineup.run.dataset.picture:  # no choice of columns means the most telling ones
        facts["plotted"] = controller.view.options.cut(lineup.run.problem).columns
    return {*facts.items(), ("point", controller.selection.row)}


def _shown_by(widget):
    yield {name: value for name in _PROPERTIES if (value := widget.property(name)) is not None}
    paints_text = widget.property("text") is None and hasattr(widget, "text")
    if paints_text and not isinstance(widget, QAbstractItemView):
        yield widget.text()
    if isinstance(widget, QGraphicsView):
        items = [item for item in widget.scene().items() if item.isVisible()]
        yield sorted(item.toPlainText() for item in items if isinstance(item, QGraphicsTextItem))
        yield sum(len(item.xData) > 0 for item in items if getattr(item, "xData", None) is not None)
    elif isinstance(widget, QAbstractItemView) and (model := widget.model()):
        rows, columns = range(min(model.rowCount(), _ROWS)), range(model.columnCount())
        yield model.rowCount(), [model.index(r, c).data() for r in rows for c in columns]


def _name_of(widget):
    kinds = []
    while widget.parentWidget():
        kinds.append(widget.accessibleName() or type(widget).__name__)
        widget = widget.parentWidget()
    return " / ".join(reversed(kinds))


def facts_about(window):
    facts = list(_state(window))
    for widget in window.findChildren(QWidget):
        is_scenery = type(widget) in (QWidget, QScrollBar)
        if widget.isVisible() and widget.window() is window and not is_scenery:
            facts.append((_name_of(widget), *_shown_by(widget)))
    for action in window.commands.findChildren(QAction):
        facts.append((action.text(), action.isChecked(), action.isEnabled()))
    return Counter(map(repr, facts))


def expect_alike(used, fresh, patience):
    """Frames and jobs take their time, so a difference counts only if it stays."""
    for window in (used, fresh):  # where the keys and the pointer are is no part of an experiment
        window.setFocus()
        for widget in window.findChildren(QWidget):
            QApplication.sendEvent(widget, QEvent(QEvent.Type.Leave))
        window.controller.clock.refresh()
    deadline = time.monotonic() + patience
    while True:
        QTest.qWait(20)
        settled = used.controller.clock.idle and fresh.controller.clock.idle
        ours, theirs = facts_about(used), facts_about(fresh)
        if settled and ours == theirs:
            return
        if time.monotonic() > deadline:
            lines = [f"only used: {fact}" for fact in ours - theirs]
            lines += [f"only fresh: {fact}" for fact in theirs - ours]
            raise Leak("\n".join(lines) or "a window does not come to rest")
