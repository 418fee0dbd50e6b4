"""Menu entries that a lesson or an exercise locks are disabled, and their tips say why.

That holds only while the menu is open. An entry's key and its button then still reach the
controller, which tells the user why nothing happens.
"""

from collections.abc import Mapping

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from perceptron_gui.gui.state.controller import Controller

_CHANGES = "changes"
_NEXT_UPDATE = "next update"  # it is training only at the end of the timeline

# For each of the window's commands that can be locked, what it changes.
_COMMANDS = {
    **dict.fromkeys(("point", "spray", "erase", "relabel", "snap", "clear"), "points"),
    "play": "training",
    "step": _NEXT_UPDATE,
    "epoch": _NEXT_UPDATE,
    "new_start": "start",
    "next_run": "other runs",
    "end_comparison": "other runs",
}


def changes(action: QAction, name: str) -> QAction:
    """Mark an entry with the setting, or the one of the ACTIONS, that it changes."""
    action.setProperty(_CHANGES, name)
    return action


def mark_commands(named: Mapping[str, QAction]) -> None:
    for command, name in _COMMANDS.items():
        changes(named[command], name)


class LockedEntries(QObject):
    """It lives as long as its menu. If that fills itself on opening, connect that first."""

    def __init__(self, menu: QMenu, controller: Controller) -> None:
        super().__init__(menu)
        self._menu = menu
        self._controller = controller
        self._before: dict[QAction, tuple[bool, str]] = {}  # whether it was enabled, and its tip
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(self._lock)
        menu.aboutToHide.connect(self._restore)

    def _lock(self) -> None:
        self._restore()
        for action in self._menu.actions():
            if reason := self._reason(action.property(_CHANGES)):
                self._before[action] = action.isEnabled(), action.toolTip()
                action.setEnabled(False)
                action.setToolTip(reason)

    def _reason(self, name: str | None) -> str | None:
        if name == _NEXT_UPDATE:
            name = "training" if self._controller.run.at_head else None
        locks = self._controller.locks
        return locks.reason(name) if name and locks.locked(name) else None

    def _restore(self) -> None:
        for action in self._menu.actions():
            if action in self._before:
                enabled, tip = self._before[action]
                action.setEnabled(enabled)
                action.setToolTip("")  # without a tip of its own, Qt gives its text as one
                if tip != action.toolTip():
                    action.setToolTip(tip)
        self._before = {}
