"""The ROC, VAROC and trade-off panels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..stats.arrays import Ints
from ..stats.curve import ROC
from ..stats.intervals import Interval
from ..stats.point import Point
from ..stats.ranking import Ranking
from ..stats.varoc import VAROC
from .palette import NEUTRAL, Style
from .panel import Axis, Cursor, Key, Line, Mark, Panel, guide
from .scales import ScoreScale


def roc_line(ranking: Ranking, style: Style, resolution: int) -> Line:
    return _line_through(ranking.outline(resolution), ranking, style)


def _line_through(kept: Ints, ranking: Ranking, style: Style) -> Line:
    return Line(ranking.fp[kept] / ranking.n_controls, ranking.tp[kept] / ranking.n_cases, style)


def varoc_line(curve: VAROC, style: Style, resolution: int, width: float = 4) -> Line:
    """A segment has the TMD of the threshold that it leads up to, as in the ITMD's sum."""
    kept = curve.ranking.outline(resolution)
    middles = (kept[:-1] + kept[1:] + 1) // 2
    return replace(_line_through(kept, curve.ranking, style), width=width, values=curve.tmd[middles])


def point_cursor(point: Point, style: Style) -> Cursor:
    return Cursor(point.fpr, point.sensitivity, style)


def roc_panel(title: str, marks: Sequence[Mark], keys: Sequence[Key] = ()) -> Panel:
    return Panel(title, Axis.unit("1 − specificity"), Axis.unit("Sensitivity"), [guide([0, 1], [0, 1]), *marks], keys)


def tmd_axis(curves: Sequence[VAROC], limits: Interval | None = None) -> Axis:
    """One colour range for curves that are shown together."""
    if limits is None:
        low, high = min(curve.tmd_range[0] for curve in curves), max(curve.tmd_range[1] for curve in curves)
        # A range that is only rounding would paint noise.
        limits = (low, high) if high - low > 1e-9 * max(abs(low), abs(high)) > 1e-22 else (low - 0.5, high + 0.5)
    elif np.shape(limits) != (2,) or not limits[0] < limits[1]:
        raise ValueError(f"tmd_range must be (low, high), not {limits!r}.")
    scales = {curve.scale for curve in curves}
    own_units = all(scale.startswith("units of ") for scale in scales)
    scale = scales.pop() if len(scales) == 1 else "each marker's own units" if own_units else "each curve's own scale"
    return Axis(f"TMD ({scale})", (float(limits[0]), float(limits[1])))


def visible_tmd_range(curves: Sequence[VAROC]) -> Interval | None:
    """The TMDs along all but a speck of each curve, where the few highest subjects can be far out."""
    values = np.concatenate([curve.tmd[curve.ranking.outline(100)[:-1]] for curve in curves])
    is_long = any(len(curve.tmd) > 201 for curve in curves)
    return (float(values.min()), float(values.max())) if is_long and np.ptp(values) > 1e-9 else None


def tradeoff_panel(curve: ROC, style: Style, resolution: int) -> Panel:
    scores, ranking = curve.scores, curve.ranking
    finite = scores.ladder[np.isfinite(scores.ladder)]
    if not len(finite):
        raise ValueError(f"{scores.name} has no finite value to draw.")
    scale = ScoreScale.of(scores)
    x = scale.axis(f"Cutoff ({scores.unit})", *sorted(scale.place(scores.sign * finite[[0, -1]])))
    # Both rates are steps, so sampling them twice a pixel draws them whatever the number of rows.
    cutoffs = np.linspace(*x.limits, 2 * resolution)
    positions = scores.ladder.searchsorted(scores.sign * scale.score(cutoffs))
    changes = positions[1:] != positions[:-1]
    kept = np.r_[True, changes[1:] | changes[:-1], True]
    cutoffs, positions = cutoffs[kept], positions[kept]
    solid = Style(style.color, style.shape)
    marks = [
        Line(cutoffs, ranking.tp[positions] / ranking.n_cases, solid),
        Line(cutoffs, 1 - ranking.fp[positions] / ranking.n_controls, NEUTRAL),
    ]

    def cursors(point: Point) -> list[Cursor]:
        at = float(scale.place(point.cutoff))
        return [Cursor(at), Cursor(at, point.specificity, NEUTRAL), Cursor(at, point.sensitivity, solid)]

    keys = [Key("Sensitivity", solid), Key("Specificity", NEUTRAL)]
    return Panel("Trade-off", x, Axis.unit("Rate"), marks, keys, cursors)
