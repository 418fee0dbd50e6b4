"""Numbers too small to square, and a computer with too little memory."""

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose, assert_array_equal

from perceptron_gui import train
from perceptron_gui.cli.main import main
from perceptron_gui.core.magnitudes import standard_deviation
from perceptron_gui.core.network import Network

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3))
Y = X @ [2, -1, 0.5] + RANDOM.normal(0, 0.1, 60)


@pytest.mark.parametrize("order", "CF")
def test_the_standard_deviation_is_numpys_to_the_last_digit(order):
    values = np.array(RANDOM.normal(3, 1, (999, 40)) * 10.0 ** np.arange(-20, 20), order=order)
    assert_array_equal(standard_deviation(values), values.std(axis=0))


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-170, 1), (1, 1e-170), (1e-300, 1e-300)])
def test_a_regression_is_the_same_in_tiny_units(x_unit, y_unit):
    usual, tiny = train(X, Y, task="regression"), train(X * x_unit, Y * y_unit, task="regression")
    assert_allclose(tiny.losses, usual.losses)
    assert_allclose(tiny.predict(X * x_unit) / y_unit, usual.predict(X))
    assert_allclose([tiny.r2, tiny.rmse / y_unit], [usual.r2, usual.rmse])
    assert [each.code for each in tiny.findings] == [each.code for each in usual.findings]


def test_tiny_errors_are_not_called_0_without_standardising():
    run = train(X * 1e-170, Y * 1e-170, task="regression", standardize=False, validation=0)
    errors = run.predict(X * 1e-170) * 1e170 - Y
    assert_allclose(run.rmse * 1e170, np.sqrt(np.mean(errors**2)))
    assert_allclose(run.r2, 1 - np.mean(errors**2) / Y.var())


def test_classes_are_the_same_in_tiny_units():
    usual, tiny = train(X, Y > 0), train(X * 1e-170, Y > 0)
    assert_allclose(tiny.losses, usual.losses)
    assert [each.code for each in tiny.findings] == [each.code for each in usual.findings]


def test_a_high_power_of_large_inputs_is_standardised():
    usual, large = (train(X[:, :1] * unit, Y, features="x1,x1^9") for unit in (1, 1e29))
    assert_allclose(large.losses, usual.losses)


@pytest.fixture
def no_memory(monkeypatch):
    monkeypatch.setattr(Network, "forward", lambda *_all, **_named: np.empty(2**60, dtype=np.uint8))


@pytest.mark.parametrize("line", ["train xor --json", "compare xor --starts 2", "check xor"])
def test_a_command_says_that_the_memory_has_run_out(no_memory, line):
    result = CliRunner().invoke(main, line.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert "run out of memory" in result.stderr


def test_python_raises_a_plain_memory_error(no_memory):
    with pytest.raises(MemoryError) as caught:
        train("xor")
    assert not isinstance(caught.value, ValueError)
