"""A seeded monkey that works every control of the real window, and answers its dialogs."""

import gc
import random
from collections import Counter
from itertools import count

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QSpinBox,
    QTableView,
    QWidget,
)

from perceptron_gui.gui import app
from perceptron_gui.gui.app import open_window
from perceptron_gui.gui.panel_parts.waiting import WaitDialog
from perceptron_gui.gui.window import Window
from perceptron_gui.i18n import _
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.panel_names import VIEWS
from tests.exercises import save_exercise
from tests.gui.answers import choose, submenu_of
from tests.gui.driver import turn_wheel
from tests.gui.ledger import KILLED, Ledger, LostWork, recovery_copies
from tests.gui.likeness import expect_alike
from tests.gui.marks import Mark, text_fields
from tests.gui.panels.on_pad import oblong_pictures, trace
from tests.shapes import SHAPES

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
TEXTS = ("0", "1", "2", "10", "30", "0.5", "0,03", "1e-3", "-1", "", "x", "1e300", "<b>=1", "3,4")
KEYS = (Key.Key_Space,) * 4 + (
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Return, Key.Key_Delete, Key.Key_Tab),
    *(Key.Key_E, Key.Key_Plus, Key.Key_Minus, Key.Key_1, Key.Key_2, Key.Key_Escape),
    *(Key.Key_W, Key.Key_W, Key.Key_PageUp, Key.Key_M, Key.Key_B),
)
REPLACEMENTS = ("change of data", "change of kept runs", "fix")
DIAGRAM_KEYS = (
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down),
    *(Key.Key_Right, Key.Key_F2, Key.Key_3, Key.Key_Minus, Key.Key_Return, Key.Key_Escape),
)
GALLERY_KEYS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Delete)
MODIFIERS = (Modifier.NoModifier, Modifier.ShiftModifier, Modifier.ControlModifier)
TABLE = "a;b;kind\n1;2;是\n2;1,5;否\n3;3;是\n4;;否\n5;1;否\n"


def _give_usual_size(window):
    """What a window shows depends on its size, which is no part of an experiment."""
    for _pass in range(2):  # a window that was maximised gets its old size back late
        window.showNormal()
        window.resize(1366, 768)
        QTest.qWait(10)


