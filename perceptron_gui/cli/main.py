"""The entry point: it finds the command that is asked for, and prints its refusals."""

from importlib import import_module
from typing import Any

import click

from perceptron_gui.errors import UserError

COMMANDS = ("window", "train", "compare", "check", "export")


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Loads each command on demand, and opens the window when none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command = getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.list_commands(ctx), "--help", "-h", "--version"):
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            raise BadInput(str(error)) from None


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[FILE | COMMAND [ARGS]...]",
)
@click.version_option(package_name="perceptron-gui")
def main() -> None:
    """See a perceptron learn. With no command, this opens the window."""
