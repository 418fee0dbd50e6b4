"""Answers whatever menu, question or dialog the monkey has opened."""

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox

from perceptron_gui.gui.lecture.dialog import LectureDialog
from perceptron_gui.gui.panel_parts.waiting import WaitDialog
from tests.gui.marks import Mark, text_fields
from tests.gui.monkey.hands import Button, Key, is_usable


class Answerer:
    def __init__(self, monkey):
        self._monkey = monkey
        self._random = monkey.random
        self._ledger = monkey.ledger
        self._pace = monkey.pace
        self.buttons = ("save", "discard", "cancel", "restore", "later")  # that it likes to press
        self._at_work = []  # no real key would reach these, nor a dialog that waits for a job
        self._timer = QTimer(interval=10)
        self._timer.timeout.connect(self._answer_soon)
        self._timer.start()

    def stop(self):
        self._timer.stop()

    def poke(self, dialog):
        self._ledger.see(dialog)
        fields = list(filter(is_usable, text_fields(dialog)))
        if fields and self._random.random() < 0.5:
            self._type_a_mark(self._random.choice(fields))
        else:
            self._monkey.hands.poke(dialog)

    def _type_a_mark(self, field):
        mark = Mark.numbered(next(self._monkey.numbers))
        self._ledger.typed(mark, field.window())
        field.selectAll()
        QTest.keyClicks(field, mark.text)
        if self._random.random() < (0.7 if isinstance(field.window(), LectureDialog) else 0.3):
            QTest.keyClick(field, Key.Key_Return)

    def _answer_soon(self):
        # From a timer of its own, because the answer may open the next dialog.
        QTimer.singleShot(0, self._timer, self._answer)

    def _answer(self):
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if isinstance(dialog, WaitDialog):
            if dialog.parent() is self._monkey.window and self._pace.cancels_a_wait():
                dialog.reject()
        elif not (popup or dialog) or not self._pace.is_ready():
            return
        elif popup:
            popup.close()
            if isinstance(popup, QMenu):
                self._monkey.hands.pick_from([popup], self._monkey.window)
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self._path_for(dialog)))
            dialog.done(self._random.random() < 0.8)
        elif isinstance(dialog, QMessageBox):
            liked = [each for each in dialog.buttons() if each.objectName() in self.buttons]
            button = self._random.choice(liked or dialog.buttons())
            self._ledger.answers.append((dialog.text(), button.objectName()))
            QTest.mouseClick(button, Button.LeftButton)
        elif dialog not in self._at_work and not dialog.findChild(WaitDialog):
            self._ledger.see(dialog)
            self._at_work.append(dialog)
            if self._random.random() < 0.1:
                dialog.close()
            else:
                self.poke(dialog)
            self._at_work.pop()

    def _path_for(self, dialog):
        monkey = self._monkey
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return monkey.folder / f"out{next(monkey.numbers)}"
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            return self._random.choice([path for path in monkey.files() if path.is_dir()])
        return self._random.choice(monkey.files())
