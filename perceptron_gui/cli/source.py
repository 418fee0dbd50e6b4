"""From a command's DATA and options to a run that is ready to train."""

import math
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from perceptron_gui.cli.options import PENGUINS, WITH_POINTS, as_options
from perceptron_gui.cli.output import tell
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
_FEW_VALUES = 3  # a column with so few, such as a code or a year, is the last choice for an axis

Options = dict[str, Any]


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
    for_tables: Options = {name: given.pop(name) for name in _FOR_TABLES if name in given}
    recipe: Options = {name: given.pop(name) for name in RECIPE_OPTIONS if name in given}
    source = _open(data, for_tables, recipe, given)
    dataset = source.run.dataset
    # A saved experiment may be a worked example with one point.
    cause = dataset.obstacle() if source.saved else dataset.flaw()
    if cause:
        raise UserError(cause)
    if source.saved or "lr" in given:
        return source
    stable = with_stable_rate(source.run.settings, dataset)
    if stable == source.run.settings:
        return source
    tell(f"The learning rate is {stable.lr:g}, since many of the inputs are much alike.")
    return source._replace(run=Run.start(stable, dataset))


def check_step(step: int, run: Run) -> None:
    """Refuse a --step that the run has not reached."""
    if step > run.head.step:
        raise UserError(f"--step can be at most {run.head.step}, where this run ends.")


def _open(data: str, for_tables: Options, recipe: Options, given: Options) -> Source:
    """`given` are the settings among the options."""
    if data in choices(Recipe, "name"):
        dataset = generate(recipe_for(data, **recipe), Settings.of(**given).seed)
        run = _started(given, dataset)
        if for_tables != {"task": run.problem.task.name}:
            _refuse(for_tables, "tables")
        return Source(run)
    path = None if data == PENGUINS else Path(data)
    if path and not path.exists():
        raise UserError(
            f"There is no file or built-in data called {data}. Built in: {WITH_POINTS}."
        )
    _refuse(recipe, "generated data")
    if path and is_experiment(path):
        _refuse(for_tables, "tables")
        return _experiment(path, given)
    if path and is_picture_set(path):
        return _pictures(path, for_tables, given)
    return _table(path, for_tables, given)


def _refuse(options: Options, applies_to: str) -> None:
    if options:
        raise UserError(f"--{next(iter(options)).replace('_', '-')} applies only to {applies_to}.")


def _started(given: Options, dataset: Dataset) -> Run:
    defaults = defaults_beside(given, dataset)
    run = Run.start(Settings.of(**given, **defaults), dataset)
    if defaults:
        tell(f"Pictures have defaults of their own: {as_options(defaults)}")
    return run


def _pictures(path: Path, options: Options, given: Options) -> Source:
    test = options.pop("test", None)
    if options != {"task": "classification"}:
        _refuse(options, "tables")
    Settings.of(**given)  # a slip is reported before the pictures are read
    dataset, notes = read_pictures(path, test)
    tell("\n".join(notes))
    return Source(_started(given, dataset), path=path, test=test)


def _table(path: Path | None, options: Options, given: Options) -> Source:
    settings = Settings.of(**given)
    test = options.get("test")
    encoding = options.get("encoding")
    table, *others = read_tables(path, encoding) if path else [penguins()]
    choice = _choice(table, options)
    try:
        imported = points_of(table, choice, settings)
    except UserError as error:
        raise UserError(" ".join([str(error), _how_to_choose(choice), *_offer(choice)])) from None
    shape = shape_of_rows(imported.dataset, options.get("shape"))
    if shape:
        imported = pictures_in_table(imported, table, choice, shape, test, encoding)
    elif test:
        imported = with_test_file(imported, table, choice, test, encoding)
    tell("\n".join([*imported.notes, *_offer(choice)]))
    if others:
        tell(f"Read the sheet “{table.sheet}”, the longest table. The window offers the rest.")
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
    other = sorted(rest, key=lambda column: column.variety <= _FEW_VALUES)[:1]
    inputs = pair + other if "x" in options else other + pair
    return proposed(inputs, choice.labels, choice.task)


def _offer(choice: Choice) -> list[str]:
    count = 0 if choice.fill else rows_to_fill(choice)
    if not count:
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
    saved = experiment.run
    settings = saved.settings
    tell(f"Starting again with the points and settings of {path.name}.")
    if settings.epochs is None and "epochs" not in given:
        # The window may train without end; a command goes as far as it had come.
        epochs = math.ceil(saved.epoch_of(saved.head)) or Settings.of().epochs
        settings = settings.changed(epochs=epochs)
    classes = len(saved.dataset.classes)
    settings = with_changes(settings, given, classes, classes)
    followed = settings.differences(saved.settings).keys() - given.keys()
    if followed & NOT_GIVEN.keys():
        tell("Its initial weights were set aside, since the options change the initialisation.")
    if len(saved.segments) > 1:
        tell("Its edits in mid-run are not repeated, so the result may differ.")
    return Source(Run.start(settings, saved.dataset), path=path, saved=experiment)
