"""Printing results."""

import click
from pydantic_core import to_json


def echo_json(value: object) -> None:
    """Strict JSON: NaN and infinity become null."""
    click.echo(to_json(value, inf_nan_mode="null"))
