from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.lessons.challenge import challenge_of
from perceptron_gui.lessons.permissions import ALWAYS_LOCKED, PERMISSIONS, WITH_TRAINING
from tests.files.archives import FIXTURES


def test_every_setting_has_exactly_one_place():
    places = [*PERMISSIONS.values(), WITH_TRAINING, ALWAYS_LOCKED]
    assert sorted(name for names in places for name in names) == sorted(Settings.model_fields)


def test_a_released_exercise_locks_the_settings_that_came_later():
    exercise = load_experiment(FIXTURES / "version-2-exercise.perceptron").exercise
    challenge = challenge_of(exercise)
    given = exercise.given
    assert "optimizer" in challenge.free and not exercise.sheet.markdown

    def locked(**changes):
        run = given.edited(given.settings.changed(**changes), given.dataset)
        return challenge.locked_changes(run)

    assert locked(optimizer="nesterov") == []
    assert locked(optimizer="nesterov", momentum=0.5) == ["momentum"]
    assert locked(hidden=(4,), init_scale=2, dropout=0.5) == ["init_scale", "dropout"]
