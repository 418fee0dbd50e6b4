import errno
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu

from perceptron_gui.analysis.compare.error_curve import score_on_new_points
from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.core.run import unwatched
from perceptron_gui.files.experiment.archive import Experiment, load_experiment
from perceptron_gui.files.lecture import add_scene, read_lecture, scene_files
from perceptron_gui.gui.app import begin
from perceptron_gui.gui.kit.preferences import is_on, preferences
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.lecture import live_changes
from perceptron_gui.lessons.setup import Setup
from perceptron_gui.lessons.tour import tour
from tests.gui.answers import answering, choose, filling
from tests.gui.driver import CTRL, LEFT, NO_MODIFIER, SHIFT, click_entry, turn_wheel

Key = Qt.Key
FIRST, SECOND = "<b>Q&A</b>: why?", "第二幕"


@pytest.fixture
def folder(tmp_path):
    """The last lecture that was used."""
    folder = tmp_path / "R&D 课"
    folder.mkdir()
    for title, data in ((FIRST, "blobs"), (SECOND, "moons")):
        run = Setup.of({"data": data}).run(unwatched).advance(3)
        add_scene(folder, title, Experiment(run, view={"findings": False}))
    preferences().setValue("lecture", str(folder))
    return folder


@pytest.fixture
def teacher(user, folder):
    present(user)
    return user


def contents(folder):
    return [path.read_bytes() for path in scene_files(folder)]


def titles(folder):
    return [scene.title for scene in read_lecture(folder)]


def bar(user):
    return user.window.lectures.bar


def press(user, key, modifier=NO_MODIFIER):
    user.key(key, modifier)
    user.settle()


def present(user):
    user.key(Key.Key_F5, SHIFT)
    user.until(lambda: bar(user) is not None and bar(user).isVisible())
    user.settle()


def draw(user):
    count = len(user.run.dataset)
    left, right, bottom, top = user.options.extent
    user.click_at(0.97 * right + 0.03 * left, 0.9 * bottom + 0.1 * top)
    user.settle()
    assert len(user.run.dataset) == count + 1


def open_form(user):
    user.command("add_scene")
    return QApplication.activeModalWidget()


def add(user, form, title):
    form.title.setText(title)
    QTest.keyClick(form.title, Key.Key_Return)
    user.settle()


def has_ended(user):
    user.until(lambda: not theme().presenting)
    user.settle()
    return not (user.window.isFullScreen() or is_on("presenting") or user.window.lectures.active)


def test_ten_scenes_are_prepared_and_then_presented_with_two_keys(start, tmp_path):
    user, folder, prepared = start("en"), tmp_path / "lecture", []
    folder.mkdir()

    def scene():
        with answering(*([] if prepared else [folder])):
            form = open_form(user)
        add(user, form, f"Scene {len(prepared) + 1}?")
        prepared.append((user.options, user.run.state.parameters.tolist()))

    user.train(4)
    scene()
    user.controller.clock.go_to(1)
    user.settle()
    scene()  # 2 is rewound, so it plays
    user.set("name", "xor-clouds")
    user.set("hidden", [3])
    user.train(2)
    user.phase("forward")
    scene()  # 3 has phases
    user.phase(None)
    for view in ("hidden", "activation", "points"):
        user.view(view)
        scene()
    user.key(Key.Key_B)
    scene()
    user.key(Key.Key_B)
    user.controller.comparing.sweep("lr", "0.1, 1")
    user.controller.clock.go_to(6)
    user.view("compare")
    scene()
    user.controller.clock.go_to(0)
    user.view("landscape")
    scene()  # 9 is a race from its start
    user.set("name", "digits")
    user.view("network")
    user.train(1)
    scene()
    user.window.close()
    before = contents(folder)

    user = start("en")
    present(user)
    assert user.window.isFullScreen()

    def go(key, times):
        places = []
        for _press in range(times):
            number = bar(user).place.text()
            press(user, key)
            place = int(bar(user).place.text().split()[0])
            assert bar(user).title.text() == f"Scene {place}?"
            if bar(user).place.text() != number:
                assert (user.options, user.run.state.parameters.tolist()) == prepared[place - 1]
            steps = [run.state.step for run in user.controller.clock.lineup.runs]
            places.append((place, user.options.phase or steps))
        return places

    phases = [(3, phase) for phase in ("forward", "loss", "backward", "backward", "update")]
    still = [(place, [2]) for place in (4, 5, 6, 7)]
    race = [(8, [6, 6]), (9, [0, 0]), (9, [6, 6])]
    onwards = [(2, [1]), (2, [4]), *phases, (3, "forward"), *still, *race, (10, [1]), (10, [1])]
    assert go(Key.Key_PageDown, len(onwards)) == onwards
    back = [race[1], race[0], *still[::-1], phases[0], (2, [1]), (1, [4]), (1, [4])]
    assert go(Key.Key_PageUp, len(back)) == back
    assert go(Key.Key_PageDown, 2) + go(Key.Key_PageUp, 1) == [(2, [1]), (2, [4]), (2, [1])]
    assert go(Key.Key_PageDown, 6) + go(Key.Key_PageUp, 4) == [(2, [4]), *phases, *phases[3::-1]]
    assert contents(folder) == before
    assert not live_changes.copies()


