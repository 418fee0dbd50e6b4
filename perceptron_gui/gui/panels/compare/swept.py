"""What the runs of a comparison differ in, as the form names it."""

import json
from collections.abc import Sequence

from perceptron_gui.analysis.compare.error_curve import ordered_by
from perceptron_gui.analysis.compare.varying import EXTRA_NAMES
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings, show_value

_USUAL = ("lr", "optimizer", "momentum", "batch_size", "hidden", "activation", "l2", "dropout")
VARIABLE = tuple(dict.fromkeys([*_USUAL, *EXTRA_NAMES, *Settings.model_fields]))


def swept_name(lineup: Lineup) -> str | None:
    """The first of what is varied that tells all the runs apart."""
    runs = lineup.runs
    if ordered := ordered_by(runs):
        return ordered
    varied = lineup.varied or frozenset()
    for name in (*EXTRA_NAMES, *Settings.model_fields):
        if name in varied and len({_typed_value(name, run) for run in runs}) == len(runs):
            return name
    return None


def typed_values(name: str, runs: Sequence[Run]) -> str:
    values = [_typed_value(name, run) for run in runs]
    separator = "; " if any("," in value for value in values) else ", "
    return separator.join(values)


def _typed_value(name: str, run: Run) -> str:
    if name == "points":
        return str(run.problem.size)
    if name == "degree":
        return str(len(run.settings.features))
    value = getattr(run.settings, name)
    return json.dumps(value) if name in NOT_GIVEN and value is not None else show_value(name, value)
