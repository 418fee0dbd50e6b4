import ast

from PySide6.QtGui import QColor, QFontDatabase

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.gui.kit.theme import icon
from perceptron_gui.panel_names import VIEWS
from tests.catalogue import ROOT

NAMES = {path.stem for path in (ROOT / "resources" / "icons").glob("*.svg")}


def test_every_icon_is_a_shape_in_the_colour_asked_for():
    assert NAMES
    for name in NAMES:
        image = icon(name, "#ff0000").pixmap(36, 36).toImage()
        pixels = [image.pixelColor(x, y) for x in range(36) for y in range(36)]
        assert QColor("#ff0000") in pixels and any(p.alpha() == 0 for p in pixels), name


def test_every_icon_that_a_call_names_is_there():
    named = {view.icon for view in VIEWS.values()}
    named |= {f"numeric-{k + 1}-circle-outline" for k in range(len(PHASES))}
    for path in (ROOT / "perceptron_gui" / "gui").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            function = getattr(getattr(call, "func", None), "id", "")
            if function in ("icon", "tool_button"):
                given = [each.value for each in call.keywords if each.arg == "symbol"]
                for node in call.args[:1] if function == "icon" else given:
                    options = (node.body, node.orelse) if isinstance(node, ast.IfExp) else (node,)
                    named |= {each.value for each in options if isinstance(each, ast.Constant)}
    assert {"pause", "download"} <= named <= NAMES


def test_the_window_adds_no_font(window):
    """Icon fonts would be installed into the user's font folder on Windows."""
    assert QFontDatabase.applicationFontFamilies(0) == []
