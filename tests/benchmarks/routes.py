"""The slow jobs at their usual size and at ten times it: by the API, the command and the window."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from perceptron_gui import load, train
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.files.csv_export import export_history, export_points
from perceptron_gui.files.lecture import add_scene
from perceptron_gui.files.notebook.export import export_notebook
from perceptron_gui.files.script.export import export_script
from perceptron_gui.gui.documents.predict_dialog import PredictDialog
from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.gui.panels.compare.studies import Studies
from perceptron_gui.lessons.tour import tour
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
    "Export a notebook": (".ipynb", "PyTorch notebook"),
    "PNG": (".png", "Picture", "Boundary, loss"),
    "SVG": (".svg", "Picture", "Boundary, loss"),
    "GIF": (".gif", "Animation", "Boundary, loss"),
}


def _command(*arguments):
    command = [sys.executable, "-m", "perceptron_gui", *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True)


def _play(w, run=None, epochs=EPOCHS):
    """At top speed, to the last epoch."""
    if run:
        w.controller.loader.load_run(run)
    w.controller.change_settings(epochs=epochs)
    w.controller.clock.set_playing(True)
    w.settle()
    assert w.controller.run.head.epoch == epochs


def _import(w, path):
    before = w.controller.run.dataset
    w.window.documents.open_path(path)
    until(lambda: hasattr(QApplication.activeModalWidget(), "import_button"))
    dialog = QApplication.activeModalWidget()
    until(dialog.import_button.isEnabled)
    dialog.import_button.click()
    until(lambda: w.controller.run.dataset is not before)


# Each of these four yields the name of a job, and its three routes.
def _training(w, folder, scale):
    points = 200 * scale
    yield (
        "Train a regression",
        partial(train, "sine", points=points, hidden=8),
        _command("train", "sine", "--points", points, "--hidden", 8),
        partial(_play, w, start("sine", points, hidden=8)),
    )

    yield (
        "Train with dropout",
        partial(train, "moons", points=points, hidden=16, dropout=0.3),
        _command("train", "moons", "--points", points, "--hidden", 16, "--dropout", 0.3),
        partial(_play, w, start("moons", points, hidden=16, dropout=0.3)),
    )

    data, csv = wide(60, 1000 * scale, ()).dataset, folder / "wide.csv"
    export_points(csv, data)

    def import_and_play():
        _import(w, csv)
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


def _comparing(w, _folder, scale):
    points, rates = 200 * scale, "0.03,0.1,0.3,1"

    def race():
        w.controller.loader.load_run(start("moons", points, hidden=8))
        w.controller.comparing.sweep("lr", rates)
        w.settle()
        assert [run.head.epoch for run in w.controller.clock.lineup.runs] == [EPOCHS] * 4
        w.controller.comparing.end()

    moons = "moons", "--points", points, "--hidden", 8
    yield "Compare four rates", None, _command("compare", *moons, "--vary", f"lr={rates}"), race

    def fresh_samples():
        w.controller.loader.load_run(start("sine", points, hidden=8))
        studies = Studies.of(w.controller)
        studies.start("samples")
        until(lambda: not studies.training.busy)
        assert studies.get("samples").describes(w.controller.run)

    sine = "sine", "--points", points, "--hidden", 8
    yield "Fit 30 samples", None, _command("compare", *sine, "--samples", 30), fresh_samples


def _pictures(w, folder, scale):
    digits = generate(Recipe.of(name="digits"), 42)
    pixels = np.tile(digits.points[:], (scale, 1)).reshape(-1, 20, 20)
    pictures, labels = np.round(255 * pixels).astype(np.uint8), np.tile(digits.labels, scale)
    npz, saved = folder / "digits.npz", folder / "digits.perceptron"
    np.savez(npz, X=pictures, y=labels)

    def import_and_play():
        _import(w, npz)
        _play(w, epochs=5)

    yield (
        "Read digits, train 5 epochs",
        partial(train, pictures, labels, epochs=5),
        _command("train", npz, "--epochs", 5),
        import_and_play,
    )

    result = train("digits", epochs=1)
    result.save(saved)

    def predict():
        dialog = PredictDialog(w.controller, w.window)
        dialog.show()
        dialog.predict([npz])
        until(lambda: dialog.predictions)
        dialog.reject()

    yield (
        "Predict those digits",
        partial(result.predict, pictures),
        _command("predict", saved, npz, "--csv", folder / "predicted.csv"),
        predict,
    )


def _files(w, folder, scale):
    documents = w.window.documents
    result, saved = train("moons", points=200 * scale, hidden=(4, 2)), folder / "run.perceptron"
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
        ".ipynb": partial(export_notebook, run=run),
    }
    for name, (ending, *entries) in EXPORTS.items():
        options = ("--table", "points") if ending == "-points.csv" else ()
        yield (
            name,
            partial(functions.get(ending, result.export), folder / f"api{ending}"),
            _command("export", saved, folder / f"command{ending}", *options),
            partial(export, folder / f"window{ending}", entries),
        )

    (lecture := folder / "lecture").mkdir()
    for scene in tour() * scale:
        add_scene(lecture, scene.title, scene.experiment)

    def export_lecture():
        preferences().setValue("lecture", str(lecture))
        with answering(folder / "window.pdf"):
            w.window.lectures.export()

    yield "PDF of 8 scenes", None, _command("export", lecture, folder / "all.pdf"), export_lecture


def routes():
    rows = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, watched(start("blobs"), top_speed=True) as w:
            for jobs in (_training, _comparing, _pictures, _files):
                for name, *ways in jobs(w, Path(folder), scale):
                    times = [f"{1000 * fastest(way, 1):,.0f}" if way else "" for way in ways]
                    rows.setdefault(name, [name]).extend(times)
    ways = ("API", "Command", "Window")
    table(("Job (ms)", *ways, *(f"{way} ×10" for way in ways)), rows.values())
