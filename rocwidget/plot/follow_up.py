"""The AUC against the horizon, and the events on either side of the cutoff."""

import numpy as np

from ..analysis.analysis import Analysis
from ..results.follow_up import event_curves, horizon_range
from .look import Look, in_drawing_order, style_of
from .palette import NEUTRAL, Style
from .panel import Area, Axis, Cursor, Key, Line, Mark, Panel, guide

_SIDES = {
    "negative": Style("#1f7fc4"),
    "positive": Style("#d55e00", "square"),
    "rule out": Style("#1f7fc4"),
    "grey": NEUTRAL,
    "rule in": Style("#d55e00", "diamond"),
}


def auc_over_time_panel(analysis: Analysis, look: Look) -> Panel:
    sample, curves = analysis.sample, in_drawing_order(analysis)
    tables = [analysis.auc_over_time(curve.scores) for curve in curves]
    first, last = horizon_range(sample)
    style = style_of(curves[-1])
    marks: list[Mark] = [guide([first, last], [0.5, 0.5]), Area.band(tables[-1].dropna(), "horizon", style)]
    marks += [
        Line(table["horizon"].to_numpy(), table["auc"].to_numpy(), style_of(curve))
        for table, curve in zip(tables, curves, strict=True)
    ]
    lowest = min(0.5, *(table["auc"].min() for table in tables))
    x, y = Axis.around(f"Horizon ({sample.words.label(sample.study.time)})", first, last), Axis.around("AUC", lowest, 1)
    return Panel("AUC over time", x, y, marks, [Key("95% band", style, "band")], [Cursor(sample.study.horizon or 0)])


def events_panel(analysis: Analysis, look: Look) -> Panel:
    sample, table = analysis.sample, event_curves(analysis.current.decision)
    last = horizon_range(sample)[1]
    times = np.r_[0, table["time"]]
    # Steps are sampled twice a pixel, which draws them whatever the number of rows.
    grid = np.linspace(0, last, look.resolution)
    marks, keys, top = [], [], 0.0
    for side in table.columns[1:]:
        risks = np.r_[0, table[side]][times.searchsorted(grid, side="right") - 1]
        known = ~np.isnan(risks)
        if not table[side].isna().all():
            marks.append(Line(grid[known], risks[known], _SIDES[side]))
            keys.append(Key(side.capitalize(), _SIDES[side]))
            top = max(top, risks[known].max(initial=0))
    x = Axis.around(sample.words.label(sample.study.time), 0, last)
    y = Axis.around(f"Risk of {sample.classes}", 0, min(1.1 * top, 1) or 1)
    return Panel("Events", x, y, marks, keys, [Cursor(sample.study.horizon or 0)])
