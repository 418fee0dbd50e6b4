import json

import pytest
from click.testing import CliRunner

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.cli.main import main


def check(line):
    return CliRunner().invoke(main, ["check", *line.split()])


def test_a_correct_gradient_passes_with_a_row_for_each_parameter():
    result = check("moons --hidden 4,2")
    assert result.exit_code == 0
    assert "Passed" in result.stdout
    assert sum(line.startswith(("W", "b")) for line in result.stdout.splitlines()) == 25


@pytest.mark.parametrize("bug", BUGS)
def test_each_planted_bug_fails_it(bug):
    result = check(f"moons --hidden 3 --bug {bug} --json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"], report["bug_fate"]) == (1, False, "caught")
    assert len(report["comparisons"]) == report["parameters"] == 13


def test_a_harmless_bug_passes_and_says_so():
    result = check("blobs --bug no-slope")
    assert result.exit_code == 0
    assert "changes nothing" in result.stdout


def test_a_check_that_confirms_nothing_neither_passes_nor_fails():
    result = check("overlapping --lr 1 --epochs 2000 --json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"], report["outcome"]) == (3, False, "inconclusive")


def test_it_trains_first_only_when_asked():
    assert json.loads(check("blobs --json").stdout)["step"] == 0
    assert json.loads(check("blobs --json --epochs 25").stdout)["step"] == 25


@pytest.mark.parametrize("line", ["blobs --lr -1", "empty", "blobs --bug typo"])
def test_bad_input_is_not_a_failed_check(line):
    assert check(line).exit_code == 2
