"""`perceptron-gui [FILE]`."""

import gc
from pathlib import Path

import click

from perceptron_gui.cli.display import require_display
from perceptron_gui.i18n import LANGUAGES


@click.command()
@click.argument("file", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--lesson", metavar="NAME", help="Start a lesson: its name, number or folder.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="[default: the system's]")
def window(file: Path | None, lesson: str | None, language: str | None) -> None:
    """Open the window; FILE is a table, pictures, a .perceptron file or a lecture's folder."""
    if lesson is not None:
        from perceptron_gui.lessons.catalogue import find_lesson

        find_lesson(lesson)  # a mistake is reported here, before any window opens
    require_display()
    gc.disable()  # the window collects by a timer of its own, and importing is quicker without
    from perceptron_gui.gui.app import launch

    raise SystemExit(launch(file, lesson, language))
