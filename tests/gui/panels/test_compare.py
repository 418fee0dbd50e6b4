"""The runs on the timeline, in Compare. Its studies are in test_studies.py."""

import csv
import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.metrics import r2_score

from perceptron_gui import Result
from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.analysis.compare.varying import variant_runs
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.formatting import percent, r_squared
from tests.gui.answers import answering
from tests.gui.cells import click_cell, column_of
from tests.gui.driver import LEFT, click_entry
from tests.gui.panels.on_runs import (
    assert_each_as_if_alone,
    go_to,
    lineup,
    snapshot,
    steps,
    sweep,
)
from tests.gui.panels.scenes import load


def turn_to(user, page, name):
    user.click(page.pages.buttons[name])
    user.settle()
    user.until(lambda: page.measured and not page.job.busy)


def form_of(page):
    return page.form.setting.currentData(), page.form.values.text()


def demonstrate(user, name, step=0):
    page = user.view("compare").runs
    QTest.mouseClick(page.cards.cards[name], LEFT)
    go_to(user, step)
    return user.window.workspace.visit_bar


def click_heading(table, title):
    header = table.horizontalHeader()
    x = header.sectionViewportPosition(table.header.index(title)) + 15
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(x, 8))


def test_a_sweep_starts_every_run_from_the_weights_on_screen_and_is_one_undo(user):
    user.train(4)
    before, start = snapshot(user), user.run.seek(0).state.parameters
    page = sweep(user, "lr", "0.01, 0.1, 1", step=6)
    runs = lineup(user).runs
    assert [run.settings.lr for run in runs] == [0.01, 0.1, 1] and steps(user) == [6] * 3
    assert all((run.seek(0).state.parameters == start).all() for run in runs)
    assert user.run is runs[1] and user.area.tiles.isVisible()
    assert list(page.key.names.values()) == ["η = 0.01", "η = 0.1", "η = 1"]
    assert_each_as_if_alone(user)
    user.command("undo")
    assert snapshot(user) == before and page.cards.isVisible()


def test_bad_values_are_explained_and_change_nothing(user):
    page = sweep(user, "lr", "0.1, 1", step=3)
    before = snapshot(user)
    for text, cause in (
        ("0.1, <b>fast</b>", "must be a number"),
        ("1, 1", "twice"),
        ("", "1 to 12"),
    ):
        user.type_into(page.form.values, text)
        user.settle()
        assert cause in user.toast and snapshot(user) == before


def test_the_form_names_the_runs_that_are_shown(user):
    page = sweep(user, "lr", "0.01,0.1,1")
    assert form_of(page) == ("lr", "0.01, 0.1, 1")
    user.set("lr", 0.3)
    user.settle()
    assert form_of(page) == ("lr", "0.01, 0.3, 1")
    user.controller.comparing.remove(0)
    user.settle()
    assert form_of(page) == ("lr", "0.3, 1")
    sweep(user, "hidden", "2; 3,3")
    assert form_of(page) == ("hidden", "2; 3, 3")
    user.command("undo")
    assert form_of(page) == ("lr", "0.3, 1")


def test_the_form_names_no_other_values_over_kept_runs(user):
    page = user.view("compare").runs
    user.click(page.cards.keep_button)
    user.settle()
    assert form_of(page) == ("lr", "")
    user.controller.change_settings(l2=0.5)
    user.settle()
    assert form_of(page) == ("l2", "0, 0.5")
    user.command("end_comparison")
    assert all(form_of(page))


