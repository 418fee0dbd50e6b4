"""The window. This is the only package that uses Qt."""

# First, because pyqtgraph would otherwise pick any Qt binding that is installed.
import PySide6.QtWidgets  # noqa: F401
