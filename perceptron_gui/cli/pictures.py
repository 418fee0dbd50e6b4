"""Pictures as a command's DATA: a folder, an idx or .npz file, or a table of pixels."""

import re
from dataclasses import replace
from pathlib import Path

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import Shape
from perceptron_gui.errors import UserError
from perceptron_gui.files.file_names import title_of_path
from perceptron_gui.files.pictures.arrays import Labelled, pictures_like
from perceptron_gui.files.pictures.dataset import (
    dataset_of,
    notes_on,
    table_as_pictures,
    with_test_pictures,
)
from perceptron_gui.files.pictures.pixel_columns import pixel_shapes
from perceptron_gui.files.pictures.reading import is_picture_set, read_picture_set
from perceptron_gui.files.tables.held_out import with_test_file
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.points import Imported
from perceptron_gui.files.tables.proposal import Choice

_HOW_TO_CHANGE = "Give --shape WxH for another size, or --shape none for plain columns."


def read_pictures(path: Path, test: Path | None) -> tuple[Dataset, list[str]]:
    """With notes for the user. `test` takes the place of the set's own test part."""
    found = read_picture_set(path)
    title = title_of_path(path)
    if test is None:
        return dataset_of(found, title), list(notes_on(found))
    own = replace(found, test=None)
    dataset, notes = _with_test_set(dataset_of(own, title), test)
    if found.test:
        notes.insert(0, "The pictures of --test take the place of the set's own test pictures.")
    return dataset, [*notes_on(own), *notes]


def shape_of_rows(table: Dataset, asked: str | None) -> Shape | None:
    """That of --shape, or else the likeliest if the columns are pixels."""
    if asked is None:
        shapes = [] if table.regression else pixel_shapes(table.columns, table.points)
        return shapes[0] if shapes else None
    if asked.lower() == "none":
        return None
    sides = re.fullmatch(r"(?P<width>\d{1,5})[x×](?P<height>\d{1,5})", asked.lower())
    if not sides:
        raise UserError("--shape takes the width and the height, such as 28x28, or “none”.")
    return int(sides["height"]), int(sides["width"])


def pictures_in_table(
    imported: Imported,
    table: Table,
    choice: Choice,
    shape: Shape,
    test: Path | None,
    encoding: str | None,
) -> Imported:
    dataset, treatment = table_as_pictures(imported.dataset, shape)
    notes = [*imported.notes, *treatment, _HOW_TO_CHANGE]
    if test and is_picture_set(test):
        dataset, more = _with_test_set(dataset, test)
        notes += more
    elif test:
        # Without the training rows, since as numbers both together may be too large.
        nothing = imported._replace(dataset=imported.dataset.without(slice(None)), notes=())
        read = with_test_file(nothing, table, choice, test, encoding)
        rows = Labelled(test.name, read.dataset.points.reshape(-1, *shape))
        assert dataset.picture
        pictures = pictures_like(rows, dataset.picture)
        dataset = dataset.with_test_pictures(pictures, read.dataset.labels, read.dataset.test_title)
        notes += read.notes
    return imported._replace(dataset=dataset, notes=tuple(notes))


def _with_test_set(dataset: Dataset, path: Path) -> tuple[Dataset, list[str]]:
    if not path.exists():
        raise UserError(f"There is no file or folder called {path}.")
    found = read_picture_set(path)
    found = replace(found.test or found, test=None)  # of a whole set, its test part is meant
    notes = [f"Test file {title_of_path(path)}: {note}" for note in notes_on(found)]
    return with_test_pictures(dataset, found, title_of_path(path)), notes
