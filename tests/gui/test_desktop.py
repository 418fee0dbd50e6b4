"""How the window fits each system: folders, keys, typing, the theme, errors and Help → About."""

import os
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QStyleHints
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPlainTextEdit, QPushButton

from perceptron_gui import error_log, i18n
from perceptron_gui.gui.app import report_errors
from perceptron_gui.gui.kit.dialogs import file_dialog
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.process import application
from perceptron_gui.gui.shortcuts import ShortcutSheet
from tests.gui.answers import answering, choose


def test_dialogs_start_with_the_document_then_the_last_folder_then_documents(
    user, tmp_path, monkeypatch
):
    def first():
        return Path(file_dialog(user.canvas, "", []).directory().absolutePath()).name

    for name in ("Documents", "course", "pictures"):
        (tmp_path / name).mkdir()
    places = {QStandardPaths.StandardLocation.DocumentsLocation: "Documents"}
    monkeypatch.setattr(
        QStandardPaths, "writableLocation", lambda kind: str(tmp_path / places.get(kind, "config"))
    )
    assert first() == "Documents"
    user.window.documents.save_to(tmp_path / "course" / "a.perceptron")
    with answering(tmp_path / "pictures" / "a.csv"):
        choose(user.window, "Export", "Points")
    assert first() == "course"
    choose(user.window, "New")
    assert first() == "pictures"
    (tmp_path / "pictures").rename(tmp_path / "moved")
    assert first() == "Documents"


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_a_mac_has_no_ctrl_in_its_messages(window, monkeypatch, language):
    monkeypatch.setattr(i18n, "sys", SimpleNamespace(platform="darwin"))
    i18n.set_language(language)
    assert " ⌘Z " in i18n._("Your weights were replaced. Ctrl+Z brings them back.")
    menus = dict.fromkeys(window.commands.menus, window.commands.menus["help"])  # Qt names theirs
    sheet = "".join(page.toPlainText() for page in ShortcutSheet(window, menus).pages)
    assert "⌘C" in sheet and "⌘+" in sheet and "Ctrl" not in sheet


@pytest.mark.parametrize(
    ("desktop", "modules"),
    [
        ({"QT_IM_MODULE": "fcitx", "XMODIFIERS": "@im=fcitx"}, "fcitx;ibus"),
        ({"QT_IM_MODULE": "fcitx5"}, "fcitx5;ibus"),
        ({"QT_IM_MODULES": "wayland;fcitx", "QT_IM_MODULE": "fcitx"}, "wayland;fcitx;ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "wayland;ibus"),
        ({"QT_IM_MODULE": "compose", "XMODIFIERS": "@im=fcitx"}, None),
        ({"QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=ibus"}, None),
        ({}, None),
    ],
)
def test_only_a_desktop_with_fcitx_gets_ibus_as_its_last_choice(monkeypatch, desktop, modules):
    monkeypatch.setattr(os, "environ", dict(desktop))
    application()
    added = {"QT_IM_MODULES": modules, "IBUS_USE_PORTAL": "1"} if modules else {}
    assert os.environ == desktop | added


@pytest.fixture
def set_system(monkeypatch):
    def change(dark):
        scheme = Qt.ColorScheme.Dark if dark else Qt.ColorScheme.Light
        monkeypatch.setattr(QStyleHints, "colorScheme", lambda hints: scheme)
        QApplication.styleHints().colorSchemeChanged.emit(scheme)

    return change


def test_the_theme_is_the_systems_until_one_is_chosen(set_system, start, qtbot):
    set_system(dark=True)
    user = start("en")
    assert theme().dark and user.window.commands.named["dark"].isChecked()
    set_system(dark=False)
    user.until(lambda: not theme().dark)
    user.command("dark")
    user.until(lambda: theme().dark)
    set_system(dark=True)
    set_system(dark=False)
    qtbot.wait(20)
    assert theme().dark
    user.command("system_theme")
    user.until(lambda: not theme().dark)


def test_a_change_of_the_systems_theme_waits_for_an_open_dialog(set_system, user, qtbot):
    dialog = QDialog(user.canvas)
    dialog.open()
    set_system(dark=True)
    qtbot.wait(20)
    assert not theme().dark
    dialog.reject()
    user.until(lambda: theme().dark)


@pytest.mark.parametrize("console", [True, False])
def test_a_bug_gets_one_dialog_if_there_is_no_console(user, monkeypatch, capsys, qtbot, console):
    monkeypatch.setattr(error_log, "_path", None if console else Path("errors.log"))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors(user.window)
    answers = [] if console else ["ok"]
    with answering(*answers) as texts:
        for _frame in range(3):
            sys.excepthook(KeyError, KeyError("bug"), None)
        qtbot.wait(50)
    assert all("KeyError" in text and "errors.log" in text for text in texts)
    assert capsys.readouterr().err.count("KeyError") == 3


@pytest.mark.parametrize("folder", ["app", "app/python", None])
def test_about_gives_the_version_and_the_licences(user, tmp_path, monkeypatch, folder):
    (prefix := tmp_path / "app" / "python").mkdir(parents=True)
    if folder:
        (tmp_path / folder / "THIRD-PARTY-NOTICES.txt").write_text("© <b>Qt</b>", "utf-8")
    monkeypatch.setattr(sys, "prefix", str(prefix))
    user.window.commands.named["about"].trigger()
    about = QApplication.activeModalWidget()
    text = " ".join(each.text() for each in about.findChildren(QLabel))
    assert f"Perceptron GUI {version('perceptron-gui')}" in text and "LGPL" in text
    buttons = [each for each in about.findChildren(QPushButton) if each.text() == "Licences"]
    assert len(buttons) == bool(folder)
    for button in buttons:
        user.click(button)
        assert about.findChild(QPlainTextEdit).toPlainText() == "© <b>Qt</b>"
