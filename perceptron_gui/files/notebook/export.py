"""What the notebook's templates need to know of a run. It holds only the parts that were used."""

from pathlib import Path
from typing import Any

from perceptron_gui.core.activations import Activation
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import PLAIN
from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.losses import Loss
from perceptron_gui.core.optimizers import Optimizer
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import write_bytes
from perceptron_gui.files.notebook.cells import as_markdown, notebook_json
from perceptron_gui.files.notebook.numbers import arrays, as_code, is_packed
from perceptron_gui.files.notebook.original import Original
from perceptron_gui.files.script.shared import ends_in_a_tie, feature_code
from perceptron_gui.files.script.templates import render
from perceptron_gui.formatting import without_control_codes
from perceptron_gui.i18n import _, language

_FIRST_CJK = "\u2e80"  # matplotlib's own font has no characters from about here


def export_notebook(path: Path, run: Run, progress: Progress = unwatched) -> None:
    text = notebook_text(run, progress)
    progress(1.0)  # the last moment to cancel
    write_bytes(path, text.encode())


def notebook_text(run: Run, progress: Progress = unwatched) -> str:
    """In the current language."""
    original = Original.of(run, progress)
    problem = original.problem
    _check_torch_code(problem)
    numbers = arrays(problem, original.start)
    names = _names(problem, run.dataset)
    labels = "".join(name for group in names.values() for name in group)
    text = render(
        "notebook/notebook.jinja",
        original=original,
        problem=problem,
        settings=problem.settings,
        network=problem.network,
        dataset=problem.dataset,
        title=_title(run.dataset),
        names=names,
        needs_cjk_font=language() != "en" or max(labels, default="") >= _FIRST_CJK,
        dtype=original.end.parameters.dtype.name,
        numbers={name: as_code(values) for name, values in numbers.items()},
        packs=any(map(is_packed, numbers.values())),
        features=None if problem.settings.features == PLAIN else feature_code(problem),
        constants=_constants(original),
        ties=ends_in_a_tie(problem, original.end.parameters),
    )
    return notebook_json(text)


def _check_torch_code(problem: Problem) -> None:
    used: list[Activation | Loss | Optimizer] = [each.activation for each in problem.network.layers]
    if problem.rule.descends:
        used += [problem.loss, problem.optimizer]
    for entry in used:
        if not entry.torch_code:
            message = _("{name} has no PyTorch form. Export the Python script instead.")
            raise UserError(message.format(name=_(entry.label)))


def _title(dataset: Dataset) -> str:
    """As Markdown."""
    if dataset.recipe:
        return _(GENERATORS[dataset.recipe.name].title)
    return as_markdown(dataset.title) if dataset.title else ""


def _names(problem: Problem, newest: Dataset) -> dict[str, list[str]]:
    """The users' words, by their lists' names. Classes may have been renamed since training."""
    names = {}
    if not newest.picture:
        names["column_names"] = [newest.columns[k] for k in problem.columns]
    if newest.regression:
        names["target_names"] = list(newest.target_names)
    else:
        names["class_names"] = newest.class_names
    return {kind: list(map(without_control_codes, group)) for kind, group in names.items()}


def _constants(original: Original) -> dict[str, Any]:
    """The settings that a student can change, by their names in the notebook."""
    problem = original.problem
    settings = problem.settings
    constants: dict[str, Any] = {"EPOCHS": original.end.epoch, "LR": settings.lr}
    if problem.optimizer.uses_beta:
        constants["MOMENTUM"] = settings.momentum
    if settings.decay != 1:
        constants |= {"DECAY": settings.decay, "DECAY_EVERY": settings.decay_every}
    if settings.l1:
        constants["L1"] = settings.l1
    if settings.l2:
        constants["L2"] = settings.l2
    if problem.batch_size < problem.size:
        if problem.rule.descends:
            constants["BATCH_SIZE"] = problem.batch_size
        if settings.shuffle:
            constants["SEED"] = settings.seed
    if original.target_loss is not None:
        constants["TARGET_LOSS"] = original.target_loss
    return constants
