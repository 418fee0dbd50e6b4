"""`perceptron-gui check`."""

from typing import Any

import click

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.analysis.gradcheck.check import Check, check_gradient
from perceptron_gui.analysis.gradcheck.verdict import verdict
from perceptron_gui.api import trained
from perceptron_gui.cli.options import DATA_HELP, experiment_options, json_option
from perceptron_gui.cli.output import echo_report
from perceptron_gui.cli.source import open_source
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.progress import progress_bar

# The exit codes. Bad input has 2.
_WRONG = 1
_UNCONFIRMED = 3


@click.command(epilog=DATA_HELP)
@json_option
@click.option(
    "--bug",
    type=click.Choice(list(BUGS)),
    help="Plant a classic bug in the checked gradient: no 1/n, no f', or the wrong sign.",
)
@experiment_options
def check(as_json: bool, bug: str | None, **options: Any) -> None:
    """Compare the gradient with central differences; exit 1 if it is wrong.

    It exits with 3 if it could confirm nothing.
    It checks at the starting weights. Give --epochs or --target-loss to train first.
    """
    run = open_source(**options).run
    if any(options[name] is not None for name in STOP_RULES):
        run = trained(run)
    with progress_bar("Checking") as progress:
        result = check_gradient(run.problem, run.state, bug, progress)
    headline, details = verdict(result)
    report = {
        "passed": result.passed,
        "outcome": result.outcome,
        "verdict": headline,
        "details": details,
        "step": result.step,
        "points": result.points,
        "parameters": result.network.size,
        "bug": result.bug,
        "bug_fate": result.bug_fate,
        "counts": dict(result.counts),
        "comparisons": [comparison._asdict() for comparison in result.comparisons],
    }
    echo_report(as_json, report, "\n".join([*_table(result), headline, *details]))
    if not result.passed:
        raise SystemExit(_WRONG if result.outcome == "failed" else _UNCONFIRMED)


def _table(result: Check) -> list[str]:
    if not result.comparisons:
        return []
    head = f"{'parameter':<10} {'analytic':>16} {'numeric':>16} {'rel. error':>11} {'eps':>6}"
    rows = (
        f"{c.name:<10} {c.analytic:>16.8e} {c.numeric:>16.8e} "
        f"{c.relative_error:>11.1e} {c.epsilon:>6.0e}  {c.status}"
        for c in result.comparisons
    )
    return [f"At step {result.step}, on a batch of {result.batch}:", head, *rows, ""]