class Monkey:
    """After each action, the ledger checks that nothing that it drew or typed is lost.

    After New, Open or an example, the window must be like a fresh one that did the same.
    """

    def __init__(self, seed, folder):
        (folder := folder / "files").mkdir()  # a report must not find the recovery copies
        self.random, self.folder, self.done = random.Random(seed), folder, Counter()
        (folder / "table.csv").write_text(TABLE, encoding="utf-8")
        save_exercise(folder / "exercise.perceptron", free=("hidden", "lr", "weights", "training"))
        self.window, self.ledger = open_window("en"), Ledger(folder)
        self.buttons = ("save", "discard", "cancel", "restore", "later")  # that it likes to press
        self.starts_plainly = False  # never with a file or a lesson
        self._edited, self._numbers = False, count(1)
        self._at_work = []  # dialogs that are saving, when no real key would reach them
        self.views = list(VIEWS)  # in one of which it looks for leaks
        self._answering = QTimer(interval=20)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

    def play(self, actions, prefers_pictures=False):
        moves = {self.draw: 5, self.poke: 10, self.key: 3, self.menu: 3, self.undo: 2}
        moves |= {self.scrub: 1, self.pin: 0.7, self.compare_row: 1, self.other_data: 0.5}
        moves |= {self.enter_lesson: 0.5, self.lesson_button: 1, self.type_weight: 0.4}
        moves |= {self.name_class: 0.2, self.paste: 0.2, self.save: 0.4, self.open: 0.3}
        moves |= {self.close: 0.3, self.kill: 0.3, self.diagram: 4, self.layers: 2.5}
        moves |= {self.phase: 2, self.hidden_space: 1, self.arrange: 1}
        moves |= {self.other_shape: 1.2, self.example: 0.4, self.plot_controls: 1.5}
        moves |= {self.exercise: 0.4, self.exercise_button: 1, self.report: 0.1}
        moves |= {self.new: 0.4, self.form: 0.8, self.rename_class: 0.2}
        moves |= {self.pictures: 0.8}
        on_pictures = {self.add_drawing: 6, self.gallery: 5, self.class_row: 3, self.draw: 6}
        on_points = {self.pictures: 50} if prefers_pictures else {}
        replacing = (self.kill, self.paste, self.open, self.other_data, self.compare_row)
        replacing += (self.other_shape, self.example, self.exercise, self.new, self.pictures)
        move = None
        for number in range(actions):
            regrets = move in replacing and self.random.random() < 0.4
            now = moves | (on_pictures if self._shows_pictures() else on_points)
            move = self.undo if regrets else self.random.choices(list(now), now.values())[0]
            self.do(move)
            if number % 100 == 0:
                gc.collect()

    def do(self, move):
        self.done[move.__name__] += 1
        print(move.__name__, self.window.windowTitle())  # pytest shows it after a failure
        if not self.window.isActiveWindow():
            self.window.activateWindow()
        self.ledger.before(self.window)
        self._edited, self._repeat = False, None
        move()
        QTest.qWait(self.random.choice((1, 1, 1, 20)))
        while QApplication.activeModalWidget() or QApplication.activePopupWidget():
            QTest.qWait(5)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.ledger.after(self.window, self._edited)
        if self._repeat:
            self._compare_with_a_fresh_window(self._repeat)

    def _start_over(self, action):
        """`action` takes a window. The user may cancel it, or the file may be no experiment."""
        _give_usual_size(self.window)
        replaced = QSignalSpy(self.window.controller.editor.experiment_replaced)
        action(self.window)
        self._repeat = action if replaced.count() else None

    def _compare_with_a_fresh_window(self, action):
        fresh, patience = Window(), self.ledger.patience
        try:
            fresh.show()
            _give_usual_size(fresh)
            action(fresh)
            expect_alike(self.window, fresh, patience)
            view = self.random.choice(self.views)
            for window in (self.window, fresh):
                window.commands.named[view].trigger()
            expect_alike(self.window, fresh, patience)
        finally:
            fresh.controller.close()
            fresh.hide()
            fresh.deleteLater()

    def stop(self):
        self._answering.stop()
        self.window.controller.close()
        self.window.hide()
        self.window.deleteLater()

    def draw(self):
        area = self.window.workspace.area
        self._work(area.pictures.pad if self._shows_pictures() else area.boundary.canvas)

    def _shows_pictures(self):
        return self.window.controller.run.dataset.picture is not None

    def pictures(self):
        """Two digits, all ten, the user's own symbols, or a few oblong pictures as from a file."""
        sidebar, way = self.window.workspace.sidebar.pictures, self.random.randrange(4)
        if way == 0:
            self.window.controller.loader.load_data(oblong_pictures())
            return
        self._work(sidebar.tasks.buttons["pictures"])
        if way == 1:
            self._work(sidebar.draw_button)
        elif way == 2:
            self._work(sidebar.buttons["two-digits"])

    def add_drawing(self):
        panel = self.window.workspace.area.pictures
        trace(panel.pad, [[(self.random.random(), self.random.random()) for _place in range(4)]])
        classes = self.window.controller.run.dataset.classes
        self._work(self.random.choice(panel.classes.buttons[: len(classes)]))

    def gallery(self):
        gallery = self.window.workspace.area.pictures.gallery
        self.poke(gallery)
        QTest.qWait(5)
        self._work(gallery.matrix if gallery.matrix.isVisible() else gallery.grid.viewport())
        if self.random.random() < 0.5:
            QTest.keyClick(gallery.grid, self.random.choice(GALLERY_KEYS), Modifier.ShiftModifier)

    def class_row(self):
        self.poke(self.window.workspace.area.pictures.classes)

    def scrub(self):
        self._drag(self.window.workspace.timeline.slider)

    def undo(self):
        self._trigger(self.window.commands.named[self.random.choice(("undo", "undo", "redo"))])

    def pin(self):
        self.window.commands.named["pin"].trigger()

    def compare_row(self):
        tab = self._open_view("compare")
        QTest.mouseClick(tab.options.modes.buttons["pins"], Button.LeftButton)
        self._wait_for(tab.model)
        if self.window.controller.clock.pins:
            tab.pages.buttons["table"].click()
            self._wait_for(tab.model)
            cell = tab.table.model().index(self.random.randrange(len(tab.table.order)), 1)
            tab.table.scrollTo(cell)
            at = tab.table.visualRect(cell).center()
            QTest.mouseClick(tab.table.viewport(), Button.LeftButton, pos=at)
            self._wait_for(tab.model)

    def other_data(self):
        pictures = self.window.workspace.sidebar.pictures
        self._work(self.random.choice(list(pictures.buttons.values())))

    def other_shape(self):
        """Regression, or a table with one column or many."""
        make, _hidden = self.random.choice(list(SHAPES.values()))
        self.window.controller.loader.load_data(make())

    def example(self):
        def entries(window):
            actions = window.commands.menus["examples"].actions()
            submenus = [submenu_of(action, window) for action in actions]
            inside = [action for menu in submenus if menu for action in menu.actions()]
            return [a for a in actions + inside if a.text() and not submenu_of(a, window)]

        number = self.random.randrange(len(entries(self.window)))
        self._start_over(lambda window: entries(window)[number].trigger())

    def new(self):
        self._start_over(lambda window: choose(window, _("New")))

    def form(self):
        if (panel := self.window.exercises.panel) and self.random.random() < 0.7:
            QTest.mouseClick(panel.hand_in_button, Button.LeftButton)
        else:
            choose(self.window, _("Save as exercise…"))

    def rename_class(self):
        if not (self.window.controller.run.dataset.regression or self._points_are_locked()):
            self._edited = True
            tools = self.window.findChildren(QWidget)
            next(each for each in tools if hasattr(each, "rename_class")).rename_class()

    def _points_are_locked(self):
        return self.window.controller.locks.locked("points")

    def plot_controls(self):
        self.poke(self.window.workspace.area.slots["boundary"])

    def diagram(self):
        """Click, drag, turn the wheel or type on a weight, or on whatever else is there."""
        diagram = self._open_view("network").diagram
        modifier, way = self.random.choice(MODIFIERS), self.random.randrange(5)
        at = self._somewhere(diagram)
        if diagram.scene and self.random.random() < 0.8:
            line = diagram.line_of(self.random.choice(self._parameters_drawn(diagram)))
            edge = QPointF(*line[len(line) // 2])
            numbers = [t.box.center() for t in diagram.labels if t.parameter is not None]
            at = self.random.choice(
                [edge, *self.random.sample(numbers, len(numbers[:2]))]
            ).toPoint()
        if way == 0:
            self._drag(diagram, at)
        elif way == 1:
            turn_wheel(diagram, at, self.random.choice((-3, -1, 1, 40)), modifier)
        elif way == 2:
            QTest.mouseMove(diagram, at)
            QTest.mouseClick(diagram, Button.LeftButton, pos=at)
        elif way == 3:
            QTest.mouseDClick(diagram, Button.LeftButton, pos=at)
            QTest.mouseRelease(diagram, Button.LeftButton, pos=at)
        else:
            diagram.setFocus(Qt.FocusReason.TabFocusReason)
            for key in self.random.choices(DIAGRAM_KEYS, k=6):
                arrow = self.random.choice(MODIFIERS) if key in DIAGRAM_KEYS[:4] else MODIFIERS[0]
                QTest.keyClick(self.window.focusWidget() or diagram, key, arrow)
        if diagram.field.isVisible() and self.random.random() < 0.8:
            own = self._weights_are_own() and self.random.random() < 0.6
            self._type(diagram.field, repr(self._something_new()) if own else None)

    def _parameters_drawn(self, diagram):
        return diagram.neuron.parameters if diagram.neuron else range(diagram.scene.network.size)

    def layers(self):
        network = self._open_view("network")
        self.poke(
            self.random.choice((network.layer_controls.count, network.diagram, network.diagram))
        )

    def phase(self):
        network = self._open_view("network")
        self.poke(self.random.choice((network.foot, network.formulas)))

    def hidden_space(self):
        space = self._open_view("hidden")
        for _poke in range(3):
            self.poke(space)
            QTest.qWait(5)

    def arrange(self):
        """Maximise or hide a panel, or change the window's size."""
        named = self.window.commands.named
        names = [name for name in named if name.startswith(("show_", "maximise_"))]
        if self.random.random() < 0.3:
            self.window.resize(*self.random.choice(((1024, 600), (1366, 768), (700, 450))))
        else:
            named[self.random.choice([*names, *["reset_layout"] * 3])].trigger()

    def _open_view(self, name):
        self.window.commands.named[name].trigger()
        QTest.qWait(5)
        return self.window.workspace.area.views.panel(name)

    def enter_lesson(self):
        tutor = self.window.tutor
        tutor.start(self.random.choice(list(built_in())))
        if tutor.place and self.random.random() < 0.5:  # the challenge comes last
            for _stage in tutor.place.lesson.stages[tutor.place.index + 1 :]:
                tutor.go_on()

    def exercise(self):
        self._open_file("exercise.perceptron")

    def exercise_button(self):
        if panel := self.window.exercises.panel:
            self.poke(panel)

    def report(self):
        self.window.exercises.show_report(self.folder)
        if self.window.exercises.report:
            for _poke in range(3):
                self.poke(self.window.exercises.report)
            self.window.exercises.report.close()

    def lesson_button(self):
        if self.window.tutor.active:
            self.poke(self.window.tutor.panel)

    def type_weight(self):
        controller = self.window.controller
        if self._weights_are_own():
            parameters = controller.run.state.parameters.copy()
            parameters[0] = self._something_new()
            controller.set_parameters(parameters)
            self._edited = True

    def name_class(self):
        controller, name = self.window.controller, f"name {next(self._numbers)}"
        if not (controller.run.dataset.regression or self._points_are_locked()):
            self.ledger.made.add(name)
            controller.edit_points(controller.run.dataset.renamed(0, name))
            self._edited = True

    def paste(self):
        x = 1000 + next(self._numbers) + 0.5
        self.ledger.made.add((x, 0.25))
        QApplication.clipboard().setText(f"a\tb\tkind\n{x}\t0.25\tp\n1.5\t2.5\tq\n3.5\t1\tq\n")
        choose(self.window, _("Paste a table"))

    def key(self):
        modifier = self.random.choice(
            [Qt.KeyboardModifier(0)] * 4 + [Qt.KeyboardModifier.ShiftModifier]
        )
        self._touch(self.window.focusWidget())
        QTest.keyClick(self.window.focusWidget() or self.window, self.random.choice(KEYS), modifier)

    def menu(self):
        QApplication.clipboard().setText(self.random.choice((TABLE, "x")))
        self._pick_from(self.random.choice(list(self.window.commands.menus.values())))

    def save(self):
        self.window.documents.save()

    def open(self):
        self._open_file(self.random.choice(self._files()))

    def _open_file(self, name):
        self._start_over(lambda window: window.documents.open_path(self.folder / name))

    def kill(self):
        """The window ends with no question, and leaves on the disk what was there just then."""
        self.ledger.expect_copy_of(self.ledger.owed)
        self.window.controller.close()
        left = [path.read_bytes() for path in recovery_copies()]
        self.window.hide()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for path, content in zip(recovery_copies(), left, strict=True):
            path.unlink()  # this process still holds the lock on that name
            path.with_stem(f"{KILLED}{next(self._numbers)}").write_bytes(content)
        self._start()
        if left and not self.ledger.recovery_offered:
            raise LostWork("the recovery was not offered")

    def _start(self):
        self.window = open_window("en")
        if self.starts_plainly:
            app.begin(self.window, None, None)
            return
        file = self.random.choice((None, self.folder / "table.csv"))
        app.begin(self.window, file, self.random.choice((None, None, "bias")))

    def close(self):
        self.window.controller.clock.set_playing(True)
        QTest.qWait(20)
        if self.window.close():
            self.window.deleteLater()
            self._start()

    def poke(self, within=None):
        if isinstance(within, QDialog):
            self.ledger.see(within)
            fields = [each for each in text_fields(within) if each.isVisible() and each.isEnabled()]
            if fields and self.random.random() < 0.5:
                self._type_a_mark(self.random.choice(fields))
                return
        kinds = (
            QAbstractButton,
            QComboBox,
            QLineEdit,
            QSlider,
            QSpinBox,
            QTableView,
            QGraphicsView,
        )
        widgets = (within or self.window).findChildren(QWidget)
        usable = [w for w in widgets if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]
        if usable:
            self._work(self.random.choice(usable))

    def _work(self, widget):
        self._touch(widget)
        if isinstance(widget, QComboBox):
            index = self.random.randrange(max(1, widget.count()))
            if widget.model().flags(widget.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
                widget.setCurrentIndex(index)
                widget.activated.emit(index)
        elif isinstance(widget, QLineEdit | QSpinBox):
            self._type(widget)
        elif isinstance(widget, QTableView):
            self._drag(widget.viewport())
            QTest.keyClick(widget, Key.Key_F2)
            if editor := widget.viewport().findChild(QLineEdit):
                self._type(editor)
        elif isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, Button.LeftButton, pos=QPoint(8, widget.height() // 2))
        else:
            self._drag(widget.viewport() if isinstance(widget, QGraphicsView) else widget)

    def _touch(self, widget):
        """On the boundary plot, in the gallery and in the Data view, the user erases points."""
        while widget:
            self._edited |= type(widget).__name__ in (
                "BoundaryPanel",
                "PicturesPanel",
                "PointsPanel",
            )
            widget = widget.parentWidget()

    def _trigger(self, action):
        """Undo takes back the user's own edit, but may not lose work across a replacement."""
        named = self.window.commands.named
        if action in (named["undo"], named["redo"]):
            self._edited = not any(_(label) in action.text() for label in REPLACEMENTS)
        action.trigger()

    def _weights_are_own(self):
        """Those that a lesson dictates are the lesson's."""
        place = self.window.tutor.place
        dictated = place and (place.stage.task.weights or place.stage.goal)
        return not (dictated or self.window.controller.locks.locked("weights"))

    def _something_new(self):
        value = 0.1234567 + next(self._numbers) / 1000
        self.ledger.made.add(value)
        return value

    def _wait_for(self, model):
        while model.busy:
            QTest.qWait(5)
        QTest.qWait(5)  # for the layout

    def _type_a_mark(self, field):
        mark = Mark.numbered(next(self._numbers))
        self.ledger.typed(mark, field.window())
        field.selectAll()
        QTest.keyClicks(field, mark.text)
        if self.random.random() < 0.3:
            QTest.keyClick(field, Key.Key_Return)

    def _type(self, field, text=None):
        field.selectAll()
        QTest.keyClick(field, Key.Key_Delete)
        QTest.keyClicks(field, text or self.random.choice(TEXTS))
        QTest.keyClick(field, Key.Key_Return)

    def _somewhere(self, widget):
        return QPoint(*(self.random.randint(1, max(1, s - 1)) for s in widget.size().toTuple()))

    def _drag(self, widget, at=None):
        button = self.random.choice([Button.LeftButton] * 3 + [Button.RightButton])
        at = at or self._somewhere(widget)
        QTest.mousePress(widget, button, pos=at)
        for _move in range(self.random.choice((0, 0, 1, 4))):
            QTest.mouseMove(widget, at := self._somewhere(widget))
        QTest.mouseRelease(widget, button, pos=at)

    def _pick_from(self, menu):
        menu.aboutToShow.emit()
        quit_action = self.window.commands.named["quit"]  # `close` does that
        actions = [a for a in menu.actions() if a.isEnabled() and a.text() and a is not quit_action]
        if actions:
            action = self.random.choice(actions)
            if submenu := submenu_of(action, self.window):
                self._pick_from(submenu)
            else:
                self._trigger(action)

    def _answer(self):
        # From a timer of its own, because the answer may open the next dialog.
        QTimer.singleShot(0, self._answering, self._answer_now)

    def _answer_now(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, QMenu):
                self._pick_from(popup)
        elif isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = f"out{next(self._numbers)}" if saving else self.random.choice(self._files())
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
            dialog.done(self.random.random() < 0.8)
        elif isinstance(dialog, QMessageBox):
            liked = [each for each in dialog.buttons() if each.objectName() in self.buttons]
            button = self.random.choice(liked or dialog.buttons())
            self.ledger.answers.append((dialog.text(), button.objectName()))
            QTest.mouseClick(button, Button.LeftButton)
        elif isinstance(dialog, WaitDialog):
            if self.random.random() < 0.1 and dialog.parent() is self.window:
                dialog.reject()
        elif dialog and dialog not in self._at_work:
            self.ledger.see(dialog)
            self._at_work.append(dialog)
            dialog.close() if self.random.random() < 0.1 else self.poke(dialog)
            self._at_work.pop()

    def _files(self):
        return sorted(path.name for path in self.folder.iterdir())
