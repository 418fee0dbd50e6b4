"""`perceptron-gui compare`."""

from pathlib import Path
from typing import Any

import click

from perceptron_gui.analysis.compare.comparison import TARGET, Comparison
from perceptron_gui.analysis.compare.comparison import compare as compare_variants
from perceptron_gui.analysis.compare.fresh_samples import FreshSamples, fresh_samples
from perceptron_gui.analysis.compare.many_starts import GOAL, ManyStarts, many_starts
from perceptron_gui.analysis.compare.rate_finder import find_rates
from perceptron_gui.analysis.compare.results import (
    FIELDS,
    CompareResult,
    column_title,
    csv_table,
    loss_note,
    rmse_notes,
    shown_fields,
)
from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.analysis.compare.varying import Variant, variants_of
from perceptron_gui.cli.options import DATA_HELP, csv_option, experiment_options, json_option
from perceptron_gui.cli.output import aligned, echo_report
from perceptron_gui.cli.source import open_source
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.progress import progress_bar

_FAILURES_SHOWN = 10


@click.command(epilog=DATA_HELP)
@click.option(
    "--vary",
    multiple=True,  # so that a second one is refused rather than silently replacing the first
    metavar="NAME=A,B,…",
    help="One setting and its values, such as lr=0.01,0.1,1. "
    "Put semicolons between values that hold commas: 'hidden=4;8,8'. "
    "NAME can also be points, the number of training points, or degree.",
)
@click.option("--preset", type=click.Choice(list(PRESETS)), help="A ready-made comparison.")
@click.option("--starts", type=int, metavar="N", help="Train from N random initialisations.")
@click.option("--find-rate", is_flag=True, help="Try 41 learning rates from 1e-5 to 1000.")
@click.option(
    "--samples",
    type=int,
    metavar="N",
    help="Train on N fresh samples of built-in regression data, and print bias² and variance.",
)
@click.option(
    "--target",
    type=float,
    metavar="LOSS",
    help=f"With --vary or --preset: count epochs to this log-loss, or 1 − R². [default: {TARGET}]",
)
@click.option(
    "--goal",
    type=float,
    metavar="SHARE",
    help=f"With --starts: the training accuracy, or R², that counts as solved. [default: {GOAL}]",
)
@csv_option
@json_option
@experiment_options
def compare(
    vary: tuple[str, ...],
    preset: str | None,
    starts: int | None,
    find_rate: bool,
    samples: int | None,
    target: float | None,
    goal: float | None,
    csv: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Train several ways on the same data, and print a table."""
    asked = [given for given in (*vary, preset, starts, samples) if given is not None]
    if find_rate:
        asked.append("find-rate")
    if len(asked) != 1:
        raise click.UsageError(
            "Give exactly one of --vary, --preset, --starts, --find-rate and --samples."
        )
    if target is not None and not (vary or preset):
        raise click.UsageError("--target goes with --vary or --preset.")
    if goal is not None and starts is None:
        raise click.UsageError("--goal goes with --starts.")
    source = open_source(**options)
    if csv:
        check_output(csv, ".csv", reading=[source.path, source.test])
    run = source.run
    result: CompareResult | FreshSamples
    with progress_bar("Comparing") as progress:
        if starts is not None:
            result = many_starts(run, starts, GOAL if goal is None else goal, progress)
        elif samples is not None:
            result = fresh_samples(run, samples, progress)
        elif find_rate:
            result = find_rates(run, progress)
        else:
            target = TARGET if target is None else target
            result = compare_variants(_variants(run, vary, preset), run.dataset, target, progress)
    try:
        if csv:
            write_csv(csv, *csv_table(result))
    finally:  # a full disk must not cost the results too
        if isinstance(result, FreshSamples):
            echo_report(as_json, _samples_report(result, run), result.summary())
        else:
            echo_report(as_json, _report(result, run), _in_words(result, run.dataset))


def _variants(run: Run, vary: tuple[str, ...], preset: str | None) -> list[Variant]:
    if preset:
        return PRESETS[preset].variants_for(run)
    name, equals, values = vary[0].partition("=")
    if not equals:
        raise UserError("--vary takes a setting and its values, such as lr=0.01,0.1,1.")
    return variants_of(run, name.strip().replace("-", "_"), values)


def _samples_report(result: FreshSamples, base: Run) -> dict[str, Any]:
    return {
        "summary": result.summary(),
        "points": len(base.dataset),
        "samples": len(result.fits),
        "diverged": result.diverged,
        "bias_squared": result.bias_squared,
        "variance": result.variance,
        **{name: getattr(result, name).tolist() for name in ("x", "truth", "mean", "fits")},
    }


def _report(result: CompareResult, base: Run) -> dict[str, Any]:
    runs = result.records()
    extra: dict[str, Any]
    if isinstance(result, Comparison):
        for record, entry in zip(runs, result.entries, strict=True):
            record["settings"] = dict(entry.run.settings)
        best = result.best and result.best.name
        extra = {"target": result.target, "same_scale": result.same_scale, "best": best}
        extra["ranked_on"] = "validation" if result.validated else "training"
    elif isinstance(result, ManyStarts):
        extra = {
            "starts": len(runs),
            "goal": result.goal,
            "solved": int(result.solved.sum()),
            "failures": result.failures,
            base.problem.task.metric_key: result.spread(),
        }
    else:
        extra = {"ranges": [found._asdict() for found in result.ranges]}
    if not isinstance(result, ManyStarts):
        extra["try_instead"] = result.surprise and result.surprise.command
    return {"summary": result.summary(), "points": len(base.dataset), **extra, "runs": runs}


def _in_words(result: CompareResult, dataset: Dataset) -> str:
    records = result.records()
    notes = []
    if not isinstance(result, ManyStarts) and (surprise := result.surprise):
        notes.append(f"To see that: {surprise.command}")
    if isinstance(result, Comparison):
        notes += rmse_notes(result)
    elif isinstance(result, ManyStarts):
        failures = result.failures
        records = [records[start] for start in failures[:_FAILURES_SHOWN]]
        if dataset.regression:
            notes.append(f"Solved means a training R² of at least {result.goal:g}.")
        else:
            notes.append(f"Solved means a training accuracy of at least {result.goal * 100:g}%.")
        if failures:
            notes.append(
                f"Above are {len(records)} of the {len(failures)} failures; "
                f"`train` repeats one with --start {failures[0]}."
            )
    if records and (note := loss_note(result)):
        notes.append(note)
    table = [*_table(result, records), ""] if records else []
    return "\n".join([*table, result.summary(), *notes])


def _table(result: CompareResult, records: list[dict[str, Any]]) -> list[str]:
    keys = shown_fields(records)
    columns = [
        [column_title(key, result), *(FIELDS[key].show(record.get(key)) for record in records)]
        for key in keys
    ]
    return aligned(columns, [isinstance(records[0].get(key), str) for key in keys])
