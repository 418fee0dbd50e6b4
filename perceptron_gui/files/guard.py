"""The questions to ask before an output is written: may it replace that file, and can it?"""

import os
from collections.abc import Iterable
from pathlib import Path

from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import try_writing
from perceptron_gui.files.experiment.archive import SUFFIX, is_experiment
from perceptron_gui.files.system_errors import reason
from perceptron_gui.i18n import _

_OTHER_ENDINGS = {".csv": ("", ".txt", ".tsv", ".dat", ".out")}  # that a file of a kind may have


def check_output(path: Path, kind: str, reading: Iterable[Path | None] = ()) -> None:
    """Raise UserError unless a file of `kind`, such as ".csv", may and can be written at `path`.

    `reading` are the files that the work comes from. Call it before that work is done.
    """
    try:
        check_replaceable(path, kind, reading)
        try_writing(path)
    except OSError as error:
        message = _("{name} cannot be written: {cause}.")
        raise UserError(message.format(name=path, cause=reason(error))) from None


def check_replaceable(path: Path, kind: str, reading: Iterable[Path | None] = ()) -> None:
    """An output replaces only a file of its own kind, and never one that is being read."""
    target = Path(os.path.realpath(path))  # where the writing would happen
    if not target.is_file() or not target.stat().st_size:
        return
    if any(same_file(path, source) for source in reading):
        message = _("This would overwrite {name}, which is being read. Choose another name.")
        raise UserError(message.format(name=path))
    found = SUFFIX if is_experiment(target) else target.suffix.lower()
    if found not in (kind, *_OTHER_ENDINGS.get(kind, ())):
        message = _("This would overwrite {name}, which is not a {kind} file. Choose another name.")
        raise UserError(message.format(name=path, kind=kind))


def same_file(path: Path, other: Path | None) -> bool:
    """Whether both lead to one existing file, through whatever links and spellings."""
    target = Path(os.path.realpath(path))
    return other is not None and other.exists() and target.exists() and target.samefile(other)
