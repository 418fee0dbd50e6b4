"""Command options made from the declaration of the settings."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from perceptron_gui.core.declared import Declared, choices
from perceptron_gui.core.recipe import RECIPE_OPTIONS, Recipe
from perceptron_gui.core.settings import Settings, TaskName

Command = TypeVar("Command", bound=Callable[..., Any])

PENGUINS = "penguins"
BUILT_IN = (*choices(Recipe, "name"), PENGUINS)
WITH_POINTS = ", ".join(name for name in BUILT_IN if not name.startswith("empty"))
DATA_HELP = f"DATA is a file, a folder of pictures, or one of: {WITH_POINTS}."

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
csv_option = click.option(
    "--csv", type=click.Path(dir_okay=False, path_type=Path), help="Write the table to this file."
)


def _option(model: type[Declared], name: str) -> Callable[[Command], Command]:
    field = model.model_fields[name]
    flag = name.replace("_", "-")
    words = model.help(name).split(" Try ")[0]  # the advice that follows is for the window
    if names := choices(model, name):
        words += f" One of: {', '.join(names)}."
    default = field.default
    if default not in (None, ()):
        words += f" [default: {','.join(default) if isinstance(default, tuple) else default}]"
    if field.annotation is bool:
        return click.option(f"--{flag}/--no-{flag}", default=None, help=words)
    if name in ("weights", "biases"):
        return click.option(f"--{flag}", type=_json, metavar="JSON", help=words)
    return click.option(f"--{flag}", metavar="VALUE", help=words)


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except RecursionError:
        raise click.BadParameter("it has too many brackets inside each other.") from None


def experiment_options(command: Command) -> Command:
    """DATA, its columns and one option a setting. `source.open_source` takes them as they come."""
    decorators: list[Callable[[Command], Command]] = [
        click.argument("data"),
        click.option(
            "--columns",
            metavar="A,B,C",
            help="A table's inputs, by name, number or range (2-5). [default: all that are usable]",
        ),
        click.option("--x", metavar="COL", help="The first of only two inputs."),
        click.option("--y", metavar="COL", help="The second of only two inputs."),
        click.option(
            "--label",
            metavar="COL",
            multiple=True,
            help="A table's column to predict. Repeat it for several targets.",
        ),
        click.option(
            "--task", type=click.Choice(get_args(TaskName)), help="[default: as the label suggests]"
        ),
        click.option(
            "--test",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="A second table with the same columns, or more pictures. They are only scored.",
        ),
        click.option(
            "--fill-gaps",
            is_flag=True,
            default=None,
            help="Fill gaps in a table's inputs from the training points, and keep their rows.",
        ),
        click.option(
            "--shape",
            metavar="WxH",
            help="Read a table's rows as pictures of this size, or with “none” as plain points. "
            "[default: as the columns suggest]",
        ),
        click.option("--encoding", metavar="NAME", help="Of a table's text, such as gbk."),
        *(_option(Recipe, name) for name in RECIPE_OPTIONS),
        *(_option(Settings, name) for name in Settings.model_fields),
    ]
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def as_options(settings: dict[str, Any]) -> str:
    """Settings as they are typed. Of an option that is given twice, the later one counts."""
    options = []
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            options.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, tuple):
            options.append(f"--{flag} {_quoted(','.join(map(str, value)) or 'none')}")
        elif value is None:
            options.append(f"--{flag} {'null' if name in ('weights', 'biases') else 'none'}")
        else:
            options.append(f"--{flag} {value}")
    return " ".join(options)


def _quoted(value: str) -> str:
    """Only double quotes work in sh, cmd.exe and PowerShell, where a bare comma makes a list."""
    return value if re.fullmatch(r"[\w.-]+", value) else f'"{value}"'
