"""The calibration and decision-curve panels. A fitted model's risks are held-out ones, where there are any."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from .. import text
from ..analysis.analysis import Analysis, Curve
from ..checks import require_range
from ..results.calibration import Calibration
from ..results.decision import DecisionCurve
from ..stats.arrays import Floats
from ..stats.intervals import Interval
from .look import Look, in_drawing_order, name_of, on_new_data, style_of, tag_of
from .palette import GUIDE, NEUTRAL, Style
from .panel import Area, Axis, Cursor, Dots, Key, Line, Mark, Panel, guide

_BINS = 40
# With more curves than this, only the one in focus has a key of its own.
_MOST_KEYS, _LONGEST_KEY = 4, 36


def with_risks(curves: Sequence[Curve]) -> list[Curve]:
    return [curve for curve in curves if curve.scores.scale.has_risks]


def is_held_out(analysis: Analysis, curve: Curve) -> bool:
    return curve.scores.is_fitted and analysis.held_out(curve.scores) is not None


def basis(analysis: Analysis, curve: Curve) -> str:
    """Which of a fitted model's risks are judged; nothing for any other curve."""
    if not curve.scores.is_fitted:
        return ""
    return "cross-validated" if is_held_out(analysis, curve) else "apparent"


def _curves(analysis: Analysis, look: Look) -> list[Curve]:
    """The last is the one in focus."""
    return with_risks([*in_drawing_order(analysis), *on_new_data(analysis, look)])


def _keyed(curves: list[Curve]) -> list[Curve]:
    return curves if len(curves) <= _MOST_KEYS else curves[-1:]


def _key_name(analysis: Analysis, curve: Curve) -> str:
    name, names = name_of(analysis, curve), [each.name for each in analysis.visible]
    own = max((each for each in names if name.startswith(each)), key=len, default=name)
    short = "Model" if len(names) == 1 and curve.scores.is_model else _shortened(own, names)
    return ", ".join(filter(None, [short + name.removeprefix(own), basis(analysis, curve)]))


