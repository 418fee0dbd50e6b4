from zipfile import ZipFile

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.gui.shortcuts import ShortcutSheet
from tests.gui.answers import answering, choose, filling
from tests.gui.driver import CTRL, LEFT, RIGHT
from tests.gui.panels.on_diagram import number
from tests.gui.panels.on_pad import (
    anywhere,
    ink,
    oblong_pictures,
    pixels,
    placed,
    softmax,
    sums,
    written,
)
from tests.strokes import HELD_OUT

STEPS = 290  # five seconds of Play
SYMBOLS = (
    [[(0, 0), (1, 1)], [(1, 0), (0, 1)]],
    [[(0, 1), (0.5, 0), (1, 1), (0, 1)]],
    [[(0.5, 0), (0.5, 1)], [(0, 0.5), (1, 0.5)]],
)


def add_layer(user):
    user.click(user.layers().count.add_button)
    user.settle()


def given_to_the_network(pad):
    return pad.user.view("network").diagram.scene.point.a[0]


@pytest.mark.parametrize("hidden", [(), (32,), (12, 7)])
def test_the_bars_are_a_forward_pass_of_the_picture_that_is_shown(user, pad, hidden):
    user.set("hidden", hidden)
    user.train(20)
    pad.draw(placed(written(7)))
    given = given_to_the_network(pad)
    assert ink(pad.panel.input.image).ravel() == pytest.approx(given / given.max(), abs=0.02)
    expected = softmax(sums(user.run, given))
    assert pad.reading.shares == pytest.approx(expected, abs=6e-4)
    assert pad.reading.texts == tuple(f"{100 * each:.0f} %" for each in expected)
    assert pad.reading.predicted == expected.argmax()
    pad.add_as(7)
    assert pixels(user.run.dataset, -1) == pytest.approx(given)


def test_a_sigmoid_for_each_class_is_not_shown_as_shares_of_one(user, pad):
    user.set("output", "sigmoid")
    user.train(20)
    pad.draw(placed(written(2)))
    expected = 1 / (1 + np.exp(-sums(user.run, given_to_the_network(pad))))
    assert list(map(number, pad.reading.texts)) == pytest.approx(expected, abs=0.0051)


def test_the_bars_follow_before_the_pen_is_lifted(user, pad):
    user.train(20)
    square, diagram, seen = pad.panel.pad, user.view("network").diagram, []
    QTest.mousePress(square, LEFT, pos=square.rect().center() / 2)
    for place in (square.rect().topRight() * 0.7, square.rect().bottomRight() * 0.7):
        QTest.mouseMove(square, place)
        seen.append(pad.reading.shares)  # without waiting for a frame
        user.settle()
        given = diagram.scene.point.a[0]
        assert seen[-1] == pytest.approx(softmax(sums(user.run, given)), abs=6e-4)
    QTest.mouseRelease(square, LEFT, pos=place)
    assert seen[0] != seen[1]
    QTest.mouseClick(square, RIGHT)
    user.settle()
    assert pad.reading.shares == () and not ink(pad.panel.input.image).any()


def test_a_drawing_is_upright_and_centred_wherever_it_is_drawn(user, pad):
    letter_l = [[(0, 0), (0, 2), (1, 2)]]
    seen = []
    for size, at in ((0.3, (0, 0)), (0.9, (1, 1))):
        pad.draw(placed(letter_l, size, at))
        seen.append(picture := ink(pad.panel.input.image))
        middle = [np.average(np.arange(20), weights=picture.sum(axis)) for axis in (0, 1)]
        assert middle == pytest.approx([9.5, 9.5], abs=0.2)
        assert picture[:10, 11:].sum() == 0 < picture[10:, 11:].sum()
    assert np.abs(seen[0] - seen[1]).mean() < 0.01


def test_rewinding_keeps_the_drawing(user, pad):
    user.train(30)
    pad.draw(placed(written(3)))
    given, late = given_to_the_network(pad), pad.reading
    user.key(Qt.Key.Key_Left)
    user.settle()
    assert user.run.state.step == 29 and pad.reading != late
    assert pad.reading.shares == pytest.approx(softmax(sums(user.run, given)), abs=6e-4)
    user.train(-29)
    assert pad.reading.shares == (np.float32(0.1),) * 10 and pad.reading.predicted is None
    user.train(30)
    assert pad.reading == late


def test_without_centring_or_with_a_shift_the_network_fails(user, pad):
    user.train(STEPS)
    digits = [{"label": digit, "strokes": written(digit, 1)} for digit in range(10)] * 2
    assert pad.share_read_right(digits) >= 0.8
    right, slider = 0, pad.panel.shift
    for digit in range(10):
        pad.draw(placed(written(digit, 1)))
        before = given_to_the_network(pad).reshape(20, 20)
        for _press in range(5):
            QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() - 1, slider.height() // 2))
        user.settle()
        after = given_to_the_network(pad).reshape(20, 20)
        assert (after[:, 5:] == before[:, :-5]).all() and not after[:, :5].any()
        right += pad.reading.predicted == digit
    assert right <= 4
    user.set_field(pad.panel.centring, False)
    assert pad.share_read_right(digits) <= 0.5
    pad.draw(placed(written(0), 0.3, (1, 0)))
    corner = ink(pad.panel.input.image)
    assert corner[:8, 12:].sum() == pytest.approx(corner.sum())


