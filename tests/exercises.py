"""An exercise on the moons, and hand-ins of it."""

from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.archive import Experiment, save_experiment
from perceptron_gui.files.experiment.exercise import Exercise, ExerciseSheet

SOLUTION = {"hidden": (4,), "optimizer": "adam", "lr": 0.1}


def moons_exercise(**sheet):
    usual = {
        "title": "Two moons",
        "at_least": {"validation_accuracy": 0.95},
        "at_most": {"neurons": 6},
        "free": ("hidden", "optimizer", "lr", "training"),
    }
    given = Run.start(Settings.of(epochs=150), generate(Recipe.of(name="moons"), 42))
    return Exercise(ExerciseSheet(**usual | sheet), given)


def save_exercise(path, **sheet):
    exercise = moons_exercise(**sheet)
    save_experiment(path, Experiment(exercise.given, (), exercise))
    return exercise


def worked(exercise, **changes):
    given = exercise.given
    return given.edited(given.settings.changed(**changes), given.dataset).complete()


def save_hand_in(path, exercise, run, name, notes=""):
    save_experiment(path, Experiment(run, (), exercise.signed(name, notes)))
