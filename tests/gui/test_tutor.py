"""Lessons keep the user's work safe, and cope with a learner who strays."""

import shutil
from typing import get_args

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from perceptron_gui.gui.state.clock import SPEEDS
from perceptron_gui.gui.tutor.passage import _document
from perceptron_gui.gui.tutor.place import finished_stages
from perceptron_gui.lessons import schema
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.setup import Speed
from tests.gui.answers import answering
from tests.gui.driver import CTRL
from tests.gui.ledger import points_in_copies

CHOICE = "### Predict\nC\n- [x] D\n- [ ] E\n### Do\nF\n### Explain\nG"
NUMBER = """### Predict
What is w?
### Do
Step.
### Explain
It is {w1}."""
CHALLENGE = """### Challenge
Any way.
### Hint
Add a layer.
### Explain
With {neurons} neurons."""


def one_stage(folder, stage, text):
    (folder / "lesson.toml").write_text(f"[preset]\n[[stage]]\n{stage}", encoding="utf-8")
    (folder / "en.md").write_text(f"# Title\n## Stage\n{text}", encoding="utf-8")
    return folder


def lesson_menu(user):
    menu = user.window.commands.menus["lessons"]
    menu.aboutToShow.emit()
    return {action.text(): action for action in menu.actions()}


def test_the_schema_names_the_windows_buttons_and_speeds(user):
    assert set(get_args(schema.Button)) == {*user.window.workspace.transport.buttons, "new_start"}
    assert get_args(Speed)[:-1] == pytest.approx(SPEEDS[:-1], rel=0.05)


def test_leaving_brings_back_the_run_its_pins_its_file_and_undo(user, learner, tmp_path):
    documents, path = user.window.documents, tmp_path / "mine.perceptron"
    documents.save_to(path)
    user.click_at(2, -2)
    user.train(3)
    user.controller.comparing.keep()
    user.view("points")
    mine, pins = user.run, user.controller.clock.lineup.others
    lesson_menu(user)["2. The bias\t"].trigger()
    learner.ready()
    assert len(user.run.dataset) == 10 and not user.controller.editor.history.past
    learner.start("xor")
    user.click(learner.panel.leave_button)
    user.settle()
    assert (user.run.segments, user.run.state.step) == (mine.segments, 3)
    (kept,) = user.controller.clock.lineup.others
    assert (kept.segments, kept.state.step) == (pins[0].segments, 3)
    assert user.controller.document.path == path
    assert user.window.workspace.findings.isVisible()
    assert user.controller.document.unsaved and learner.panel.isHidden()
    assert user.options.view == "points"
    user.controller.editor.undo()
    user.controller.editor.undo()
    assert len(user.run.dataset) == 200


def test_leaving_before_a_stage_has_drawn_its_first_frame(user, learner):
    mine = user.run
    learner.tutor.start("vanishing-gradients")
    learner.tutor.leave()
    user.finish_jobs()
    assert user.run.segments == mine.segments


def test_during_a_lesson_it_is_the_users_work_that_is_guarded(user, learner):
    user.click_at(2, -2)
    learner.start("bias")
    user.until(lambda: points_in_copies() == [201])
    with answering("cancel") as texts:
        assert not user.window.close()
    assert "not saved" in texts[0] and learner.tutor.active
    user.click(learner.panel.leave_button)
    assert len(user.run.dataset) == 201


def test_a_lessons_own_points_raise_no_question(user, learner):
    learner.start("bias")
    with answering():
        assert not user.controller.clear_points()
        assert len(user.run.dataset) == 10 and "cannot be changed" in user.toast
        assert user.window.documents.confirm_close()


def test_progress_is_remembered_by_another_window(user, learner, start):
    learner.start("bias")
    learner.predict(wrong := learner.place.words.answer - 1)
    learner.do(learner.place.stage.task)
    assert f"You predicted: {learner.place.words.choices[wrong]}" in learner.page
    assert "The answer" in learner.page
    assert f"2. The bias\t1/{len(learner.place.lesson.stages)}" in lesson_menu(user)
    other = start("en").window
    other.tutor.start("2")
    assert other.tutor.place.index == 1


def test_playing_past_the_step_in_question_comes_back_to_it(user, learner):
    learner.start("one-step", 3)
    learner.predict()
    user.train(7)
    user.until(lambda: learner.place.result)
    assert user.run.state.step == 1 and "−0.0165" in learner.page
    user.train(5)
    assert "−0.0165" in learner.page


