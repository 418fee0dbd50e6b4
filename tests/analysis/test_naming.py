from perceptron_gui.analysis.compare.naming import pin_names, run_names
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def start(data="blobs", **options):
    return Run.start(Settings.of(**options), generate(Recipe(name=data), 42))


def test_names_hold_only_what_differs():
    runs = [start(lr=1, l2=0.1, epochs=None), start(lr=0.1, l2=0.1, output="sigmoid")]
    assert run_names(runs) == ["Learning rate 1", "Learning rate 0.1"]


def test_the_perceptron_rule_is_not_named_by_settings_it_ignores():
    assert run_names([start(), start(optimizer="perceptron")]) == [
        "Gradient descent",
        "Perceptron rule",
    ]
    runs = [start(), start(loss="squared-error"), start(optimizer="perceptron")]
    assert run_names(runs) == ["Cross-entropy", "Squared error", "Perceptron rule"]


def test_equal_settings_are_told_apart_by_data_then_epoch_then_number():
    run = start()
    assert run_names([run, start("moons")]) == ["Blobs", "Moons"]
    more = Run.start(run.settings, run.dataset.added([0, 0], 1))
    assert run_names([run, more]) == ["200 points", "201 points"]
    assert run_names([run.advance(3), run.advance(5)]) == ["Epoch 3", "Epoch 5"]
    assert run_names([run, run]) == ["Run 1", "Run 2"]


def test_gates_differ_in_their_labels_only():
    assert pin_names([start("and")], start("or")) == ["AND"]


def test_one_run_or_none():
    assert run_names([start()]) == ["Learning rate 0.1"]
    assert run_names([]) == []


def test_a_kept_run_is_named_by_how_it_differs_or_as_the_same():
    run = start()
    assert pin_names([run.advance(3)], run) == ["Kept run with the same settings"]
    assert pin_names([run.advance(3)], start(lr=1)) == ["Learning rate 0.1"]
    assert pin_names([start("moons")], run) == ["Moons"]
    assert len(set(pin_names([run.advance(3), run.advance(5)], run))) == 2
