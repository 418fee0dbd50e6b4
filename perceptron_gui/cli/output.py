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
        widths = [
            sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in cell) for cell in cells
        ]
        widest = max(widths)
        gaps = zip(cells, (" " * (widest - width) for width in widths), strict=True)
        padded.append([cell + gap if left else gap + cell for cell, gap in gaps])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