def test_a_setting_made_too_late_asks_for_a_reset(user, learner):
    learner.start("learning-rate", 4)
    learner.predict()
    learner.hurry()
    learner.press("play")
    assert learner.panel.hint.text() == "“Learning rate” is not yet set to “30”."
    learner.set("lr", 30)
    assert "Press Reset" in learner.panel.hint.text() and not learner.place.result
    learner.press("reset")
    learner.press("play")
    assert learner.place.result


def test_another_experiment_is_never_explained_as_this_one(user, learner):
    learner.start("bias")
    learner.predict()
    user.set("bias", True)
    learner.hurry()
    learner.press("play")
    assert "Bias on" in learner.panel.hint.text() and not learner.place.result
    user.click(learner.panel.again_button)
    learner.ready()
    user.drag(user.canvas.handles[0], (0.5, 0.5), (1, 2))
    user.settle()
    assert "initial weights have changed" in learner.panel.hint.text()
    user.key(Qt.Key.Key_Z, CTRL)
    learner.do(learner.place.stage.task)
    assert learner.place.result


def test_an_earlier_gradient_check_does_not_finish_the_stage(user, learner):
    network = user.phase("backward")
    learner.click(network.formulas.check_button)
    learner.click(network.details("check").run_button)
    user.finish_jobs()
    learner.start("one-step", 4)
    learner.predict()
    user.finish_jobs()
    assert learner.place.doing


def test_the_place_outlives_a_change_of_theme(user, learner):
    learner.start("one-step", 5)
    learner.predict(7)
    old = learner.panel
    user.window.prefer("dark", True)
    user.until(lambda: learner.panel is not old and learner.panel.isVisible())
    assert "Planted bug" in learner.page
    learner.do(learner.place.stage.task)
    assert learner.place.result and "Your answer: 7" in learner.page


def test_a_stage_can_be_taken_with_the_keyboard_alone(user, learner):
    learner.tutor.demonstration.timer.setInterval(1)
    learner.start("z-and-a")

    def tab_to(button):
        for _ in range(8):
            if not button.hasFocus():
                user.key(Qt.Key.Key_Tab)
        assert button.hasFocus()
        QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_Space)

    user.key(Qt.Key.Key_Tab)
    for key in (Qt.Key.Key_Minus, Qt.Key.Key_1, Qt.Key.Key_Return):
        user.key(key)
    tab_to(learner.panel.show_button)
    user.until(lambda: learner.place.result)
    tab_to(learner.panel.next_button)
    tab_to(learner.panel.answers[1])
    assert (learner.place.index, learner.place.prediction) == (1, 1)


def test_a_teachers_folder_opens_and_its_tags_stay_text(user, learner, tmp_path):
    folder = shutil.copytree(built_in()["bias"].folder, tmp_path / "我的课")
    text = (folder / "en.md").read_text(encoding="utf-8")
    text = text.replace("Why", '<img src="a.png"> Why').replace("# The", "# <b>My", 1)
    (folder / "en.md").write_text(text, encoding="utf-8")
    with answering(folder):
        lesson_menu(user)["Open a lesson folder…"].trigger()
    learner.ready()
    assert learner.panel.title.text() == "<b>My bias" and '<img src="a.png">' in learner.page
    (folder / "lesson.toml").unlink()
    with answering("ok") as texts:
        learner.tutor.start(str(folder))
    assert "lesson.toml" in texts[0] and learner.tutor.active


@pytest.mark.parametrize(
    ("tab", "view", "phase", "details"),
    [
        ("step", "network", "forward", None),
        ("weights", "network", None, "weights"),
        ("check", "network", "backward", "check"),
        *((name, name, None, None) for name in ("network", "activation", "landscape")),
        *((name, name, None, None) for name in ("compare", "points", "hidden")),
    ],
)
def test_each_tab_name_leads_to_its_view(user, learner, tmp_path, tab, view, phase, details):
    user.view("compare" if view == "points" else "points")
    stage = f'tab = "{tab}"\ntask = {{ press = ["step"] }}\nuntil = ["step == 1"]'
    learner.start(one_stage(tmp_path, stage, CHOICE))
    assert user.area.views.panel(view).isVisible() and user.options.phase == phase
    for name in ("weights", "check"):
        assert learner.network.details(name).isVisible() == (name == details)
    learner.predict()
    learner.do(learner.place.stage.task)
    assert learner.place.result