def test_each_demonstration_opens_and_the_form_names_its_runs_or_none(user):
    page, named = user.view("compare").runs, set()
    for name, preset in PRESETS.items():
        page.form.examples.menu().popup(user.window.pos())
        click_entry(page.form.examples.menu(), preset.title)
        go_to(user, 1)
        assert user.window.workspace.visit_bar.remark.text() == preset.demonstration.lesson
        user.view("compare")
        (setting, values), runs = form_of(page), lineup(user).runs
        assert len(user.area.tiles.tiles) == len(runs) > 1
        if not values:
            continue
        named.add(name)
        for made, run in zip(variant_runs(user.run, setting, values), runs, strict=True):
            assert made.problem.size == run.problem.size
            assert setting not in made.settings.differences(run.settings)
            assert made.settings.features == run.settings.features
    assert named >= {"rates", "momentum", "optimizers", "width", "degree", "points"}


def test_a_run_that_diverges_looks_it_and_shows_no_accuracy(user, painted):
    load(user, "blobs", output="identity", loss="squared-error")
    page = sweep(user, "lr", "0.1, 1.1, 1000", step=120)
    good, growing, overflowed = user.area.tiles.tiles
    assert "accuracy" in good.in_words and not good.diverging
    assert growing.state == "Diverging" and overflowed.state.startswith("Diverged in epoch")
    assert "%" not in growing.in_words + overflowed.in_words
    user.area.tiles.grab()
    assert {growing.state, overflowed.state} <= painted
    turn_to(user, page, "table")
    assert ["%" in text for text in column_of(page.table, "Training")] == [True, False, False]
    assert "diverge" in page.summary.text()
    turn_to(user, page, "error")
    assert np.isnan(page.error_plot.heights).any(axis=1).tolist() == [False, True, True]
    user.key(Qt.Key.Key_C)
    user.settle()
    scores = user.controller.clock.frame.shown_scores(True)
    assert [score.title for score in scores if score.alarming] == ["Loss"]


def test_a_demonstration_leaves_the_experiment_the_view_and_the_history(drawn):
    user = drawn
    user.set("lr", 0.5)
    user.train(7)
    user.controller.view.choose(accuracy_curve=True, speed=3)
    user.view("compare")
    before, options = snapshot(user), user.options
    past = list(user.controller.editor.history.past)
    bar = demonstrate(user, "rates", 5)
    assert user.options.view == "landscape" and not user.controller.editor.history.past
    user.set("lr", 0.02)
    assert "You have changed this demonstration" in bar.remark.text()
    user.click(bar.back_button)
    user.settle()
    assert snapshot(user) == before and user.options == options and not bar.isVisible()
    assert user.controller.editor.history.past == past and user.controller.document.unsaved


def test_try_on_my_data_is_one_more_step_to_undo(drawn):
    user = drawn
    user.train(7)
    before, data = snapshot(user), user.run.dataset
    start = user.run.seek(0).state.parameters
    bar = demonstrate(user, "rates")
    user.click(bar.try_button)
    go_to(user, 3)
    runs = lineup(user).runs
    assert [run.settings.lr for run in runs] == [0.001, 0.01, 0.1, 1, 10] and not bar.isVisible()
    assert all(run.dataset.same_points(data) for run in runs)
    assert all((run.seek(0).state.parameters == start).all() for run in runs)
    user.command("undo")
    assert snapshot(user) == before
    user.command("undo")
    assert len(user.run.dataset) == 200


def test_a_demonstration_that_does_not_suit_my_data_says_why_and_stays(user):
    bar = demonstrate(user, "degree")
    user.click(bar.try_button)
    assert "one input column" in user.toast and bar.isVisible()


def test_the_error_against_the_degree_is_in_order_and_can_be_clicked(user, painted):
    load(user, "sine", points=10)
    page = sweep(user, "degree", "5, 1, 3", step=200)
    plot, runs = page.error_plot, lineup(user).runs
    assert plot.isVisible() and plot.curve.across == "Degree"
    assert plot.curve.labels == ["1", "3", "5"] and plot.curve.places == [1, 2, 0]
    x, y = user.run.dataset.points, user.run.dataset.labels[:, 0]
    errors = [np.sqrt(np.mean((Result(runs[k]).predict(x) - y) ** 2)) for k in (1, 2, 0)]
    assert plot.heights[:, 0] == pytest.approx(errors)
    assert [text for _marker, text in page.legend.entries] == ["Training", "New points"]
    plot.grab()
    assert f"lowest: {plot.heights[:, 1].min():.3g}" in painted
    user.click_at(3.2, plot.extent.top / 2, plot=plot)
    user.settle()
    assert lineup(user).chosen == 2 and len(user.run.settings.features) == 3


