"""The calibration, decision-curve and odds-ratio panels."""

import math
from collections.abc import Sequence

import numpy as np

from ..model.model import Model
from ..stats.calibration import Calibration
from ..stats.decision import net_benefit
from ..stats.point import Point
from ..stats.scores import Scores
from .palette import GUIDE, NEUTRAL, Style
from .panel import Area, Axis, Cursor, Dots, Key, Line, Mark, Panel, guide, segments
from .scales import highest_risk


def _cutoff_line(point: Point) -> list[Cursor]:
    return [Cursor(point.cutoff)]


def calibration_panel(curves: Sequence[tuple[Calibration, Style]]) -> Panel:
    """The last curve is the one in focus: it gets a band, and dots for tenths of its subjects."""
    tables = [calibration.table() for calibration, _ in curves]
    (focus, style), table = curves[-1], tables[-1]
    groups = focus.groups()
    reach = max(highest_risk(calibration.scores) for calibration, _ in curves)
    shown = (each.loc[each["predicted"] <= reach, ["predicted", "observed"]].to_numpy() for each in (*tables, groups))
    top = min(1.05 * max(reach, *(risks.max(initial=0) for risks in shown)), 1)
    marks: list[Mark] = [
        guide([0, top], [0, top]),
        Area.band(table, "predicted", style),
    ]
    marks += [
        Line(t["predicted"].to_numpy(), t["observed"].to_numpy(), s) for t, (_, s) in zip(tables, curves, strict=True)
    ]
    dot = Style(style.color)
    marks.append(Dots(groups["predicted"].to_numpy(), groups["observed"].to_numpy(), dot))
    keys = [
        Key("Ideal", GUIDE),
        Key("Tenths of the new data" if style.hollow else "Tenths of predicted risk", dot, "marker"),
        Key("95% band", style, "band"),
    ]
    x, y = Axis.around("Predicted risk", 0, top), Axis.around("Observed risk", 0, top)
    return Panel("Calibration", x, y, marks, keys, _cutoff_line)


def decision_panel(curves: Sequence[tuple[Scores, Style]], prevalence: float | None) -> Panel:
    top = min(1.1 * max(highest_risk(scores) for scores, _ in curves), 0.99)
    thresholds = np.linspace(0, top, 199)
    tables = [net_benefit(scores, thresholds, prevalence) for scores, _ in curves]
    # Treating everybody depends on the prevalence, so new data have a line of their own.
    treat_all = {style.hollow: table["treat_all"].to_numpy() for table, (_, style) in zip(tables, curves, strict=True)}
    everybody = {False: Style(NEUTRAL.color), True: NEUTRAL.on_new_data}
    marks = [guide([0, top], [0, 0]), *(Line(thresholds, y, everybody[new], width=1.2) for new, y in treat_all.items())]
    marks += [
        Line(thresholds, t["net_benefit"].to_numpy(), style) for t, (_, style) in zip(tables, curves, strict=True)
    ]
    keys = [Key(f"Treat all{', new data' if new else ''}", everybody[new]) for new in treat_all]
    highest = max(y[0] for y in treat_all.values())
    y = Axis("Net benefit", (-0.15 * highest, 1.06 * highest))
    x = Axis.around("Threshold probability", 0, top)
    return Panel("Decision curve", x, y, marks, [*keys, Key("Treat none", GUIDE)], _cutoff_line)


def forest_panel(model: Model, style: Style) -> Panel:
    table = model.coefficients.iloc[1:]
    rows = -np.arange(len(table), dtype=float)
    # A limit beyond a millionfold runs off the edge, rather than squeezing all the others.
    ratio, low, high = np.log10(np.clip(table[["odds_ratio", "ci_low", "ci_high"]].to_numpy().T, 1e-7, 1e7))
    left, right = max(low.min(initial=-0.002), -6), min(high.max(initial=0.002), 6)
    limits = left - 0.06 * (right - left), right + 0.06 * (right - left)
    bottom = -max(len(table), 1) + 0.4
    solid = Style(style.color, "square")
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
