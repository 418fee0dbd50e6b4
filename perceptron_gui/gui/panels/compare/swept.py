"""What the runs of a comparison differ in, as the form names it."""

import json
from collections.abc import Sequence

from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings, show_value
from perceptron_gui.i18n import N_, _

_OTHER_TITLES = {"degree": N_("Degree"), "points": N_("Training points")}
_USUAL = ("lr", "optimizer", "momentum", "batch_size", "hidden", "activation", "l2", "dropout")
VARIABLE = tuple(dict.fromkeys([*_USUAL, *_OTHER_TITLES, *Settings.model_fields]))


def title_of(name: str) -> str:
    return _(_OTHER_TITLES[name]) if name in _OTHER_TITLES else Settings.title(name)


def swept_name(lineup: Lineup) -> str | None:
    """The first of what is varied that tells all the runs apart."""
    for name in (*_OTHER_TITLES, *Settings.model_fields):
        if name in (lineup.varied or ()):
            if len({_typed_value(name, run) for run in lineup.runs}) == len(lineup.runs):
                return name
    return None


def typed_values(name: str, runs: Sequence[Run]) -> str:
    values = [_typed_value(name, run) for run in runs]
    return ("; " if any("," in value for value in values) else ", ").join(values)


def _typed_value(name: str, run: Run) -> str:
    if name == "points":
        return str(run.problem.size)
    if name == "degree":
        return str(len(run.settings.features))
    value = getattr(run.settings, name)
    return json.dumps(value) if name in NOT_GIVEN and value is not None else show_value(name, value)
