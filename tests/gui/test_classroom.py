"""Languages, themes, presentation mode, the keyboard and the layout."""

import re

import pytest
from perceptron_gui.gui.drawer import TABS
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QFontDatabase, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QMenu,
    QWidget,
)

from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui import language as window_language
from perceptron_gui.gui.app import open_window
from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.gui.kit.theme import DARK, theme
from perceptron_gui.gui.shortcuts import ShortcutSheet
from perceptron_gui.i18n import language
from tests.gui.driver import Driver
from tests.gui.survey import CONTROLS, controls, english_in, texts_of


@pytest.fixture
def chinese_font(monkeypatch):
    """The text can be checked on a machine that could not draw it."""
    monkeypatch.setattr(QFontDatabase, "families", lambda *system: ["Noto Sans CJK SC"])


@pytest.fixture
def start(qtbot):
    """Starts the app, as often as a test likes."""
    windows = []

    def started(code=None):
        windows.append(window := open_window(code))
        with qtbot.waitActive(window):
            window.activateWindow()
        user = Driver(window, qtbot)
        user.settle()
        return user

    yield started
    for window in windows:
        window.controller.close()
        window.hide()
        window.deleteLater()


def pick(user, menu, name):
    """Click an entry of a menu."""
    commands = user.window.commands
    opened = commands.menus[menu]
    opened.popup(user.window.pos())
    place = opened.actionGeometry(commands.named[name]).center()
    QTest.mouseClick(opened, Qt.MouseButton.LeftButton, pos=place)
    user.window.activateWindow()
    user.settle()


def switch(user, menu, name):
    old = user.window.workspace
    pick(user, menu, name)
    user.until(lambda: user.window.workspace is not old)
    user.settle()


def unfold(user):
    for name in user.fields:
        user.window.workspace.sidebar.reveal(name)


@pytest.fixture
def painted(monkeypatch):
    """Collects the text that widgets paint for themselves."""
    texts, draw = set(), QPainter.drawText

    def record(painter, *arguments):
        texts.update(each for each in arguments if isinstance(each, str))
        return draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", record)
    return texts


def test_switching_language_theme_and_size_loses_no_work(chinese_font, user):
    points = len(user.run.dataset.points)
    user.click_at(0, 2.5)
    user.train(7)
    user.controller.pin()
    user.tab("weights")
    run, pins, text_size = user.run, user.controller.pins, user.window.font().pixelSize()

    for menu, name in (("language", "zh_CN"), ("view", "dark"), ("view", "presenting")):
        switch(user, menu, name)
        assert user.run.segments is run.segments
        assert user.run.state.step == 7
        assert (user.run.state.parameters == run.state.parameters).all()
        assert user.controller.pins == pins
        assert user.window.workspace.drawer.current == "weights"
    assert user.window.commands.menus["file"].title() == "文件(&F)"
    assert user.window.palette().window().color().name() == DARK.window
    assert user.fields["lr"].font().pixelSize() > text_size
    assert theme().pen("black", 2).widthF() > 3

    switch(user, "language", "en")
    assert user.window.commands.menus["file"].title() == "&File"
    assert len(user.run.dataset.points) == points + 1
    for _action in ("pin", "point"):
        pick(user, "edit", "undo")
    assert len(user.run.dataset.points) == points


def test_a_comparison_outlives_a_change_of_language_and_is_renamed(chinese_font, user):
    compare = user.tab("compare")
    compare.model.chosen_epochs = 3
    user.click(compare.presets["classic"])
    user.finish_jobs()
    before = compare.model.drawable.result.entries[0]
    switch(user, "language", "zh_CN")
    after = user.tab("compare").model.drawable.result.entries[0]
    assert (before.name, after.name) == ("Perceptron rule", "感知器规则")
    assert after.run is before.run


