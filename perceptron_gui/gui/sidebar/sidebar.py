"""The data and the training settings, with the rare ones folded away."""

import textwrap
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QSizePolicy, QToolButton, QWidget

from perceptron_gui.analysis.compare.naming import run_names
from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.settings import Settings, describe
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.preferences import offers_first_lesson
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    keep_focus_on_click,
    label,
    rich_tip,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.setting_fields import SettingsForm
from perceptron_gui.gui.sidebar.changed_settings import ChangedSettings
from perceptron_gui.gui.sidebar.data_pictures import DataPictures
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.opening import default_settings
from perceptron_gui.i18n import _

WIDTH = 228


class Section(NamedTuple):
    usual: tuple[str, ...]  # the settings that are always shown
    rare: tuple[str, ...]  # those under "More"


# The model has no section: it is edited on its diagram.
SECTIONS = {
    "data": Section(usual=(), rare=("noise", "points", "validation", "standardize", "seed")),
    "training": Section(
        usual=("optimizer", "lr", "momentum", "batch_size"),
        rare=(
            "loss",
            "init",
            "init_scale",
            "start",
            "shuffle",
            "zero_is_mistake",
            "decay",
            "decay_every",
            "class_weight",
            "l1",
            "l2",
            "dropout",
            "epochs",
            "target_loss",
            "dtype",
        ),
    ),
}


def _wide(button: QToolButton, role: str) -> QToolButton:
    button.setProperty("role", role)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def _scrolling(layout: QLayout) -> QScrollArea:
    t = theme()
    page = boxed(layout)
    page.setContentsMargins(t.px(8), 0, t.px(9), 0)
    page.setFixedWidth(t.px(WIDTH))  # the scroll bar takes the margin, not the fields
    area = QScrollArea(widgetResizable=True)
    area.setWidget(page)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.verticalScrollBar().setStyleSheet(
        f"""QScrollBar {{ width: 7px; background: {t.window}; }}
        QScrollBar::handle {{ background: {t.muted}; border-radius: 2px; margin: 0 2px; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}"""
    )
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


