import numpy as np
import pytest

from perceptron_gui.core.declared import choices
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import Settings


@pytest.mark.parametrize("name", choices(Recipe, "name"))
def test_size_noise_and_seed_apply_where_they_can(name):
    recipe = Recipe.of(name=name, points=61)
    data = generate(recipe, 1)
    np.testing.assert_array_equal(data.points, generate(recipe, 1).points)
    if name == "digits":
        assert len(data) == 61
        return
    if GENERATORS[name].noise is None:
        assert len(data) == (0 if "empty" in name else 4)
        return
    assert len(data) == 61
    assert all(count >= 6 for count in data.class_counts)
    noisy = "labels" if data.regression else "points"
    for other in (generate(recipe, 2), generate(recipe.changed(noise=0.01), 1)):
        assert (getattr(data, noisy) != getattr(other, noisy)).all()


def test_the_split_is_stratified_and_survives_edits():
    data = generate(Recipe(name="imbalanced"), 0).split(0.3, 0)
    assert np.bincount(data.labels[data.validating]).tolist() == [54, 6]
    edited = data.without(0).added([0, 0], 1).split(0.3, 0)
    assert edited.validating.tolist() == [*data.validating[1:], False]


def test_few_points_and_drawn_points_all_train():
    few = generate(Recipe(points=19), 0)
    assert not few.split(0.3, 0).validating.any()
    assert not few.added(np.ones((50, 2)), 0).split(0.3, 0).validating.any()
    assert generate(Recipe(points=20), 0).split(0.3, 0).validating.sum() == 6


def test_features_are_standardised_on_the_training_points():
    every = choices(Settings, "features")
    problem = Problem(Settings.of(features=every), generate(Recipe(name="moons"), 0))
    x1, x2 = problem.dataset.points[problem.training.rows].T
    raw = np.column_stack([x1, x2, x1**2, x2**2, x1 * x2, np.sin(x1), np.sin(x2)])
    np.testing.assert_allclose(problem.training.inputs[:, :7], (raw - raw.mean(0)) / raw.std(0))
    assert (problem.training.inputs[:, 7] == 1).all()


def test_removing_a_class_renumbers_the_rest():
    data = generate(Recipe(name="three-classes"), 0).renamed(2, "c").without_class(1)
    assert dict(zip(data.class_names, data.class_counts, strict=True)) == {"0": 70, "c": 70}
