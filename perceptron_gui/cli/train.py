"""`perceptron-gui train`."""

from pathlib import Path
from typing import Any

import click

from perceptron_gui.cli.options import DATA_HELP, experiment_options, json_option
from perceptron_gui.cli.output import echo_json
from perceptron_gui.progress import progress_bar


@click.command(epilog=DATA_HELP)
@json_option
@click.option("--save", type=click.Path(path_type=Path), help="Write a .perceptron file.")
@experiment_options
def train(as_json: bool, save: Path | None, **options: Any) -> None:
    """Train without a window and print how it went."""
    from perceptron_gui.api import Result
    from perceptron_gui.cli.source import open_source

    source = open_source(**options)
    for note in source.notes:
        click.echo(note, err=True)
    with progress_bar("Training") as progress:
        run = source.run.complete(progress)
    result, dataset, has_loss = Result(run), run.dataset, not run.settings.perceptron_rule
    if save:
        result.save(save)
    report = {
        "points": len(dataset),
        "dropped": source.dropped,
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
    }
    if as_json:
        echo_json(report)
    else:
        click.echo(_in_words(report))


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
    lines["Accuracy"] = f"{report['accuracy']:.1%} in training"
    if report["validation_accuracy"] is not None:
        lines["Accuracy"] += f", {report['validation_accuracy']:.1%} in validation"
    return "\n".join(f"{name:<9} {text}" for name, text in lines.items())