def test_a_learning_curve_shows_the_share_that_is_wrong(user, painted):
    load(user, "moons", hidden=(4,), lr=1)
    plot = sweep(user, "points", "5, 20, 80", step=60).error_plot
    for run, heights in zip(lineup(user).runs, plot.heights, strict=True):
        data = run.dataset
        wrong = Result(run).predict(data.points) != data.labels
        assert heights == pytest.approx(
            [100 * wrong[s].mean() for s in (data.training, data.validating)]
        )
    assert plot.curve.positions == pytest.approx([math.log10(size) for size in (5, 20, 80)])
    plot.grab()
    assert f"lowest: {percent(plot.heights[:, 1].min() / 100)}" in painted


def test_the_table_sorts_chooses_and_exports_every_digit(user, tmp_path):
    page = sweep(user, "lr", "0.01, 0.1, 1", step=30)
    turn_to(user, page, "table")
    click_heading(page.table, "Final loss")
    names = ["Learning rate 1", "Learning rate 0.1", "Learning rate 0.01"]
    assert column_of(page.table, "Run") == names
    click_cell(page.table, 0, "Final loss")
    user.settle()
    assert user.run.settings.lr == 1
    with answering(tmp_path / "rates"):
        user.click(page.export_button)
    rows = list(csv.DictReader((tmp_path / "rates.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == names
    losses = [run.score.loss for run in reversed(lineup(user).runs)]
    assert [float(row["loss"]) for row in rows] == losses


def test_the_table_follows_a_rewind_and_another_target_needs_no_training(user):
    load(user, "blobs", validation=0)
    page = sweep(user, "lr", "0.1, 1", step=40)
    turn_to(user, page, "table")
    before = snapshot(user)
    user.type_into(page.target.field, "0,3")
    turn_to(user, page, "table")
    first = [
        next(step for step in range(41) if run.seek(step).score.loss < 0.3)
        for run in lineup(user).runs
    ]
    (title,) = [each for each in page.table.header if "0.3" in each]
    assert column_of(page.table, title) == list(map(str, first)) and snapshot(user) == before
    go_to(user, 2)
    turn_to(user, page, "table")
    losses = [f"{run.score.loss:.4g}" for run in lineup(user).runs]
    assert column_of(page.table, "Final loss") == losses


def test_a_test_file_has_a_column_and_a_standardised_loss_a_note(user):
    random = np.random.default_rng(0)
    x = random.normal(size=(50, 2))
    y = 100 * x[:, 0] + random.normal(size=50)
    load(user, Dataset.from_arrays(x[:40], y[:40]).with_test_points(x[40:], y[40:], "test.csv"))
    page = sweep(user, "lr", "0.001, 0.1", step=20)
    turn_to(user, page, "table")
    scores = [r2_score(y[40:], Result(run).predict(x[40:])) for run in lineup(user).runs]
    assert column_of(page.table, "Test R²") == [r_squared(score) for score in scores]
    assert page.summary.text().endswith("The loss is in standardised units.")


def test_a_surprise_offers_the_usual_case(user):
    load(user, "blobs")
    page = sweep(user, "standardize", "on, off", step=200)
    turn_to(user, page, "curves")
    assert "Raw inputs train faster" in page.summary.text()
    user.click(page.surprise_button)
    assert user.run.dataset.recipe.name == "badly-scaled"
    assert user.controller.document.own.experiment.run.dataset.recipe.name == "blobs"
