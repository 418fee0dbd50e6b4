"""The slow jobs at their usual size and at ten times it: by the API, the command and the window."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from perceptron_gui import load, train
from perceptron_gui.files.csv_export import export_history, export_points
from perceptron_gui.files.script.export import export_script
from perceptron_gui.gui.documents.import_dialog import ImportDialog
from tests.benchmarks.headless import start
from tests.benchmarks.report import fastest, table
from tests.benchmarks.watching import until, watched, wide
from tests.exercises import SOLUTION, moons_exercise, save_hand_in, worked
from tests.gui.answers import answering, choose

EPOCHS = 200
# The file's ending, and the entries of the File menu under Export.
EXPORTS = {
    "Export points": ("-points.csv", "Points"),
    "Export history": ("-history.csv", "Training history"),
    "Export a script": (".py", "Python script"),
    "PNG": (".png", "Picture", "Boundary, loss"),
    "SVG": (".svg", "Picture", "Boundary, loss"),
    "GIF": (".gif", "Animation", "Boundary, loss"),
}


def _command(*arguments):
    command = [sys.executable, "-m", "perceptron_gui", *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True)


def _play(w, run=None):
    """At top speed, to the last epoch."""
    if run:
        w.controller.loader.load_run(run)
    w.controller.change_settings(epochs=EPOCHS)
    w.controller.clock.set_playing(True)
    w.settle()
    assert w.controller.run.head.epoch == EPOCHS


def _jobs(w, folder, scale):
    """Each job's name and its three routes. The API draws no pictures."""
    points, documents = 200 * scale, w.window.documents
    yield (
        "Train a regression",
        partial(train, "sine", points=points, hidden=8),
        _command("train", "sine", "--points", points, "--hidden", 8),
        partial(_play, w, start("sine", points, hidden=8)),
    )

    data, csv = wide(60, 1000 * scale, ()).dataset, folder / "wide.csv"
    export_points(csv, data)

    def import_and_play():
        documents.open_path(csv)
        until(lambda: isinstance(QApplication.activeModalWidget(), ImportDialog))
        QApplication.activeModalWidget().accept()
        until(lambda: len(w.controller.run.dataset.columns) == 60)
        _play(w)

    yield (
        "Read 60 columns and train",
        partial(train, data.points, data.labels, hidden=8),
        _command("train", csv, "--hidden", 8),
        import_and_play,
    )

    def play_and_diagnose():
        _play(w, start("circles", points))
        diagnoser = w.window.workspace.findings.diagnoser
        until(lambda: diagnoser.has_judged and not diagnoser.diagnosis.busy)
        diagnoser.try_fixes()
        until(lambda: diagnoser.search)

    yield (
        "Train, diagnose and find a fix",
        lambda: train("circles", points=points).diagnose(try_fixes=True),
        _command("train", "circles", "--points", points, "--try-fixes"),
        play_and_diagnose,
    )

    result, saved = train("moons", points=points, hidden=(4, 2)), folder / "run.perceptron"
    result.save(saved)
    run = result._run
    yield "Open", partial(load, saved), None, lambda: (documents.open_path(saved), w.settle())
    yield (
        "Save",
        partial(result.save, saved),
        None,
        partial(documents.save_to, folder / "2.perceptron"),
    )

    (hand_ins := folder / f"hand-ins{scale}").mkdir()
    exercise = moons_exercise()
    solved = worked(exercise, **SOLUTION)
    for number in range(100 * scale):
        save_hand_in(hand_ins / f"{number}.perceptron", exercise, solved, str(number))
    yield (
        "Report on 100 hand-ins",
        None,
        _command("report", hand_ins),
        lambda: (w.window.exercises.show_report(hand_ins), w.window.exercises.report.close()),
    )

    def export(path, entries):
        with answering(path):
            choose(w.window, "Export", *entries)
        assert path.exists()

    functions = {
        "-points.csv": partial(export_points, dataset=run.dataset),
        "-history.csv": partial(export_history, run=run),
        ".py": partial(export_script, run=run),
    }
    for name, (ending, *entries) in EXPORTS.items():
        options = ("--table", "points") if ending == "-points.csv" else ()
        yield (
            name,
            partial(functions[ending], folder / f"api{ending}") if ending in functions else None,
            _command("export", saved, folder / f"command{ending}", *options),
            partial(export, folder / f"window{ending}", entries),
        )


def routes():
    rows = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, watched(start("blobs"), top_speed=True) as w:
            for name, *ways in _jobs(w, Path(folder), scale):
                times = [f"{1000 * fastest(way, 1):,.0f}" if way else "" for way in ways]
                rows.setdefault(name, [name]).extend(times)
    ways = ("API", "Command", "Window")
    table(("Job (ms)", *ways, *(f"{way} ×10" for way in ways)), rows.values())
