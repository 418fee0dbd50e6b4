"""What script.py.jinja needs to know of a run. The script holds only the parts that it used."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.activations import Activation
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.optimizers import OPTIMIZERS, Optimizer
from perceptron_gui.core.run import Progress, Run, Segment, unwatched
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import State
from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import write_bytes
from perceptron_gui.files.row_changes import difference
from perceptron_gui.files.script.packed import Packed, ScriptPictures
from perceptron_gui.files.script.shared import (
    ends_in_a_tie,
    feature_code,
    last_epoch,
    trained_segments,
    unedited,
)
from perceptron_gui.files.script.templates import render


def export_script(path: Path, run: Run, progress: Progress = unwatched) -> None:
    text = script_text(run)
    progress(1.0)  # the last moment to cancel
    write_bytes(path, text.encode())


def script_text(run: Run) -> str:
    """To the end of the timeline; for a run that has not begun, to its stop rule."""
    first = run.segments[0]
    head = unedited(run, run.head.step)
    if obstacle := first.dataset.obstacle():
        raise UserError(obstacle)
    problem = first.problem
    settings = first.settings
    segments = trained_segments(run, head.step)
    names = _settings_in_use(segments)
    pictures = ScriptPictures([s.dataset for s in segments]) if first.dataset.picture else None
    sets = ["training_points"]
    if all(segment.dataset.validating.any() for segment in segments):
        sets.append("validation_points")
    edits = {}
    for before, after in pairwise(segments):
        edit = _edit(run, before, after, names) | _new_points(before, after, sets, pictures)
        if edit:
            edits[after.state.step] = edit
    return render(
        "script/script.py.jinja",
        problem=problem,
        settings=settings,
        network=problem.network,
        descends=problem.rule.descends,
        epochs=_epochs_begun(head) if head.step else last_epoch(settings),
        steps=head.step,
        ends_in_epoch=bool(head.cursor),
        constants=_values(settings, names),
        batches="batch_size" in names,
        features=feature_code(problem),
        layers=list(_layers(problem.network)),
        update=_update(problem.optimizer),
        update_needs_step="dropout" in names
        or any("{t}" in code for code in problem.optimizer.code.values()),
        regression=first.dataset.regression,
        # How a run that has not begun will end is not known.
        ties=not head.step or ends_in_a_tie(segments[-1].problem, head.parameters),
        columns=[first.dataset.columns[k] for k in problem.columns],
        start=_parameters(first),
        pixels=pictures and Packed(pictures.pixels),
        sets={name: _points(first, pictures, name) for name in sets},
        edits=edits,
        edited={name for edit in edits.values() for name in edit},
    )


def _epochs_begun(state: State) -> int:
    return state.epoch + 1 if state.cursor else state.epoch


def _settings_in_use(segments: Sequence[Segment]) -> list[str]:
    used = [segment.settings for segment in segments]
    names = ["lr"]
    if OPTIMIZERS[used[0].optimizer].uses_beta:
        names.append("momentum")
    if any(settings.decay != 1 for settings in used):
        names += ["decay", "decay_every"]
    names += [name for name in ("l1", "l2") if any(getattr(settings, name) for settings in used)]
    sizes = {segment: int(segment.dataset.training.sum()) for segment in segments}
    if any(segment.settings.batch_size_for(size) < size for segment, size in sizes.items()):
        names += ["batch_size", "shuffle"]
    if any(settings.drops_neurons for settings in used):
        names.append("dropout")
    if "shuffle" in names or "dropout" in names:
        names.append("seed")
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


def _points(segment: Segment, pictures: ScriptPictures | None, name: str) -> Floats:
    """The set of that name. Each point is followed by its label."""
    dataset = segment.dataset
    members = dataset.training if name == "training_points" else dataset.validating
    if pictures:
        return np.column_stack([pictures.numbers(dataset, members), dataset.labels[members]])
    points = dataset.points.take(dataset.columns_on(segment.settings.columns_off), axis=1)
    return np.column_stack([points, dataset.labels])[members]


def _new_points(
    before: Segment, after: Segment, sets: Sequence[str], pictures: ScriptPictures | None
) -> dict[str, Any]:
    """For an entry of the script's EDITS: how each set that changed is made from the old one."""
    changes = {}
    for name in sets:
        old, new = _points(before, pictures, name), _points(after, pictures, name)
        if not np.array_equal(old, new):
            add, keep = difference(new, old)
            changes[name] = {"add": add.tolist(), "keep": keep.tolist()}
    return changes


def _edit(run: Run, before: Segment, after: Segment, names: Sequence[str]) -> dict[str, Any]:
    """For an entry of the script's EDITS: the settings, scalings and weights that changed."""
    was, now = _values(before.settings, names), _values(after.settings, names)
    edit = {name: value for name, value in now.items() if value != was[name]}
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


def _boundary_moved(run: Run, before: Segment, after: Segment) -> bool:
    """Whether the first layer did not make up for a new scaling, as among very few points."""
    trained = unedited(run, after.state.step)
    weights, biases = before.problem.network.unpack(trained.parameters)
    carried = after.scaler.from_raw(*before.scaler.to_raw(weights[0], biases[0]))
    expected = np.concatenate([part.ravel() for part in carried])
    return not np.allclose(
        after.state.parameters[: len(expected)], expected, rtol=1e-12, atol=1e-14
    )
