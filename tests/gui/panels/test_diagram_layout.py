import numpy as np
import pytest

from perceptron_gui.gui.panels.network.diagram_layout import lay_out


@pytest.mark.parametrize("box", [(50, 20, 990, 220), (50, 20, 1500, 700), (50, 20, 600, 150)])
@pytest.mark.parametrize("sizes", [(1, 1), (2, 4, 2, 1), (8, 64, 3, 13, 10), (2, *[64] * 8, 1)])
def test_tiles_stay_in_the_box_and_never_overlap(sizes, box):
    x, y, side = lay_out(sizes, box).tiles.T
    left, top, width, height = box
    assert len(x) == sum(sizes) and side.min() >= (10 if height > 200 else 7)
    assert (x >= left).all() and (x + side <= left + width).all()
    assert (y >= top).all() and (y + side <= top + height).all()
    apart = (x[:, None] >= x + side) | (y[:, None] >= y + side)
    assert np.array_equal(apart | apart.T, ~np.eye(len(x), dtype=bool))
