"""Moves that save, open, begin anew, or end the program."""

import csv

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.gui import app
from perceptron_gui.i18n import _
from tests.gui.answers import choose, drop
from tests.gui.ledger import KILLED, LostWork, recovery_copies
from tests.gui.likeness import Leak, place_in
from tests.gui.monkey.hands import entries_of


def new(monkey):
    monkey.start_over(lambda window: choose(window, _("New")))


def _examples(window):
    return list(entries_of(window.commands.menus["examples"], window))


def example(monkey):
    number = monkey.random.randrange(len(_examples(monkey.window)))
    monkey.start_over(lambda window: _examples(window)[number].trigger())


def race(monkey):
    title = _(monkey.random.choice([each.title for each in EXAMPLES.values() if each.race]))
    number = [action.text() for action in _examples(monkey.window)].index(title)
    monkey.start_over(lambda window: _examples(window)[number].trigger())


def save(monkey):
    monkey.window.documents.save()


def open_path(monkey, path):
    return monkey.start_over(lambda window: window.documents.open_path(path))


def open_file(monkey):
    open_path(monkey, monkey.random.choice(monkey.files()))


def reopen(monkey):
    """A file brings back the runs and the view that it was saved with."""
    path = monkey.folder / f"out{next(monkey.numbers)}.perceptron"
    monkey.controller.clock.set_playing(False)
    if not monkey.pace.wait_for(lambda: monkey.controller.clock.idle):
        return
    saved = place_in(monkey.window)
    if not monkey.window.documents.save_to(path) or saved != place_in(monkey.window):
        return  # a job has ended meanwhile
    if open_path(monkey, path) and (missing := saved - place_in(monkey.window)):
        raise Leak(f"saved with {missing}, and opened with {place_in(monkey.window) - saved}")


def drop_file(monkey):
    drop(monkey.window, monkey.random.choice(monkey.files()))


def predict(monkey):
    """With a file that suits the network, which a random one seldom does."""
    dataset = monkey.controller.run.dataset
    if dataset.picture:
        path = monkey.folder / "symbols"
    else:
        path = monkey.folder / "new points.csv"
        names = dataset.source_names
        with_a_gap = ["", *["2"] * (len(names) - 1)]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([names, ["1"] * len(names), with_a_gap])
    monkey.window.documents.predict([path])


def kill(monkey):
    """The window ends with no question, and leaves on the disk what was there just then."""
    monkey.ledger.expect_copy_of(monkey.ledger.owed)
    monkey.controller.close()
    left = [path.read_bytes() for path in recovery_copies()]
    monkey.window.hide()
    monkey.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for path, content in zip(recovery_copies(), left, strict=True):
        path.unlink()  # this process still holds the lock on that name
        path.with_stem(f"{KILLED}{next(monkey.numbers)}").write_bytes(content)
    _start(monkey)
    if left and not monkey.ledger.recovery_offered:
        raise LostWork("the recovery was not offered")


def close(monkey):
    monkey.controller.clock.set_playing(True)
    monkey.pace.pause()
    if monkey.window.close():
        monkey.window.deleteLater()
        _start(monkey)


def _start(monkey):
    monkey.window = app.open_window("en")
    if monkey.starts_plainly:
        app.begin(monkey.window, None, None)
        return
    file = monkey.random.choice((None, monkey.folder / "table.csv"))
    app.begin(monkey.window, file, monkey.random.choice((None, None, "bias")))


REPLACING = (new, example, race, open_file, reopen, kill)


def moves(monkey):
    weights = {new: 0.4, example: 0.4, race: 0.4, save: 0.4, open_file: 0.3, reopen: 0.5}
    return weights | {drop_file: 0.3, predict: 0.5, close: 0.3, kill: 0.3}
