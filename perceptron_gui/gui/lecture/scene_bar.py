"""The title of the scene, over the panels, with what the next key will do."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    Readout,
    attach_menu,
    keep_focus_on_click,
    row,
    tool_button,
)
from perceptron_gui.gui.lecture.presenter import Move, Presenter
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import N_, _

_TITLE_SIZE = 19
_MOVES: dict[Move, str] = {
    "phase": N_("Next: phase"),
    "update": N_("Next: update"),
    "play": N_("Next: play"),
    "pause": N_("Next: pause"),
    "scene": N_("Next: scene"),
    "end": N_("The end"),
}


class SceneBar(QWidget):
    def __init__(
        self, controller: Controller, presenter: Presenter, keep: Callable[[], None]
    ) -> None:
        super().__init__()
        self._presenter = presenter
        t = theme()
        self.title = Readout()
        self.title.setStyleSheet(f"font-weight: bold; font-size: {t.px(_TITLE_SIZE)}px")
        tip = _("Show this scene as you left it, with what you changed.")
        self.bring_back = tool_button(
            _("Bring back my changes"), tip, presenter.bring_back, role="link"
        )
        tip = _("Save what you see now as another scene. The prepared one stays as it is.")
        self.keep = tool_button(_("Keep as a new scene"), tip, keep, role="link")
        self.place = tool_button("", _("Go to any scene."), role="fold")
        self._menu = attach_menu(self.place)
        self._menu.aboutToShow.connect(self._list_scenes)
        self.back = tool_button(
            _("Back"), _("Go back. (Page Up)"), presenter.back, symbol="chevron-left"
        )
        self.next = tool_button("", _("Go on. (Page Down)"), presenter.onwards, role="switch")
        widest = max(self.next.fontMetrics().horizontalAdvance(_(text)) for text in _MOVES.values())
        self.next.setFixedWidth(t.px(widest + 22))
        self.end = tool_button(
            _("End the lecture"), _("End the lecture. (Esc)"), presenter.end, symbol="close"
        )
        parts = self.title, self.bring_back, self.keep, self.place, self.back, self.next, self.end
        self.setLayout(row(*parts))
        self.setContentsMargins(t.px(12), 2, t.px(8), 0)
        keep_focus_on_click(self)
        self._soon = QTimer(self, singleShot=True)  # several signals in a row need one refresh
        self._soon.timeout.connect(self._refresh)
        for signal in (
            controller.changed,
            controller.view.changed,
            controller.clock.playing_changed,
        ):
            signal.connect(self._soon.start)
        presenter.changed.connect(self._refresh)
        self._refresh()

    def _list_scenes(self) -> None:
        self._menu.clear()
        for k, scene in enumerate(self._presenter.scenes):
            text = f"{k + 1}. {scene.title}".replace("&", "&&")
            self._menu.addAction(text, partial(self._presenter.go_to, k))

    def _refresh(self) -> None:
        presenter = self._presenter
        if not presenter.scenes:
            return
        self.title.setText(presenter.scene.title)
        self.place.setText(f"{presenter.index + 1} / {len(presenter.scenes)}")
        self.place.setAccessibleName(self.place.text())
        self.next.setText(_(_MOVES[presenter.next_move]))
        self.next.setAccessibleName(self.next.text())
        self.next.setEnabled(presenter.next_move != "end")
        self.bring_back.setVisible(presenter.can_bring_back)
        self.keep.setVisible(presenter.changed_live and presenter.scene.folder is not None)
