"""The ROC, VAROC and trade-off panels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..analysis.analysis import Analysis, Curve
from ..results.point import Point
from ..results.varoc import VAROC
from ..stats.intervals import Interval
from ..stats.ranking import Ranking
from .look import Look, in_drawing_order, on_new_data, style_of, tag_of
from .palette import NEUTRAL, Style
from .panel import Area, Axis, Cursor, Key, Line, Mark, Panel, guide
from .score_axis import ScoreAxis


def roc_line(ranking: Ranking, style: Style, resolution: int, label: str = "") -> Line:
    kept = ranking.outline(resolution)
    return Line(ranking.fpr(kept), ranking.sensitivity(kept), style, label=label)


def varoc_line(curve: VAROC, style: Style, resolution: int, width: float = 4) -> Line:
    """A segment has the TMD of the threshold that it leads up to, as in the ITMD's sum."""
    ranking = curve.scores.ranking
    kept = ranking.outline(resolution)
    middles = (kept[:-1] + kept[1:] + 1) // 2
    return replace(roc_line(ranking, style, resolution), width=width, values=curve.tmd[middles])


def point_cursor(point: Point, style: Style) -> Cursor:
    return Cursor(point.fpr, point.sensitivity, style)


def unit_square(title: str, marks: Sequence[Mark], cursors: Sequence[Cursor] = (), keys: Sequence[Key] = ()) -> Panel:
    axes = Axis.unit("1 − specificity"), Axis.unit("Sensitivity")
    return Panel(title, *axes, [guide([0, 1], [0, 1]), *marks], keys, cursors)


def _cursors(curves: Sequence[Curve]) -> list[Cursor]:
    return [point_cursor(point, style_of(curve)) for curve in curves for point in curve.points]


def roc_panel(analysis: Analysis, look: Look) -> Panel:
    curves = [*on_new_data(analysis, look), *in_drawing_order(analysis)]
    lines = [
        roc_line(curve.scores.ranking, style_of(curve), look.resolution, tag_of(analysis, curve)) for curve in curves
    ]
    return unit_square("ROC", lines, _cursors(curves))


def sharing_colours(analysis: Analysis) -> list[Curve]:
    """The curves on the current one's scale. A marker that is judged as it is has units of its own."""
    scales = {
        curve: curve.varoc.scale_name if curve.scores.scale.has_risks else curve.varoc.scale
        for curve in in_drawing_order(analysis)
        if curve.varoc
    }
    in_focus = next(reversed(scales.values()), None)
    return [curve for curve, scale in scales.items() if scale == in_focus]


def varoc_panel(analysis: Analysis, look: Look) -> Panel:
    """Curves in grey have no means, or are on a scale that cannot share a colour bar with the current curve's."""
    curves, lines, varocs = in_drawing_order(analysis), [], []
    coloured = sharing_colours(analysis)
    for curve in curves:
        if curve.varoc and curve in coloured:
            varocs.append(curve.varoc)
            line = varoc_line(curve.varoc, style_of(curve), look.resolution, 4 if curve is curves[-1] else 2.5)
        else:
            line = roc_line(curve.scores.ranking, NEUTRAL, look.resolution)
        lines.append(replace(line, label=tag_of(analysis, curve)))
    color = tmd_axis(varocs, visible_tmd_range(varocs)).rounded() if varocs else None
    return replace(unit_square("VAROC", lines, _cursors(curves)), color=color)


def tmd_axis(curves: Sequence[VAROC], limits: Interval | None = None) -> Axis:
    """One colour range for curves that are shown together."""
    if limits is None:
        low, high = min(curve.tmd_range[0] for curve in curves), max(curve.tmd_range[1] for curve in curves)
        # A range that is only rounding would paint noise.
        limits = (low, high) if high - low > 1e-9 * max(abs(low), abs(high)) > 1e-22 else (low - 0.5, high + 0.5)
    elif np.shape(limits) != (2,) or not limits[0] < limits[1]:
        raise ValueError(f"tmd_range must be (low, high), not {limits!r}.")
    scales = {curve.scale for curve in curves}
    own_units = all(curve.scale_name == "predictor" for curve in curves)
    scale = scales.pop() if len(scales) == 1 else "each marker's own units" if own_units else "each curve's own scale"
    return Axis(f"TMD ({scale})", (float(limits[0]), float(limits[1])))


def visible_tmd_range(curves: Sequence[VAROC]) -> Interval | None:
    """The TMDs along all but a speck of each curve, where the few highest subjects can be far out."""
    values = np.concatenate([curve.tmd[curve.scores.ranking.outline(100)[:-1]] for curve in curves])
    is_long = any(len(curve.tmd) > 201 for curve in curves)
    return (float(values.min()), float(values.max())) if is_long and np.ptp(values) > 1e-9 else None


def score_label(curve: Curve) -> str:
    return "Predicted probability" if curve.scores.is_model else curve.scores.title


def grey_zone(places: Sequence[float], y: Axis) -> list[Mark]:
    """The shading between two cutoffs, and nothing for one."""
    if len(places) < 2:
        return []
    return [Area.between(np.array(places), np.full(2, y.limits[0]), np.full(2, y.limits[1]), NEUTRAL)]


def tradeoff_panel(analysis: Analysis, look: Look) -> Panel:
    curve = analysis.current
    scores, ranking = curve.scores, curve.scores.ranking
    along = ScoreAxis.of(scores, look.log)
    x, y = (
        along.axis(f"Cutoff ({'probability' if scores.is_model else scores.title})", *along.extent(scores)),
        Axis.unit("Sensitivity and specificity"),
    )
    # Both rates are steps, so sampling them twice a pixel draws them whatever the number of rows.
    places = np.linspace(*x.limits, 2 * look.resolution)
    positions = along.positions(scores, places)
    changes = positions[1:] != positions[:-1]
    kept = np.r_[True, changes[1:] | changes[:-1], True]
    places, positions = places[kept], positions[kept]
    solid = replace(style_of(curve), dash="solid", hollow=False)
    marks = [Line(places, ranking.sensitivity(positions), solid), Line(places, 1 - ranking.fpr(positions), NEUTRAL)]
    cutoffs = [along.place_of(point) for point in curve.points]
    cursors = [
        cursor
        for at, point in zip(cutoffs, curve.points, strict=True)
        for cursor in (Cursor(at), Cursor(at, point.specificity, NEUTRAL), Cursor(at, point.sensitivity, solid))
    ]
    keys = [Key("Sensitivity", solid, "both"), Key("Specificity", NEUTRAL, "both")]
    return Panel("Trade-off", x, y, [*marks, *grey_zone(cutoffs, y)], keys, cursors)
