"""Writing a file while the window waits, and telling the user if that fails."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.cancelling import Cancelled
from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.guard import check_output
from perceptron_gui.gui.kit.dialogs import warn
from perceptron_gui.gui.panel_parts.waiting import Waiter
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.i18n import _


def save_file(
    jobs: Jobs,
    window: QWidget,
    path: Path,
    write: Callable[[Path], None],
    *,
    suffix: str,
    reading: Sequence[Path | None],
) -> bool:
    """Whether `write` wrote the file. It replaces none of those that the user is `reading`."""

    def work(progress: Progress) -> None:
        check_output(path, suffix, reading)
        write(path)

    text = _("Saving {name}…").format(name=path.name)
    try:
        with Waiter(jobs, window, text, cancellable=False) as waiter:
            waiter.run(work)
    except Cancelled:
        return False
    except UserError as error:
        message = _("Nothing was saved, and no file was changed. {cause}")
        warn(window, _("Save"), message.format(cause=error))
        return False
    return True
