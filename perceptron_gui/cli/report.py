"""`perceptron-gui report`."""

from pathlib import Path

import click

from perceptron_gui.cli.options import csv_option, json_option
from perceptron_gui.cli.output import aligned, echo_report
from perceptron_gui.files.guard import check_output
from perceptron_gui.i18n import _
from perceptron_gui.lessons.report import report_on
from perceptron_gui.lessons.report_table import Report
from perceptron_gui.progress import progress_bar


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@csv_option
@click.option(
    "--exercise",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Your own exercise file, to compare the hand-ins with. [default: the most common one]",
)
@click.option(
    "--test",
    type=click.Path(path_type=Path),
    help="A table or pictures with labels that only you have. Each hand-in is also scored on them.",
)
@json_option
def report(
    folder: Path, csv: Path | None, exercise: Path | None, test: Path | None, as_json: bool
) -> None:
    """Print a row for each .perceptron file in FOLDER: who, the goal, the scores, the changes.

    Scores are worked out again from the stored weights and points. Nothing is trained.
    """
    if csv:
        check_output(csv, ".csv", reading=[test])
    with progress_bar("Reading") as progress:
        result = report_on(folder, progress, exercise, test)
    try:
        if csv:
            result.write(csv)
    finally:  # a full disk must not cost the results too
        files = [row.record() for row in result.rows]
        record = {"files": files, "left_out": result.left_out, "teacher_notes": result.test_notes}
        echo_report(as_json, record, _in_words(result))


def _in_words(result: Report) -> str:
    """Long texts stand under their row, so that the table fits a terminal."""
    columns = result.table()
    long_titles = [title for title in (_("Goal"), *result.long_titles) if title in columns]
    long_texts = {title: columns.pop(title) for title in long_titles}
    cells = []
    for title, column in columns.items():
        # The title's last word takes a line of its own, for the same reason.
        first_words, _space, last_word = title.rpartition(" ")
        cells.append([first_words, last_word, *column])
    of_words = [_("File"), _("Student"), _("Exercise"), _("Result"), _("Loss")]
    first, second, *rows = aligned(cells, [title in of_words for title in columns])
    lines = [first, second]
    for index, line in enumerate(rows):
        lines.append(line)
        for title, texts in long_texts.items():
            if texts[index]:
                opening, *rest = f"{title}: {texts[index]}".split("\n")
                lines += [f"    {opening}", *(f"        {more}".rstrip() for more in rest)]
    return "\n".join([*lines, "", result.summary, result.about_test]).rstrip()
