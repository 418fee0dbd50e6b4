"""The Export and Copy picture menus."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_gui.core.cancelling import Cancelled
from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.guard import check_output
from perceptron_gui.gui.export.pictures import SHARPNESS, export_gif, export_picture, show
from perceptron_gui.gui.export.sheet import Sheet, new_sheet
from perceptron_gui.gui.kit.dialogs import file_to_write, warn
from perceptron_gui.gui.layout.panel_area import PAD_TITLE, Arrangement
from perceptron_gui.gui.panel_parts.waiting import Waiter
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.workspace import workspace_in
from perceptron_gui.i18n import N_, _
from perceptron_gui.panel_names import PLOTS, VIEWS

_ON_SCREEN = ()
# Panels that are offered together, by their names.
_GROUPS: dict[tuple[str, ...], str] = {
    _ON_SCREEN: N_("The panels on screen"),
    ("network", "boundary"): N_("Network and boundary"),
    ("hidden", "boundary"): N_("Hidden space and boundary"),
    tuple(PLOTS): N_("Boundary, loss and gradients"),
}
_TITLES_FOR_PICTURES: dict[tuple[str, ...], str] = {
    ("network", "boundary"): N_("Network and pad"),
    ("hidden", "boundary"): N_("Hidden space and pad"),
    tuple(PLOTS): N_("Pad, loss and gradients"),
    ("boundary",): PAD_TITLE,
}


class Exporter:
    def __init__(self, controller: Controller, window: QMainWindow) -> None:
        self._controller = controller
        self._window = window
        self._entries: list[tuple[QAction, tuple[str, ...], str]] = []  # with panels and title

    def fill_menu(self, file_menu: QMenu) -> None:
        menu = file_menu.addMenu(_("Export"))
        self._add_panels(menu.addMenu(_("Picture (PNG or SVG)")), self.picture, "Ctrl+E")
        self._add_panels(menu.addMenu(_("Animation (GIF)")), self.animation)
        menu.addSeparator()
        menu.addAction(_("Points (CSV)…"), self.points)
        menu.addAction(_("Training history (CSV)…"), self.history)
        menu.addAction(_("Python script…"), self.script)
        menu.addAction(_("PyTorch notebook…"), self.notebook)
        self._add_panels(file_menu.addMenu(_("Copy picture")), self.copy, "Ctrl+Shift+C")

    def _add_panels(
        self, menu: QMenu, do: Callable[[tuple[str, ...]], None], key: str = ""
    ) -> None:
        """`key` is for the panels on screen."""
        alone = PLOTS | {name: view.title for name, view in VIEWS.items()}
        for titles in (_GROUPS, {(name,): title for name, title in alone.items()}):
            menu.addSeparator()
            for names, title in titles.items():
                action = menu.addAction(_(title), partial(do, names))
                action.setShortcut(QKeySequence(key if names == _ON_SCREEN else ""))
                self._entries.append((action, names, title))

    def name_panels(self, pictures: bool) -> None:
        for action, names, title in self._entries:
            action.setText(_(_TITLES_FOR_PICTURES.get(names, title) if pictures else title))

    def points(self) -> None:
        from perceptron_gui.files.csv_export import export_points

        dataset = self._controller.run.dataset
        self._write("-points", {".csv": _("CSV table")}, partial(export_points, dataset=dataset))

    def history(self) -> None:
        from perceptron_gui.files.csv_export import export_history

        run = self._controller.run
        kinds = {".csv": _("CSV table")}
        if self._trained():
            self._write("-history", kinds, lambda path, progress: export_history(path, run))

    def script(self) -> None:
        from perceptron_gui.files.script.export import export_script

        run = self._controller.run
        self._write("", {".py": _("Python script")}, partial(export_script, run=run))

    def notebook(self) -> None:
        from perceptron_gui.files.notebook.export import export_notebook

        run = self._controller.run
        self._write("", {".ipynb": _("Jupyter notebook")}, partial(export_notebook, run=run))

    def picture(self, names: tuple[str, ...]) -> None:
        run = self._paused_run()

        def write(path: Path, waiter: Waiter) -> None:
            with self._sheet(names, waiter) as sheet:
                export_picture(path, sheet, run, waiter)

        self._export(_ending(names), {".png": _("PNG picture"), ".svg": _("SVG drawing")}, write)

    def animation(self, names: tuple[str, ...]) -> None:
        from perceptron_gui.files.animation import animation_steps

        run = self._paused_run()

        def write(path: Path, waiter: Waiter) -> None:
            with self._sheet(names, waiter) as sheet:
                export_gif(path, sheet, run, animation_steps(run), waiter)

        if self._trained():
            self._export(_ending(names), {".gif": _("GIF animation")}, write)

    def copy(self, names: tuple[str, ...]) -> None:
        run = self._paused_run()
        done = _("The picture is on the clipboard.")
        with (
            self._waiting(_("Drawing the picture…"), done) as waiter,
            self._sheet(names, waiter) as sheet,
        ):
            show(sheet, run, waiter)
            QGuiApplication.clipboard().setImage(sheet.image(SHARPNESS))

    def _paused_run(self) -> Run:
        """So that the picture is of the moment at which it was asked for."""
        self._controller.clock.set_playing(False)
        return self._controller.run

    def _trained(self) -> bool:
        if not self._controller.run.head.step:
            self._controller.notified.emit(_("There is no training to export yet. Press Play."))
        return self._controller.run.head.step > 0

    def _write(self, ending: str, kinds: dict[str, str], write: Callable[..., None]) -> None:
        """An export that needs no widget, so that all of it can be done in a job."""

        def in_a_job(path: Path, waiter: Waiter) -> None:
            waiter.run(lambda progress: write(path, progress=progress))

        self._export(ending, kinds, in_a_job)

    def _export(
        self, ending: str, kinds: dict[str, str], write: Callable[[Path, Waiter], None]
    ) -> None:
        document = self._controller.document
        name = document.shown.stem + ending
        if path := file_to_write(self._window, _("Export"), name, kinds):
            doing = _("Exporting {name}…").format(name=path.name)
            done = _("Exported {name}.").format(name=path.name)
            with self._waiting(doing, done) as waiter:
                check_output(path, path.suffix.lower(), document.tables)
                write(path, waiter)

    @contextmanager
    def _waiting(self, doing: str, done: str) -> Iterator[Waiter]:
        try:
            with Waiter(self._controller.jobs, self._window, doing) as waiter:
                yield waiter
        except Cancelled:
            self._controller.notified.emit(_("The export was cancelled."))
        except UserError as error:
            warn(self._window, _("Export"), _("Nothing was exported. {cause}").format(cause=error))
        else:
            self._controller.notified.emit(done)

    @contextmanager
    def _sheet(self, names: tuple[str, ...], waiter: Waiter) -> Iterator[Sheet]:
        controller, area = self._controller, workspace_in(self._window).area
        arrangement = Arrangement.named(names) if names else area.on_screen
        with new_sheet(controller, arrangement) as sheet:
            waiter.until(sheet.is_ready)
            yield sheet


def _ending(names: tuple[str, ...]) -> str:
    return "".join(f"-{name}" for name in names)
