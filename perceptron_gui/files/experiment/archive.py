"""The .perceptron file: a ZIP of JSON and a block of numbers. See docs/file-format.md."""

import json
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import ValidationError

from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import MAX_POINTS
from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.files.experiment.exercise import Exercise
from perceptron_gui.files.experiment.schema import (
    FORMAT,
    NUMBER,
    VERSION,
    ExerciseRecord,
    FileRecord,
    NumberReader,
    NumberWriter,
    numbers_in,
    require,
)
from perceptron_gui.files.experiment.stored_datasets import DatasetWriter, read_datasets
from perceptron_gui.files.experiment.stored_pictures import read_picture_sets
from perceptron_gui.files.experiment.stored_runs import read_run, write_run
from perceptron_gui.files.experiment.stored_window import Drafts, WindowRecord, write_window
from perceptron_gui.files.experiment.versions import (
    UnknownName,
    refuse_unknown_names,
    to_write,
    version_needed,
)
from perceptron_gui.files.system_errors import ZIP_DAMAGE, reason
from perceptron_gui.files.unpacking import unpacked, within_memory
from perceptron_gui.i18n import _

SUFFIX = ".perceptron"
DESCRIPTION = "experiment.json"
NUMBERS = "numbers.bin"
WINDOW = "window.json"
PICTURES = "pictures.bin"
MAX_BYTES = {  # unpacked
    DESCRIPTION: 50_000_000,
    NUMBERS: 1_000_000_000,
    WINDOW: 2_000_000,
    PICTURES: 250_000_000,
}
_MAX_CONTAINERS = 1_000_000  # lists and objects in JSON: in memory, each takes 20 times its text
_MAX_KEYS = 10_000  # of an object in JSON, since each fault in it gets a report of its own
_MAX_LENGTH = 200_000  # of an object's value, likewise
_LONGEST_CAUSE = 200  # characters
_UNUSED_BYTES = 10_000_000  # that a member may have besides those that the description names


@dataclass(frozen=True)
class Experiment:
    run: Run
    pins: tuple[Run, ...] = ()  # the other runs on its timeline
    exercise: Exercise | None = None
    drafts: Drafts = field(default_factory=dict, hash=False)
    automatic_rate: bool | None = None  # None if the file does not say
    place: int | None = None  # of `run` among all the runs; None is the last
    varied: frozenset[str] | None = None  # as in a `Lineup`
    view: Mapping[str, Any] | None = field(default=None, hash=False)  # only the window reads it
    title: str = ""  # of a scene in a lecture

    @property
    def lineup(self) -> Lineup:
        place = len(self.pins) if self.place is None else min(self.place, len(self.pins))
        return Lineup.of((*self.pins[:place], self.run, *self.pins[place:]), place, self.varied)

    def with_lineup(self, lineup: Lineup) -> Self:
        place = None if lineup.chosen == len(lineup.others) else lineup.chosen
        varied = lineup.varied if lineup.several else None
        return replace(self, run=lineup.run, pins=lineup.others, place=place, varied=varied)

    def alone(self) -> Self:
        """Without its other runs."""
        return self.with_lineup(Lineup((self.run,)))


def is_experiment(path: Path) -> bool:
    """Whether to open `path` as an experiment: it has the ending, or else the content."""
    if path.suffix.lower() == SUFFIX:
        return True
    with suppress(*ZIP_DAMAGE):
        if path.is_file():  # a look into a pipe would use it up
            with zipfile.ZipFile(path) as archive:
                return DESCRIPTION in archive.namelist()
    return False


