"""From a command's DATA and options to a run that is ready to train."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from perceptron_gui.core.declared import choices
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, SHAPES_THE_START, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, is_experiment, load_experiment

PENGUINS = "penguins"
BUILT_IN = (*choices(Recipe, "name"), PENGUINS)

Options = dict[str, Any]


class Source(NamedTuple):
    run: Run  # at step 0
    dropped: int = 0  # rows of a table that lack a chosen column
    notes: tuple[str, ...] = ()  # what the user should be told about reading the data
    path: Path | None = None  # of the file that was read
    saved: Experiment | None = None  # what that file holds, if it is an experiment


def open_source(
    data: str,
    x: str | None,
    y: str | None,
    label: str | None,
    points: str | None,
    noise: str | None,
    **options: Any,
) -> Source:
    """A built-in name wins over a file of the same name, which `./name` reaches."""
    given = {name: value for name, value in options.items() if value is not None}
    columns, recipe = {"x": x, "y": y, "label": label}, {"points": points, "noise": noise}
    if data in choices(Recipe, "name"):
        _refuse(columns, "tables")
        settings = Settings.of(**given)
        source = Source(
            Run.start(settings, generate(Recipe.of(name=data, **recipe), settings.seed))
        )
    elif data != PENGUINS and not Path(data).exists():
        names = ", ".join(name for name in BUILT_IN if name != "empty")
        raise UserError(f"There is no file or built-in data called {data}. Built in: {names}.")
    else:
        _refuse(recipe, "generated data")
        if data != PENGUINS and is_experiment(Path(data)):
            _refuse(columns, "tables")
            source = _experiment(Path(data), given)
        else:
            source = _table(data, columns, Settings.of(**given))
    if obstacle := source.run.dataset.obstacle():
        raise UserError("\n".join([obstacle, *source.notes]))
    return source


def _refuse(options: Options, applies_to: str) -> None:
    for name, value in options.items():
        if value is not None:
            raise UserError(f"--{name} applies only to {applies_to}.")


def _table(data: str, columns: Options, settings: Settings) -> Source:
    from perceptron_gui.files.tables.points import points_of
    from perceptron_gui.files.tables.proposal import column_named, propose
    from perceptron_gui.files.tables.reading import penguins, read_tables

    path = None if data == PENGUINS else Path(data)
    table, *others = read_tables(path) if path else [penguins()]
    named = {role: column_named(table, name) for role, name in columns.items() if name is not None}
    choice = propose(table, **named)
    try:
        dataset, dropped, notes = points_of(table, choice)
    except UserError as error:
        flags = "--x, --y and --label" if choice.label else "--label"
        raise UserError(f"{error} Columns are chosen with {flags}, by name or number.") from None
    if others:
        notes += (
            f"Read the sheet “{table.sheet}”, the longest table. The window offers the rest.",
        )
    return Source(Run.start(settings, dataset), len(dropped), notes, path)


def _experiment(path: Path, given: Options) -> Source:
    """Its newest points and the settings at its position, from the start again."""
    experiment = load_experiment(path)
    saved = experiment.run
    settings, notes = (
        saved.settings,
        [f"Starting again with the points and settings of {path.name}."],
    )
    if settings.epochs is None and "epochs" not in given:
        # The window may train without end; a command goes as far as it had come.
        epochs = math.ceil(saved.epoch_of(saved.head)) or Settings.of().epochs
        settings = settings.changed(epochs=epochs)
    if (SHAPES_THE_START | {"bias"}) & settings.changed(**given).differences(settings).keys():
        if settings.weights is not None or settings.biases is not None:
            notes.append("Its starting weights were set aside, since the options change the start.")
        settings = settings.changed(**NOT_GIVEN)
    if len(saved.segments) > 1:
        notes.append("Its edits in mid-run are not repeated, so the result may differ.")
    run = Run.start(settings.changed(**given), saved.dataset)
    return Source(run, 0, tuple(notes), path, experiment)