def test_live_changes_leave_the_scene_and_can_be_brought_back_or_kept(teacher, folder):
    user, before = teacher, contents(folder)
    assert bar(user).title.text() == FIRST
    for change in (
        lambda: user.set("name", "circles"),
        lambda: user.set("hidden", [2]),
        lambda: draw(user),
    ):
        assert not bar(user).keep.isVisible()
        press(user, Key.Key_F9)
        with answering():
            change()
            user.settle()
            live = user.run
            press(user, Key.Key_PageDown)
            assert bar(user).title.text() == SECOND
            press(user, Key.Key_PageUp)
            assert (len(user.run.dataset), user.run.settings.hidden) == (200, ())
            assert user.run.dataset.recipe.name == "blobs"
            user.click(bar(user).bring_back)
            user.settle()
            assert user.run.segments is live.segments
            user.pick(bar(user).place, "1. " + FIRST.replace("&", "&&"))
    user.click(bar(user).bring_back)
    user.settle()
    assert contents(folder) == before
    user.click(bar(user).keep)
    assert titles(folder) == [FIRST, f"{FIRST} (changed)", SECOND]
    assert contents(folder)[::2] == before
    assert len(read_lecture(folder)[1].experiment.run.dataset) == 201
    assert (bar(user).place.text(), bar(user).keep.isVisible()) == ("2 / 3", False)


def test_a_class_name_or_a_form_that_was_typed_live_is_kept_in_a_copy(teacher):
    controller = teacher.controller
    controller.edit_points(teacher.run.dataset.renamed(0, "cats"))
    press(teacher, Key.Key_PageDown)
    with filling(lambda dialog: QTest.keyClicks(dialog.title, "Homework")):
        choose(teacher.window, "Save as exercise")
    teacher.click(bar(teacher).end)
    teacher.finish_jobs()
    second, first = map(load_experiment, live_changes.copies())
    assert "cats" in first.run.dataset.class_names
    assert second.drafts == {"exercise": {"title": "Homework"}}


def test_adding_a_scene_does_not_count_as_saving_what_was_typed_into_a_form(user, folder):
    with filling(lambda dialog: QTest.keyClicks(dialog.title, "Homework")):
        choose(user.window, "Save as exercise")
    add(user, open_form(user), "Third")
    assert len(scene_files(folder)) == 3
    draw(user)
    user.command("undo")
    assert user.window.isWindowModified()


def test_points_that_were_drawn_live_are_copied_before_other_data_replaces_them(teacher):
    draw(teacher)
    press(teacher, Key.Key_F9)
    with answering():
        teacher.set("name", "circles")
    teacher.finish_jobs()
    [copy] = live_changes.copies()
    assert len(load_experiment(copy).run.dataset) == 201