def save_experiment(path: Path, experiment: Experiment) -> None:
    """Atomically: if it raises, a file that was at `path` is as it was."""
    numbers = NumberWriter()
    datasets = DatasetWriter(numbers)
    runs = [experiment.run, *experiment.pins]
    run, *pins = (write_run(each, datasets, numbers) for each in runs)
    exercise = None
    if experiment.exercise:
        runs.append(experiment.exercise.given)
        given = write_run(experiment.exercise.given, datasets, numbers)
        exercise = ExerciseRecord(sheet=experiment.exercise.sheet, given=given)
    record = FileRecord(
        format=FORMAT,
        version=VERSION,
        tables=datasets.tables,
        datasets=datasets.datasets,
        run=run,
        pins=pins,
        exercise=exercise,
        pictures=datasets.pictures.records,
    )
    record = record.model_copy(update={"version": version_needed(record, runs)})
    description = json.dumps(record, default=to_write, allow_nan=False).encode()
    window = _window_of(experiment)
    if len(window) > MAX_BYTES[WINDOW]:  # a long drawing on the pad must not cost the experiment
        window = _window_of(replace(experiment, view=None))
    if (
        len(description) > MAX_BYTES[DESCRIPTION]
        or _containers(description) > _MAX_CONTAINERS
        or len(window) > MAX_BYTES[WINDOW]
        or numbers.count * NUMBER.itemsize > MAX_BYTES[NUMBERS]
        or max(len(each.columns) for each in record.datasets) > _MAX_LENGTH
        or not datasets.within_limits
        or record.picture_bytes > MAX_BYTES[PICTURES]
    ):
        raise UserError(
            _(
                "This experiment is too large to save. Reset the run, or remove some runs that are "
                "kept for comparison."
            )
        )
    with (
        atomic_write(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(DESCRIPTION, description)
        if window:
            archive.writestr(WINDOW, window)
        with archive.open(NUMBERS, "w") as member:
            for block in numbers.blocks:
                member.write(block.ravel().view(np.uint8).data)
        if record.pictures:
            with archive.open(PICTURES, "w") as member:
                for chunk in datasets.pictures.chunks():
                    member.write(chunk.tobytes())


def _window_of(experiment: Experiment) -> bytes:
    return write_window(
        drafts=experiment.drafts,
        automatic_rate=experiment.automatic_rate,
        place=experiment.place,
        varied=None if experiment.varied is None else sorted(experiment.varied),
        view=experiment.view,
        title=experiment.title,
    )


def load_experiment(path: Path) -> Experiment:
    """A file that cannot be read, is damaged or is of a newer version raises UserError."""
    try:
        file = path.open("rb")
    except OSError as error:
        message = _("{name} cannot be opened: {cause}.")
        raise UserError(message.format(name=path.name, cause=reason(error))) from None
    with within_memory(path), file:
        try:
            with zipfile.ZipFile(file) as archive:
                description = _json(archive, DESCRIPTION)
                require(isinstance(description, dict) and description["format"] == FORMAT, "format")
                version = description["version"]
                if not isinstance(version, int) or version <= VERSION:
                    return _read(description, archive)
        except UnknownName as unknown:
            message = _(
                "{name} was saved by a newer version of Perceptron GUI. It uses “{unknown}”, which "
                "this version does not know. Update the program to open it."
            )
            raise UserError(message.format(name=path.name, unknown=_cause(unknown))) from None
        except ZIP_DAMAGE as error:
            message = _("{name} is damaged, or is not a Perceptron GUI experiment ({cause}).")
            raise UserError(message.format(name=path.name, cause=_cause(error))) from None
    raise UserError(
        _(
            "{name} was saved by a newer Perceptron GUI (format {version}; this one reads up to "
            "{known}). Update the program to open it."
        ).format(name=path.name, version=version, known=VERSION)
    )


def _unpack(archive: zipfile.ZipFile, name: str, used: int | None = None) -> bytearray:
    """`used` is the number of its bytes that the description names."""
    entry = archive.getinfo(name)
    if entry.file_size > MAX_BYTES[name]:
        message = _("it unpacks to more than {limit:,} MB")
        raise UserError(message.format(limit=MAX_BYTES[name] // 1_000_000))
    require(used is None or entry.file_size <= used + _UNUSED_BYTES, name)
    return unpacked(archive, entry)


def _json(archive: zipfile.ZipFile, name: str) -> Any:
    text = _unpack(archive, name)
    require(_containers(text) <= _MAX_CONTAINERS, name)

    def checked(values: dict[str, Any]) -> dict[str, Any]:
        lengths = [len(value) for value in values.values() if isinstance(value, str | list)]
        require(len(values) <= _MAX_KEYS and max(lengths, default=0) <= _MAX_LENGTH, name)
        return values

    return json.loads(text, object_hook=checked)


def _containers(text: bytes | bytearray) -> int:
    return text.count(b"[") + text.count(b"{")


@np.errstate(all="ignore")
def _read(description: dict[str, Any], archive: zipfile.ZipFile) -> Experiment:
    refuse_unknown_names(FileRecord, description)
    record = FileRecord.model_validate(description)
    require(all(table.new.rows <= MAX_POINTS for table in record.tables), "tables")
    numbers = NumberReader(_unpack(archive, NUMBERS, numbers_in(record) * NUMBER.itemsize))
    sets = []
    if record.pictures:
        pixels = _unpack(archive, PICTURES, record.picture_bytes)
        require(len(pixels) == record.picture_bytes, "pictures")
        sets = read_picture_sets(record.pictures, pixels)
    datasets = read_datasets(record.tables, record.datasets, numbers, sets)
    run, *pins = (read_run(stored, datasets, numbers) for stored in (record.run, *record.pins))
    exercise = None
    if record.exercise:
        given = read_run(record.exercise.given, datasets, numbers)
        exercise = Exercise(record.exercise.sheet, given)
    window = WindowRecord()
    if WINDOW in archive.namelist():
        window = WindowRecord.model_validate(_json(archive, WINDOW))
    return Experiment(
        run,
        tuple(pins),
        exercise,
        drafts=window.drafts,
        automatic_rate=window.automatic_rate,
        place=window.place,
        varied=None if window.varied is None else frozenset(window.varied),
        view=window.view,
        title=window.title,
    )


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return ".".join(map(str, error.errors()[0]["loc"]))[:_LONGEST_CAUSE]
    return str(error).strip("\"'.")[:_LONGEST_CAUSE] or type(error).__name__
