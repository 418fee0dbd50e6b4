"""Command options made from the declaration of the settings."""

import json
from collections.abc import Callable
from typing import Any, TypeVar, get_args

import click

from perceptron_gui.core.declared import Declared, choices
from perceptron_gui.core.recipe import DataName, Recipe
from perceptron_gui.core.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])

_WITH_POINTS = [name for name in get_args(DataName) if not name.startswith("empty")]
DATA_HELP = f"DATA is a file, or one of: {', '.join(_WITH_POINTS)}, penguins."

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def _option(model: type[Declared], name: str) -> Callable[[Command], Command]:
    field, flag = model.model_fields[name], name.replace("_", "-")
    words = model.help(name).split(" Try ")[0]  # the advice that follows is for the window
    if names := choices(model, name):
        words += f" One of: {', '.join(names)}."
    default = field.default
    if default not in (None, ()):
        words += f" [default: {','.join(default) if isinstance(default, tuple) else default}]"
    if field.annotation is bool:
        return click.option(f"--{flag}/--no-{flag}", default=None, help=words)
    if name in ("weights", "biases"):
        return click.option(f"--{flag}", type=json.loads, metavar="JSON", help=words)
    return click.option(f"--{flag}", metavar="VALUE", help=words)


def experiment_options(command: Command) -> Command:
    """DATA, its columns and one option a setting. `source.open_source` takes them as they come."""
    decorators: list[Callable[[Command], Command]] = [
        click.argument("data"),
        click.option("--x", metavar="COL", help="A table's first feature: its name or number."),
        click.option("--y", metavar="COL", help="A table's second feature."),
        click.option("--label", metavar="COL", help="A table's column of classes."),
        *(_option(Recipe, name) for name in ("points", "noise")),
        *(_option(Settings, name) for name in Settings.model_fields),
    ]
    for decorator in reversed(decorators):
        command = decorator(command)
    return command