def test_the_shift_is_off_while_the_pad_shows_a_picture_of_the_data(user, pad):
    pad.draw(placed(written(3)))
    assert pad.panel.shift.isEnabled()
    pad.choose(0)
    assert not pad.panel.shift.isEnabled()
    user.key(Qt.Key.Key_Escape)
    user.settle()
    assert pad.panel.shift.isEnabled() and pad.panel.pad.picture is None


@pytest.mark.parametrize(("hidden", "goal"), [(False, 0.88), (True, 0.92)])
def test_five_seconds_of_steps_read_the_validation_pictures(user, pad, hidden, goal):
    if hidden:
        add_layer(user)
    user.train(STEPS)
    dataset = user.run.dataset
    rows = np.flatnonzero(dataset.validating)
    read = sums(user.run, pixels(dataset, rows)).argmax(axis=1)
    assert np.mean(read == dataset.labels[rows]) > goal


def test_strokes_of_other_writers_are_read_at_any_size_and_place(user, pad):
    add_layer(user)
    user.train(STEPS)
    assert pad.share_read_right(HELD_OUT) >= 0.9


def test_a_drawing_joins_the_data_in_mid_training_and_undo_takes_it_out(user, pad):
    count = len(user.run.dataset)
    user.train(5)
    pad.draw(placed(written(4)))
    given = given_to_the_network(pad)
    user.key(Qt.Key.Key_Space)
    user.until(lambda: user.run.state.step > 8)
    user.click(pad.panel.classes.buttons[9])
    step = user.run.state.step
    user.until(lambda: user.run.state.step > step + 3)
    user.key(Qt.Key.Key_Space)
    user.settle()
    dataset = user.run.dataset
    assert step > 8 and (len(dataset), dataset.labels[-1]) == (count + 1, 9)
    assert count in user.run.problem.training.rows
    assert pixels(dataset, count) == pytest.approx(given)
    assert pad.reading.shares == () and user.toast.endswith("Your drawings of it: 1.")
    user.key(Qt.Key.Key_Z, CTRL)
    user.settle()
    assert len(user.run.dataset) == count


def naming(name):
    def answer(dialog):
        dialog.setTextValue(name)
        dialog.accept()
        dialog.reject = lambda: None  # or `filling` would take the answer back

    return answer


def test_long_class_names_are_listed_and_captioned_in_full(user, pad):
    dataset = user.run.dataset
    for label in range(10):
        dataset = dataset.renamed(label, f"garment {label}")
    user.controller.edit_points(dataset)
    user.train(20)
    assert pad.gallery.grid.caption(pad.listed[0]).count("garment") == 2
    pad.draw(placed(written(3)))
    assert not pad.panel.classes.buttons[0].isVisible()
    user.pick(pad.panel.classes.list_button, "garment 7")
    assert len(user.run.dataset) == len(dataset) + 1 and user.run.dataset.labels[-1] == 7


def test_other_pictures_start_without_the_last_ones_walk_shift_and_drawing(user, pad):
    pad.draw(placed(written(3)))
    user.controller.view.choose(shift=4, gallery="matrix", phase="backward")
    pad.click(user.window.workspace.sidebar.pictures.draw_button)
    options = user.options
    assert (options.strokes, options.shift, options.phase) == ((), 0, None)
    assert "Draw a symbol" in pad.gallery.grid.listed.notice and pad.gallery.grid.isVisible()


def test_ten_drawings_of_each_symbol_are_enough_to_learn_them(user, pad):
    random = np.random.default_rng(0)

    def draw(symbol):
        shaky = [np.add(line, random.normal(0, 0.07, np.shape(line))) for line in symbol]
        pad.draw(anywhere(shaky, random))

    pad.click(user.window.workspace.sidebar.pictures.draw_button)
    assert len(user.run.dataset) == 0 and not pad.panel.classes.buttons[0].isEnabled()
    while len(user.run.dataset.classes) < len(SYMBOLS):
        with filling(naming("cross")):
            pad.click(pad.panel.classes.add_button)
    assert user.run.dataset.class_names[-1] == "cross"
    for label in list(range(len(SYMBOLS))) * 10:
        draw(SYMBOLS[label])
        pad.add_as(label)
    assert user.run.dataset.class_counts == [10, 10, 10]
    user.train(60)
    read = []
    for symbol in SYMBOLS * 5:
        draw(symbol)
        read.append(pad.reading.predicted)
    assert np.mean(np.equal(read, [0, 1, 2] * 5)) >= 0.9