def _shortened(name: str, names: Sequence[str]) -> str:
    """A long name keeps the stretch in which it first differs from the most similar of the others."""
    if len(name) <= _LONGEST_KEY:
        return name
    shared = max((_agreeing_length(name, other) for other in names if other != name), default=0)
    start = name.rfind(" ", 0, shared) + 1 if shared > _LONGEST_KEY // 2 else 0
    start = max(start, shared - _LONGEST_KEY // 2)
    stop = start + _LONGEST_KEY
    return f"{'…' if start else ''}{name[start:stop].rstrip()}{'…' if stop < len(name) else ''}"


def _agreeing_length(first: str, second: str) -> int:
    pairs = list(zip(first, second, strict=False))
    return next((place for place, (a, b) in enumerate(pairs) if a != b), len(pairs))


def thresholds_in_use(analysis: Analysis) -> list[str]:
    """The printed cutoffs of the curve in focus, as probabilities."""
    curves = with_risks(in_drawing_order(analysis))
    return list(dict.fromkeys(point.cutoff_text for point in curves[-1].points)) if curves else []


def _cutoff_lines(analysis: Analysis, low: float, high: float) -> list[Cursor]:
    return [Cursor(at) for at in map(float, thresholds_in_use(analysis)) if low <= at <= high]


class Calibrated(NamedTuple):
    """`reach` is the top of a linear axis of risk. For a rare outcome it leaves out the highest hundredth."""

    calibration: Calibration
    slope: float
    tenths: pd.DataFrame
    reach: float


def calibrated(analysis: Analysis, curve: Curve) -> Calibrated:
    def compute() -> Calibrated:
        known = analysis.waiting()
        calibration = known.calibration(curve.scores)
        # The slope of risks that are pooled over the folds is too low, so a fitted model's is the bootstrap's.
        slope = known.calibration_slope(curve) if curve.scores.is_fitted else calibration.slope
        ranking = calibration.ranking
        is_rare = min(ranking.case_total, ranking.control_total) < 0.05 * ranking.total
        highest = ranking.scores[ranking.quantile_positions(np.array([0.99]))[0] if is_rare else -1]
        return Calibrated(calibration, slope, calibration.groups(), float(expit(highest)))

    return analysis.findings.get((curve.scores, "calibrated"), compute)


def calibration_panel(analysis: Analysis, look: Look) -> Panel:
    """The curve in focus gets a band, dots for tenths of its subjects, and the histogram of its risks."""
    curves = _curves(analysis, look)
    found = [calibrated(analysis, curve) for curve in curves]
    tables, tenths, style = [each.calibration.table() for each in found], found[-1].tenths, style_of(curves[-1])
    reach = max(each.reach for each in found)
    shown = (each.loc[each["predicted"] <= reach, ["predicted", "observed"]].to_numpy() for each in (*tables, tenths))
    top = min(1.05 * max(reach, *(risks.max(initial=0) for risks in shown)), 1)
    dot = Style(style.color)
    marks: list[Mark] = [guide([0, top], [0, top]), Area.band(tables[-1], "predicted", style)]
    for table, curve in zip(tables, curves, strict=True):
        x, y = table["predicted"].to_numpy(), table["observed"].to_numpy()
        marks.append(Line(x, y, style_of(curve), label=tag_of(analysis, curve)))
    marks.append(Dots(tenths["predicted"].to_numpy(), tenths["observed"].to_numpy(), dot, size=7))
    marks += _histogram(found[-1].calibration, top, dot)
    keys = [Key(_calibration_text(analysis, curve), style_of(curve)) for curve in _keyed(curves)]
    keys += [Key("Tenths of risk", dot, "marker"), Key("Ideal", GUIDE)]
    x_axis = Axis.around("Predicted risk", 0, top)
    ticks = {at: name for at, name in x_axis.ticks.items() if at >= 0} | {
        -0.075 * top: "Cases",
        -0.165 * top: "Controls",
    }
    y_axis = Axis("Observed risk", (-0.23 * top, 1.02 * top), ticks)
    return Panel("Calibration", x_axis, y_axis, marks, keys, _cutoff_lines(analysis, 0, top))


def _calibration_text(analysis: Analysis, curve: Curve) -> str:
    found = calibrated(analysis, curve)
    figures = f"slope\u00a0{text.fixed(found.slope, 2)}, intercept\u00a0{text.fixed(found.calibration.intercept, 2)}"
    return f"{_key_name(analysis, curve)}:\n{figures}"


def _histogram(calibration: Calibration, top: float, style: Style) -> list[Mark]:
    """Under the plot: each class's shares, cases upward and controls downward."""
    ranking, edges = calibration.ranking, np.linspace(0, top, _BINS + 1)
    starts = ranking.scores.searchsorted(logit(edges))
    cases, controls = -np.diff(ranking.sensitivity(starts)), -np.diff(ranking.fpr(starts))
    x, middle, tallest = edges.repeat(2)[1:-1], np.full(2 * _BINS, -0.12 * top), max(cases.max(), controls.max()) or 1

    def bars(shares: Floats, shade: Style) -> Area:
        outline = Area.between(x, middle, middle + 0.095 * top * shares.repeat(2) / tallest, shade)
        return Area(outline.x, outline.y, shade, opacity=0.8)

    return [bars(cases, style), bars(-controls, NEUTRAL)]


def decision_curve(analysis: Analysis, curve: Curve) -> DecisionCurve:
    def compute() -> DecisionCurve:
        held_out = analysis.waiting().held_out(curve.scores) if curve.scores.is_fitted else None
        return held_out.decision_curve if held_out else DecisionCurve.of(curve.scores)

    return analysis.findings.get((curve.scores, "decision curve"), compute)


def threshold_range(analysis: Analysis, look: Look) -> Interval:
    """By default up to about five times the prevalence's odds, beyond which few would wait to act."""
    if look.thresholds is not None:
        return require_range("thresholds", look.thresholds)
    ranking = analysis.current.scores.ranking
    prevalence = analysis.prevalence or ranking.case_total / ranking.total
    top = 5 * prevalence / (1 + 4 * prevalence)
    step = 10.0 ** math.floor(math.log10(top))
    return 0.0, math.ceil(top / step) * step


def decision_panel(analysis: Analysis, look: Look) -> Panel:
    curves, (low, high) = _curves(analysis, look), threshold_range(analysis, look)
    thresholds = np.linspace(low, min(high, 0.999), 201)
    tables = [decision_curve(analysis, curve).table(thresholds, analysis.prevalence) for curve in curves]
    # Treating everybody depends on the prevalence, so new data have a line of their own.
    treat_all = {
        curve not in analysis.curves: table["treat_all"].to_numpy() for table, curve in zip(tables, curves, strict=True)
    }
    everybody = {False: Style(NEUTRAL.color), True: NEUTRAL.on_new_data}
    marks = [guide([low, high], [0, 0])]
    marks += [Line(thresholds, y, everybody[new], width=1.2) for new, y in treat_all.items()]
    marks += [
        Line(thresholds, table["net_benefit"].to_numpy(), style_of(curve), label=tag_of(analysis, curve))
        for table, curve in zip(tables, curves, strict=True)
    ]
    keys = [Key(_key_name(analysis, curve), style_of(curve)) for curve in _keyed(curves)]
    keys += [Key(f"Treat all{', new data' if new else ''}", everybody[new]) for new in treat_all]
    highest = max(max(line.y.max() for line in marks), 0.001)
    at = f" at a prevalence of {text.percent(analysis.prevalence)}" if analysis.prevalence else ""
    x, y = Axis.around("Threshold probability", low, high), Axis(f"Net benefit{at}", (-0.15 * highest, 1.06 * highest))
    return Panel("Decision curve", x, y, marks, [*keys, Key("Treat none", GUIDE)], _cutoff_lines(analysis, low, high))
