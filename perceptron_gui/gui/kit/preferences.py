"""What the app remembers between starts, apart from the user's work."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication


def app_folder() -> Path:
    """For preferences and recovery files."""
    base = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)
    return Path(base) / "perceptron-gui"


def preferences() -> QSettings:
    """Read values with `type=`: in a new process, False comes back as "false"."""
    return QSettings(str(app_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def is_on(key: str) -> bool:
    """The theme is the system's until the user chooses one."""
    default = key == "dark" and QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return bool(preferences().value(key, default, type=bool))


def offers_first_lesson() -> bool:
    """Until the user has started it."""
    return str(preferences().value("next_lesson", 1)) == "1"


def stop_offering_a_lesson() -> None:
    preferences().setValue("next_lesson", 0)
