"""What a cell means: a number, a class or nothing, however people and spreadsheets spell it."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import MAX_MAGNITUDE
from perceptron_gui.files.spreadsheet import FORMULA

SPREADSHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?])"

_NO_VALUE = re.compile(rf"|\?|n/?a|n\.a\.|<na>|-?nan|null|\\n|{SPREADSHEET_ERROR}", re.IGNORECASE)
# Among numbers these mean "no value" too, but among words they can be the names of classes.
PLACEHOLDERS = frozenset({"-", "--", "–", "—", ".", "none", "missing"})

_QUANTITY = re.compile(
    r"(?P<currency>[$€£¥]?) ?(?P<sign>[+-]?)(?P<digits>\d[\d.,'’ ]*?|[.,]\d+)"
    r"(?P<exponent>[eE][+-]?\d+)? ?(?P<unit>[%$€£¥]|(?:°|[^\W\d_])(?:[^\W\d_]|/){0,7}[23]?|)"
)
_DIGITS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+)(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?"),
}
_ACCOUNTANTS_MINUS = re.compile(r"^\(([^()]+)\)$|^([^-]+)-$")  # (4.9) and 4.9-
_NOT_PLAIN = re.compile(r"[^-+.0-9eE ]")
_LONGEST_NUMBER = 100
_REMEMBERED = 2048  # a wide table repeats the same few cells in every column
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\u200b\u200e\u200f\ufeff]")
_GUARD = re.compile(f"^'(?={FORMULA.pattern})")  # what keeps a spreadsheet from seeing a formula


class Quantity(NamedTuple):
    values: dict[str, float]  # by decimal mark, for each that fits: "1,234" has two values
    unit: str

    def value(self, mark: str) -> float:
        """`mark` decides only where the cell itself does not."""
        return self.values.get(mark, next(iter(self.values.values())))

    @property
    def ambiguous(self) -> bool:
        return len(set(self.values.values())) > 1


def tidy(cell: str) -> str:
    """Without stray spaces, single quotes, invisible characters and a formula guard."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else _GUARD.sub("", text)
    return " ".join(text.split())


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", tidy(cell)).replace("−", "-")


@lru_cache(_REMEMBERED)
def folded(cell: str) -> str:
    """The same for spellings that differ in letter case, width or a final full stop."""
    text = _plain(cell).casefold()
    return text.rstrip(".。") or text


@lru_cache(_REMEMBERED)
def is_blank(cell: str) -> bool:
    return bool(_NO_VALUE.fullmatch(tidy(cell)))


@lru_cache(_REMEMBERED)
def is_missing(cell: str) -> bool:
    """Whether a cell says "no value" in a column of numbers."""
    return is_blank(cell) or folded(cell) in PLACEHOLDERS


@lru_cache(_REMEMBERED)
def quantity(cell: str) -> Quantity | None:
    """The number in a cell such as "−1,5", "1 234.5" or "39.1 mm"."""
    text = _ACCOUNTANTS_MINUS.sub(r"-\1\2", _plain(cell))
    if len(text) > _LONGEST_NUMBER or not (match := _QUANTITY.fullmatch(text)):
        return None
    values = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(match["digits"]):
            digits = re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".")
            values[mark] = float(match["sign"] + digits + (match["exponent"] or ""))
    return Quantity(values, match["currency"] + match["unit"]) if values else None


def bare_number(cell: str, mark: str = ".") -> float | None:
    """The value of a cell that holds a number and no unit."""
    found = quantity(cell)
    return found.value(mark) if found and not found.unit else None


def decimal_mark(quantities: Iterable[Quantity | None], default: str) -> str:
    """The mark that most of the unmistakable numbers use."""
    votes = Counter(next(iter(q.values)) for q in quantities if q and len(q.values) == 1)
    return votes.most_common(1)[0][0] if votes else default


def read_numbers(cells: Sequence[str], mark: str, unit: str) -> Floats:
    """NaN stands for a cell with no usable number, or with a unit other than `unit`."""
    if mark == "." and not _NOT_PLAIN.search("".join(cells)):
        with suppress(ValueError):  # the usual case, at numpy's speed
            return _within_limits(np.array(cells, dtype=float))
    thousands = "," if mark == "." else "."
    grouped = _DIGITS[mark].fullmatch

    @cache
    def unusual(cell: str) -> float:
        found = quantity(cell)
        return found.value(mark) if found and found.unit in ("", unit) else math.nan

    def read(cell: str) -> float:
        # float() is far faster, but it would take 1_0 for 10 and a thousands point for a decimal.
        text = cell.removesuffix(unit)
        if "_" in text or (thousands in text and not grouped(text.removeprefix("-"))):
            return unusual(cell)
        try:
            return float(text.replace(thousands, "").replace(mark, "."))
        except ValueError:
            return unusual(cell)

    return _within_limits(np.array([read(cell) for cell in cells], dtype=float))


def _within_limits(values: Floats) -> Floats:
    return np.where(np.abs(values) <= MAX_MAGNITUDE, values, np.nan)
