"""Printing results."""

import json
import unicodedata
from collections.abc import Sequence

import click


def echo_report(as_json: bool, report: object, words: str) -> None:
    """The JSON is strict and in UTF-8. NaN and infinity become null."""
    strict = json.loads(json.dumps(report), parse_constant=lambda name: None)
    text = json.dumps(strict, ensure_ascii=False, separators=(",", ":"))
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
