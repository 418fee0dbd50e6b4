"""Printing results."""

import click
from pydantic_core import to_json


def echo_report(as_json: bool, report: object, words: str) -> None:
    """The JSON is strict: NaN and infinity become null."""
    click.echo(to_json(report, inf_nan_mode="null") if as_json else words)
