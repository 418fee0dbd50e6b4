"""`perceptron-gui train`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from perceptron_gui.analysis.compare.behaviour import is_diverging
from perceptron_gui.analysis.compare.error_curve import new_sample, score_on_new_points
from perceptron_gui.analysis.scoring import samples_by_prefix
from perceptron_gui.api import Result, RunFinding, trained
from perceptron_gui.cli.options import DATA_HELP, as_options, experiment_options, json_option
from perceptron_gui.cli.output import echo_report, tell
from perceptron_gui.cli.source import Source, open_source
from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import SUFFIX, Experiment
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.kept_work import check_keeps_work
from perceptron_gui.formatting import figure, percent, r_squared

_SETS = ("training", "validation", "test")
_PREFIXES = ("", "validation_", "test_")
_SCORES = ("accuracy", "precision", "recall", "r2", "rmse", "rmse_by_target")
_PARAMETERS = ("weights", "biases", "raw_weights", "raw_biases")
_NAMES_SHOWN = 12
_NEW_POINT_SCORES: tuple[tuple[str, str, Callable[[float], str]], ...] = (
    ("Accuracy", "accuracy", percent),
    ("RMSE", "rmse", lambda value: figure(value, 6)),
    ("R²", "r2", r_squared),
)


@click.command(epilog=DATA_HELP)
@json_option
@click.option("--save", type=click.Path(path_type=Path), help="Write a .perceptron file.")
@click.option("--try-fixes", is_flag=True, help="Name a fix that worked in a trial run.")
@experiment_options
def train(as_json: bool, save: Path | None, try_fixes: bool, **options: Any) -> None:
    """Train without a window and print how it went."""
    source = open_source(**options)
    if options["validation"] and not source.run.dataset.can_split:
        tell(
            "--validation has no effect: this experiment was saved by an earlier version, in which "
            "the test file took the place of the validation points."
        )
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
    untrained = replace(source.saved, run=source.run) if source.saved else Experiment(source.run)
    check_keeps_work(path, untrained, trained=False)


def _report(result: Result, run: Run, dropped: int, try_fixes: bool) -> dict[str, Any]:
    dataset = run.dataset
    picture = dataset.picture
    samples = samples_by_prefix(run.problem).values()
    score_names = [prefix + name for name in _SCORES for prefix in _PREFIXES]
    return {
        "task": result.task,
        "points": len(dataset),
        "sets": {name: len(sample.rows) for name, sample in zip(_SETS, samples, strict=True)},
        "dropped": dropped,
        "picture": {"width": picture.width, "height": picture.height} if picture else None,
        "features": [dataset.columns[k] for k in run.problem.columns],
        "inputs": result.inputs,
        "left_out": {**dataset.left_out, **dict.fromkeys(run.settings.columns_off, "switched off")},
        "test": dataset.test_title or None,
        "label": dataset.label_name,
        "classes": dict(zip(dataset.class_names, dataset.class_counts, strict=True)),
        "epochs": result.epochs,
        "loss": run.score.loss if run.settings.rule.descends else None,
        "loss_standardized": result.loss_standardized,
        "mistakes": result.mistakes,
        **{name: getattr(result, name) for name in score_names},
        "new_points": _on_new_points(run),
        "stop_reason": result.stop_reason,
        **{name: [layer.tolist() for layer in getattr(result, name)] for name in _PARAMETERS},
        "findings": [_finding(finding, try_fixes) for finding in result.diagnose(try_fixes)],
    }


def _on_new_points(run: Run) -> dict[str, float] | None:
    """The scores that stand in for validation, for built-in data without validation points."""
    if new_sample(run.problem) is None or is_diverging(run, run.score.loss):
        return None
    score = score_on_new_points(run)
    if run.dataset.regression:
        return {"r2": score.metric, "rmse": score.rmse}
    return {"accuracy": score.metric}


def _finding(finding: RunFinding, try_fixes: bool) -> dict[str, Any]:
    return {
        "code": finding.code,
        "message": finding.message,
        "fault": finding.fault,
        "fix": finding.fix if try_fixes else None,
        "fix_message": finding.fix_message if try_fixes else None,
    }


def _findings_in_words(findings: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for place, finding in enumerate(findings):
        yield "Fault" if finding["fault"] else "Note", f"[{finding['code']}] {finding['message']}"
        if finding["fix_message"] and not place:  # the faults of a run share one fix
            yield "Fix", finding["fix_message"]
            if finding["fix"]:
                yield "", f"Add: {as_options(finding['fix'])}"
    if any(finding["fault"] and not finding["fix_message"] for finding in findings):
        yield "", "Add --try-fixes to look for settings that do better."


def _listed(names: list[str]) -> str:
    *first, last = names
    if len(names) > _NAMES_SHOWN:
        first = names[:_NAMES_SHOWN]
        last = f"{len(names) - _NAMES_SHOWN} more"
    return f"{', '.join(first)} and {last}" if first else last


def _across_sets(values: list[float | None], show: Callable[[float], str]) -> str:
    pairs = zip(values, _SETS, strict=True)
    return ", ".join(f"{show(value)} in {name}" for value, name in pairs if value is not None)


def _scores_in_words(report: dict[str, Any]) -> list[tuple[str, str]]:
    def in_each_set(key: str) -> list[Any]:
        return [report[prefix + key] for prefix in _PREFIXES]

    rows = [("Accuracy", _across_sets(in_each_set("accuracy"), percent))]
    targets = report["rmse_by_target"] or {}
    for target in targets:
        errors = [each and each[target] for each in in_each_set("rmse_by_target")]
        text = _across_sets(errors, lambda value: figure(value, 6))
        rows.append(("RMSE", f"{target}: {text}" if len(targets) > 1 else text))
    rows.append(("R²", _across_sets(in_each_set("r2"), r_squared)))
    fresh = report["new_points"] or {}
    on_new_points = {
        title: f", {show(fresh[key])} on new points"
        for title, key, show in _NEW_POINT_SCORES
        if key in fresh
    }
    return [(title, text + on_new_points.get(title, "")) for title, text in rows if text]


def _in_words(report: dict[str, Any]) -> str:
    lines = {}
    if picture := report["picture"]:
        lines["Pictures"] = f"{report['points']}, of {picture['width']}×{picture['height']} pixels"
    else:
        lines["Points"] = f"{report['points']}, by {_listed(report['features'])}"
    if report["test"]:
        sizes = [f"{count} in {name}" for name, count in report["sets"].items() if count]
        lines["Sets"] = ", ".join(sizes)
    if report["classes"]:
        classes = ", ".join(f"{name} ({count})" for name, count in report["classes"].items())
        lines["Classes"] = f"{classes}, from {report['label']}"
    else:
        lines["Target"] = f"{report['label']} (regression)"
    epochs = "1 epoch" if report["epochs"] == 1 else f"{report['epochs']} epochs"
    lines["Ended"] = f"{report['stop_reason']} after {epochs}"
    if report["loss"] is not None:
        lines["Loss"] = f"{report['loss']:.7g}"
        if report["loss_standardized"]:
            lines["Loss"] += ", in standardised units"
    if report["mistakes"]:
        lines["Mistakes"] = f"{report['mistakes'][-1]} in the last epoch"
    rows = (*lines.items(), *_scores_in_words(report), *_findings_in_words(report["findings"]))
    return "\n".join(f"{name:<9} {text}" for name, text in rows)