def test_a_new_scene_holds_no_form_so_its_text_is_still_kept_in_a_copy(teacher):
    with filling(lambda dialog: QTest.keyClicks(dialog.title, "Homework")):
        choose(teacher.window, "Save as exercise")
    teacher.click(bar(teacher).keep)
    teacher.click(bar(teacher).end)
    teacher.finish_jobs()
    [copy] = live_changes.copies()
    assert load_experiment(copy).drafts == {"exercise": {"title": "Homework"}}


def test_changes_that_are_brought_back_are_still_unsaved(teacher):
    presenter = teacher.window.lectures.presenter
    draw(teacher)
    presenter.go_to(0)
    assert not teacher.window.isWindowModified()
    presenter.bring_back()
    assert len(teacher.run.dataset) == 201 and teacher.window.isWindowModified()


def test_a_scene_that_was_changed_live_opens_as_unsaved_work(teacher):
    draw(teacher)
    press(teacher, Key.Key_Escape)
    teacher.finish_jobs()
    [copy] = live_changes.copies()
    teacher.window.lectures._open_copy(copy)
    assert len(teacher.run.dataset) == 201 and teacher.window.isWindowModified()


def test_save_asks_for_a_name_and_refuses_that_of_a_scene(teacher, folder, path):
    before = contents(folder)
    draw(teacher)
    with answering(scene_files(folder)[1].with_suffix(""), "replace", "ok") as texts:
        teacher.key(Key.Key_S, CTRL)
    assert "Choose another name" in texts[-1]
    with answering(path):
        teacher.key(Key.Key_S, CTRL)
    assert len(load_experiment(path).run.dataset) == 201
    assert contents(folder) == before


def test_every_way_out_asks_nothing_and_keeps_a_copy(start, folder):
    user, before = start("en"), contents(folder)
    preferences().setValue("presenting", True)  # so that the window is rebuilt only once
    user.window.prefer("presenting", True)
    user.settle()
    ways = [
        (lambda: user.key(Key.Key_Escape), []),
        (lambda: user.key(Key.Key_N, CTRL), []),
        (lambda: user.key(Key.Key_O, CTRL), [scene_files(folder)[1]]),
        (lambda: user.window.tutor.start("bias"), []),
        (lambda: user.controller.comparing.demonstrate("degree"), []),
        (lambda: user.key(Key.Key_Q, CTRL), []),
    ]
    for count, (leave, answers) in enumerate(ways, 1):
        with answering():
            present(user)
        draw(user)
        with answering(*answers):
            leave()
        user.until(lambda count=count: len(live_changes.copies()) == count, seconds=10)
        assert not (user.window.lectures.active or bar(user).isVisible())
    assert contents(folder) == before
    assert is_on("presenting")

    user = start("en")
    with answering():
        begin(user.window, None, None)
    menu = user.window.commands.menus["lecture"].findChild(QMenu)
    assert len(menu.actions()) == len(ways)
    assert "Q&&A" in menu.actions()[0].text()
    menu.popup(user.window.pos())
    click_entry(menu, menu.actions()[0].text())
    user.settle()
    assert (len(user.run.dataset), user.controller.document.path) == (201, None)


def test_the_teachers_own_work_comes_back_with_its_view_and_its_history(
    drawn, folder, chinese_font
):
    user = drawn
    user.click_at(*user.run.dataset.points[3])
    turn_wheel(user.canvas.viewport(), user.pixel(1, 1), 2)
    user.view("activation")
    user.controller.view.choose(part=1)
    run, options, point = user.run, user.options, user.controller.selection.row
    with answering():
        present(user)
        user.set("hidden", [2])
        user.switch("dark")
        user.switch("zh_CN")
        assert bar(user).isVisible() and bar(user).title.text() == FIRST
        press(user, Key.Key_PageDown)
        assert bar(user).title.text() == SECOND
        user.key(Key.Key_Escape)
        assert has_ended(user)
    assert user.run.segments is run.segments
    assert (user.options, user.controller.selection.row) == (options, point)
    assert point is not None and user.window.isWindowModified()
    press(user, Key.Key_Z, CTRL)
    assert len(user.run.dataset) == 200


