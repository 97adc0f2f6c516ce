"""The forest plot of odds ratios."""

import math

import numpy as np

from ..analysis.analysis import Analysis
from .look import Look, style_of
from .palette import Style
from .panel import Axis, Dots, Line, Mark, Panel, guide, segments


def forest_panel(analysis: Analysis, look: Look) -> Panel:
    table = analysis.coefficients(analysis.current.scores).odds_ratios("unit")
    rows = -np.arange(len(table), dtype=float)
    # A limit beyond a millionfold runs off the edge, rather than squeezing all the others.
    ratio, low, high = np.log10(np.clip(table[["odds_ratio", "ci_low", "ci_high"]].to_numpy().T, 1e-7, 1e7))
    drawn = np.r_[ratio, low, high, -0.002, 0.002]
    left, right = max(np.nanmin(drawn), -6), min(np.nanmax(drawn), 6)
    limits = left - 0.06 * (right - left), right + 0.06 * (right - left)
    bottom = -max(len(table), 1) + 0.4
    solid = Style(style_of(analysis.current).color, "square")
    marks: list[Mark] = [
        guide([0, 0], [bottom, 0.6]),
        Line(*segments(low, rows, high, rows), solid),
        Dots(ratio, rows, solid, size=7),
    ]
    x = Axis("Odds ratio (95% CI)", limits, _logarithmic_ticks(*limits))
    y = Axis("", (bottom, 0.6), dict(zip(rows.tolist(), table.index, strict=True)))
    return Panel("Odds ratios", x, y, marks, rows=max(len(table), 1))


def _logarithmic_ticks(low: float, high: float) -> dict[float, str]:
    width = high - low
    if width < 0.8:
        ratios = list(Axis("", (10**low, 10**high)).ticks)
    else:
        stride = math.ceil(width / 5)
        powers = [power for power in range(math.floor(low), math.ceil(high) + 1) if power % stride == 0]
        ratios = [size * 10.0**power for power in powers for size in ((1, 2, 5) if width < 2.2 else (1,))]
    return {math.log10(ratio): f"{ratio:g}" for ratio in ratios if ratio > 0 and low <= math.log10(ratio) <= high}
