"""`perceptron-gui report`."""

from pathlib import Path

import click

from perceptron_gui.cli.options import csv_option, json_option
from perceptron_gui.cli.output import aligned, echo_report
from perceptron_gui.files.guard import check_output
from perceptron_gui.i18n import _
from perceptron_gui.lessons.report import Report, report_on
from perceptron_gui.progress import progress_bar


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@csv_option
@click.option(
    "--exercise",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Your own exercise file, to compare the hand-ins with. [default: the most common one]",
)
@json_option
def report(folder: Path, csv: Path | None, exercise: Path | None, as_json: bool) -> None:
    """Print a row for each .perceptron file in FOLDER: who, the goal, the scores, the changes.

    Scores are worked out again from the stored weights and points. Nothing is trained.
    """
    if csv:
        check_output(csv, ".csv")
    with progress_bar("Reading") as progress:
        result = report_on(folder, progress, exercise)
    try:
        if csv:
            result.write(csv)
    finally:  # a full disk must not cost the results too
        files = [row.record() for row in result.rows]
        echo_report(as_json, {"files": files, "left_out": result.left_out}, _in_words(result))


def _in_words(result: Report) -> str:
    """Long texts stand under their row, so that the table fits a terminal."""
    columns = result.table()
    under = {
        title: columns.pop(title) for title in [_("Goal"), *result.long_titles] if title in columns
    }
    # Each word of a title takes a line of its own, for the same reason.
    titles = [title.rpartition(" ")[::2] for title in columns]
    cells = [[*title, *column] for title, column in zip(titles, columns.values(), strict=True)]
    texts = [_("File"), _("Student"), _("Exercise"), _("Result"), _("Loss")]
    first, second, *rows = aligned(cells, [title in texts for title in columns])
    lines = [first, second]
    for index, line in enumerate(rows):
        lines += [line, *(f"    {title}: {c[index]}" for title, c in under.items() if c[index])]
    return "\n".join([*lines, "", result.summary])
