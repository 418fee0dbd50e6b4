"""The entry point: it finds the command that is asked for, and prints its refusals."""

from importlib import import_module
from typing import Any

import click

from perceptron_gui.cli.process import run
from perceptron_gui.errors import UserError
from perceptron_gui.files.system_errors import in_words

# Listed here, so that --help need not wait for the commands' modules and numpy.
COMMANDS = {
    "window": "Open the window; FILE is data or a .perceptron file.",
    "train": "Train without a window and print how it went.",
    "predict": "Predict the rows of a table, or pictures, with an experiment.",
    "compare": "Train several ways on the same data, and print a table.",
    "check": "Compare the gradient with central differences.",
    "export": "Export an experiment as a table, code or a picture.",
    "report": "Print the results of the hand-ins in a folder.",
}


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Loads each command on demand, and opens the window when none is named."""

    def main(self, args: Any = None, **options: Any) -> Any:  # type: ignore[override]
        return run(super().main, args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command = getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*COMMANDS, "--help", "-h", "--version"):
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError, MemoryError) as error:
            raise BadInput(in_words(error)) from None


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[FILE | COMMAND [ARGS]...]",
)
@click.version_option(package_name="perceptron-gui")
def main() -> None:
    """See a perceptron learn. With no command, this opens the window."""