def test_quitting_asks_only_about_the_teachers_own_work(drawn, folder, path):
    drawn.view("points")
    present(drawn)
    press(drawn, Key.Key_PageDown)
    with answering("save", path) as texts:
        drawn.key(Key.Key_Q, CTRL)
    assert texts == ["Your own experiment is not saved. Save it first?"]
    saved = load_experiment(path)
    assert (len(saved.run.dataset), saved.view["view"]) == (201, "points")
    assert not is_on("presenting")


def test_the_form_orders_the_scenes_and_one_that_is_saved_again_keeps_its_title(user, folder):
    form = open_form(user)
    add(user, form, " ")
    assert form.error.text() == "Type a title for the scene."
    user.click(form.up)
    add(user, form, "Between")
    assert titles(folder) == [SECOND, "Between", FIRST]
    assert "scene 2 of 3" in user.toast
    QTest.mouseClick(open_form(user).edit, LEFT)
    for count in (201, 202):
        user.settle()
        user.click_at(count - 200, -2.5)
        press(user, Key.Key_S, CTRL)
        scene = read_lecture(folder)[2]
        assert (scene.title, len(scene.experiment.run.dataset)) == (FIRST, count)


def test_save_follows_an_open_scene_that_is_moved(user, folder):
    user.window.documents.open_path(scene_files(folder)[1])
    user.finish_jobs()
    form = open_form(user)
    user.click(form.up)
    form.reject()
    user.train(2)
    press(user, Key.Key_S, CTRL)
    user.finish_jobs()
    assert titles(folder) == [SECOND, FIRST]
    assert read_lecture(folder)[0].experiment.run.head.step == 5


def test_a_scene_is_renamed_in_its_place_and_a_removed_one_keeps_its_file(
    user, folder, monkeypatch
):
    form, before = open_form(user), contents(folder)
    form.scenes.setCurrentRow(0)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("新标题", True))
    user.click(form.rename)
    assert (titles(folder), contents(folder)) == (["新标题", SECOND], before)
    user.click(form.remove)
    assert (titles(folder), contents(folder / "removed")) == ([SECOND], before[:1])
    form.reject()


def test_the_clicker_makes_the_update_and_takes_it_back(user, folder):
    run = Setup.of({}).run(unwatched)
    add_scene(folder, "Step", Experiment(run, view={"phase": "update"}), place=0)
    present(user)
    assert not user.area.loss.isVisible()
    for key, step, title in (
        (Key.Key_PageDown, 1, "Step"),
        (Key.Key_PageUp, 0, "Step"),
        (Key.Key_PageDown, 1, "Step"),
        (Key.Key_PageDown, 3, FIRST),
    ):
        press(user, key)
        assert (user.run.state.step, bar(user).title.text()) == (step, title)
    press(user, Key.Key_Escape)
    user.until(lambda: not is_on("presenting") and bar(user) is None)
    present(user)
    assert bar(user).title.text() == FIRST


def test_a_digit_that_was_drawn_live_can_be_brought_back(user, folder):
    digits = Setup.of({"data": "digits", "points": 100}).run(unwatched)
    add_scene(folder, "Digits", Experiment(digits, view={"strokes": [[[0.2, 0.2]]]}), place=0)
    present(user)
    assert not bar(user).keep.isVisible()
    stroke = ((0.5, 0.1), (0.5, 0.9))
    user.controller.view.choose(strokes=(stroke,))
    for index in (1, 0):
        user.window.lectures.presenter.go_to(index)
        user.settle()
    user.click(bar(user).bring_back)
    user.settle()
    assert user.options.strokes == (stroke,)


