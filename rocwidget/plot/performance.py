"""The calibration and decision-curve panels."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ..analysis.analysis import Analysis, Curve
from ..results.calibration import Calibration
from ..results.decision import DecisionCurve
from .look import Look, in_drawing_order, on_new_data, style_of
from .palette import GUIDE, NEUTRAL, Style
from .panel import Area, Axis, Cursor, Dots, Key, Line, Mark, Panel, guide


def with_risks(curves: Sequence[Curve]) -> list[Curve]:
    return [curve for curve in curves if curve.scores.scale.has_risks]


def _curves(analysis: Analysis, look: Look) -> list[Curve]:
    """The last is the one in focus."""
    curves = with_risks([*in_drawing_order(analysis), *on_new_data(analysis, look)])
    if not curves:
        raise ValueError(f"{analysis.current.name} is a marker, and gives no risks. Fit it as a predictor to get them.")
    return curves


def _cutoff_lines(analysis: Analysis) -> list[Cursor]:
    return [Cursor(float(point.cutoff)) for curve in with_risks([analysis.current]) for point in curve.points]


def _highest_risk(calibration: Calibration) -> float:
    """The top of a linear axis of risk. For a rare outcome it leaves out the highest hundredth."""
    ranking = calibration.ranking
    is_rare = min(ranking.case_total, ranking.control_total) < 0.05 * ranking.total
    return float(expit(ranking.scores[ranking.quantile_positions(np.array([0.99]))[0] if is_rare else -1]))


def calibration_panel(analysis: Analysis, look: Look) -> Panel:
    """The curve in focus gets a band, and dots for tenths of its subjects."""
    curves = _curves(analysis, look)
    calibrations = [analysis.calibration(curve.scores) for curve in curves]
    tables, groups, style = [each.table() for each in calibrations], calibrations[-1].groups(), style_of(curves[-1])
    reach = max(map(_highest_risk, calibrations))
    shown = (each.loc[each["predicted"] <= reach, ["predicted", "observed"]].to_numpy() for each in (*tables, groups))
    top = min(1.05 * max(reach, *(risks.max(initial=0) for risks in shown)), 1)
    dot = Style(style.color)
    marks: list[Mark] = [guide([0, top], [0, top]), Area.band(tables[-1], "predicted", style)]
    for table, curve in zip(tables, curves, strict=True):
        marks.append(Line(table["predicted"].to_numpy(), table["observed"].to_numpy(), style_of(curve)))
    marks.append(Dots(groups["predicted"].to_numpy(), groups["observed"].to_numpy(), dot))
    tenths = "Tenths of the new data" if style.hollow else "Tenths of predicted risk"
    keys = [Key("Ideal", GUIDE), Key(tenths, dot, "marker"), Key("95% band", style, "band")]
    x, y = Axis.around("Predicted risk", 0, top), Axis.around("Observed risk", 0, top)
    return Panel("Calibration", x, y, marks, keys, _cutoff_lines(analysis))


def decision_curve(analysis: Analysis, curve: Curve) -> DecisionCurve:
    """From a fitted model's held-out risks, where there are any."""
    held_out = analysis.held_out(curve.scores) if curve.scores.is_fitted else None
    return held_out.decision_curve if held_out else DecisionCurve.of(curve.scores)


def decision_panel(analysis: Analysis, look: Look) -> Panel:
    curves, prevalence = _curves(analysis, look), analysis.prevalence
    top = min(max(0.5, 1.6 * (prevalence or analysis.sample.prevalence)), 0.99)
    thresholds = np.linspace(0, top, 199)
    tables = [decision_curve(analysis, curve).table(thresholds, prevalence) for curve in curves]
    # Treating everybody depends on the prevalence, so new data have a line of their own.
    treat_all = {
        style_of(curve).hollow: table["treat_all"].to_numpy() for table, curve in zip(tables, curves, strict=True)
    }
    everybody = {False: Style(NEUTRAL.color), True: NEUTRAL.on_new_data}
    marks = [guide([0, top], [0, 0]), *(Line(thresholds, y, everybody[new], width=1.2) for new, y in treat_all.items())]
    marks += [
        Line(thresholds, table["net_benefit"].to_numpy(), style_of(curve))
        for table, curve in zip(tables, curves, strict=True)
    ]
    keys = [Key(f"Treat all{', new data' if new else ''}", everybody[new]) for new in treat_all]
    highest = max(y[0] for y in treat_all.values())
    x, y = Axis.around("Threshold probability", 0, top), Axis("Net benefit", (-0.15 * highest, 1.06 * highest))
    return Panel("Decision curve", x, y, marks, [*keys, Key("Treat none", GUIDE)], _cutoff_lines(analysis))
