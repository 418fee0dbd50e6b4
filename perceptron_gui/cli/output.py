"""Printing results."""

import json

import click


def echo_report(as_json: bool, report: object, words: str) -> None:
    """The JSON is strict and in UTF-8. NaN and infinity become null."""
    strict = json.loads(json.dumps(report), parse_constant=lambda name: None)
    text = json.dumps(strict, ensure_ascii=False, separators=(",", ":"))
    click.echo(text.encode(errors="backslashreplace") if as_json else words)
