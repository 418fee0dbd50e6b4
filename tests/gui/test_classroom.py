"""Languages, themes, presentation mode, the keyboard and the layout."""

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QMenu,
    QWidget,
)

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui import language as window_language
from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.gui.kit.theme import DARK, theme
from perceptron_gui.gui.shortcuts import ShortcutSheet
from perceptron_gui.i18n import language
from perceptron_gui.panel_names import VIEWS
from tests.gui.cells import pick
from tests.gui.driver import LEFT
from tests.gui.panels.on_diagram import OnDiagram
from tests.gui.panels.scenes import each_page
from tests.gui.survey import CONTROLS, controls, english_in, texts_of


def unfold(user):
    for fold in user.window.workspace.sidebar.folds.values():
        user.click(fold)


def each_place(user):
    """Opens each view, and each phase of the Network view with each of its details."""
    for name in VIEWS:
        user.view(name)
        yield name
    for phase in (None, *PHASES):
        bar = user.phase(phase).formulas
        yield phase
        OnDiagram(user, phase).open_formulas()
        for name in ("formulas", "table", "neuron"):
            user.pick(bar.more, bar.entries[name].text())
            assert user.options.details == name
            yield phase, name
        if bar.check_button.isVisible():
            user.click(bar.check_button)
            user.finish_jobs()
            yield phase, "check"


def test_switching_language_theme_and_size_loses_no_work(chinese_font, user):
    points = len(user.run.dataset.points)
    user.click_at(0, 2.5)
    user.train(7)
    user.controller.comparing.keep()
    user.view("points")
    run, pins, text_size = (
        user.run,
        user.controller.clock.lineup.others,
        user.window.font().pixelSize(),
    )

    for name in ("zh_CN", "dark", "presenting"):
        user.switch(name)
        assert user.run.segments is run.segments
        assert user.run.state.step == 7
        assert (user.run.state.parameters == run.state.parameters).all()
        assert [pin.segments for pin in user.controller.clock.lineup.others] == [pins[0].segments]
        assert user.area.on_screen.view == "points"
    assert user.window.commands.menus["file"].title() == "文件(&F)"
    assert user.window.palette().window().color().name() == DARK.window
    assert user.field("lr").font().pixelSize() > text_size
    assert theme().pen("black", 2).widthF() > 3

    user.switch("en")
    assert user.window.commands.menus["file"].title() == "&File"
    assert len(user.run.dataset.points) == points + 1
    for _action in ("pin", "point"):
        user.command("undo")
    assert len(user.run.dataset.points) == points


def test_a_comparison_outlives_a_change_of_language_and_is_renamed(chinese_font, user):
    def first_entry():
        page = user.view("compare").runs
        user.until(lambda: page.measured)
        return page.measured.comparison.entries[-1]

    user.click(user.view("compare").runs.cards.cards["classic"])
    user.controller.clock.go_to(3)
    user.settle()
    before, run = first_entry(), user.run
    user.switch("zh_CN")
    assert (before.name, first_entry().name) == ("Perceptron rule", "感知器规则")
    assert user.run.segments is run.segments and user.run.state.step == 3


@pytest.mark.parametrize(("system", "code"), [("zh_CN", "zh_CN"), ("de_DE", "en")])
def test_the_language_follows_the_system(chinese_font, start, monkeypatch, system, code):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    start()
    assert language() == code


def test_a_chosen_language_is_remembered_and_the_option_overrides_it(chinese_font, start):
    start("en").switch("zh_CN")
    assert start().window.commands.named["step"].text() == "单步"
    assert start("en").window.commands.named["step"].text() == "Step"
    assert preferences().value("language") == "zh_CN"


def test_without_a_chinese_font_it_says_so_in_english(start, monkeypatch):
    monkeypatch.setattr(QFontDatabase, "families", lambda *system: [])
    user = start("zh_CN")
    assert (language(), user.toast) == ("en", window_language.NO_FONT)
    assert user.toast.isascii()
    assert user.window.commands.named["zh_CN"].text() == "Chinese"

    user.window.workspace.toast.clear()
    user.command("zh_CN")
    assert (language(), user.toast) == ("en", window_language.NO_FONT)
    assert user.window.commands.named["en"].isChecked()


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("xor", {"optimizer": "perceptron"}),
        ("moons", {"hidden": (3, 2), "activation": "relu", "optimizer": "adam", "l2": 0.01}),
    ],
)
def test_no_english_is_left_in_chinese(chinese_font, start, painted, data, settings):
    user = start("zh_CN")
    window, texts = user.window, set()

    def read():
        user.finish_jobs()
        window.grab()
        for widget in window.findChildren(QWidget):
            if widget.isVisible():
                texts.update(texts_of(widget))

    user.controller.loader.load_recipe(Recipe.of(name=data))
    assert user.controller.change_settings(**settings)
    user.train(40)
    user.controller.comparing.keep()
    unfold(user)
    for _place in each_place(user):
        read()
    compare = user.view("compare")
    user.controller.view.choose(study_epochs=3, side_by_side=True)
    for button in each_page(user, compare):
        read()
        if button in compare.pages.buttons.values() and compare.study.isVisible():
            user.click(compare.study.run_button)
            read()
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
        texts.update(action.text() for action in menu.actions())

    assert {"网络", "训练"} <= texts | painted
    assert english_in(texts | painted) == {"English", "语言 (Language)", "关于 Perceptron GUI"}


