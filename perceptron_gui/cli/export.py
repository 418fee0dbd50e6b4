"""`perceptron-gui export`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from perceptron_gui.api import trained
from perceptron_gui.cli.display import require_qt
from perceptron_gui.cli.options import BUILT_IN
from perceptron_gui.cli.source import check_step, open_source
from perceptron_gui.errors import UserError
from perceptron_gui.files.csv_export import export_history, export_points
from perceptron_gui.files.experiment.archive import Experiment, is_experiment, load_experiment
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.lecture import Scene, holds_pictures, is_lecture, read_lecture
from perceptron_gui.files.notebook.export import export_notebook
from perceptron_gui.files.script.export import export_script
from perceptron_gui.i18n import LANGUAGES, language, set_language
from perceptron_gui.panel_names import PLOTS, THREE_PLOTS, VIEW_SETUPS
from perceptron_gui.progress import progress_bar

PANELS = (THREE_PLOTS, *PLOTS, *VIEW_SETUPS)
_LOOKS = ("panel", "size", "dark", "language")
# The options that each kind of file takes.
_OPTIONS = {
    ".csv": ("table",),
    ".py": (),
    ".ipynb": ("language",),
    ".png": (*_LOOKS, "step", "scale"),
    ".svg": (*_LOOKS, "step"),
    ".gif": (*_LOOKS, "frames"),
    ".pdf": ("dark", "language"),
}


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)[x×](\d+)", text)
    if not match or not all(400 <= int(side) <= 4000 for side in match.groups()):
        raise click.BadParameter("give it as 1280x720, with each side from 400 to 4000.")
    return int(match[1]), int(match[2])


def _panels(text: str) -> tuple[str, ...]:
    names = text.replace(THREE_PLOTS, ",".join(PLOTS)).split(",")
    if not set(names) <= set(PANELS):
        raise click.BadParameter(f"give one or more of {', '.join(PANELS)}, with commas between.")
    if len(VIEW_SETUPS.keys() & names) > 1:
        raise click.BadParameter(f"a picture has room for one of {', '.join(VIEW_SETUPS)}.")
    return tuple(names)


@click.command(context_settings={"show_default": True})
@click.argument("file")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--table",
    type=click.Choice(["history", "points"]),
    default="history",
    help="What a .csv holds.",
)
@click.option(
    "--panel",
    type=_panels,
    metavar="NAME,…",
    help=f"What a picture shows: {', '.join(PANELS)}. “all” is boundary,loss,gradients. "
    "[default: what the window showed when FILE was saved, or else all]",
)
@click.option("--step", type=click.IntRange(0), help="The step to show, if not the saved position.")
@click.option(
    "--size",
    type=_size,
    metavar="WxH",
    help="Of a picture. [default: 1280x720; smaller for one plot]",
)
@click.option(
    "--scale", type=click.IntRange(1, 4), default=2, help="Pixels of a .png for each of --size."
)
@click.option("--frames", type=click.IntRange(2, 300), default=60, help="Of a .gif.")
@click.option("--dark", is_flag=True, help="Use the dark theme.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), default="en")
def export(file: str, out: Path, **options: Any) -> None:
    """Export an experiment, by OUT's ending: .csv .py .ipynb .png .svg .gif .pdf.

    A .py file is a numpy script, and an .ipynb file a PyTorch notebook.
    FILE is a .perceptron file. Any other data is first trained with the default
    settings; for others, use `train --save`. No display is needed.
    For a .pdf, FILE may be a lecture's folder: each scene gets a page.
    """
    check_request(click.get_current_context(), reading=Path(file))
    is_folder = file not in BUILT_IN and Path(file).is_dir()
    if is_folder and out.suffix.lower() == ".pdf" and not holds_pictures(Path(file)):
        _write_slides(read_lecture(Path(file)), out, options)
    elif is_folder and is_lecture(Path(file)):
        raise UserError("A lecture is exported as a .pdf file. For other kinds, give one scene.")
    elif file not in BUILT_IN and is_experiment(Path(file)):
        write(load_experiment(Path(file)), out, **options)
    else:
        write(Experiment(trained(open_source(file).run)), out, **options)
    held = f"the {options['table']} to " if out.suffix.lower() == ".csv" else ""
    click.echo(f"Wrote {held}{click.format_filename(out)}")


def check_request(context: click.Context, reading: Path | None = None) -> None:
    """Before any work: the options must suit OUT, and OUT must be safe to write."""
    out = context.params["out"]
    kind = out.suffix.lower()
    if kind not in _OPTIONS:
        endings = " ".join(_OPTIONS)
        raise UserError(f"The file's name must end in one of {endings}, and {out.name} does not.")
    for name in context.params:
        given = context.get_parameter_source(name) is not ParameterSource.DEFAULT
        if given and name not in ("file", "out", *_OPTIONS[kind]):
            raise UserError(f"--{name} does not apply to a {kind} file.")
    check_output(out, kind, [reading])


def needs_qt(out: Path) -> bool:
    return out.suffix.lower() not in (".csv", ".py", ".ipynb")


def write(experiment: Experiment, out: Path, table: str, step: int | None, **looks: Any) -> None:
    run = experiment.run
    kind = out.suffix.lower()
    if step is not None:
        check_step(step, run)
        experiment = replace(experiment, run=run.seek(step))
    if kind == ".pdf":
        _write_slides([Scene(experiment.title, experiment)], out, looks)
        return
    with progress_bar("Exporting") as progress:
        if needs_qt(out):
            require_qt()
            from perceptron_gui.gui.export.offscreen import export_offscreen

            export_offscreen(out, experiment, progress, **looks)
        elif kind == ".py":
            export_script(out, run)
        elif kind == ".ipynb":
            with _speaking(looks["language"]):
                export_notebook(out, run, progress)
        elif table == "points":
            export_points(out, run.dataset, progress)
        else:
            export_history(out, run, progress)


def _write_slides(scenes: list[Scene], out: Path, looks: dict[str, Any]) -> None:
    require_qt()
    from perceptron_gui.gui.export.offscreen import export_slides_offscreen

    with progress_bar("Exporting") as progress:
        export_slides_offscreen(
            out, scenes, progress, dark=looks["dark"], language=looks["language"]
        )


@contextmanager
def _speaking(code: str) -> Iterator[None]:
    """A Python program that exports keeps its own language."""
    before = language()
    set_language(code)
    try:
        yield
    finally:
        set_language(before)