class Sidebar(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        t = theme()
        self.pictures = DataPictures(controller)
        self.headings: dict[str, Readout] = {}
        self.folds: dict[str, QToolButton] = {}
        self.forms = {
            name: SettingsForm(controller, section.usual)
            for name, section in SECTIONS.items()
            if section.usual
        }
        self.rare_forms: dict[str, SettingsForm] = {}  # built when first unfolded
        draw = self.pictures.draw_button
        self.note = label(role="note", wrap=True)
        self.new_button = tool_button(
            _("New data"),
            _("Make other random points of the same kind."),
            controller.loader.new_data,
        )
        tip = _("Open a table or pictures of your own, or a saved experiment.")
        self.open_button = tool_button(_("Open…"), tip, actions["open"].trigger)
        self.lesson_button = tool_button(
            _("New here? Start lesson 1"), "", actions["lesson"].trigger
        )
        self.lesson_button.setMinimumHeight(t.px(30))
        buttons = row(
            *(_wide(b, "switch") for b in (self.new_button, draw, self.open_button)), spacing=3
        )
        self.automatic = label(role="note", wrap=True)
        self.whose = label(role="note", wrap=True)
        self._sections = {
            "data": column(self._head("data"), self.note, self.pictures, buttons),
            "training": column(
                self._head("training"), self.whose, self.forms["training"], self.automatic
            ),
        }
        self.changed = ChangedSettings(controller)
        self.scroll_area = _scrolling(column(*self._sections.values(), STRETCH, spacing=t.px(12)))
        # It has a place of its own, so that it is in sight whatever is unfolded.
        self._changed_area = _scrolling(column(self.changed, STRETCH))
        self.changed.listed.connect(self._fit_changed)
        foot = row(_wide(self.lesson_button, "link"))
        foot.setContentsMargins(t.px(8), 0, t.px(9), 0)
        self.setLayout(column(self.scroll_area, self._changed_area, foot, stretch=(1,)))
        self.setFixedWidth(t.px(WIDTH))
        controller.changed.connect(self._name_data)
        controller.changed.connect(self._name_automatic_settings)
        controller.changed.connect(self._say_whose_settings)
        controller.editor.visit_changed.connect(self._follow_visit)
        controller.view.changed.connect(self._unfold)
        controller.view.changed.connect(self._name_data)
        self._name_data()
        self._name_automatic_settings()
        self._say_whose_settings()
        self._unfold()
        self._fit_changed()

    def showEvent(self, event: QShowEvent) -> None:
        """A lesson takes the sidebar's place, so this follows every lesson."""
        self._follow_visit()

    def _follow_visit(self) -> None:
        self.lesson_button.setVisible(offers_first_lesson() and not self._controller.document.visit)
        self._fit_changed()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_changed()

    def _fit_changed(self) -> None:
        # The settings of a demonstration or a scene are not changes that the user made.
        self._changed_area.setVisible(
            bool(self.changed.names) and not self._controller.document.visit
        )
        self._changed_area.setFixedHeight(min(self.changed.wanted_height, self.height() // 4))

    def _head(self, section: str) -> QWidget:
        tip = _("Show or hide the less common settings.")
        toggle = partial(self._fold, section)
        fold = tool_button(_("More"), tip, toggle, checkable=True, with_text=True, role="fold")
        self.folds[section] = fold
        fold.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.headings[section] = Readout(bold=True)
        return boxed(row(self.headings[section], fold, spacing=0))

    def _fold(self, section: str) -> None:
        view = self._controller.view
        view.choose(unfolded=view.options.unfolded ^ {section})

    def _unfold(self) -> None:
        for section, fold in self.folds.items():
            opened = section in self._controller.view.options.unfolded
            fold.setChecked(opened)
            fold.setIcon(icon("chevron-up" if opened else "chevron-down", theme().muted))
            if opened and section not in self.rare_forms:
                self._add_rare_form(section)
            if section in self.rare_forms:
                self.rare_forms[section].setVisible(opened)

    def _add_rare_form(self, section: str) -> None:
        form = SettingsForm(self._controller, SECTIONS[section].rare)
        self.rare_forms[section] = form
        keep_focus_on_click(form)
        self._sections[section].addWidget(form)
        usual = self.forms.get(section)
        order = usual.findChildren(QWidget) if usual else [self.open_button]
        order += form.findChildren(QWidget)
        for before, after in pairwise(order):
            QWidget.setTabOrder(before, after)

    def _name_automatic_settings(self) -> None:
        """Pictures start with a penalty, which must not act unseen under More."""
        run = self._controller.run
        in_use = run.settings.l2 and run.settings.l2 == default_settings(run.dataset).l2
        text = _("Pictures start with {setting}.").format(setting=describe({"l2": run.settings.l2}))
        self.automatic.setText(text)
        self.automatic.setVisible(bool(in_use))

    def _say_whose_settings(self) -> None:
        lineup = self._controller.clock.lineup
        self.whose.setVisible(lineup.several)
        if not lineup.several:
            self.headings["training"].setText(_("Training"))
            return
        name = run_names(lineup.runs)[lineup.chosen]
        colour = Marker("o", theme().px(9), theme().run(lineup.chosen), None)
        self.headings["training"].set_entries([(colour, name.title)], [(colour, name.short)])
        varied = lineup.varied or frozenset()
        own = [Settings.title(each) for each in Settings.model_fields if each in varied]
        if lineup.varied is None:
            self.whose.setText(_("Changes apply to this run only."))
        elif own:
            text = _("Changes apply to all runs, except: {names}.")
            self.whose.setText(text.format(names=_(", ").join(own)))
        else:
            self.whose.setText(_("Changes apply to all runs."))

    def _name_data(self) -> None:
        dataset = self._controller.run.dataset
        generator = GENERATORS[dataset.recipe.name] if dataset.recipe else None
        name = _(generator.title) if generator else dataset.title or _("Your own data")
        if len(dataset) and dataset.drawn.all() and not (dataset.title or dataset.picture):
            name = _("Your own data")
        self.headings["data"].setText(_("Data: {name}").format(name=name), name)
        self.new_button.setEnabled(generator is not None and generator.noise is not None)
        sentences = [_(sentence) for sentence in self._controller.view.options.note]
        if self._controller.clock.lineup.several:  # a race has its note over the panels
            sentences = []
        if dataset.left_out:
            names = textwrap.shorten(", ".join(dataset.left_out), 80, placeholder=" …")
            sentences.append(_("Columns left out: {names}").format(names=names))
        self.note.setText(" ".join(sentences))
        reasons = [f"{name}: {reason}" for name, reason in dataset.left_out.items()][:30]
        self.note.setToolTip(rich_tip(*reasons) if reasons else "")
        self.note.setVisible(bool(sentences))
