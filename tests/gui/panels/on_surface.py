"""The Loss surface view in tests."""

VALLEY = ((1, 2), (2, 2.5), (3, 3.5), (4, 4))


def valley_loss(w, b, points=VALLEY):
    return sum((w * x + b - y) ** 2 for x, y in points) / (2 * len(points))


def opened(user, page=None):
    """The view, once its ground is worked out."""
    panel = user.view("landscape")
    if page:
        user.click(panel.pages.buttons[page])
        user.settle()
    user.until(lambda: not panel.ground_job.job.busy)
    return panel
