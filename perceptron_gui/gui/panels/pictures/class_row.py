"""The buttons that add the drawing to the data, one for each class."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import QInputDialog, QSizePolicy, QWidget

from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, attach_menu, explain, label, row, tool_button
from perceptron_gui.gui.panel_parts.followed_picture import drawn_inputs, follows_drawing
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

# Pixels of a button's width.
_WIDEST = 90
_NARROWEST = 24
_LEAST_FOR_A_NAME = 56


class ClassRow(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._title = label(_("Add to the data as"))
        self.buttons = [
            tool_button("", "", partial(self._add_drawing, k), role="switch")
            for k in range(MAX_CLASSES)
        ]
        self.add_button = tool_button(_("Add a class"), "", self._add_class, symbol="plus")
        self.more = tool_button(_("Rename or remove"), symbol="dots-horizontal")
        self._menu = attach_menu(self.more)
        self._menu.aboutToShow.connect(self._fill_menu)
        # In the place of the buttons, where the names have no room on them.
        self.list_button = tool_button(_("Add to the data as") + " ▾", role="switch")
        self._class_list = attach_menu(self.list_button)
        self._class_list.aboutToShow.connect(self._list_classes)
        parts = self._title, *self.buttons, self.list_button, self.add_button, STRETCH, self.more
        self.setLayout(row(*parts, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._shown_for: object = None
        controller.changed.connect(self._follow)
        controller.view.changed.connect(self._follow)
        controller.selection.changed.connect(self._follow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.more.isEnabled():
            self._menu.popup(event.globalPos())

    def _follow(self) -> None:
        controller, px = self._controller, theme().px
        classes = controller.run.dataset.classes
        free = not controller.locks.locked("points")
        drawn = follows_drawing(controller.view.options, controller.selection.row)
        wanted = (classes, drawn, free, self.width())
        if wanted == self._shown_for or not controller.run.dataset.picture:
            return
        self._shown_for = wanted
        self.add_button.setVisible(free and len(classes) < MAX_CLASSES)
        self.more.setEnabled(free)
        title = _("Add to the data as")
        if self._room_beside(title, len(classes)) < px(_NARROWEST):
            title = _("Add as")
        self._title.setText(title)
        room = min(self._room_beside(title, len(classes)), px(_WIDEST))
        metrics = self.fontMetrics()
        widest = max(metrics.horizontalAdvance(str(given)) for given in classes)
        listed = room < min(widest + px(6), px(_LEAST_FOR_A_NAME))
        self._title.setVisible(not listed)
        self.list_button.setVisible(listed)
        self.list_button.setEnabled(drawn and free)
        for k, button in enumerate(self.buttons):
            button.setVisible(k < len(classes) and not listed)
            button.setEnabled(drawn and free)
        for button, given in zip(self.buttons, classes, strict=False):
            name = class_label(given)
            text = name if metrics.horizontalAdvance(name) <= room - px(10) else str(given)
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room - px(6))
            button.setText(text.replace("&", "&&"))
            button.setFixedSize(room, px(26))
            tip = _("Add the drawing to the training pictures of “{name}”.").format(name=name)
            explain(button, name, tip)

    def _room_beside(self, title: str, classes: int) -> int:
        """For each class's button."""
        other_buttons = theme().px(32 if classes == MAX_CLASSES else 62)
        room = self.width() - other_buttons - self.fontMetrics().horizontalAdvance(title) - 4
        return room // classes - 2

    def _list_classes(self) -> None:
        self._class_list.clear()
        for k, given in enumerate(self._controller.run.dataset.classes):
            name = class_label(given).replace("&", "&&")
            self._class_list.addAction(name, partial(self._add_drawing, k))

    def _add_drawing(self, number: int) -> None:
        controller = self._controller
        dataset = controller.run.dataset
        assert dataset.picture
        with controller.showing_refusals():
            added = dataset.added(drawn_inputs(controller.view.options, dataset.picture), number)
            if controller.edit_points(added):
                controller.view.choose(strokes=(), shift=0)
                message = _("Added to “{name}”. Your drawings of it: {count}.")
                count = (added.drawn & (added.labels == number)).sum()
                name = class_label(dataset.classes[number])
                controller.notified.emit(message.format(name=name, count=count))

    def _add_class(self) -> None:
        if self._controller.edit_points(self._controller.run.dataset.with_class()):
            self._rename(len(self._controller.run.dataset.classes) - 1)

    def _fill_menu(self) -> None:
        controller, menu = self._controller, self._menu
        names = [class_label(each).replace("&", "&&") for each in controller.run.dataset.classes]
        menu.clear()
        action = menu.addAction(_("Remove the selected picture"), controller.remove_selected)
        action.setEnabled(controller.selection.row is not None)
        menu.addSeparator()
        for k, name in enumerate(names):
            menu.addAction(_("Rename “{name}”…").format(name=name), partial(self._rename, k))
        menu.addSeparator()
        if len(names) > 2:
            for k, name in enumerate(names):
                text = _("Remove “{name}” and its pictures").format(name=name)
                menu.addAction(text, partial(self._remove_class, k))

    def _rename(self, number: int) -> None:
        controller = self._controller
        old = controller.run.dataset.class_names[number]
        name, accepted = QInputDialog.getText(self.window(), _("Rename class"), _("Name"), text=old)
        if accepted:
            with controller.showing_refusals():
                controller.edit_points(controller.run.dataset.renamed(number, name))

    def _remove_class(self, number: int) -> None:
        self._controller.edit_points(self._controller.run.dataset.without_class(number))
