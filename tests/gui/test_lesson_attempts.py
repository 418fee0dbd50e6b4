"""A lesson answers a wrong attempt, forgives a stray click, and keeps its buttons still."""

import math
from collections import defaultdict
from itertools import combinations

import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.gui.tutor.place import finished_stages
from perceptron_gui.gui.tutor.rehearsal import expected_answer
from perceptron_gui.lessons.catalogue import built_in, load_lesson
from perceptron_gui.lessons.text import by_hand
from tests.gui.answers import answering
from tests.gui.driver import LEFT, RIGHT

# Worked out by hand from each stage's question.
ANSWERS = {
    "z-and-a": [-1],
    "bias": [-10],
    "perceptron-rule": [0.5],
    "step-function": [-0.375],
    "one-step": [-0.2125, -0.0165, -0.425],
    "cross-entropy": [0.0098],
    "learning-rate": [-2],
    "standardising": [-1.5],
    "dying-relu": [-3],
    "xor": [1],
    "vanishing-gradients": [0.004],
    "mini-batches": [13],
    "softmax": [0.665],
    "accuracy": [0.65],
    "fitting-a-line": [3, 0.5, 1.15],
    "backpropagation": [-1.7, -0.75, 0.6, 1.8, 0.88],
    "hidden-space": [-0.5],
    "templates": [0],
    "reading-digits": [],
    "momentum": [0.48],
    "overfitting": [],
    "initialisation": [],
}


def rehearsed(stage):
    return expected_answer(stage, stage.opening(lambda share: None), lambda share: None)


@pytest.mark.parametrize("name", built_in())
def test_every_number_is_known_beforehand_and_has_no_needless_digit(name):
    stages = [stage for stage in built_in()[name].stages if stage.answer]
    assert [by_hand(rehearsed(stage)) for stage in stages] == ANSWERS[name]


def test_a_number_that_depends_on_chance_is_not_judged_beforehand(tmp_path):
    stage = 'answer = "w1"\ntask = { press = ["new_start", "step"] }\nuntil = ["step == 1"]'
    (tmp_path / "lesson.toml").write_text(f"[preset]\n[[stage]]\n{stage}")
    (tmp_path / "en.md").write_text("# A\n## B\n### Predict\nC\n### Do\nD\n### Explain\nE")
    assert math.isnan(rehearsed(load_lesson(tmp_path).stages[0]))


@pytest.mark.parametrize(("second", "right"), [("0.6", True), ("0.5", False)])
def test_a_wrong_number_gets_one_more_try(user, learner, second, right):
    learner.start("backpropagation", 4)
    user.type_into(learner.panel.number.field, "-0.6")
    user.settle()
    assert "It is not −0.6" in learner.page and not learner.place.doing
    QTest.keyClicks(user.window.focusWidget(), second)
    user.key(Qt.Key.Key_Return)
    learner.do(learner.place.stage.task)
    assert ("Your answer is right" in learner.page) == right
    assert "≈ 0.6\n" in learner.page


def test_the_output_neuron_alone_gets_the_hidden_outputs_of_the_stage_before():
    first, *alone = built_in()["backpropagation"].stages[:3]
    (weights, _), (biases, _) = first.setup.settings.weights, first.setup.settings.biases
    hidden = (first.setup.dataset.points @ weights + biases).clip(0)
    assert all(stage.setup.dataset.points.tolist() == hidden.tolist() for stage in alone)


def test_a_wrong_bias_is_answered_with_z_at_the_point_in_question(user, learner):
    learner.start("bias", 4)
    learner.predict()
    assert user.run.dataset.points[user.controller.selection.row].tolist() == [2, 2]
    learner.type_on_diagram(2, "-4")
    assert "z is now 6" in learner.panel.hint.text()


def test_a_wrong_corner_is_answered_and_raises_no_question(user, learner):
    learner.start("xor")
    learner.predict()
    for place, button in (((2, -2), LEFT), ((0, 1), RIGHT)):
        user.click_at(*place, button)
        user.settle()
        assert "exactly one more point" in learner.panel.hint.text()
        with answering():
            learner.click(learner.panel.again_button)
    user.drag((-2, 0), (0, 0.5), (2, 0))
    user.click_at(1, -1)
    with answering():
        user.click(learner.panel.leave_button)
    assert not learner.tutor.active