def test_every_control_has_a_name_and_tab_reaches_it(user):
    user.controller.change_settings(hidden=(3,))
    unfold(user)
    for name in each_place(user):
        shown = controls(user.window)
        assert [each for each in shown if not each.accessibleName()] == [], name

        user.canvas.setFocus()
        reached = []
        while len(reached) < 200 and user.canvas not in reached:
            user.key(Qt.Key.Key_Tab)
            reached.append(user.window.focusWidget())
        assert reached[-1] is user.canvas, name
        # As anywhere, Tab stops once in a group of exclusive buttons, and arrows move within it.
        groups = {each.group() for each in reached if isinstance(each, QAbstractButton)} - {None}
        missed = [
            each.accessibleName()
            for each in shown
            if each.isEnabled() and each not in reached
            if not (isinstance(each, QAbstractButton) and each.group() in groups)
        ]
        assert missed == [], name


def test_arrows_move_within_a_group_of_buttons(user):
    compare = user.view("compare")
    compare.pages.buttons["runs"].setFocus()
    user.key(Qt.Key.Key_Right)
    user.settle()
    assert (compare.pages.current, user.run.state.step) == ("starts", 0)


def test_every_setting_says_what_it_does_and_what_to_try(user):
    user.set("hidden", (3,))
    unfold(user)
    layers = user.layers()
    user.pick(layers.inputs, "Bias")
    on_diagram = {
        "features": layers.inputs,
        "bias": layers.inputs.menu().actions()[-1],
        "hidden": layers.layers[0].count,
        "activation": layers.layers[0].activation,
        "output": layers.output,
    }
    assert set(Settings.model_fields) - {*user.fields, *on_diagram} == {
        "weights",
        "biases",
        "columns_off",
    }
    tips = [(name, control.toolTip()) for name, control in on_diagram.items()]
    for name, field in user.fields.items():
        parts = [field] if isinstance(field, CONTROLS) else controls(field)
        tips += [(name, control.toolTip()) for control in parts if control.isEnabled()]
    assert [name for name, tip in tips if ". Try " not in tip] == []


def test_the_size_is_remembered_and_the_layout_can_be_reset(start):
    def layout(user):
        user.settle()
        return user.window.size(), user.area.on_screen

    first = start("en")
    fresh = layout(first)
    first.window.resize(first.window.width(), first.window.height() - 40)
    size = layout(first)[0]
    assert size != fresh[0] and first.window.close()

    second = start("en")
    second.command("show_loss")
    second.command("maximise_boundary")
    assert layout(second) == (size, (("boundary",), None))
    second.command("reset_layout")
    assert layout(second) == fresh


def test_the_shortcut_sheet_lists_every_key_of_the_menus(user):
    user.key(Qt.Key.Key_F1)
    sheet = user.window.findChild(ShortcutSheet)
    lines = "\n".join(page.toPlainText() for page in sheet.pages) + "\n"
    actions = [each for menu in user.window.findChildren(QMenu) for each in menu.actions()]
    keyed = [each for each in actions if not each.shortcut().isEmpty()]
    assert len(keyed) > 25
    for action in keyed:
        assert f"\n{action.shortcut().toString()}\n" in lines
    assert "\nSpace\nPlay or pause\n" in lines
    assert "\nCtrl+Shift+C\nCopy picture › The panels on screen\n" in lines
    assert "Shift+Enter" in lines


@pytest.mark.parametrize("command", ["zh_CN", "dark", "presenting"])
def test_a_rebuilt_window_keeps_the_users_place(chinese_font, user, command):
    def place():
        network, tools = user.area.views.panel("network"), user.window.boundary.tools
        rows = (network.foot.phases.buttons, user.area.views.tabs.buttons)
        checked = [key for row in rows for key, button in row.items() if button.isChecked()]
        return (
            [*checked, user.options.tool, tools.brush_button.isChecked()],
            (network.diagram.scene.part, user.controller.selection.row, tools.chips[1].isChecked()),
            (user.area.on_screen, network.details("table").isVisible()),
            user.area.loss.log_entry.isChecked(),
            user.window.workspace.sidebar.folds["training"].isChecked(),
            user.options.extent,
        )

    user.set("hidden", (2,))
    user.set("l2", 0.01)
    user.train(1)
    user.loss_menu("Logarithmic axis")
    user.click_at(*user.run.dataset.points[7])
    network = user.phase("backward")
    x, y, side = network.diagram.places.tiles[3]
    QTest.mouseClick(network.diagram, LEFT, pos=QPoint(int(x + side / 2), int(y + side / 2)))
    user.pick(network.formulas.more, "Table of every point")
    user.canvas.setFocus()
    for key in (Qt.Key.Key_Plus, Qt.Key.Key_1, Qt.Key.Key_S):
        user.key(key)
    user.command("show_gradients")
    before = place()
    assert before[:2] == (["backward", "network", "spray", True], (Neuron(0, 1), 7, True))
    user.switch(command)
    if command == "presenting":  # the tools wait for F9
        user.command("show_sidebar")
    assert place() == before


@pytest.mark.parametrize("command", ["zh_CN", "dark", "presenting"])
def test_a_rebuilt_window_keeps_the_place_in_other_views(chinese_font, user, command):
    user.set("hidden", (3, 2))
    space = user.view("hidden")
    pick(space.layer_box, "Hidden layer 1")
    QTest.mouseClick(space.slider, LEFT)
    morph = space.slider.value()
    user.command("maximise_view")
    user.switch(command)
    space = user.area.views.panel("hidden")
    assert user.area.on_screen == (("view",), "hidden")
    assert (space.layer_box.currentIndex(), space.slider.value()) == (0, morph) and 0 < morph < 100


def test_presentation_mode_is_full_screen_until_escape(user):
    user.switch("presenting")
    assert user.window.isFullScreen() and not user.window.workspace.sidebar.isVisible()
    user.key(Qt.Key.Key_Escape)
    user.until(lambda: not user.window.isFullScreen())
    user.until(lambda: user.window.workspace.sidebar.isVisible())
