"""`perceptron-gui train`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from perceptron_gui.api import Result, RunFinding, trained
from perceptron_gui.cli.options import DATA_HELP, experiment_options, json_option
from perceptron_gui.cli.output import echo_report
from perceptron_gui.cli.source import Source, open_source
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import SUFFIX
from perceptron_gui.files.guard import check_output, same_file
from perceptron_gui.formatting import figure, percent, r_squared

_PARTS = ("", "validation_", "test_")
_SCORES = ("accuracy", "precision", "recall", "r2", "rmse")
_PARAMETERS = ("weights", "biases", "raw_weights", "raw_biases")
_NAMES_SHOWN = 12


@click.command(epilog=DATA_HELP)
@json_option
@click.option("--save", type=click.Path(path_type=Path), help="Write a .perceptron file.")
@click.option("--try-fixes", is_flag=True, help="Name a fix that worked in a trial run.")
@experiment_options
def train(as_json: bool, save: Path | None, try_fixes: bool, **options: Any) -> None:
    """Train without a window and print how it went."""
    source = open_source(**options)
    if save:
        _check_save(save, source)
    run = trained(source.run)
    result = Result(run, source.saved)
    try:
        if save:
            result.save(save)
    finally:  # a full disk must not cost the results too
        report = _report(result, run, source.dropped, try_fixes)
        echo_report(as_json, report, _in_words(report))


def _check_save(path: Path, source: Source) -> None:
    check_output(path, SUFFIX, reading=[] if source.saved else [source.path, source.test])
    # An experiment may replace itself, if the new run has all that the user put into the old one.
    if source.saved and same_file(path, source.path):
        old, new = source.saved.run, source.run.settings
        given = {name for name in NOT_GIVEN if getattr(old.settings, name) is not None}
        if len(old.segments) > 1 or given & new.differences(old.settings).keys():
            raise UserError(
                f"This would overwrite {path}, and lose its edits in mid-run or its given "
                "starting weights. Choose another name."
            )


def _report(result: Result, run: Run, dropped: int, try_fixes: bool) -> dict[str, Any]:
    dataset, has_loss = run.dataset, run.settings.rule.descends
    return {
        "task": result.task,
        "points": len(dataset),
        "dropped": dropped,
        "features": [dataset.columns[k] for k in run.problem.columns],
        "inputs": result.inputs,
        "left_out": {**dataset.left_out, **dict.fromkeys(run.settings.columns_off, "switched off")},
        "test": dataset.test_title or None,
        "label": dataset.label_name,
        "classes": dict(zip(dataset.class_names, dataset.class_counts, strict=True)),
        "epochs": result.epochs,
        "loss": run.score.loss if has_loss else None,
        "mistakes": result.mistakes,
        **{part + name: getattr(result, part + name) for name in _SCORES for part in _PARTS},
        "stop_reason": result.stop_reason,
        **{name: [layer.tolist() for layer in getattr(result, name)] for name in _PARAMETERS},
        "findings": [_finding(finding, try_fixes) for finding in result.diagnose(try_fixes)],
    }


def _finding(finding: RunFinding, try_fixes: bool) -> dict[str, Any]:
    return {
        "code": finding.code,
        "message": finding.message,
        "fault": finding.fault,
        "fix": finding.fix if try_fixes else None,
        "fix_message": finding.fix_message if try_fixes else None,
    }


def _as_options(fix: dict[str, Any]) -> str:
    """A fix as it is typed. Of an option that is given twice, the later one counts."""
    options = []
    for name, value in fix.items():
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


def _findings_in_words(findings: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for place, finding in enumerate(findings):
        yield "Fault" if finding["fault"] else "Note", f"[{finding['code']}] {finding['message']}"
        if finding["fix_message"] and not place:  # the faults of a run share one fix
            yield "Fix", finding["fix_message"]
            if finding["fix"]:
                yield "", f"Add: {_as_options(finding['fix'])}"
    if any(finding["fault"] and not finding["fix_message"] for finding in findings):
        yield "", "Add --try-fixes to look for settings that do better."


def _listed(names: list[str]) -> str:
    *first, last = names
    if len(names) > _NAMES_SHOWN:
        first, last = names[:_NAMES_SHOWN], f"{len(names) - _NAMES_SHOWN} more"
    return f"{', '.join(first)} and {last}" if first else last


def _scores_in_words(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    places = ("in training", "in validation", "in test")
    shown: list[tuple[str, str, Callable[[float], str]]] = [
        ("Accuracy", "accuracy", percent),
        ("RMSE", "rmse", lambda value: figure(value, 6)),
        ("R²", "r2", r_squared),
    ]
    for title, key, show in shown:
        values = zip((report[part + key] for part in _PARTS), places, strict=True)
        if texts := [f"{show(value)} {place}" for value, place in values if value is not None]:
            yield title, ", ".join(texts)


def _in_words(report: dict[str, Any]) -> str:
    lines = {"Points": f"{report['points']}, by {_listed(report['features'])}"}
    if classes := ", ".join(f"{name} ({count})" for name, count in report["classes"].items()):
        lines["Classes"] = f"{classes}, from {report['label']}"
    else:
        lines["Target"] = f"{report['label']} (regression)"
    epochs = "1 epoch" if report["epochs"] == 1 else f"{report['epochs']} epochs"
    lines["Ended"] = f"{report['stop_reason']} after {epochs}"
    if report["loss"] is not None:
        lines["Loss"] = f"{report['loss']:.7g}"
    if report["mistakes"]:
        lines["Mistakes"] = f"{report['mistakes'][-1]} in the last epoch"
    rows = (*lines.items(), *_scores_in_words(report), *_findings_in_words(report["findings"]))
    return "\n".join(f"{name:<9} {text}" for name, text in rows)