def test_a_lecture_that_cannot_be_read_says_why_and_changes_nothing(drawn, folder):
    def refusal(*answers):
        with answering(*answers) as texts:
            press(drawn, Key.Key_F5, SHIFT)
        assert not (drawn.window.lectures.active or is_on("presenting"))
        assert len(drawn.run.dataset) == 201
        return "".join(texts)

    scene_files(folder)[1].write_bytes(b"PK")
    assert f"{SECOND}.perceptron is damaged" in refusal("ok")
    for file in scene_files(folder):
        file.unlink()
    assert "has no scenes" in refusal("ok")
    folder.rmdir()
    assert refusal("escape") == ""  # it asks for another folder


def test_a_folder_that_takes_no_file_is_presented_and_loses_no_change(teacher, folder, monkeypatch):
    touch, before = Path.touch, contents(folder)

    def read_only(path, **options):  # permissions would not stop an administrator
        if path.parent.samefile(folder):
            raise OSError(errno.EROFS, "Read-only file system")
        touch(path, **options)

    monkeypatch.setattr(Path, "touch", read_only)
    draw(teacher)
    teacher.click(bar(teacher).keep)
    assert "Read-only file system" in teacher.toast
    assert (contents(folder), bar(teacher).place.text()) == (before, "1 / 2")
    shutil.rmtree(folder)
    press(teacher, Key.Key_L, CTRL)
    assert "No such file or directory" in teacher.toast
    assert len(teacher.run.dataset) == 201 and bar(teacher).keep.isVisible()


def test_a_folder_on_the_command_line_is_presented_and_page_down_plays_and_pauses(user, folder):
    untrained = Experiment(Setup.of({}).run(unwatched))
    add_scene(folder, "Untrained", replace(untrained, view={"speed": 30}), 0)
    begin(user.window, folder, None)
    user.until(lambda: bar(user) is not None)
    assert bar(user).next.text() == "Next: play"
    user.key(Key.Key_PageDown)
    user.until(lambda: user.run.state.step > 1)
    press(user, Key.Key_PageDown)
    assert (bar(user).title.text(), bar(user).next.text()) == ("Untrained", "Next: scene")
    user.click(bar(user).end)
    assert has_ended(user)


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_page_down_leads_through_the_tour(chinese_font, start, language):
    user, shown = start(language), {}
    user.command("tour")
    user.until(lambda: bar(user) is not None)
    presenter = user.window.lectures.presenter
    for _press in range(30):
        if presenter.next_move == "play":
            user.key(Key.Key_PageDown)
            user.until(lambda: user.controller.clock.lineup.step)
        shown.setdefault(bar(user).title.text(), set()).add(user.options.phase)
        if presenter.next_move == "end":
            break
        press(user, Key.Key_PageDown)
    assert (len(shown), bar(user).place.text(), presenter.next_move) == (8, "8 / 8", "end")
    assert {title.isascii() for title in shown} == {language == "en"}
    assert list(shown.values())[1] == set(PHASES) and len(PHASES) == 4
    assert user.run.dataset.picture and user.options.strokes
    assert not live_changes.copies()


def test_each_title_of_the_tour_is_true_once_its_scene_has_played():
    ends = [scene.experiment.lineup.advanced(10_000) for scene in tour()]
    assert all(end.blocked for end in ends)
    line, _phases, xor, bent, moved, race, curves, digits = ends
    assert line.run.problem.network.sizes == xor.run.problem.network.sizes == (2, 1)
    assert line.run.score.metric > 0.99 and xor.run.score.metric < 0.75
    # The output neuron is a line in hidden space, so no mistake means that a line splits them.
    for run in (bent.run, moved.run):
        assert (len(run.settings.hidden), run.score.metric) == (1, 1)
        assert run.dataset.same_points(xor.run.dataset)
    assert len({run.settings.optimizer for run in race.runs}) == len(race.runs) == 4
    assert all(run.score.loss < 0.01 for run in race.runs)
    training = [run.score.rmse for run in curves.runs]
    fresh = [score_on_new_points(run).rmse for run in curves.runs]
    assert np.argmin(training) == len(training) - 1 and fresh[-1] > 1.5 * min(fresh)
    assert digits.run.problem.network.sizes[1:] == (10,)
    assert digits.run.score.validation_metric > 0.9
