"""The settings: data, model and training, with the rare ones folded away."""

from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QScrollArea, QToolButton, QWidget

from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    NumberField,
    boxed,
    column,
    explain,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.sidebar.fields import ChoiceBox, make_field, show_field
from perceptron_gui.gui.sidebar.layers import LayerEditor
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import N_, _

# Heading, the fields always shown, and those under "More".
_SECTIONS = (
    (N_("Data"), ("name", "standardize"), ("points", "noise", "validation", "seed")),
    (N_("Model"), ("features", "hidden", "output"), ("bias", "init", "start")),
    (
        N_("Training"),
        ("optimizer", "loss", "lr", "batch_size"),
        ("shuffle", "decay", "decay_every", "l1", "l2", "epochs", "target_loss"),
    ),
)
_FULL_WIDTH = ("name", "features", "hidden")
_WIDTH = 254


class Sidebar(QScrollArea):
    def __init__(self, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._controller = controller
        self.fields: dict[str, Any] = {}  # by the name of a setting, or of a part of the recipe
        self._folds: dict[str, QToolButton] = {}
        self._shown: object = None
        self._revealed: QWidget | None = None
        sections = [self._section(*section) for section in _SECTIONS]
        page = boxed(column(*sections, STRETCH, spacing=theme().px(12), margin=8))
        page.setFixedWidth(theme().px(_WIDTH))  # the scroll bar takes the margin, not the fields
        self.setWidget(page)
        self.verticalScrollBar().setStyleSheet(
            f"""QScrollBar {{ width: 7px; background: {theme().window}; }}
            QScrollBar::handle {{ background: {theme().muted}; border-radius: 2px; margin: 0 2px; }}
            QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
            QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}"""
        )
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(theme().px(_WIDTH))
        controller.changed.connect(self._show)
        controller.frame_ready.connect(self._follow_timeline)
        self._show()

    def reveal(self, name: str) -> QWidget:
        """Unfold and scroll to a field."""
        if name in self._folds:
            self._folds[name].setChecked(True)
        field: QWidget = self.fields[name]
        self._revealed = field
        self.ensureWidgetVisible(field, 0, 30)
        return field

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._revealed:
            self.ensureWidgetVisible(self._revealed, 0, 30)

    def _section(self, heading: str, usual: tuple[str, ...], rare: tuple[str, ...]) -> QWidget:
        fold = tool_button(
            _("More"), _("Show or hide the rarer settings."), checkable=True, with_text=True
        )
        fold.setProperty("role", "fold")
        fold.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        form = QFormLayout(verticalSpacing=theme().px(5), horizontalSpacing=6)
        form.setFieldGrowthPolicy(form.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setContentsMargins(0, 0, 0, 0)
        for name in usual + rare:
            field = self.fields[name] = self._field(name)
            if name == "features":
                form.addRow(label(Settings.title(name)))
            if name in _FULL_WIDTH or isinstance(field, QCheckBox):
                form.addRow(field)
            else:
                model = Recipe if name in Recipe.model_fields else Settings
                form.addRow(label(model.title(name)), field)

        def unfold(opened: bool) -> None:
            fold.setIcon(icon("chevron-up" if opened else "chevron-down", theme().muted))
            for name in rare:
                form.setRowVisible(self.fields[name], opened)

        unfold(False)
        fold.toggled.connect(unfold)
        fold.toggled.connect(self._lay_out_now)
        self._folds |= dict.fromkeys(rare, fold)
        return boxed(column(row(label(_(heading), "heading"), STRETCH, fold), form))

    def _lay_out_now(self) -> None:
        """Left to the event loop, the fields would be squeezed for a frame, and misplaced."""
        for _level in ("section", "page", "scroll area"):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _field(self, name: str) -> QWidget:
        if name == "hidden":
            return LayerEditor(self._controller)
        if name not in Recipe.model_fields:
            return make_field(name, self._controller)
        field: QWidget
        if name == "name":
            field = ChoiceBox(
                [(key, _(g.title)) for key, g in GENERATORS.items()], self._choose_data
            )
        else:
            field = number = NumberField()
            number.committed.connect(partial(self._change_recipe, name))
        explain(field, Recipe.title(name), Recipe.help(name))
        return field

    def _change_recipe(self, name: str, text: str) -> None:
        self._controller.change_recipe(**{name: text})

    def _choose_data(self, name: str) -> None:
        self._controller.load_recipe(Recipe.of(name=name))

    def _follow_timeline(self) -> None:
        if self._shown is not self._controller.run.settings:
            self._show()

    def _show(self) -> None:
        run = self._controller.run
        recipe, self._shown = run.dataset.recipe, run.settings
        generator = GENERATORS[recipe.name] if recipe else None
        self.fields["name"].show_value(
            recipe and recipe.name, run.dataset.title or _("Your own data")
        )
        self.fields["hidden"].show_settings(run.settings)
        random = generator is not None and generator.noise is not None
        for name in ("points", "noise"):
            value = getattr(recipe, name) if random else None
            self.fields[name].setEnabled(random)
            self.fields[name].show_value(
                getattr(generator, name) if random and value is None else value
            )
        for name, field in self.fields.items():
            if name not in ("hidden", *Recipe.model_fields):
                show_field(name, field, run)
