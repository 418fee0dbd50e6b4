"""Challenges with one neuron, solved with the mouse and the keys after a first try that fails."""


def test_dragging_separates_the_points_and_larger_weights_lower_the_loss(user, learner):
    learner.start("z-and-a", 5)
    for side, target in ((0, (-3, -0.5)), (1, (3, 2.5))):
        user.drag(sorted(user.canvas.handles.tolist())[side], (0.5, -1), target)
        user.settle()
    assert user.run.score.metric in (0, 1) and learner.place.doing
    user.activate()
    factor = 4 if user.run.score.metric else -4
    for index, value in enumerate(user.run.state.parameters * factor):
        learner.type_on_diagram(index, f"{value:.2f}")
    assert "You solved it" in learner.page


def test_reset_gives_the_perceptron_rule_another_try(user, learner):
    learner.start("perceptron-rule", 5)
    learner.hurry()
    for rate, solved in ((1, False), (3.2, True)):
        learner.set("lr", rate)
        learner.press("reset")
        learner.press("play")
        user.until(lambda: user.run.stopped)
        user.settle()
        assert bool(learner.place.result) is solved
