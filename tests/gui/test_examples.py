"""The books' worked examples, with their digits read off the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tests.gui.cells import numbers_of, pick, press, prose
from tests.gui.driver import click_entry
from tests.gui.panels.on_diagram import OnDiagram

TAB, ENTER = Qt.Key.Key_Tab, Qt.Key.Key_Return
MAZURS_NEW_WEIGHTS = (
    *("0.149780716", "0.249751144", "0.199561432", "0.299502287"),
    *("0.35891648", "0.51130127", "0.408666186", "0.561370121"),
)


def open_example(user, word, start=None):
    menu = user.window.commands.menus["examples"]
    menu, entry = (menu.findChild(QMenu), start) if start else (menu, word)
    menu.popup(user.window.pos())
    click_entry(menu, next(each.text() for each in menu.actions() if entry in each.text()))
    user.settle()


def formulas(user, phase):
    user.controller.view.choose(details="formulas")
    return prose(user.phase(phase).details("formulas").prose)


def weights(user, title):
    return numbers_of(OnDiagram(user).details("weights").table, title)


def assert_mazurs_step(user):
    assert "0.298371109" in formulas(user, "loss")
    user.command("step")
    diagram = OnDiagram(user)
    for index, digits in zip((0, 1, 2, 3, 6, 7, 8, 9), MAZURS_NEW_WEIGHTS, strict=True):
        user.controller.view.choose(part=index)
        user.settle()
        assert digits in diagram.formula


def test_li_hangs_seven_corrections(user):
    open_example(user, "Li Hang")
    seen = [weights(user, "Value")]
    while not user.run.stopped:
        user.command("step")
        if (now := weights(user, "Value")) != seen[-1]:
            seen.append(now)
    book = [[3, 3, 1], [2, 2, 0], [1, 1, -1], [0, 0, -2], [3, 3, -1], [2, 2, -2], [1, 1, -3]]
    assert seen == [[0, 0, 0], *book]


def test_a_mistake_at_z_0_is_worked_out_with_the_class_as_its_direction(user):
    open_example(user, "Li Hang")
    formula = OnDiagram(user, "backward").formula
    assert "Δw₁ = η·d·x₁" in formula and "= 1 × 1 × 3 = 3" in formula and "+1" in formula
    user.train(1)
    assert "= 1 × 0 × 4 = 0" in OnDiagram(user, "backward").formula
    user.train(1)
    assert "= 1 × (−1) × 1 = −1" in OnDiagram(user, "backward").formula


def test_other_data_does_not_inherit_an_examples_settings(user):
    user.set("name", "circles")
    usual = user.run.settings
    open_example(user, "Mazur")
    user.set("name", "moons")
    assert user.run.settings == usual and user.controller.document.automatic_rate
    assert not user.options.all_digits


def test_mazurs_loss_and_new_weights(user):
    open_example(user, "Mazur")
    assert "Matt Mazur" in user.window.workspace.sidebar.note.text()
    assert_mazurs_step(user)


@pytest.mark.parametrize(("start", "ends"), [("0.6", (0.8176, 0.0940)), ("2", (0.9820, 0.2028))])
def test_nielsens_saturated_neuron(user, start, ends):
    open_example(user, "Nielsen", f"w = {start}")
    for output in ends:
        shown = OnDiagram(user, "forward").formula.split()[-1]
        assert float(shown) == pytest.approx(output, abs=5e-5)
        user.train(300)


def test_goodfellows_xor(user):
    open_example(user, "Goodfellow")
    user.controller.view.choose(details="table")
    user.settle()
    assert numbers_of(user.phase("forward").details("table").table, "a⁽²⁾") == [0, 1, 1, 0]
    user.controller.view.choose(neurons_as_axes=True)
    places = user.view("hidden").plot.morph.points
    assert places == pytest.approx(np.array([(0, 0), (1, 0), (1, 0), (2, 1)]), abs=1e-8)


def test_mazurs_example_is_typed_into_the_blank_one(user):
    open_example(user, "Your own")
    dialog = QApplication.activeModalWidget()
    pick(dialog.kind, "Target values")
    dialog.targets.selectAll()
    QTest.keyClicks(dialog.targets, "2")
    QTest.keyClick(dialog.targets, ENTER)
    user.activate()
    user.settle()
    user.view("points").entry.fields[0].setFocus()
    press(user, *"0.05", TAB, *"0.1", TAB, *"0.01", TAB, *"0.99", ENTER)
    for name, value in (("hidden", [2]), ("activation", "sigmoid"), ("output", "sigmoid")):
        user.set(name, value)
    user.set("lr", 0.5)
    diagram = OnDiagram(user)
    diagram.click(0)
    for value in (0.15, 0.2, 0.35, 0.25, 0.3, 0.35, 0.4, 0.45, 0.6, 0.5, 0.55, 0.6):
        diagram.keys(*str(value), TAB)
    diagram.keys(ENTER)
    assert_mazurs_step(user)
