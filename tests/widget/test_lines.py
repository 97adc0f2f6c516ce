import numpy as np
import pytest
from samples import fit, simulated
from scipy.spatial import KDTree

from rocwidget.analysis.assemble import assemble
from rocwidget.plot.look import Look
from rocwidget.plot.palette import gradient_colors, gradient_steps
from rocwidget.plot.panel import SCREEN
from rocwidget.plot.panels import panel
from rocwidget.widget.lines import line_traits

# No panel is wider than this.
PIXELS = 404


def traced(x, y):
    """Points every twentieth of a pixel along a path, with the segment that each lies on."""
    whole = np.flatnonzero(~np.isnan(x[:-1] + x[1:]))
    corners = np.column_stack([x, y]) * PIXELS
    starts, moves = corners[whole], corners[whole + 1] - corners[whole]
    steps = (20 * np.hypot(*moves.T)).astype(int) + 2
    shares = np.concatenate([np.linspace(0, 1, count) for count in steps])[:, None]
    return starts.repeat(steps, axis=0) + shares * moves.repeat(steps, axis=0), whole.repeat(steps)


@pytest.mark.parametrize(
    ("n", "decimals", "intercept"), [(3000, 9, 0), (50_000, 9, 0), (50_000, 2, 0), (50_000, 9, -6)]
)
def test_what_is_sent_lies_within_half_a_pixel_of_the_truth_colour_included(n, decimals, intercept):
    model = fit(simulated(n, [1], intercept=intercept).round(decimals), "x0")
    analysis = assemble(model.roc.best())
    roc, varoc = (panel(analysis, name, Look(SCREEN)) for name in ("roc", "varoc"))
    truth, segments = traced(roc.x.fraction(model.varoc.fpf), roc.y.fraction(model.varoc.tpf))

    sent = line_traits(roc.marks[-1], roc)
    drawn, _ = traced(sent["x"], sent["y"])
    assert max(KDTree(drawn).query(truth)[0].max(), KDTree(truth).query(drawn)[0].max()) < 0.5
    assert len(sent["x"]) < 1000

    sent = line_traits(varoc.marks[-1], varoc)
    true_colors = np.array(gradient_colors(32))[gradient_steps(model.varoc.tmd[1:], varoc.color.limits, 32)][segments]
    rows = [traced(x, y)[0] for x, y in zip(sent["x"], sent["y"], strict=True)]
    assert KDTree(np.concatenate(rows)).query(truth)[0].max() < 0.5
    for row, color in zip(rows, sent["colors"], strict=True):
        assert KDTree(truth[true_colors == color]).query(row)[0].max() < 0.5
