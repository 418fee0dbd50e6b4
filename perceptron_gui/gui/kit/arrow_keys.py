"""The arrow keys as steps. Plain Left and Right move the timeline, so pictures take Shift too."""

from PySide6.QtCore import Qt

ARROWS: dict[int, tuple[int, int]] = {  # rightwards and upwards
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
