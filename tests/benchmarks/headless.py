"""Training against scikit-learn, and the functions behind the slow jobs."""

import tempfile
import warnings
from functools import partial
from pathlib import Path
from time import process_time

from sklearn import config_context
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from perceptron_gui import train
from perceptron_gui.analysis import loss_surface as landscape
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.compare.comparison import compare
from perceptron_gui.analysis.compare.many_starts import many_starts
from perceptron_gui.analysis.compare.variants import vary
from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.search import find_fix
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.csv_export import export_history, export_points
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from perceptron_gui.files.script.export import export_script
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import propose
from perceptron_gui.files.tables.reading import read_tables
from tests.benchmarks.report import fastest, table

# Name, hidden layers, points, batch, epochs.
RACES = (
    ("one neuron, 200, full", (), 200, 200, 2000),
    ("2-4-2-1, 250, 10", (4, 2), 250, 10, 200),
    ("2-8-8-1, 250, 10", (8, 8), 250, 10, 200),
    ("2-4-2-1, 250, full", (4, 2), 250, 250, 2000),
    ("2-32-32-1, 5,000, 128", (32, 32), 5000, 128, 50),
    ("2-16-16-16-1, 1,300, 32", (16, 16, 16), 1300, 32, 50),
)


def start(name, points=None, **settings):
    return Run.start(Settings.of(**settings), generate(Recipe.of(name=name, points=points), 42))


def _race(hidden, points, batch, epochs, shuffle):
    """Our seconds and scikit-learn's, which is spared its checks and its momentum."""
    data = generate(Recipe.of(name="circles", points=points), 42)
    x, y = data.points, data.labels
    same = {"batch_size": batch, "shuffle": shuffle}
    peer = MLPClassifier(hidden, "tanh", solver="sgd", alpha=0, learning_rate_init=0.03, **same)
    peer.set_params(momentum=0, nesterovs_momentum=False, max_iter=epochs, n_iter_no_change=epochs)
    same |= {"hidden": hidden, "epochs": epochs, "lr": 0.03}
    ours = partial(train, x, y, validation=0, standardize=False, **same)
    unchecked = config_context(assume_finite=True, skip_parameter_validation=True)
    with warnings.catch_warnings(action="ignore"), unchecked:
        # In turns and by CPU time, so that other programs disturb both alike, and little.
        turns = [
            [fastest(work, 1, process_time) for work in (ours, partial(peer.fit, x, y))]
            for _ in range(3)
        ]
    assert peer.n_iter_ == epochs
    return map(min, zip(*turns, strict=True))


@threadpool_limits.wrap(limits=1)
def peers():
    rows = []
    for name, *race, epochs in RACES:
        ours, theirs = _race(*race, epochs, shuffle=False)
        rows.append([name, f"{epochs / ours:,.0f}", f"{epochs / theirs:,.0f}"])
        rows[-1].append(f"{theirs / ours:.2f}×")
        ours, theirs = _race(*race, epochs, shuffle=True)
        rows[-1].append(f"{theirs / ours:.2f}×")
    header = ("Epochs a second", "scikit-learn", "Ratio", "Ratio when both shuffle")
    table(("Network, points, batch", *header), rows)

    stack = start("circles", 250, hidden=(4, 2), batch_size=10, validation=0, lr=0.03)
    rate = 64 * 200 / fastest(partial(many_starts, stack, 64))
    xor = fastest(partial(many_starts, start("xor", hidden=2, lr=0.5, epochs=2000), 200))
    rows = [
        ("64 starts of 2-4-2-1, 250 points, batch 10", f"{rate:,.0f} network-epochs a second"),
        ("200 starts of 2-2-1 on XOR, 2,000 epochs", f"{xor:.2f} s"),
    ]
    table(("Stack", "Speed"), rows)


def _jobs(folder, points):
    run = start("moons", points, hidden=(4, 2)).complete()
    # A new one for each repeat, since a diagnosis remembers what it learned of the points.
    failing = [start("circles", points).complete() for _ in range(3)]
    saved, csv = folder / "run.perceptron", folder / "points.csv"
    plane = landscape.ParameterPlane(run.problem, run.state.parameters, (0, 1))

    def read():
        found = read_tables(csv)[0]
        assert len(points_of(found, propose(found))[0]) == points

    return {
        "Export points": partial(export_points, csv, run.dataset),
        "Import them": read,
        "Save": partial(save_experiment, saved, Experiment(run)),
        "Open": partial(load_experiment, saved),
        "Export history": partial(export_history, folder / "history.csv", run),
        "Export a script": partial(export_script, folder / "run.py", run),
        "Compare three rates": partial(
            compare, vary(run.settings, "lr", "0.01,0.1,1", 2), run.dataset
        ),
        "Diagnose": lambda: diagnose(failing.pop()),
        "Find a fix": lambda: find_fix(failing[0]),
        "Loss surface, 40 × 40": partial(
            landscape.loss_grid, plane, Extent(-3, 3, -3, 3), (40, 40), run.problem.training
        ),
    }


@threadpool_limits.wrap(limits=1)
def jobs():
    sizes, times = (200, 2_000, 20_000), {}
    with tempfile.TemporaryDirectory() as folder:
        for points in sizes:
            for name, job in _jobs(Path(folder), points).items():
                times.setdefault(name, []).append(f"{1000 * fastest(job, 2):,.1f}")
        table(("Job (ms)", *(f"{n:,} points" for n in sizes)), [(n, *t) for n, t in times.items()])
        large = Path(folder) / "large.csv"
        export_points(large, generate(Recipe.of(points=100_000), 42))
        seconds = fastest(lambda: points_of(found := read_tables(large)[0], propose(found)))
        print(f"Importing 100,000 rows: {seconds:.2f} s\n")
