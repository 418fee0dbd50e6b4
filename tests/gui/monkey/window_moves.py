"""Moves on the window as a whole, on the settings and on the network."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.answers import submenu_of
from tests.gui.driver import fields_of, turn_wheel
from tests.gui.monkey.hands import ARROWS, MODIFIERS, Button, Key, Modifier, is_usable

TABLE = "a;b;kind\n1;2;是\n2;1,5;否\n3;3;是\n4;;否\n5;1;否\n"
_KEYS = (Key.Key_Space,) * 4 + (
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Return, Key.Key_Delete, Key.Key_Tab),
    *(Key.Key_E, Key.Key_Plus, Key.Key_Minus, Key.Key_1, Key.Key_2, Key.Key_Escape),
    *(Key.Key_W, Key.Key_W, Key.Key_PageUp, Key.Key_M, Key.Key_B, Key.Key_C),
)
_DIAGRAM_KEYS = (
    *ARROWS,
    *(Key.Key_Right, Key.Key_F2, Key.Key_3, Key.Key_Minus, Key.Key_Return, Key.Key_Escape),
)
_RARE_SETTINGS = ("dropout", "dropout", "momentum", "optimizer", "init", "init_scale", "l2")


def poke(monkey):
    monkey.hands.poke(monkey.window)


def key(monkey):
    modifier = monkey.random.choice([Modifier.NoModifier] * 4 + [Modifier.ShiftModifier])
    focused = monkey.window.focusWidget()
    monkey.hands.touch(focused)
    QTest.keyClick(focused or monkey.window, monkey.random.choice(_KEYS), modifier)


def menu(monkey):
    QApplication.clipboard().setText(monkey.random.choice((TABLE, "x")))
    window = monkey.window
    menus = [submenu_of(title, window) for title in window.menuBar().actions()]
    monkey.hands.pick_from(menus, window)


def undo(monkey):
    monkey.command(monkey.random.choice(("undo", "undo", "redo")))


def scrub(monkey):
    monkey.hands.drag(monkey.window.workspace.timeline.slider)


def arrange(monkey):
    """Maximise or hide a panel, or change the window's size."""
    names = [n for n in monkey.window.commands.named if n.startswith(("show_", "maximise_"))]
    if monkey.random.random() < 0.3:
        monkey.window.resize(*monkey.random.choice(((1024, 600), (1366, 768), (700, 450))))
    else:
        monkey.command(monkey.random.choice([*names, *["reset_layout"] * 3]))


def setting(monkey):
    monkey.hands.poke(monkey.window.workspace.sidebar)


def rare_setting(monkey):
    """One that a poke would seldom find, or seldom give a value that it accepts."""
    sidebar, name = monkey.window.workspace.sidebar, monkey.random.choice(_RARE_SETTINGS)
    if not sidebar.folds["training"].isChecked():
        monkey.hands.work_one_of(sidebar.folds["training"])
    field = fields_of(sidebar).get(name)
    if not field:  # the sidebar is hidden, and has never been unfolded
        return
    number = getattr(field, "field", field)  # beside a slider
    if is_usable(number) and hasattr(number, "selectAll") and monkey.random.random() < 0.6:
        monkey.hands.type(number, monkey.random.choice(("0", "0.1", "0.5", "0.9", "0.99")))
    elif number is field:
        monkey.hands.work_one_of(field)
    else:
        monkey.hands.poke(field)


def diagram(monkey):
    """Click, drag, turn the wheel or type on a weight, or on whatever else is there."""
    random, widget = monkey.random, monkey.open_view("network").diagram
    at = _place_on(widget, monkey)
    way = random.choice(("drag", "wheel", "click", "double click", "keys"))
    if way == "drag":
        monkey.hands.drag(widget, at)
    elif way == "wheel":
        turn_wheel(widget, at, random.choice((-3, -1, 1, 40)), random.choice(MODIFIERS))
    elif way == "click":
        QTest.mouseMove(widget, at)
        QTest.mouseClick(widget, Button.LeftButton, pos=at)
    elif way == "double click":
        QTest.mouseDClick(widget, Button.LeftButton, pos=at)
        QTest.mouseRelease(widget, Button.LeftButton, pos=at)
    else:
        widget.setFocus(Qt.FocusReason.TabFocusReason)
        for pressed in random.choices(_DIAGRAM_KEYS, k=6):
            modifier = random.choice(MODIFIERS) if pressed in ARROWS else Modifier.NoModifier
            QTest.keyClick(monkey.window.focusWidget() or widget, pressed, modifier)
    if widget.field.isVisible() and random.random() < 0.8:
        own = _weights_are_own(monkey) and random.random() < 0.6
        monkey.hands.type(widget.field, repr(_new_weight(monkey)) if own else None)


def _place_on(widget, monkey):
    random = monkey.random
    if not widget.scene or random.random() < 0.2:
        return monkey.hands.somewhere(widget)
    drawn = widget.neuron.parameters if widget.neuron else range(widget.scene.network.size)
    line = widget.line_of(random.choice(drawn))
    numbers = [label.box.center() for label in widget.labels if label.parameter is not None]
    places = [QPointF(*line[len(line) // 2]), *random.sample(numbers, min(2, len(numbers)))]
    return random.choice(places).toPoint()


def type_weight(monkey):
    if _weights_are_own(monkey):
        parameters = monkey.controller.run.state.parameters.copy()
        parameters[0] = _new_weight(monkey)
        monkey.controller.set_parameters(parameters)
        monkey.hands.edited = True


def _weights_are_own(monkey):
    """Those that a lesson dictates are the lesson's."""
    place = monkey.window.tutor.place
    dictated = place and (place.stage.task.weights or place.stage.goal)
    return not (dictated or monkey.controller.locks.locked("weights"))


def _new_weight(monkey):
    value = 0.1234567 + next(monkey.numbers) / 1000
    monkey.ledger.made.add(value)
    return value


def layers(monkey):
    network = monkey.open_view("network")
    parts = (network.layer_controls.count, network.diagram, network.diagram)
    monkey.hands.poke(monkey.random.choice(parts))


def phase(monkey):
    network = monkey.open_view("network")
    monkey.hands.poke(monkey.random.choice((network.foot, network.formulas)))


def hidden_space(monkey):
    space = monkey.open_view("hidden")
    for _poke in range(3):
        monkey.hands.poke(space)
        monkey.pace.pause()


def points(monkey):
    panel = monkey.open_view("points")
    for _poke in range(2):
        monkey.hands.poke(panel)
        monkey.pace.pause()


def all_layers(monkey):
    panel = monkey.open_view("activation")
    monkey.hands.work_one_of(panel.pages.buttons["layers"])
    monkey.pace.wait_for(lambda: monkey.controller.clock.idle)
    monkey.hands.poke(monkey.random.choice((panel, panel.layers)))


def finding(monkey):
    """Its evidence or its fix, after trials if it needs them."""
    bar = monkey.window.workspace.findings
    monkey.hands.work_one_of(bar.try_button)
    monkey.pace.pause()
    monkey.hands.poke(bar)


REPLACING = (finding,)


def moves(monkey):
    weights = {
        poke: 10,
        key: 3,
        menu: 8,
        undo: 2,
        scrub: 1,
        arrange: 1,
        rare_setting: 2,
        setting: 2,
    }
    weights |= {diagram: 4, type_weight: 0.4, layers: 2.5, phase: 2}
    return weights | {hidden_space: 1, points: 1, all_layers: 1, finding: 0.5}
