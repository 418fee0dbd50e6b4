"""The experiment that each change leads to: what it keeps, and what goes back to its default."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from perceptron_gui.core.adapting import for_columns
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.problem import conflict_with_targets
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, STOP_RULES, Settings
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.automatic import rate_for
from perceptron_gui.gui.state.built_in_points import empty_like, regenerated, was_edited
from perceptron_gui.gui.state.implied_settings import adapted
from perceptron_gui.gui.state.opening import default_settings, first_experiment
from perceptron_gui.gui.state.own_work import without_hand_in

_NO_STOP_RULES = dict.fromkeys(STOP_RULES)


def with_value(parameters: Floats, index: int, value: float) -> Floats:
    changed = parameters.astype(float)  # the run rounds it to its own precision
    changed[index] = value
    return changed


def edited(run: Run, settings: Settings, dataset: Dataset) -> Run:
    unchanged = settings == run.settings and dataset is run.dataset
    return run if unchanged else run.edited(settings, dataset)


def with_edits(old: Experiment, changes: Mapping[str, Any], dataset: Dataset) -> Experiment:
    """A learning rate among the `changes` is the user's from then on."""
    if "lr" in changes:
        old = replace(old, automatic_rate=False)
    settings = _settings_for(old, changes, dataset)
    seed, recipe = old.run.settings.seed, dataset.recipe
    reseeded = settings.seed != seed and not was_edited(dataset, seed)
    if reseeded and recipe and GENERATORS[recipe.name].noise is not None:
        dataset = regenerated(dataset, recipe, settings.seed)
        settings = _settings_for(old, changes, dataset)
    return replace(old, run=edited(old.run, settings, dataset))


def with_recipe(old: Experiment, changes: Mapping[str, Any], seed: int) -> Experiment:
    """Another size, noise or draw of the same built-in data keeps everything else."""
    assert old.run.dataset.recipe
    dataset = regenerated(old.run.dataset, old.run.dataset.recipe.changed(**changes), seed)
    return replace(old, run=Run.start(_settings_for(old, {"seed": seed}, dataset), dataset))


def with_other_data(old: Experiment, dataset: Dataset) -> Experiment:
    """The network and how it trains stay, so that they can be tried on one shape after another.

    What was about the old points goes: given weights, when to stop, and the other runs.
    """
    if (dataset.picture is None) != (old.run.dataset.picture is None):
        # Points and pictures need different networks.
        old = replace(first_experiment(), drafts=old.drafts)
    was, now = default_settings(old.run.dataset), default_settings(dataset)
    # A setting that was at its default goes to the default of the new data.
    following = {
        name: value
        for name, value in now.differences(was).items()
        if getattr(old.run.settings, name) == getattr(was, name)
    }
    if conflict_with_targets(old.run.settings, dataset):
        following["loss"] = None
    settings = _settings_for(old, following | NOT_GIVEN | _NO_STOP_RULES, dataset)
    return replace(old.alone(), run=Run.start(settings, dataset))


def with_data_alone(old: Experiment, dataset: Dataset) -> Experiment:
    """Every setting is at its default. Typed text stays, but a hand-in's goes with its task."""
    drafts = without_hand_in(old.drafts)
    return replace(with_other_data(first_experiment(), dataset), drafts=drafts)


def with_run(old: Experiment, run: Run) -> Experiment:
    """Exactly this run. Its learning rate is no longer automatic if it is another one."""
    automatic = old.automatic_rate and run.settings.lr == rate_for(run.settings, run.dataset)
    return replace(old, run=run, automatic_rate=automatic)


def with_stop_rules_of(run: Run, own: Settings) -> Run:
    """For a run that Compare trained, whose number of epochs was not meant for the experiment."""
    rules = {name: getattr(own, name) for name in STOP_RULES - run.settings.rule.requires.keys()}
    if run.settings.changed(**rules) == run.settings:
        return run
    segments = tuple(replace(s, settings=s.settings.changed(**rules)) for s in run.segments)
    reason = None if run.stop_reason == "finished" else run.stop_reason
    return replace(run, segments=segments, stop_reason=reason)


def cleared(old: Experiment) -> Experiment:
    run = old.run
    recipe = Recipe.of(name=empty_like(run.dataset))
    blank = run.dataset.without(slice(None))
    plain = generate(recipe, 0).points.shape == blank.points.shape and len(blank.target_names) < 2
    blank = replace(blank, recipe=recipe if plain else None, title="", test_title="")
    return replace(old, run=Run.start(run.settings.changed(**NOT_GIVEN), blank))


def as_opened(stored: Experiment) -> Experiment:
    """A file that does not say whether its learning rate is automatic is judged by its value."""
    if stored.automatic_rate is not None:
        return stored
    run, exercise = stored.run, stored.exercise
    locked = exercise is not None and "lr" not in exercise.sheet.free
    usual = run.settings.lr == rate_for(run.settings, run.dataset)
    return replace(stored, automatic_rate=usual and not locked)


def _settings_for(old: Experiment, changes: Mapping[str, Any], dataset: Dataset) -> Settings:
    run = old.run
    settings = for_columns(run.settings, run.dataset, dataset)
    settings = adapted(settings, changes, len(run.dataset.classes), len(dataset.classes))
    if settings.rule.descends and not run.settings.rule.descends and "l2" not in changes:
        settings = settings.changed(l2=default_settings(dataset).l2)  # the rule had switched it off
    return settings.changed(lr=rate_for(settings, dataset)) if old.automatic_rate else settings
