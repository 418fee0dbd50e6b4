"""The window's commands, their keys and their menus."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMainWindow,
    QMenu,
    QWidget,
)

from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.gui.about import show_about
from perceptron_gui.gui.documents.documents import Documents
from perceptron_gui.gui.documents.examples import fill_examples_menu
from perceptron_gui.gui.exercises.exercises import Exercises
from perceptron_gui.gui.export.exporting import Exporter
from perceptron_gui.gui.kit.preferences import is_on, preferences
from perceptron_gui.gui.language import has_font
from perceptron_gui.gui.layout.panel_area import PAD_TITLE
from perceptron_gui.gui.lecture.lectures import Lectures
from perceptron_gui.gui.panel_parts.locked_menus import LockedEntries, mark_commands
from perceptron_gui.gui.panel_parts.option_controls import option_action
from perceptron_gui.gui.panels.boundary.panel import BoundaryPanel
from perceptron_gui.gui.panels.boundary.toolstrip import SWITCHES, TOOLS
from perceptron_gui.gui.shortcuts import ShortcutSheet
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import Slot
from perceptron_gui.gui.state.walking import walk
from perceptron_gui.gui.tutor.tutor import Tutor
from perceptron_gui.gui.workspace import workspace_in
from perceptron_gui.i18n import LANGUAGES, _, language
from perceptron_gui.panel_names import PLOTS, VIEW_SETUPS, VIEWS

# Holding a key repeats only these. Any other would pile up work faster than it is done.
_REPEATING = ("back", "step", "epoch", "undo", "redo")
# These work on the boundary plot, which pictures do not have.
_FOR_POINTS = (*TOOLS, "snap", "fit", "wrong_rings", "neuron_lines")


class Actions(QObject):
    preferred = Signal(str, object)  # the key of a preference, and its new value
    layout_reset = Signal()

    def __init__(
        self,
        controller: Controller,
        window: QMainWindow,
        documents: Documents,
        tutor: Tutor,
        exercises: Exercises,
        lectures: Lectures,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._controller = controller
        self._lectures = lectures
        self.named: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        titles = {
            "file": _("&File"),
            "edit": _("&Edit"),
            "train": _("&Train"),
            "view": _("&View"),
            "lessons": _("&Lessons"),
            "lecture": _("Le&cture"),
            "examples": _("E&xamples"),
            "help": _("&Help"),
        }
        for name, title in titles.items():
            self.menus[name] = window.menuBar().addMenu(title)
        documents.fill_menu(self.menus["file"])
        self._add("file", "save_exercise", _("Save as exercise…"), exercises.save_as_exercise)
        self.menus["file"].addSeparator()
        self._exporter = Exporter(controller, window)
        self._exporter.fill_menu(self.menus["file"])
        self.menus["file"].addSeparator()
        self._add("file", "quit", _("Quit"), window.close, "Ctrl+Q")
        self._fill_edit()
        self._fill_train()
        self._fill_view()
        tutor.fill_menu(self.menus["lessons"], exercises.add_commands)
        lectures.fill_menu(self.menus["lecture"])
        self.named |= lectures.named
        self._add("help", "tour", _("Take the tour"), lectures.take_the_tour)
        fill_examples_menu(self.menus["examples"], controller, window)
        # For the sidebar's buttons.
        self.named["open"] = self._without_menu(documents.open)
        self.named["lesson"] = self._without_menu(partial(tutor.start, "1"))
        self._add("help", "shortcuts", _("Keyboard and mouse"), self._show_shortcuts, "F1")
        self._add("help", "about", _("About Perceptron GUI"), partial(show_about, window))
        repeating = [self.named[name] for name in _REPEATING]
        for action in window.menuBar().findChildren(QAction):
            action.setAutoRepeat(action in repeating)
        for menu in self.menus.values():  # their keys still work while the menu bar is hidden
            window.addAction(menu.menuAction())
            LockedEntries(menu, controller)
        mark_commands(self.named)
        self._controller.changed.connect(self._name_undo)
        self._name_undo()
        self._controller.changed.connect(self._follow_data)
        self._follow_data()
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._yield_keys)

    @property
    def _boundary(self) -> BoundaryPanel:
        return workspace_in(self._window).area.boundary

    def _add(self, menu: str, name: str, text: str, do: Callable[[], Any], *keys: str) -> QAction:
        action = self.named[name] = self.menus[menu].addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: do())
        return action

    def _without_menu(self, do: Callable[[], Any], key: str = "") -> QAction:
        action = QAction(self, shortcut=QKeySequence(key))
        action.triggered.connect(lambda: do())
        self._window.addAction(action)
        return action

    def _fill_edit(self) -> None:
        controller = self._controller
        menu = self.menus["edit"]
        self._add("edit", "undo", "", controller.editor.undo, "Ctrl+Z")
        self._add("edit", "redo", "", controller.editor.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        for name, tool in TOOLS.items():
            use = partial(controller.view.choose, tool=name)
            self._add("edit", name, _(tool.title), use, tool.key)
        self._add("edit", "snap", _("Snap to grid"), partial(controller.view.toggle, "snap"), "G")
        menu.addSeparator()
        self._add("edit", "clear", _("Clear all points"), controller.clear_points)
        for label in range(MAX_CLASSES):
            self._without_menu(partial(self._choose_class, label), str(label))

    def _choose_class(self, label: int) -> None:
        if not self._controller.run.dataset.picture:
            self._boundary.tools.choose_class(label)

    def _follow_data(self) -> None:
        pictures = self._controller.run.dataset.picture is not None
        for name in _FOR_POINTS:
            self.named[name].setEnabled(not pictures)
        self.named["clear"].setText(_("Clear all pictures") if pictures else _("Clear all points"))
        for name in ("show_boundary", "maximise_boundary"):
            self.named[name].setText(_(PAD_TITLE) if pictures else _(PLOTS["boundary"]))
        self._exporter.name_panels(pictures)
        for name in ("next_run", "end_comparison"):
            self.named[name].setEnabled(self._controller.clock.lineup.several)

    def _fill_train(self) -> None:
        controller, clock = self._controller, self._controller.clock

        def add(
            name: str, text: str, do: Callable[[], Any], key: str, symbol: str, tip: str
        ) -> None:
            action = self._add("train", name, text, do, key)
            action.setData(symbol)
            native = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{tip} ({native})")

        def play_or_pause() -> None:
            clock.set_playing(not clock.playing)

        tip = _("Train, one update after another.")
        add("play", _("Play or pause"), play_or_pause, "Space", "play", tip)
        tip = _("Go back one update.")
        add("back", _("Back"), partial(clock.move, -1), "Left", "step-backward", tip)
        tip = _("Make one update.")
        add("step", _("Step"), partial(clock.move, 1), "Right", "step-forward", tip)
        tip = _("Train to the end of this pass over the points.")
        add("epoch", _("Finish the epoch"), clock.next_epoch, "E", "skip-next", tip)
        tip = _("Return to the same initial weights. Training again gives the same result.")
        add("reset", _("Reset to the same initial weights"), controller.reset, "R", "restore", tip)
        self.named["reset"].setIconText(_("Reset"))
        tip = _("Start from other random weights.")
        text = _("Re-initialise with other random weights")
        add("new_start", text, controller.new_start, "N", "dice-5-outline", tip)
        self.menus["train"].addSeparator()
        self._add("train", "walk", _("Next phase of the update"), partial(walk, controller, 1), "W")
        self._add(
            "train", "walk_back", _("Previous phase"), partial(walk, controller, -1), "Shift+W"
        )
        for key, by in (("PgDown", 1), ("PgUp", -1)):
            self._without_menu(partial(self._click, by), key).setAutoRepeat(False)
        self.menus["train"].addSeparator()
        self._add("train", "pin", _("Keep for comparison"), controller.comparing.keep, "Ctrl+P")
        self._add(
            "train", "next_run", _("Choose the next run"), controller.comparing.choose_next, "C"
        )
        self._add("train", "end_comparison", _("End comparison"), controller.comparing.end)

    def _fill_view(self) -> None:
        menu = self.menus["view"]
        view = self._controller.view
        self._add("view", "fit", _("Fit the view to the points"), view.fit, "F")
        menu.addSeparator()
        for number, (name, each) in enumerate(VIEWS.items(), 1):
            self._add("view", name, _(each.title), partial(self._open_view, name), f"Ctrl+{number}")
        menu.addSeparator()
        self.menus["panels"] = menu.addMenu(_("Panels"))
        self.menus["maximise"] = menu.addMenu(_("Maximise"))
        titles = {"sidebar": _("Settings"), "view": _("Network and other views")}
        for slot in get_args(Slot):
            title = titles.get(slot) or _(PLOTS[slot])
            key = "F9" if slot == "sidebar" else ""
            self._add("panels", f"show_{slot}", title, partial(self._show_or_hide, slot), key)
            if slot != "sidebar":
                key = {"view": "M", "boundary": "B"}.get(slot, "")
                self._add("maximise", f"maximise_{slot}", title, partial(view.maximise, slot), key)
        for name, title in SWITCHES.items():
            self.named[name] = option_action(menu, _(title), view, name)
        self._add("view", "weights", _("Table of weights"), self._show_weights)
        view.changed.connect(self._check_panels)
        self._check_panels()
        self._without_menu(self._escape, "Escape")
        menu.addSeparator()
        self._add_preferences(menu)

    def _add_preferences(self, menu: QMenu) -> None:
        for name, text, key in (
            ("dark", _("Dark theme"), "Ctrl+D"),
            ("presenting", _("Presentation mode"), "F5"),
        ):
            action = self._add("view", name, text, partial(self._switch, name), key)
            action.setCheckable(True)
            action.setChecked(is_on(name))
        follow = partial(self.preferred.emit, "dark", None)
        action = self._add("view", "system_theme", _("Use the system's theme"), follow)
        action.setEnabled(preferences().contains("dark"))
        languages = self.menus["language"] = menu.addMenu(_("Language"))
        group = QActionGroup(languages)
        for code, name in LANGUAGES.items():
            title = name if has_font(code) else "Chinese"
            choose = partial(self.preferred.emit, "language", code)
            action = self._add("language", code, title, choose)
            action.setCheckable(True)
            action.setChecked(code == language())
            group.addAction(action)
        self._add("view", "reset_layout", _("Reset the layout"), self.layout_reset.emit)

    def _click(self, by: int) -> None:
        """A clicker's two keys go through the phases, and in a lecture through the scenes too."""
        presenter = self._lectures.presenter
        if not self._lectures.active:
            walk(self._controller, by)
        elif by > 0:
            presenter.onwards()
        else:
            presenter.back()

    def _switch(self, preference: str) -> None:
        self.preferred.emit(preference, not is_on(preference))

    def _show_shortcuts(self) -> None:
        pictures = self._controller.run.dataset.picture is not None
        area = workspace_in(self._window).area
        plot = area.pictures.pad if pictures else area.boundary.canvas
        plot.setFocus()  # a focused control may have borrowed Space or the arrows
        unused = [self.named[name] for name in _FOR_POINTS] if pictures else []
        sheet = ShortcutSheet(self._window, self.menus, pictures, unused)
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sheet.show()

    def _open_view(self, name: str) -> None:
        self._controller.view.reveal("view")
        self._controller.view.choose(view=name)

    def _show_weights(self) -> None:
        self._controller.view.reveal("view")
        self._controller.view.choose(**VIEW_SETUPS["weights"])

    def _show_or_hide(self, slot: Slot) -> None:
        view = self._controller.view
        if slot == "sidebar" and is_on("presenting"):
            view.choose(presented_sidebar=not view.options.presented_sidebar, maximised=None)
        else:
            view.choose(hidden=view.options.hidden ^ {slot}, maximised=None)

    def _check_panels(self) -> None:
        options = self._controller.view.options
        for slot in get_args(Slot):
            shown = options.shows(slot, is_on("presenting"))
            states = {"show": shown, "maximise": slot == options.maximised}
            for kind, checked in states.items():
                if action := self.named.get(f"{kind}_{slot}"):
                    action.setCheckable(True)
                    action.setChecked(checked)

    def _escape(self) -> None:
        """Let go of one thing at a time."""
        controller, options = self._controller, self._controller.view.options
        if self._lectures.active:
            self._lectures.presenter.end()
        elif options.part is not None or controller.selection.row is not None:
            controller.view.choose(part=None)
            controller.selection.choose(None)
        elif options.phase and not controller.document.in_lesson:
            controller.view.choose(phase=None)
        elif options.maximised:
            controller.view.choose(maximised=None)
        elif is_on("presenting"):
            self._switch("presenting")

    def _name_undo(self) -> None:
        history = self._controller.editor.history
        for name, entries, bare, named in (
            ("undo", history.past, _("Undo"), _("Undo {action}")),
            ("redo", history.future, _("Redo"), _("Redo {action}")),
        ):
            self.named[name].setEnabled(bool(entries))
            self.named[name].setText(named.format(action=_(entries[-1].label)) if entries else bare)

    def _yield_keys(self, old: QWidget | None, new: QWidget | None) -> None:
        """A control that was reached with Tab gets the keys that work it."""
        if not shiboken6.isValid(self.named["play"]):  # the menus go before the focus does
            return
        takes_space = isinstance(new, QAbstractButton | QComboBox)
        grouped = isinstance(new, QAbstractButton) and new.group() is not None
        takes_arrows = grouped or isinstance(new, QAbstractSlider | QAbstractItemView)
        self.named["play"].setShortcut(QKeySequence("" if takes_space else "Space"))
        self.named["back"].setShortcut(QKeySequence("" if takes_arrows else "Left"))
        self.named["step"].setShortcut(QKeySequence("" if takes_arrows else "Right"))
