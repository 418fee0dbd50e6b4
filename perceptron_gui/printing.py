"""Text for an output whose encoding lacks x₁ or η, such as a pipe or a file on Windows."""

import codecs
import sys
import unicodedata
from io import TextIOWrapper

_HANDLER = "perceptron-gui"
_SPELLINGS = {
    **dict(zip("−–—×·÷≈“”‘’′∂", "---**/~\"\"'''d", strict=True)),
    "→": "->",
    "←": "<-",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "±": "+-",
    "√": "sqrt",
    "∞": "inf",
    "Σ": "sum ",
    "Δ": "delta ",
    "λ": "lambda",
    "ŷ": "y_hat",
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"


def _spelling(letter: str) -> str:
    """In ASCII. What has no spelling is escaped, so that nothing is lost."""
    plain = unicodedata.normalize("NFKC", letter)
    plain = _SPELLINGS.get(plain, plain)
    if plain.isascii():
        return plain
    name = unicodedata.name(letter, "")
    if name.startswith("GREEK SMALL LETTER "):
        return name.split()[3].lower()
    return letter.encode("ascii", "backslashreplace").decode()


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object
    at = error.start
    spelling = _spelling(text[at])
    follows_raised = at > 0 and text[at - 1] in _RAISED
    if text[at] in _RAISED and not follows_raised:
        spelling = f"^{spelling}"
    return spelling, at + 1


codecs.register_error(_HANDLER, _spell)


def spell_what_cannot_be_printed() -> None:
    """The encoding stays, since it is the one that the reader of a pipe expects."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def printable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, _HANDLER).decode(encoding)


class Printable(str):
    """Keeps its value, but prints anywhere. A library must leave its user's stdout as it is."""

    def __str__(self) -> str:
        return printable(self)

    def __repr__(self) -> str:
        return printable(super().__repr__())
