"""Names for runs that are seen together, from what differs among them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.settings import STOP_RULES, Settings, describe, show_value
from perceptron_gui.i18n import N_, _, language

_SPEAK_FOR_THEMSELVES = ("loss", "optimizer", "activation", "output")
_PENALTIES = ("dropout", "l1", "l2")
_SHORT_FORMS = {
    "lr": "η = {value}",
    "momentum": "β = {value}",
    "l1": "L1 {value}",
    "l2": "L2 {value}",
    "batch_size": N_("Batch {value}"),
    "init": "{value}",
}


class RunName(NamedTuple):
    """Plain text that may hold a file's name, so escape it for Qt."""

    title: str  # enough to tell the run from the others
    detail: str  # whatever else differs; it may be empty
    short: str  # for the key of a chart

    @property
    def full(self) -> str:
        return f"{self.title} · {self.detail}" if self.detail else self.title


class _Phrase(NamedTuple):
    long: str
    short: str


def run_names(runs: Sequence[Run]) -> tuple[RunName, ...]:
    """A different name for each run, such as "Learning rate 0.1" and "Learning rate 1"."""
    return _names(tuple(run.segment_at(run.state.step) for run in runs), language())


@lru_cache(maxsize=4)
def _names(segments: tuple[Segment, ...], _language: str) -> tuple[RunName, ...]:
    parts = _by_settings(segments)
    datasets = [segment.dataset for segment in segments]
    for tell_apart in (data_title, _training_points):
        texts = [tell_apart(dataset) for dataset in datasets]
        if len(set(texts)) > 1:
            parts = [[_Phrase(text, text), *own] for text, own in zip(texts, parts, strict=True)]
            break
    names = []
    for k, own in enumerate(parts):
        if not own or parts.count(own) > 1:
            number = _("Run {number}").format(number=k + 1)
            own = [_Phrase(number, number), *own]
        count = 1  # of the first phrases, which are enough to tell this run from the others
        while count < len(own) and [other[:count] for other in parts].count(own[:count]) > 1:
            count += 1
        long = [phrase.long for phrase in own]
        short = [phrase.short for phrase in own]
        names.append(
            RunName(
                title=" · ".join(long[:count]),
                detail=" · ".join(long[count:]),
                short=" · ".join(short[:count]),
            )
        )
    return tuple(names)


def _training_points(dataset: Dataset) -> str:
    return _("{count:,} points").format(count=int(dataset.training.sum()))


def _by_settings(segments: Sequence[Segment]) -> list[list[_Phrase]]:
    values = [_in_effect(segment) for segment in segments]
    differing = [
        name
        for name in Settings.model_fields
        if len({chosen[name] for chosen in values if name in chosen}) > 1
    ]
    descents = {s.settings.optimizer for s in segments if s.settings.rule.descends}
    polynomials = all(s.settings.features == POWERS[: len(s.settings.features)] for s in segments)
    phrases = []
    for chosen in values:
        own = [name for name in differing if name in chosen]
        if "optimizer" in own and len(own) > 1 and descents == {chosen["optimizer"]}:
            own.remove("optimizer")  # not being the perceptron rule goes without saying
        phrases.append([_phrase(name, chosen[name], polynomials) for name in own])
    # Of several penalties, each run is named by the ones that it has.
    penalties = [name for name in differing if name in _PENALTIES]
    if len(penalties) > 1 and penalties == differing:
        none = [_Phrase(_("Unregularised network"), _("None"))]
        return [
            [_phrase(name, chosen[name], False) for name in penalties if chosen.get(name)] or none
            for chosen in values
        ]
    return phrases


def _phrase(name: str, value: Any, polynomials: bool) -> _Phrase:
    shown = show_value(name, value)
    if name == "features" and polynomials:
        long = _("Degree {degree}").format(degree=len(value))
    elif name == "hidden" and value == (1,):
        long = _("1 neuron")
    elif name == "hidden" and value:
        long = _("{counts} neurons").format(counts=" + ".join(map(str, value)))
    elif name == "hidden":
        long = _("No hidden layer")
    elif name == "init":
        long = _("Initialisation: {name}").format(name=shown)
    elif name == "batch_size" and value is None:
        return _Phrase(_("Full batch"), _("Full batch"))
    elif name in _SPEAK_FOR_THEMSELVES:
        return _Phrase(shown, _("Descent") if value == "sgd" else shown)
    else:
        long = describe({name: value})
    if name in _SHORT_FORMS:
        return _Phrase(long, _(_SHORT_FORMS[name]).format(value=shown))
    return _Phrase(long, long)


def _in_effect(segment: Segment) -> dict[str, Any]:
    """The settings that bear on this run, with "automatic" spelled out."""
    settings = segment.settings
    values = settings.in_force(len(segment.dataset.classes))
    # Where a run got to says more than where it was to stop.
    idle = [*STOP_RULES, *settings.unused]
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
