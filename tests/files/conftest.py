import numpy as np
import pytest


@pytest.fixture
def edit_at_random():
    """One of the things that a user can do to a run in mid-training."""

    def edit(run, random):
        if random.random() < 0.2:
            run = run.seek(int(random.integers(1, run.head.step + 1)))
        settings, data = run.settings, run.dataset
        row, place = int(random.integers(len(data))), random.normal(size=2)
        kind = random.integers(8)
        if kind == 0:
            return run.with_parameters(run.state.parameters + 0.1)
        if kind < 4:
            changes = {
                "lr": random.uniform(0.01, 0.2),
                "batch_size": [None, 1, 9, 1000][random.integers(4)],
                "shuffle": not settings.shuffle,
                "decay": 0.7,
                "decay_every": int(random.integers(1, 4)),
            }
            if settings.rule.descends:
                changes |= {"l1": random.uniform(0, 0.01), "l2": random.uniform(0, 0.1)}
            chosen = {name: value for name, value in changes.items() if random.random() < 0.4}
            return run.edited(settings.changed(**chosen), data)
        edits = [
            data.added(place, 1),
            data.without(np.flatnonzero(random.random(len(data)) < 0.05)),
            data.moved(row, place),
            data.relabelled(row, 1 - data.labels[row]),
        ]
        return run.edited(settings, edits[kind - 4])

    return edit
