"""The tables of comparisons: their columns, and their figures as people read them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from perceptron_gui.analysis.compare.comparison import Comparison
from perceptron_gui.analysis.compare.fresh_samples import FreshSamples
from perceptron_gui.analysis.compare.many_starts import ManyStarts
from perceptron_gui.analysis.compare.rate_finder import RateSweep
from perceptron_gui.analysis.scoring import rmse_in_words
from perceptron_gui.formatting import figure, percent, r_squared
from perceptron_gui.i18n import N_, NC_, _

CompareResult = Comparison | ManyStarts | RateSweep

WORDS = {
    "finished": N_("Finished"),
    "converged": N_("Converged"),
    "diverged": N_("Diverged"),
    "runaway": N_("Huge outputs"),
    "paused": N_("Paused"),
    "solved": N_("Solved"),
    "failed": N_("Failed"),
    "too-slow": N_("Too slow"),
    "good": N_("Good"),
    "unstable": N_("Unstable"),
    "no-gain": N_("No gain"),
}


def _word(value: str) -> str:
    return _(WORDS[value])


def _duration(seconds: float) -> str:
    if seconds < 1:
        return _("{count:.0f} ms").format(count=seconds * 1000)
    return _("{count:.1f} s").format(count=seconds)


class ResultField(NamedTuple):
    title: str
    help: str
    format: Callable[[Any], str]

    def show(self, value: Any) -> str:
        return "–" if value is None else self.format(value)


FIELDS = {
    "name": ResultField(NC_("noun", "Run"), N_("How this run differs from the others."), str),
    "start": ResultField(
        N_("Initialisation"), N_("The initialisation number, which picks the random weights."), str
    ),
    "lr": ResultField(N_("Learning rate"), N_("The size of each step."), "{:g}".format),
    "loss": ResultField(
        N_("Final loss"),
        N_("The run's own training loss. Where the scales differ, this sorts by log-loss."),
        figure,
    ),
    "log_loss": ResultField(
        N_("Log-loss"),
        N_(
            "One measure for all runs: the mean of −log(probability given to the true class) on "
            "the training points. An output that is not a probability is first clipped to 0…1."
        ),
        figure,
    ),
    "unexplained": ResultField(
        N_("1 − R²"),
        N_("One measure for all runs: the share of the targets' variance that is not explained."),
        figure,
    ),
    "epochs_to_target": ResultField(
        N_("To target"),
        N_("The number of epochs until the log-loss, or 1 − R², first fell below the target."),
        "{:,}".format,
    ),
    "validation_log_loss": ResultField(
        N_("Validation log-loss"),
        N_("Log-loss on the validation points. It ranks the runs."),
        figure,
    ),
    "rmse": ResultField(
        N_("RMSE"), N_("The root mean squared error on the training points."), figure
    ),
    "validation_rmse": ResultField(
        N_("Validation RMSE"), N_("RMSE on the validation points."), figure
    ),
    "new_points_rmse": ResultField(
        N_("RMSE on new points"), N_("RMSE on new points of the same built-in data."), figure
    ),
    "test_rmse": ResultField(
        N_("Test RMSE"), N_("RMSE on the test points. It does not rank the runs."), figure
    ),
    "r2": ResultField(N_("R²"), N_("R² on the training points."), r_squared),
    "validation_r2": ResultField(
        N_("Validation R²"), N_("R² on the validation points."), r_squared
    ),
    "test_r2": ResultField(
        N_("Test R²"), N_("R² on the test points. It does not rank the runs."), r_squared
    ),
    "accuracy": ResultField(N_("Training"), N_("Accuracy on the training points."), percent),
    "validation_accuracy": ResultField(
        N_("Validation"), N_("Accuracy on the validation points."), percent
    ),
    "new_points_accuracy": ResultField(
        N_("New points"), N_("Accuracy on new points of the same built-in data."), percent
    ),
    "test_accuracy": ResultField(
        N_("Test"), N_("Accuracy on the test points. It does not rank the runs."), percent
    ),
    "epochs": ResultField(N_("Epochs"), N_("Epochs trained."), "{:,}".format),
    "seconds": ResultField(N_("Time"), N_("Processor time spent on training."), _duration),
    "stop_reason": ResultField(N_("Ended"), N_("How the run ended."), _word),
    "outcome": ResultField(
        N_("Outcome"),
        N_("Whether this initialisation reached the accuracy, or R², that counts as solved."),
        _word,
    ),
    "verdict": ResultField(N_("Range"), N_("The range that this learning rate lies in."), _word),
}


def shown_fields(records: list[dict[str, Any]]) -> list[str]:
    """The columns worth reading. A target that nobody reached is a result, so it stays."""
    filled = {key for row in records for key, value in row.items() if value is not None}
    if any("epochs_to_target" in row for row in records):
        filled.add("epochs_to_target")
    keys = [key for key in FIELDS if key in filled]
    # Losses of different kinds would be read against each other, and against the target.
    if len({row.get("loss_name") for row in records} - {None}) > 1:
        keys.remove("loss")
    # One RMSE for several targets would mix their units. `rmse_notes` and the CSV have them all.
    if any(key.startswith("rmse[") for row in records for key in row):
        return [key for key in keys if not key.endswith("rmse")]
    return keys


def column_title(key: str, result: CompareResult) -> str:
    """Translated. That of the target says which measure the target is in."""
    if key != "epochs_to_target" or not isinstance(result, Comparison) or result.mixed_tasks:
        return _(FIELDS[key].title)
    if result.entries[0].run.dataset.regression:
        return _("Epochs to 1 − R² < {target:g}").format(target=result.target)
    return _("Epochs to log-loss < {target:g}").format(target=result.target)


def loss_note(result: CompareResult) -> str:
    """Says so, if the runs' own losses are in standardised units or on different scales."""
    if isinstance(result, Comparison) and not result.same_scale:
        return _("The runs' own losses have different scales, so they cannot be compared.")
    if isinstance(result, Comparison):
        problems = [entry.run.problem for entry in result.entries]
    else:
        problems = [result.stack.problem]
    if all(problem.standardizes_targets for problem in problems):
        return _("The loss is in standardised units.")
    return ""


def rmse_notes(result: Comparison) -> list[str]:
    """With several targets, a line for each run with each target's RMSE."""
    if result.validated:
        prefix = "validation_"
        title = _("Validation RMSE")
    else:
        prefix = ""
        title = _("RMSE")
    return [
        f"{entry.name} · {title} {rmse_in_words(entry.run.problem, entry.scores[prefix])}"
        for entry in result.entries
        if len(entry.scores[prefix].rmse_by_target) > 1
    ]


def csv_table(result: CompareResult | FreshSamples) -> tuple[list[str], list[list[Any]]]:
    """A header and rows with every figure in full; a missing one is an empty cell."""
    records = result.records()
    header = list(dict.fromkeys(key for record in records for key in record))
    return header, [[record.get(key) for key in header] for record in records]
