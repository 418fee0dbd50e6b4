"""`perceptron-gui train`."""

import shlex
from collections.abc import Iterator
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
from perceptron_gui.formatting import percent


@click.command(epilog=DATA_HELP)
@json_option
@click.option("--save", type=click.Path(path_type=Path), help="Write a .perceptron file.")
@click.option("--try-fixes", is_flag=True, help="Try fixes for each fault; name one that works.")
@experiment_options
def train(as_json: bool, save: Path | None, try_fixes: bool, **options: Any) -> None:
    """Train without a window and print how it went."""
    source = open_source(**options)
    if save:
        _check_save(save, source)
    run = trained(source.run)
    result = Result(run, source.saved.pins if source.saved else ())
    try:
        if save:
            result.save(save)
    finally:  # a full disk must not cost the results too
        report = _report(result, run, source.dropped, try_fixes)
        echo_report(as_json, report, _in_words(report))


def _check_save(path: Path, source: Source) -> None:
    check_output(path, SUFFIX, reading=[] if source.saved else [source.path])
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
        "points": len(dataset),
        "dropped": dropped,
        "features": dataset.columns,
        "label": dataset.label_name,
        "classes": dict(zip(dataset.class_names, dataset.class_counts, strict=True)),
        "epochs": result.epochs,
        "loss": run.score.loss if has_loss else None,
        "mistakes": result.mistakes,
        "accuracy": result.accuracy,
        "validation_accuracy": result.validation_accuracy,
        "stop_reason": result.stop_reason,
        "weights": [layer.tolist() for layer in result.weights],
        "biases": [layer.tolist() for layer in result.biases],
        "findings": [_finding(finding, try_fixes) for finding in result.findings],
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
            options.append(f"--{flag} {shlex.quote(','.join(map(str, value)))}")
        elif value is None:
            options.append(f"--{flag} {'null' if name in ('weights', 'biases') else 'none'}")
        else:
            options.append(f"--{flag} {value}")
    return " ".join(options)


def _findings_in_words(findings: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for finding in findings:
        yield "Fault" if finding["fault"] else "Note", f"[{finding['code']}] {finding['message']}"
        if finding["fix_message"]:
            yield "Fix", finding["fix_message"]
        if finding["fix"]:
            yield "", f"Add: {_as_options(finding['fix'])}"
    if any(finding["fault"] and not finding["fix_message"] for finding in findings):
        yield "", "Add --try-fixes to look for settings that do better."


def _in_words(report: dict[str, Any]) -> str:
    classes = ", ".join(f"{name} ({count})" for name, count in report["classes"].items())
    lines = {
        "Points": f"{report['points']}, by {' and '.join(report['features'])}",
        "Classes": f"{classes}, from {report['label']}",
        "Ended": f"{report['stop_reason']} after {report['epochs']} epochs",
    }
    if report["loss"] is not None:
        lines["Loss"] = f"{report['loss']:.7g}"
    if report["mistakes"]:
        lines["Mistakes"] = f"{report['mistakes'][-1]} in the last epoch"
    lines["Accuracy"] = f"{percent(report['accuracy'])} in training"
    if report["validation_accuracy"] is not None:
        lines["Accuracy"] += f", {percent(report['validation_accuracy'])} in validation"
    rows = (*lines.items(), *_findings_in_words(report["findings"]))
    return "\n".join(f"{name:<9} {text}" for name, text in rows)
