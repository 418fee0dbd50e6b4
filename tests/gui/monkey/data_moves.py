"""Moves that draw, edit or replace the points and pictures."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.i18n import _
from tests.gui.answers import choose
from tests.gui.monkey.hands import ARROWS, Key, Modifier
from tests.gui.panels.on_pad import oblong_pictures, trace
from tests.shapes import SHAPES


def _shows_pictures(monkey):
    return monkey.controller.run.dataset.picture is not None


def _may_name_classes(monkey):
    controller = monkey.controller
    return not (controller.run.dataset.regression or controller.locks.locked("points"))


def draw(monkey):
    area = monkey.area
    monkey.hands.work(area.pictures.pad if _shows_pictures(monkey) else area.boundary.canvas)


def plot_controls(monkey):
    monkey.hands.poke(monkey.area.slots["boundary"])


def other_data(monkey):
    buttons = monkey.window.workspace.sidebar.pictures.buttons
    monkey.hands.work(monkey.random.choice(list(buttons.values())))


def other_shape(monkey):
    """Regression, or a table with one column or many."""
    make, _hidden = monkey.random.choice(list(SHAPES.values()))
    monkey.controller.loader.load_data(make())


def paste(monkey):
    x = 1000 + next(monkey.numbers) + 0.5
    monkey.ledger.made.add((x, 0.25))
    QApplication.clipboard().setText(f"a\tb\tkind\n{x}\t0.25\tp\n1.5\t2.5\tq\n3.5\t1\tq\n")
    choose(monkey.window, _("Paste a table"))


def name_class(monkey):
    if _may_name_classes(monkey):
        monkey.ledger.made.add(name := f"name {next(monkey.numbers)}")
        monkey.controller.edit_points(monkey.controller.run.dataset.renamed(0, name))
        monkey.hands.edited = True


def rename_class(monkey):
    if _may_name_classes(monkey):
        monkey.hands.edited = True
        tools = monkey.window.findChildren(QWidget)
        next(each for each in tools if hasattr(each, "rename_class")).rename_class()


def pictures(monkey):
    """Two digits, all ten, the user's own symbols, or a few oblong pictures as from a file."""
    sidebar = monkey.window.workspace.sidebar.pictures
    way = monkey.random.choice(("oblong", "symbols", "two digits", "ten digits"))
    if way == "oblong":
        monkey.controller.loader.load_data(oblong_pictures())
        return
    monkey.hands.work(sidebar.tasks.buttons["pictures"])
    if way == "symbols":
        monkey.hands.work(sidebar.draw_button)
    elif way == "two digits":
        monkey.hands.work(sidebar.buttons["two-digits"])


def add_drawing(monkey):
    panel, random = monkey.area.pictures, monkey.random
    trace(panel.pad, [[(random.random(), random.random()) for _place in range(4)]])
    classes = monkey.controller.run.dataset.classes
    monkey.hands.work(random.choice(panel.classes.buttons[: len(classes)]))


def gallery(monkey):
    monkey.hands.poke(monkey.area.pictures.gallery)
    monkey.pace.pause()
    widget = monkey.area.pictures.gallery  # the window may have been built anew meanwhile
    monkey.hands.work(widget.matrix if widget.matrix.isVisible() else widget.grid.viewport())
    if monkey.random.random() < 0.5:
        key = monkey.random.choice((*ARROWS, Key.Key_Delete))
        QTest.keyClick(widget.grid, key, Modifier.ShiftModifier)


def class_row(monkey):
    monkey.hands.poke(monkey.area.pictures.classes)


REPLACING = (other_data, other_shape, paste, pictures)


def moves(monkey):
    weights = {draw: 5, plot_controls: 1.5, other_data: 0.5, other_shape: 1.2, paste: 0.2}
    weights |= {name_class: 0.2, rename_class: 0.2, pictures: 0.8}
    if _shows_pictures(monkey):
        weights |= {add_drawing: 6, gallery: 5, class_row: 3, draw: 6}
    elif monkey.prefers_pictures and not monkey.controller.locks.locked("points"):
        weights[pictures] = 50
    return weights
