"""Names for runs that are seen together, from what differs among them."""

from collections.abc import Callable, Sequence
from typing import Any

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import STOP_RULES, Settings, describe, show_value
from perceptron_gui.i18n import _


def run_names(runs: Sequence[Run]) -> list[str]:
    """A different name for each run, such as "Learning rate 0.1" and "Learning rate 1".

    The names are plain text and may hold a file's name, so escape them for Qt.
    """
    parts = [[name] if name else [] for name in _by_settings(runs)]
    if any(not run.dataset.same_points(runs[0].dataset) for run in runs):
        titles = [data_title(run.dataset) for run in runs]
        if len(set(titles)) > 1:
            parts = [[title, *part] for title, part in zip(titles, parts, strict=True)]
    tiebreaks: list[Callable[[int], str]] = [
        lambda k: _("{count:,} points").format(count=len(runs[k].dataset)),
        lambda k: _("Epoch {epoch:,}").format(epoch=runs[k].state.epoch),
        lambda k: _("Run {number}").format(number=k + 1),
    ]
    for tiebreak in tiebreaks:
        groups = [[k for k, other in enumerate(parts) if other == part] for part in parts]
        for k, twins in enumerate(groups):
            if len({tiebreak(twin) for twin in twins}) > 1:
                parts[k] = [*parts[k], tiebreak(k)]
    return [
        " · ".join(part) or describe({"lr": run.settings.lr})
        for run, part in zip(runs, parts, strict=True)
    ]


def pin_names(pins: Sequence[Run], present: Run) -> list[str]:
    """How each kept run differs from the present one, or that it does not."""
    runs = [*pins, present]
    names = run_names(runs)[:-1]
    if any(_by_settings(runs)) or not all(p.dataset.same_points(present.dataset) for p in pins):
        return names
    same = _("Kept run with the same settings")
    return [same] if len(pins) == 1 else [f"{name} · {same}" for name in names]


def _by_settings(runs: Sequence[Run]) -> list[str]:
    values = [_in_effect(run) for run in runs]
    differing = [
        name
        for name in Settings.model_fields
        if len({chosen[name] for chosen in values if name in chosen}) > 1
    ]
    descents = {run.settings.optimizer for run in runs if run.settings.rule.descends}
    names = []
    for chosen in values:
        own = [name for name in differing if name in chosen]
        if "optimizer" in own and len(own) > 1 and descents == {chosen["optimizer"]}:
            own.remove("optimizer")  # not being the perceptron rule goes without saying
        names.append(" · ".join(_phrase(name, chosen[name]) for name in own))
    return names


def _phrase(name: str, value: Any) -> str:
    speaks_for_itself = name in ("loss", "optimizer")
    return show_value(name, value) if speaks_for_itself else describe({name: value})


def _in_effect(run: Run) -> dict[str, Any]:
    """The settings that bear on this run, with "automatic" spelled out."""
    settings = run.settings
    # Where a run got to says more than where it was to stop.
    values, idle = settings.in_force(len(run.dataset.classes)), [*STOP_RULES, *settings.unused]
    if not settings.hidden:
        idle.append("activation")
    if not settings.rule.descends:
        idle.append("output")
    return {name: value for name, value in values.items() if name not in idle}


def data_title(dataset: Dataset) -> str:
    recipe = dataset.recipe
    if recipe is None:
        return dataset.title or _("Own points")
    title = _(GENERATORS[recipe.name].title)
    if recipe.noise is None:
        return title
    return _("{data} with noise {noise:g}").format(data=title, noise=recipe.noise)
