"""The window's language: the app's catalogue, Qt's own, and whether a font can show it."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontDatabase

from perceptron_gui.i18n import set_language

# In English on purpose: it appears when Chinese cannot.
NO_FONT = (
    "Chinese needs a font with Chinese characters, and none is installed. Install one, such as "
    "Noto Sans CJK (on Debian or Ubuntu: sudo apt install fonts-noto-cjk), and start again."
)


def system_language() -> str:
    return "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"


def has_font(code: str) -> bool:
    chinese = QFontDatabase.WritingSystem.SimplifiedChinese
    return code == "en" or bool(QFontDatabase.families(chinese))


def apply_language(code: str) -> None:
    app = QCoreApplication.instance()
    assert app
    set_language(code)
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.deleteLater()
    if code != "en":
        translator = QTranslator(app)
        translator.load(
            f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        )
        app.installTranslator(translator)
