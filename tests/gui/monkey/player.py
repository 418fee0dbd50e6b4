"""A seeded monkey that works every control of the real window. A move is a function of it."""

import gc
import random
from collections import Counter
from itertools import count

from PySide6.QtCore import QEvent
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.gui.app import open_window
from perceptron_gui.gui.window import Window
from perceptron_gui.panel_names import VIEWS
from tests.exercises import save_exercise
from tests.gui.driver import dispose_of
from tests.gui.ledger import Ledger
from tests.gui.likeness import expect_alike
from tests.gui.monkey import classroom_moves, data_moves, file_moves, run_moves, window_moves
from tests.gui.monkey.dialogs import Answerer
from tests.gui.monkey.hands import Hands
from tests.gui.monkey.pace import Patient
from tests.picture_files import write_folder

_AREAS = (classroom_moves, data_moves, file_moves, run_moves, window_moves)
_REPLACING = {move for area in _AREAS for move in area.REPLACING}  # which it often undoes at once


def _begin_paused(action, window):
    """A demonstration plays by itself, and two windows would never be at the same step."""
    action(window)
    window.controller.clock.set_playing(False)


def _give_usual_size(window):
    """What a window shows depends on its size, which is no part of an experiment."""
    for _pass in range(2):  # a window that was maximised gets its old size back late
        window.showNormal()
        window.resize(1366, 768)
        QTest.qWait(10)


def _furnish(folder):
    """With the files that its dialogs can open."""
    folder.mkdir()
    (folder / "table.csv").write_text(window_moves.TABLE, encoding="utf-8")
    save_exercise(folder / "exercise.perceptron", free=("hidden", "lr", "weights", "training"))
    write_folder(folder / "symbols", ["&零", "一"], each=3)
    for name in ("week 1", "第 2 周 & more"):  # for lectures
        (folder / name).mkdir()


class Monkey:
    """After each action, the ledger checks that nothing that it drew or typed is lost.

    After New, Open or an example, the window must be like a fresh one that did the same.
    """

    def __init__(self, seed, folder, pace=Patient):
        self.folder = folder / "files"  # a report must not find the recovery copies
        _furnish(self.folder)
        self.random = random.Random(seed)
        self.pace = pace()
        self.window = open_window("en")
        self.ledger = Ledger(self.folder)
        self.hands = Hands(self.random, self.pace)
        self.numbers = count(1)
        self.done = Counter()
        self.prefers_pictures = False
        self.starts_plainly = False  # never with a file or a lesson
        self.views = list(VIEWS)  # in one of which it looks for leaks
        self.answerer = Answerer(self)
        self._repeat = None  # the action with which this move started over
        self.pace.pause()

    @property
    def controller(self):
        return self.window.controller

    @property
    def area(self):
        return self.window.workspace.area

    def play(self, actions):
        move = None
        for number in range(actions):
            if move in _REPLACING and self.random.random() < 0.4:
                move = window_moves.undo
            else:
                weights = {m: weight for area in _AREAS for m, weight in area.moves(self).items()}
                move = self.random.choices(list(weights), weights.values())[0]
            self.do(move)
            if number % 100 == 0:
                gc.collect()

    def do(self, move):
        self.done[move.__name__] += 1
        run = self.controller.run
        # pytest shows this after a failure.
        print(move.__name__, self.window.windowTitle(), len(run.dataset), run.state.step)
        if not self.window.isActiveWindow():
            self.window.activateWindow()
        self.ledger.before(self.window)
        self.hands.edited = False
        self._repeat = None
        move(self)
        self._wait_for_the_answers()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.ledger.after(self.window, self.hands.edited)
        if self._repeat:
            self._compare_with_a_fresh_window(self._repeat)
        self.pace.let_train(self.controller.clock, self.random)

    def _wait_for_the_answers(self):
        while True:
            self.pace.pause()
            if not (QApplication.activeModalWidget() or QApplication.activePopupWidget()):
                return
            QTest.qWait(5)

    def stop(self):
        self.answerer.stop()
        dispose_of(self.window)
        self.pace.stop()

    def start_over(self, action):
        """`action` takes a window. The user may cancel it, or the file may be no experiment."""
        _give_usual_size(self.window)
        self.pace.pause()
        replaced = QSignalSpy(self.controller.editor.experiment_replaced)
        _begin_paused(action, self.window)
        started_over = replaced.count() > 0 and not self.window.lectures.active
        self._repeat = action if started_over else None
        return started_over

    def command(self, name):
        self.hands.trigger(self.window.commands.named[name], self.window)

    def open_view(self, name):
        self.command(name)
        self.pace.pause()
        return self.area.views.panel(name)

    def files(self):
        return sorted(self.folder.iterdir())

    def _compare_with_a_fresh_window(self, action):
        fresh, patience = Window(), self.ledger.patience
        try:
            fresh.show()
            _give_usual_size(fresh)
            _begin_paused(action, fresh)
            self.pace.pause()
            expect_alike(self.window, fresh, patience)
            view = self.random.choice(self.views)
            for window in (self.window, fresh):
                window.commands.named[view].trigger()
            self.pace.pause()
            expect_alike(self.window, fresh, patience)
        finally:
            dispose_of(fresh)