def test_classes_are_renamed_and_removed_from_the_class_row(user, pad):
    user.controller.loader.load_data(oblong_pictures())
    user.settle()
    row = pad.panel.classes
    row.more.menu().aboutToShow.emit()
    entry = next(each for each in row.more.menu().actions() if each.text() == "Rename “edge”…")
    with filling(naming("R&D <b>")):
        entry.trigger()
    user.pick(row.more, "Remove “corner” and its pictures")
    assert pad.reading.names == ("R&D <b>", "foot") and len(user.run.dataset) == 60


def test_any_two_digits_train_a_single_neuron(user, pad):
    sidebar = user.window.workspace.sidebar.pictures
    pad.click(sidebar.buttons["two-digits"])
    for box, digit in zip(sidebar.pair, (7, 1), strict=True):
        user.choose(box, digit)
    user.train(60)
    assert user.run.problem.network.sizes == (400, 1)
    assert sorted(names := pad.reading.names) == ["1", "7"]
    assert sorted(box.currentText() for box in sidebar.pair) == ["1", "7"]
    for digit in (1, 7):
        pad.draw(placed(written(digit, 2)))
        second = 1 / (1 + np.exp(-sums(user.run, given_to_the_network(pad))[0]))
        assert pad.reading.shares == pytest.approx([1 - second, second], abs=6e-4)
        assert names[pad.reading.predicted] == str(digit)


def test_a_digit_against_itself_changes_nothing(user, pad):
    sidebar = user.window.workspace.sidebar.pictures
    pad.click(sidebar.buttons["two-digits"])
    user.choose(sidebar.pair[0], 8)
    user.settle()
    assert pad.reading.names == ("3", "8") and user.toast
    assert [box.currentText() for box in sidebar.pair] == ["3", "8"]


def test_scores_are_exact_as_soon_as_training_pauses(user, pad):
    for _round in range(4):
        step = user.run.state.step
        user.key(Qt.Key.Key_Space)
        user.until(lambda step=step: user.run.state.step > step + 2)
        user.key(Qt.Key.Key_Space)
        user.settle()
        dataset, frame = user.run.dataset, user.controller.clock.frame
        right = sums(user.run, pixels(dataset, slice(None))).argmax(axis=1) == dataset.labels
        assert frame.score.metric == pytest.approx(right[dataset.training].mean())
        assert frame.score.validation_metric == pytest.approx(right[dataset.validating].mean())
        assert sorted(pad.listed) == np.flatnonzero(dataset.validating & ~right).tolist()


def test_points_and_pictures_take_turns_in_one_place(user, pad):
    add_layer(user)
    pad.draw(placed(written(5)))
    for name in ("moons", "digits", "sine", "digits"):
        user.set("name", name)
        user.train(2)
        assert pad.panel.isVisible() == (name == "digits")
        assert user.canvas.isVisible() == (name != "digits")
        assert user.run.state.step == 2
    user.click(user.window.workspace.sidebar.pictures.tasks.buttons["classification"])
    user.key(Qt.Key.Key_Z, CTRL)
    user.settle()
    assert pad.panel.isVisible() and user.run.state.step == 2


@pytest.mark.parametrize("command", ["dark", "zh_CN", "presenting"])
def test_a_rebuilt_window_keeps_the_drawing_and_the_filter(user, pad, chinese_font, command):
    user.train(20)
    pad.page("matrix")
    pad.choose_cell(1, 1)
    pad.draw(placed(written(6)))
    before = pad.reading, pad.listed.tolist()
    user.switch(command)
    assert (pad.reading, pad.listed.tolist()) == before


def test_a_drawing_is_saved_without_the_built_in_digits(user, pad, path):
    pad.draw(placed(written(6)))
    pad.add_as(6)
    user.train(10)
    mistakes, drawing = pad.listed.tolist(), pixels(user.run.dataset, -1)
    with answering(path):
        choose(user.window, "Save")
    with ZipFile(path) as archive:
        assert archive.getinfo("pictures.bin").file_size == 20 * 20
    assert (pixels(load_experiment(path).run.dataset, -1) == drawing).all()
    choose(user.window, "New")
    user.settle()
    assert not pad.panel.isVisible()
    user.window.documents.open_path(path)
    user.until(pad.panel.isVisible)
    user.settle()
    assert pad.listed.tolist() == mistakes


def test_the_keys_of_the_boundary_plot_do_nothing_on_pictures(user, pad):
    before = user.options
    for key in "SXLG3":
        user.key(key)
    assert user.options == before
    named = user.window.commands.named
    assert not any(named[name].isEnabled() for name in ("fit", "wrong_rings", "neuron_lines"))
    user.set("name", "blobs")
    for key in "S1":
        user.key(key)
    assert (user.options.tool, user.options.label) == ("spray", 1)


def test_the_sheet_of_keys_names_the_gestures_of_the_pad(user, pad):
    user.key(Qt.Key.Key_F1)
    sheet = user.window.findChild(ShortcutSheet)
    text = " ".join(page.toPlainText() for page in sheet.pages)
    sheet.close()
    assert "Empty the pad" in text and "Add a point" not in text and "Spray" not in text