def test_another_point_phase_or_bug_is_answered(user, learner):
    learner.start("z-and-a")
    learner.predict()
    user.click_at(3, 1)
    user.settle()
    assert "Click the one at (1, 2)" in learner.panel.hint.text()
    learner.start("one-step", 2)
    learner.predict()
    user.controller.view.choose(phase=PHASES[3])
    user.settle()
    assert "phase 3" in learner.panel.hint.text()
    learner.start("one-step", 5)
    learner.predict()
    learner.do(learner.place.stage.task.model_copy(update={"check": "none"}))
    assert "planted bug" in learner.panel.hint.text()


@pytest.mark.parametrize(("name", "stage"), [("dying-relu", 4), ("perceptron-rule", 5)])
def test_a_run_that_ends_without_success_is_answered(user, learner, name, stage):
    learner.start(name, stage)
    learner.predict()
    learner.hurry()
    learner.press("play")
    assert "not done yet" in learner.panel.hint.text()
    learner.press("reset")
    assert not learner.panel.hint.isVisible()


def test_a_stray_click_or_drag_spoils_no_stage(user, learner):
    learner.start("bias")
    for _before_and_after in range(2):
        user.click_at(3, 0)
        user.drag((2.5, 0.5), (3, 1), (3.2, 0.2))
        assert len(user.run.dataset) == 10 and not user.window.isWindowModified()
        if not learner.place.result:
            learner.predict()
            learner.do(learner.place.stage.task)
    with answering():
        user.click(learner.panel.next_button)
    assert learner.place.index == 1


def test_no_button_takes_the_place_of_another(user, learner):
    places = defaultdict(QRect)  # all the room that each button has ever had

    def note():
        user.settle()
        for name in ("again_button", "hint_button", "show_button", "next_button"):
            if (button := getattr(learner.panel, name)).isVisible():
                places[name] |= button.geometry()

    learner.tutor.demonstration.timer.setInterval(1)
    learner.start("z-and-a", 4)
    note()
    learner.click(learner.panel.skip_button)
    note()
    learner.click(learner.panel.hint_button)
    note()
    user.click(learner.panel.show_button)
    user.until(lambda: learner.place.result)
    note()
    assert len(places) == 4
    assert not any(one.intersects(other) for one, other in combinations(places.values(), 2))


def test_a_double_click_on_an_answer_does_not_work_the_next_page(user, learner):
    learner.start("bias", 2)
    user.click(learner.panel.answers[0])
    box = learner.panel.form.fields["bias"]
    learner.panel._page_age.start()  # however slow the machine is
    QTest.mouseDClick(box, LEFT, pos=box.rect().topLeft() + box.rect().center() / 8)
    QTest.mouseRelease(box, LEFT)
    assert not box.isDown() and not user.run.settings.bias


def test_no_stage_hides_the_plot_or_the_chart_that_it_speaks_of():
    needs = {
        "boundary": ("on the plot", "these points", "next points", "the line do", "its residuals"),
        "loss": ("pink curve", "loss curve", "the chart of"),
        "gradients": ("the bars", "the gradients change"),
        "view": ("the diagram",),
    }
    for name, lesson in built_in().items():
        for stage, words in zip(lesson.stages, lesson.texts["en"].stages, strict=True):
            for panel, phrases in needs.items():
                if panel == "gradients" and name in ("templates", "reading-digits"):
                    panel = "boundary"  # their bars stand beside the pad
                texts = [words.do, words.question] if panel in stage.hidden else []
                texts += [words.question] if panel in stage.concealed else []
                spoken = [each for each in phrases if each in " ".join(texts).lower()]
                assert not spoken, (name, words.title)


@pytest.mark.parametrize("button", ["back_button", "leave_button"])
def test_leaving_a_challenge_with_a_point_selected_does_not_solve_it(user, learner, button):
    learner.start("z-and-a", 5)
    user.click_at(2, -1)
    assert user.controller.selection.row is not None
    learner.click(getattr(learner.panel, button))
    assert not finished_stages(built_in()["z-and-a"])
