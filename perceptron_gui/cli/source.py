"""From a command's DATA and options to a run that is ready to train."""

import math
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from perceptron_gui.cli.options import PENGUINS, WITH_POINTS, as_options
from perceptron_gui.cli.pictures import pictures_in_table, read_pictures, shape_of_rows
from perceptron_gui.core.adapting import with_changes, with_stable_rate
from perceptron_gui.core.data_defaults import defaults_beside
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.declared import choices
from perceptron_gui.core.generators import generate, recipe_for
from perceptron_gui.core.recipe import RECIPE_OPTIONS, Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import MAX_CLASSES, NOT_GIVEN, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, is_experiment, load_experiment
from perceptron_gui.files.pictures.reading import is_picture_set
from perceptron_gui.files.tables.gaps import rows_to_fill
from perceptron_gui.files.tables.held_out import with_test_file
from perceptron_gui.files.tables.labels import task_of
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import Choice, columns_named, propose
from perceptron_gui.files.tables.reading import penguins, read_tables

_FOR_TABLES = ("columns", "x", "y", "label", "task", "test", "encoding", "fill_gaps", "shape")

Options = dict[str, Any]

_tell = partial(click.echo, err=True)


class Source(NamedTuple):
    run: Run  # at step 0
    dropped: int = 0  # rows of a table that lack a chosen column
    path: Path | None = None  # of the file that was read
    saved: Experiment | None = None  # what that file holds, if it is an experiment
    test: Path | None = None  # of the test file


def open_source(data: str, **options: Any) -> Source:
    """A built-in name wins over a file of the same name, which `./name` reaches.

    What the user should know about reading the data is printed to stderr.
    """
    given = {name: value for name, value in options.items() if value not in (None, ())}
    columns: Options = {name: given.pop(name) for name in _FOR_TABLES if name in given}
    recipe: Options = {name: given.pop(name) for name in RECIPE_OPTIONS if name in given}
    if data in choices(Recipe, "name"):
        dataset = generate(recipe_for(data, **recipe), Settings.of(**given).seed)
        source = Source(_started(given, dataset))
        if columns != {"task": source.run.problem.task.name}:
            _refuse(columns, "tables")
    elif data != PENGUINS and not Path(data).exists():
        raise UserError(
            f"There is no file or built-in data called {data}. Built in: {WITH_POINTS}."
        )
    else:
        _refuse(recipe, "generated data")
        path = None if data == PENGUINS else Path(data)
        if path and is_experiment(path):
            _refuse(columns, "tables")
            source = _experiment(path, given)
        elif path and is_picture_set(path):
            source = _pictures(path, columns, given)
        else:
            source = _table(path, columns, given)
    settings, dataset = source.run.settings, source.run.dataset
    # A saved experiment may be a worked example with one point.
    if cause := dataset.obstacle() if source.saved else dataset.flaw():
        raise UserError(cause)
    if source.saved or "lr" in given or (stable := with_stable_rate(settings, dataset)) == settings:
        return source
    _tell(f"The learning rate is {stable.lr:g}, since many of the inputs are much alike.")
    return source._replace(run=Run.start(stable, dataset))


def _refuse(options: Options, applies_to: str) -> None:
    if options:
        raise UserError(f"--{next(iter(options)).replace('_', '-')} applies only to {applies_to}.")


def _started(given: Options, dataset: Dataset) -> Run:
    defaults = defaults_beside(given, dataset)
    run = Run.start(Settings.of(**given, **defaults), dataset)
    if defaults:
        _tell(f"Pictures have defaults of their own: {as_options(defaults)}")
    return run


def _pictures(path: Path, options: Options, given: Options) -> Source:
    test = options.pop("test", None)
    if options != {"task": "classification"}:
        _refuse(options, "tables")
    Settings.of(**given)  # a slip is reported before the pictures are read
    dataset, notes = read_pictures(path, test)
    _tell("\n".join(notes))
    return Source(_started(given, dataset), 0, path, test=test)


def _table(path: Path | None, options: Options, given: Options) -> Source:
    settings = Settings.of(**given)
    test, encoding = options.get("test"), options.get("encoding")
    table, *others = read_tables(path, encoding) if path else [penguins()]
    choice = _choice(table, options)
    try:
        imported = points_of(table, choice, settings)
    except UserError as error:
        raise UserError(" ".join([str(error), _how_to_choose(choice), *_offer(choice)])) from None
    if shape := shape_of_rows(imported.dataset, options.get("shape")):
        imported = pictures_in_table(imported, table, choice, shape, test, encoding)
    elif test:
        imported = with_test_file(imported, table, choice, test, encoding)
    _tell("\n".join([*imported.notes, *_offer(choice)]))
    if others:
        _tell(f"Read the sheet “{table.sheet}”, the longest table. The window offers the rest.")
    return Source(_started(given, imported.dataset), len(imported.dropped), path, test=test)


def _choice(table: Table, options: Options) -> Choice:
    labels = [column for name in options.get("label", ()) for column in columns_named(table, name)]
    task = options.get("task")
    proposed = partial(propose, table, fill="fill_gaps" in options)
    pair = [
        column for axis in "xy" if axis in options for column in columns_named(table, options[axis])
    ]
    if "columns" in options:
        if pair:
            raise UserError("Give either --columns, or --x and --y.")
        return proposed(columns_named(table, options["columns"]), labels, task)
    if not pair:
        return proposed(None, labels, task)
    # A plane is for classes, if the table has any.
    choice = proposed(pair, labels, task or "classification")
    if not task and choice.labels:
        meant = task_of(table, choice.labels)
        if meant == "regression" or (not meant and choice.labels[0].variety > MAX_CLASSES):
            choice = proposed(pair, labels)
    if len(pair) > 1 or not choice.labels:
        return choice
    rest = [c for c in proposed(None, choice.labels).inputs if c.numeric and c not in pair]
    other = sorted(rest, key=lambda column: column.variety <= 3)[:1]  # codes and years come last
    return proposed(pair + other if "x" in options else other + pair, choice.labels, choice.task)


def _offer(choice: Choice) -> list[str]:
    if choice.fill or not (count := rows_to_fill(choice)):
        return []
    return [
        f"To keep the {count:,} rows that have gaps in their inputs, add --fill-gaps. "
        "It fills them from the training points."
    ]


def _how_to_choose(choice: Choice) -> str:
    if not choice.labels:
        return "Columns are chosen with --label, by name or number."
    if not choice.task:
        return "Give --task classification or --task regression, or another --label."
    return "Columns are chosen with --columns and --label, and the task with --task."


def _experiment(path: Path, given: Options) -> Source:
    """Its newest points and the settings at its position, from the start again."""
    experiment = load_experiment(path)
    saved, settings = experiment.run, experiment.run.settings
    _tell(f"Starting again with the points and settings of {path.name}.")
    if settings.epochs is None and "epochs" not in given:
        # The window may train without end; a command goes as far as it had come.
        epochs = math.ceil(saved.epoch_of(saved.head)) or Settings.of().epochs
        settings = settings.changed(epochs=epochs)
    classes = len(saved.dataset.classes)
    settings = with_changes(settings, given, classes, classes)
    if settings.differences(saved.settings).keys() & NOT_GIVEN.keys() - given.keys():
        _tell("Its initial weights were set aside, since the options change the initialisation.")
    if len(saved.segments) > 1:
        _tell("Its edits in mid-run are not repeated, so the result may differ.")
    return Source(Run.start(settings, saved.dataset), 0, path, experiment)
