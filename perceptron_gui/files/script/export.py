"""What script.py.jinja needs to know of a run. The script holds only the parts that it used."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from pprint import pformat
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from perceptron_gui.core.activations import Activation
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.features import FEATURES, usable
from perceptron_gui.core.network import Network
from perceptron_gui.core.optimizers import OPTIMIZERS, Optimizer
from perceptron_gui.core.run import Progress, Run, Segment, unwatched
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import State, step
from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import write_bytes
from perceptron_gui.files.row_changes import difference
from perceptron_gui.files.script.packed import Packed, ScriptPictures


def export_script(path: Path, run: Run, progress: Progress = unwatched) -> None:
    text = script_text(run)
    progress(1.0)  # the last moment to cancel
    write_bytes(path, text.encode())


def script_text(run: Run) -> str:
    """To the end of the timeline; for a run that has not begun, to its stop rule."""
    first, head = run.segments[0], _unedited(run, run.head.step)
    if obstacle := first.dataset.obstacle():
        raise UserError(obstacle)
    problem, settings, columns = first.problem, first.settings, len(first.problem.columns)
    segments = [first, *(s for s in run.segments[1:] if s.state.step < head.step)]
    names = _settings_in_use(segments)
    pictures = ScriptPictures([s.dataset for s in segments]) if first.dataset.picture else None
    points = _training_points(first, pictures)
    edits = {
        after.state.step: edit
        for before, after in pairwise(segments)
        if (edit := _edit(run, before, after, names, pictures))
    }
    features = [FEATURES[name].code for name in usable(settings.features, columns)]
    limit = Settings.of().epochs if settings.epochs is None else settings.epochs
    return _TEMPLATES.get_template("script.py.jinja").render(
        problem=problem,
        settings=settings,
        network=problem.network,
        descends=problem.rule.descends,
        epochs=head.epoch + bool(head.cursor) if head.step else limit,
        steps=head.step,
        ends_in_epoch=bool(head.cursor),
        constants=_values(settings, names),
        batches="batch_size" in names,
        features=[*features, "x[:, 2:]"] if columns > 2 else features,
        layers=list(_layers(problem.network)),
        update=_update(problem.optimizer),
        update_needs_step=any("{t}" in code for code in problem.optimizer.code.values()),
        regression=first.dataset.regression,
        columns=[first.dataset.columns[k] for k in problem.columns],
        start=_parameters(first),
        pixels=pictures and Packed(pictures.pixels),
        points=Packed(points) if pictures else points.tolist(),
        edits=edits,
        edited={name for edit in edits.values() for name in edit},
    )


def _settings_in_use(segments: Sequence[Segment]) -> list[str]:
    used, names = [segment.settings for segment in segments], ["lr"]
    if OPTIMIZERS[used[0].optimizer].uses_beta:
        names.append("momentum")
    if any(settings.decay != 1 for settings in used):
        names += ["decay", "decay_every"]
    names += [name for name in ("l1", "l2") if any(getattr(settings, name) for settings in used)]
    sizes = {segment: int(segment.dataset.training.sum()) for segment in segments}
    if any(segment.settings.batch_size_for(size) < size for segment, size in sizes.items()):
        names += ["batch_size", "shuffle", "seed"]
    return names


def _values(settings: Settings, names: Sequence[str]) -> dict[str, Any]:
    values = dict(settings, batch_size=settings.rule.batch_size or settings.batch_size)
    return {name: values[name] for name in names}


class _Layer(NamedTuple):
    k: int | str  # follows W, b, z and a in its names: its number, or nothing if it is alone
    input: str
    activation: Activation

    def named(self, code: str) -> str:
        """A formula of core's, with this layer's names in its places."""
        names = {"z": f"z{self.k}", "a": f"a{self.k}", "y": "y"}
        return code.format(**names, slope=self.activation.slope_code.format(**names))


def _layers(network: Network) -> Iterator[_Layer]:
    for number, layer in enumerate(network.layers, 1):
        k = number if len(network.layers) > 1 else ""
        yield _Layer(k, f"a{number - 1}" if number > 1 else "X", layer.activation)


def _update(optimizer: Optimizer) -> dict[str, str]:
    """What to assign to what, for the k-th array of parameters."""
    names = {name: f"{name}[k]" if name in optimizer.moments else name for name in optimizer.code}
    return {
        names[name]: code.format(g="g", lr="rate", beta="MOMENTUM", t="step", **names)
        for name, code in optimizer.code.items()
    }


def _parameters(segment: Segment) -> dict[str, Any]:
    network = segment.problem.network
    named: dict[str, Any] = {}
    arrays = network.unpack(segment.state.parameters)
    for layer, weights, biases in zip(_layers(network), *arrays, strict=True):
        named[f"W{layer.k}"] = Packed(weights) if segment.dataset.picture else weights.tolist()
        if network.bias:
            named[f"b{layer.k}"] = biases.tolist()
    return named


def _training_points(segment: Segment, pictures: ScriptPictures | None) -> Floats:
    dataset = segment.dataset
    if pictures:
        return np.column_stack([pictures.numbers(dataset), dataset.labels[dataset.training]])
    points = dataset.points.take(dataset.columns_on(segment.settings.columns_off), axis=1)
    return np.column_stack([points, dataset.labels])[dataset.training]


def _edit(
    run: Run, before: Segment, after: Segment, names: Sequence[str], pictures: ScriptPictures | None
) -> dict[str, Any]:
    """An entry of the script's EDITS."""
    was, now = _values(before.settings, names), _values(after.settings, names)
    edit = {name: value for name, value in now.items() if value != was[name]}
    old, new = _training_points(before, pictures), _training_points(after, pictures)
    if not np.array_equal(old, new):
        edit["add"], edit["keep"] = (part.tolist() for part in difference(new, old))
    if not np.array_equal(before.scaler, after.scaler):
        edit["mean"], edit["std"] = (part.tolist() for part in after.scaler)
    old_targets, new_targets = before.target_scaler, after.target_scaler
    rescaled = old_targets and new_targets and not np.array_equal(old_targets, new_targets)
    if rescaled and new_targets:
        edit["target_mean"], edit["target_std"] = (part.tolist() for part in new_targets)
    if "points" in after.edits and "batch_size" in names:
        edit["used"] = after.state.cursor
    if (
        "parameters" in after.edits
        or rescaled
        or ("mean" in edit and _boundary_moved(run, before, after))
    ):
        edit["parameters"] = list(_parameters(after).values())
    return edit


def _unedited(run: Run, at: int) -> State:
    """The state in which training arrived at a step, before any edit there."""
    earlier = run.seek(at - 1)
    return step(earlier.problem, earlier.state)[0] if at else earlier.state


def _boundary_moved(run: Run, before: Segment, after: Segment) -> bool:
    """Whether the first layer did not make up for a new scaling, as among very few points."""
    trained = _unedited(run, after.state.step)
    weights, biases = before.problem.network.unpack(trained.parameters)
    carried = after.scaler.from_raw(*before.scaler.to_raw(weights[0], biases[0]))
    expected = np.concatenate([part.ravel() for part in carried])
    return not np.allclose(after.state.parameters[: len(expected)], expected, 1e-12, 1e-14)


def _literal(value: object, before: str) -> str:
    """`value` with every digit, in lines that fit beside the text `before` it."""
    if isinstance(value, Packed):
        return repr(value)
    text = pformat(value, width=99 - len(before), compact=True, sort_dicts=False)
    return text.replace("\n", "\n" + " " * len(before))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."),
    undefined=StrictUndefined,
    lstrip_blocks=True,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(literal=_literal, repr=repr)
