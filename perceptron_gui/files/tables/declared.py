"""What an ARFF file or an Orange file says about its own columns."""

import re
from dataclasses import dataclass
from typing import Literal

from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.values import tidy
from perceptron_gui.i18n import _

Kind = Literal["numbers", "words", "dates"]
Role = Literal["label", "unused"]

ARFF_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
ARFF_ATTRIBUTE = re.compile(rf"@attribute\s+({ARFF_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ARFF_VALUE = re.compile(rf"{ARFF_QUOTED}|[^,{{}}\s][^,{{}}]*")
_ARFF_KINDS: dict[str, Kind] = {
    "numeric": "numbers",
    "real": "numbers",
    "integer": "numbers",
    "string": "words",
    "date": "dates",
}

# Orange takes each of its words in full, or by its first letter.
_ORANGE_TYPE = re.compile(r"c(ontinuous)?|d(iscrete)?|s(tring)?|t(ime)?|text")
_ORANGE_FLAG = re.compile(r"c(lass)?|m(eta)?|i(gnore)?|w(eight)?|.+=.*")
_ORANGE_PREFIX = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")
_ORANGE_KINDS: dict[str, Kind] = {"c": "numbers", "d": "words", "s": "words", "t": "dates"}
_ORANGE_VALUE = re.compile(r"(?:\\ |\S)+")


@dataclass(frozen=True)
class Declaration:
    name: str = ""
    kind: Kind | None = None
    role: Role | None = None
    words: frozenset[str] = frozenset()  # all that the column may hold, if the file lists them


def arff_attribute(name: str, kind: str) -> Declaration:
    name = tidy(name.strip('"'))
    if kind.startswith("{"):
        words = frozenset(tidy(word.strip('"')) for word in _ARFF_VALUE.findall(kind))
        return Declaration(name, "words", words=words)
    return Declaration(name, _ARFF_KINDS.get(re.split(r"\W", kind)[0].lower()))


def orange_heading(rows: list[list[str]]) -> tuple[list[Declaration], int] | None:
    """The columns and the number of rows that declare them, if the table is in Orange's format."""
    names, types, flags = (_stripped(rows, position) for position in range(3))
    if any(map(_ORANGE_PREFIX.fullmatch, names)):
        return [_prefixed(name) for name in names], 1
    given = [cell for cell in types if cell]
    named = [cell for cell in given if _ORANGE_TYPE.fullmatch(cell)]
    if len(given) < 2 or any(" " not in cell for cell in given if cell not in named):
        return None  # a type has a name, or is a list of values
    if any(map(_is_letters, rows[3:4])) and _is_letters(names):
        return None  # in a table of single letters, "c" and "d" are data
    if all(_ORANGE_FLAG.fullmatch(flag) for cell in flags for flag in _ORANGE_VALUE.findall(cell)):
        used = 3
    elif named == given and not _is_letters(flags):  # the row of flags was blank
        flags = []
        used = 2
    else:
        return None
    padding = [""] * len(names)
    return list(map(_orange_column, names, types + padding, flags + padding)), used


def row_weights(line: int) -> UserError:
    message = _(
        "Line {line} gives weights to the rows, and row weights are not supported. "
        "Remove them, or repeat the rows that should count more."
    )
    return UserError(message.format(line=line))


def _stripped(rows: list[list[str]], position: int) -> list[str]:
    """A row's cells; none if there is no such row."""
    return [cell.strip() for cell in rows[position]] if position < len(rows) else []


def _is_letters(row: list[str]) -> bool:
    return all(len(cell.strip()) == 1 and cell.strip().isalpha() for cell in row)


def _prefixed(cell: str) -> Declaration:
    """Such as "cD#state": small letters are flags, and a capital is the type."""
    if not (match := _ORANGE_PREFIX.fullmatch(cell)):
        return Declaration(cell)
    kind = "".join(filter(str.isupper, match[1])).lower()
    return _orange_column(match[2], kind, "".join(filter(str.islower, match[1])), line=1)


def _orange_column(name: str, kind: str, flags: str, line: int = 3) -> Declaration:
    letters = {flag[0] for flag in _ORANGE_VALUE.findall(flags) if "=" not in flag}
    if "w" in letters:
        raise row_weights(line)
    kind = "string" if kind == "text" else kind
    role: Role | None = None
    if "c" in letters:
        role = "label"
    elif letters or kind in ("s", "string"):
        role = "unused"
    if " " in kind:
        words = frozenset(word.replace("\\ ", " ") for word in _ORANGE_VALUE.findall(kind))
        return Declaration(name, "words", role, words)
    return Declaration(name, _ORANGE_KINDS.get(kind[:1]), role)
