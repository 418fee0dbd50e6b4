"""Translation of user-facing text, from the gettext catalogues in resources/locale."""

import re
import sys
from importlib.resources import files

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_language = "en"
_catalogue: dict[tuple[str | None, str], str] = {}  # by context and English text


class _InContext(str):
    context: str


def set_language(code: str) -> None:
    """Translate into `code`, a key of LANGUAGES, from now on."""
    global _language, _catalogue
    catalogue: dict[tuple[str | None, str], str] = {}
    if code != "en":
        import polib

        path = files("perceptron_gui.resources") / "locale" / f"{code}.po"
        entries = polib.pofile(path.read_text(encoding="utf-8")).translated_entries()
        catalogue = {(entry.msgctxt, entry.msgid): entry.msgstr for entry in entries}
    _language = code
    _catalogue = catalogue


def language() -> str:
    return _language


def _(text: str) -> str:
    """`text` in the current language. Fill in `{named}` placeholders afterwards."""
    context = text.context if isinstance(text, _InContext) else None
    return with_key_names(_catalogue.get((context, text), str(text)))


def with_key_names(text: str) -> str:
    """Qt gives Ctrl's shortcuts to ⌘ on a Mac, so there Ctrl+Z is called ⌘Z."""
    if sys.platform == "darwin" and "Ctrl" in text:
        return re.sub(r"Ctrl(\+(?=[A-Z0-9](?![a-z])))?", "⌘", text)
    return text


def N_(text: str) -> str:
    """Mark `text` for translation where it is declared; `_` translates it where it is shown."""
    return text


def NC_(context: str, text: str) -> str:
    """Like `N_`, for a word that has another meaning elsewhere and so its own translation."""
    marked = _InContext(text)
    marked.context = context
    return marked