@pytest.mark.parametrize(("system", "code"), [("zh_CN", "zh_CN"), ("de_DE", "en")])
def test_the_language_follows_the_system(chinese_font, start, monkeypatch, system, code):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    start()
    assert language() == code


def test_a_chosen_language_is_remembered_and_the_option_overrides_it(chinese_font, start):
    switch(start("en"), "language", "zh_CN")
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
    pick(user, "language", "zh_CN")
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

    user.controller.load_recipe(Recipe.of(name=data))
    assert user.controller.change_settings(**settings)
    user.train(40)
    user.controller.pin()
    unfold(user)
    for name in TABS:
        user.tab(name)
        read()
    step = user.tab("step")
    for stage in range(step.stages.count()):
        step.stages.setCurrentIndex(stage)
        read()
    user.click(user.tab("check").run_button)
    read()
    compare = user.tab("compare")
    compare.model.chosen_epochs = 3
    for button in compare.options.modes.buttons.values():
        user.click(button)
        read()
        if compare.options.run_button.isVisible():
            user.click(compare.options.run_button)
            read()
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
        texts.update(action.text() for action in menu.actions())

    assert {"单步详解", "当前"} <= texts | painted
    assert english_in(texts | painted) == {"English", "语言 (Language)"}


def test_every_control_has_a_name_and_tab_reaches_it(user):
    user.controller.change_settings(hidden=(3,))
    unfold(user)
    for name in TABS:
        user.tab(name)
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
    compare = user.tab("compare")
    compare.options.modes.buttons["vary"].setFocus()
    user.key(Qt.Key.Key_Right)
    user.settle()
    assert (compare.model.mode, user.run.state.step) == ("starts", 0)


def test_every_setting_says_what_it_does_and_what_to_try(user):
    assert set(Settings.model_fields) - set(user.fields) == {"activation", "weights", "biases"}
    user.controller.change_settings(hidden=(3,))
    user.settle()
    unfold(user)
    for name, field in user.fields.items():
        for control in [field] if isinstance(field, CONTROLS) else controls(field):
            assert re.search(r"\. Try ", control.toolTip()), (name, control.accessibleName())


def test_the_layout_is_remembered_and_can_be_reset(start):
    def layout(user):
        user.settle()
        workspace = user.window.workspace
        return user.window.size(), workspace.drawer.current, workspace.plots.sizes()

    first = start("en")
    fresh = layout(first)
    first.window.resize(first.window.width(), first.window.height() - 40)
    first.tab("weights")
    plots = first.window.workspace.plots
    plots.moveSplitter(plots.sizes()[0] - 30, 1)
    changed = layout(first)
    assert all(old != new for old, new in zip(fresh, changed, strict=True))
    assert first.window.close()

    second = start("en")
    assert layout(second) == changed
    pick(second, "view", "reset_layout")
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
    assert "\nCtrl+Shift+C\nCopy picture\n" in lines
    assert "Shift+Enter" in lines


@pytest.mark.parametrize("code", ["en", "zh_CN"])
def test_a_lesson_and_any_tab_fit_a_small_projector(chinese_font, start, code):
    preferences().setValue("presenting", True)
    user = start(code)
    user.window.showNormal()
    user.window.resize(1366, 768)
    user.window.tutor.start("1")
    workspace = user.window.workspace
    user.until(lambda: workspace.stack.isAncestorOf(workspace.sidebar), 10)
    user.settle()
    for name in TABS:
        panel = user.tab(name)
        user.until(workspace.swap.isVisible, 10)
        assert user.window.size().toTuple() == (1366, 768)
        assert panel.width() <= workspace.drawer.width(), name

    plots = workspace.plots
    assert (plots.loss.isVisible(), plots.gradients.isVisible()) == (True, False)
    user.click(workspace.swap)
    assert (plots.loss.isVisible(), plots.gradients.isVisible()) == (False, True)
    user.click(workspace.drawer.tabs[name])
    user.until(lambda: plots.loss.isVisible() and plots.gradients.isVisible())
