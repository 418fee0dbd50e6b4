"""Printing results."""

import codecs
import json
import sys
import unicodedata
from collections.abc import Sequence

import click


def echo_report(as_json: bool, report: object, words: str) -> None:
    """The JSON is strict: NaN and infinity become null. It is in UTF-8, or else in ASCII."""
    strict = json.loads(json.dumps(report), parse_constant=lambda name: None)
    escaped = codecs.lookup(sys.stdout.encoding or "utf-8").name != "utf-8"
    text = json.dumps(strict, ensure_ascii=escaped, separators=(",", ":"))
    click.echo(text.encode(errors="backslashreplace") if as_json else words)


def aligned(columns: Sequence[Sequence[str]], to_the_left: Sequence[bool]) -> list[str]:
    """The lines of a table."""
    padded = []
    for cells, left in zip(columns, to_the_left, strict=True):
        widest = max(map(_width, cells))
        column = []
        for cell in cells:
            gap = " " * (widest - _width(cell))
            column.append(cell + gap if left else gap + cell)
        padded.append(column)
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two places."""
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in text)


def tell(text: str) -> None:
    """A note for the user. It goes to stderr, so that the results can be piped."""
    click.echo(text, err=True)
