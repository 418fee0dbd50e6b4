"""Keys that several widgets share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputDevice, QWheelEvent

# Plain Left and Right move the timeline, so pictures take Shift too.
ARROWS: dict[int, tuple[int, int]] = {  # rightwards and upwards
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)  # a Mac laptop has only the second
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
NUMBER_KEYS = frozenset("0123456789+-.,")  # the texts of the keys that begin a number
TAB_REASONS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


def is_trackpad(event: QWheelEvent) -> bool:
    touched = event.device().type() == QInputDevice.DeviceType.TouchPad
    return touched or event.phase() != Qt.ScrollPhase.NoScrollPhase
