"""`perceptron-gui predict`."""

import re
from pathlib import Path

import click

from perceptron_gui.cli.options import csv_option, json_option
from perceptron_gui.cli.output import aligned, echo_report, tell
from perceptron_gui.cli.source import check_step
from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import is_experiment, load_experiment
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.predicting.predictions import Predictions, predict_files
from perceptron_gui.formatting import without_control_codes
from perceptron_gui.progress import progress_bar


@click.command()
@click.argument("experiment", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@csv_option
@json_option
@click.option("--fill-gaps", is_flag=True, help="Fill gaps in a table from the training points.")
@click.option("--encoding", metavar="NAME", help="Of a table's text, such as gbk.")
@click.option("--step", type=click.IntRange(0), help="The step to use. [default: the last]")
def predict(
    experiment: Path,
    files: tuple[Path, ...],
    csv: Path | None,
    as_json: bool,
    fill_gaps: bool,
    encoding: str | None,
    step: int | None,
) -> None:
    """Print a line for each row or picture: its prediction, or why it has none.

    EXPERIMENT is a .perceptron file, as `train --save` writes it. A FILE is a table, a PNG or JPEG
    picture, a folder of pictures, an idx file or an .npz file. It needs no labels.
    """
    paths = [path for file in files for path in _meant_by(file)]
    if csv:
        check_output(csv, ".csv", reading=[experiment, *paths])
    run = _run(experiment, step)
    with progress_bar("Predicting") as progress:
        result = predict_files(run, paths, fill_gaps, encoding, progress)
    for note in result.notes:
        tell(note)
    if result.fillable:
        tell(
            f"Rows with gaps have no prediction: {result.fillable:,}. "
            "To fill their gaps from the training points, add --fill-gaps."
        )
    words = result.summary
    if csv:
        result.write(csv)
        words += f"\nWrote {click.format_filename(csv)}"
    elif not as_json:
        words = "\n".join(_in_words(result))
        tell(result.summary)
    echo_report(as_json, _report(result) if as_json else None, words)


def _meant_by(file: Path) -> list[Path]:
    """Windows' shells leave *.png to the program."""
    if file.exists():
        return [file]
    pattern = re.sub(r"\*+", "*", file.name)  # glob refuses ** inside a name
    if found := sorted(file.parent.glob(pattern)):
        return found
    raise UserError(f"There is no file or folder called {click.format_filename(file)}.")


def _run(path: Path, step: int | None) -> Run:
    if not is_experiment(path):
        raise UserError(
            f"{path.name} is not an experiment. Make one with: "
            "perceptron-gui train DATA --save FILE.perceptron"
        )
    run = load_experiment(path).run
    last = run.head.step
    if step is not None:
        check_step(step, run)
        return run.seek(step)
    if not run.at_head:
        tell(f"This is the last step, {last}. For the saved position, add --step {run.state.step}.")
    return run.seek(last)


def _report(result: Predictions) -> dict[str, object]:
    lines = result.lines
    dataset = result.dataset
    report: dict[str, object] = {
        "predictions": [line.prediction for line in lines],
        "ids": [line.id for line in lines],
        "files": [line.file or line.id for line in lines],
        "reasons": [line.reason or None for line in lines],
        "remarks": [line.remark or None for line in lines],
    }
    if dataset.regression:
        return report | {"targets": dataset.target_names}
    probabilities = [line.probabilities for line in lines]
    return report | {"classes": dataset.classes, "probabilities": probabilities}


def _in_words(result: Predictions) -> list[str]:
    """The notes follow their lines unpadded, since they may be long."""
    *columns, notes = result.columns()
    cells = [[each.title, *map(each.text, range(len(result.lines)))] for each in columns]
    cells = [[without_control_codes(cell) for cell in column] for column in cells]
    lines = aligned(cells, [each.digits is None for each in columns])
    said = ["", *(without_control_codes(notes.text(row)) for row in range(len(result.lines)))]
    return [f"{line}  {note}".rstrip() for line, note in zip(lines, said, strict=True)]