def test_a_task_may_ask_for_any_setting(user, learner, tmp_path):
    asked = "hidden = [3, 2], activation = ['relu', 'tanh'], seed = 42, start = 1, shuffle = false"
    for settings in (asked, "weights = [[[1], [2]]], biases = [[3]], epochs = 5"):
        stage = f'task = {{ set = {{ {settings} }}, press = ["step"] }}\nuntil = ["step == 1"]'
        learner.start(one_stage(tmp_path, stage, CHOICE))
        learner.predict()
        learner.tutor.demonstration.timer.setInterval(1)
        learner.click(learner.panel.show_button)
        user.until(lambda: learner.place.result)


def test_all_emphasis_is_rendered_in_both_languages():
    # Next to Chinese punctuation, Markdown can leave its asterisks standing.
    for lesson in built_in().values():
        for words in (stage for text in lesson.texts.values() for stage in text.stages):
            for text in (words.question, words.do, words.explanation, *words.choices):
                assert "*" not in _document(text.replace("{", "0").replace("}", "0")).toPlainText()


@pytest.mark.parametrize(("typed", "right"), [("1/40", True), ("0,025", True), ("0.25", False)])
def test_a_number_worked_out_by_hand_is_compared_with_the_run(
    user, learner, tmp_path, typed, right
):
    # w = 0 − 0.1 × mean((0.5 − y)·x) = 0.1 × (0.5 × 1) / 2
    stage = """setup = { rows = [[0, 0, 0], [1, 0, 1]], init = "zeros", standardize = false }
        answer = "w1"\nconceal = ["view"]\ntask = { press = ["step"] }\nuntil = ["step == 1"]"""
    learner.start(one_stage(tmp_path, stage, NUMBER))
    for nonsense in ("", "1/0", "two"):
        learner.predict(nonsense)
        assert "Type a number" in learner.page and not learner.network.isVisible()
    learner.predict(typed)
    assert learner.network.isVisible()
    learner.press("step")
    assert "It is 0.025." in learner.page and ("Your answer is right" in learner.page) == right


def test_a_challenge_takes_the_learners_own_solution_and_not_the_shown_one(user, learner, tmp_path):
    stage = """setup = { data = "xor", epochs = 300, speed = "top", lr = 1 }
        goal = ["accuracy == 1", "neurons <= 6"]\nfree = ["hidden", "features"]
        task = { set = { hidden = [6] }, press = ["play"] }"""
    learner.start(one_stage(tmp_path, stage, CHALLENGE))
    learner.press("play")
    assert learner.place.doing and learner.panel.goals.ticks == [False, True]
    assert not learner.panel.show_button.isEnabled() and "Add a layer" not in learner.page
    learner.click(learner.panel.hint_button)
    assert "Add a layer" in learner.page
    learner.tutor.demonstration.timer.setInterval(1)
    learner.click(learner.panel.show_button)
    user.until(lambda: learner.place.result)
    assert "This is one solution" in learner.page and not finished_stages(learner.place.lesson)
    learner.click(learner.panel.again_button)
    learner.set("features", ["x1", "x2", "x1*x2"])
    learner.press("play")
    assert "You solved it" in learner.page and "With 0 neurons" in learner.page
    assert finished_stages(learner.place.lesson) == {0}


def test_a_line_does_not_break_inside_a_term():
    text = _document("f′(z), 1/n, ln 2").toRawText()
    assert text == "f′\N{WORD JOINER}(z), 1/\N{WORD JOINER}n, ln\N{NO-BREAK SPACE}2"


def test_findings_that_answer_a_later_stage_stay_hidden(user, learner):
    learner.start("cross-entropy")
    learner.predict()
    learner.do(learner.place.stage.task)
    assert learner.place.result and not user.window.workspace.findings.isVisible()


def test_the_loss_surface_forgets_the_last_stage_and_closes_in_on_a_short_path(user, learner):
    def width():
        user.settle()
        user.finish_jobs()
        extent = user.area.views.panel("landscape").canvas.shown.ground.relief.extent
        return extent.right - extent.left

    learner.start("standardising")
    learner.predict()
    learner.do(learner.place.stage.task)
    assert width() > 30
    learner.click(learner.panel.next_button)
    width()
    assert len(user.area.views.panel("landscape").scene.tracks[0].path.states) == 1
    learner.predict()
    learner.do(learner.place.stage.task)
    assert learner.place.result and width() < 0.5


def test_training_waits_for_the_prediction(user, learner):
    learner.start("bias")
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_E):
        user.key(key)
    assert user.run.head.step == 0 and "First answer" in user.toast
    learner.tutor.leave()
    learner.press("step")
    assert user.run.head.step == 1
