"""The slider, the rates and the 2×2 table."""

from functools import partial

from ... import text
from ...analysis.analysis import Analysis, Curve
from ...analysis.cutoff import ZONES
from ...analysis.edits import cutoff_in_force
from ...analysis.session import State
from ...learn.scales import SinglePredictor
from ...plot.look import new_table_name
from ...plot.score_axis import ScoreAxis
from ...results.point import RATE_NAMES, Point
from ...results.zones import Zones, points_of
from ..protocol import Counts, Readout, Thumb, Tile
from .common import once_known
from .tab import look_of


def rule_name(curve: Curve) -> str:
    if isinstance(curve.decision, Zones):
        return ZONES
    return curve.point.rule.name if curve.point.rule else "manual"


def readout(state: State) -> Readout | None:
    analysis, curve = state.analysis, state.analysis.current
    if curve.is_empty:
        return None
    scores, scale, point = curve.scores, curve.scores.scale, curve.point
    along, rule = ScoreAxis.of(scores), rule_name(curve)
    low, high = along.extent(scores)
    targets = [f"{target * (1 if rule == 'cost' else 100):g}" for target in cutoff_in_force(state.settings).targets]
    return Readout(
        low=low,
        high=high,
        thumbs=[_thumb(each, min(max(along.place_of(each), low), high)) for each in curve.points],
        is_probability=scale.has_risks,
        predictor=[scale.name, scale.relation] if isinstance(scale, SinglePredictor) else None,
        rule=rule,
        targets=targets if point.rule else [""] * len(targets) * (rule == ZONES),
        prevalence="" if analysis.prevalence is None else f"{100 * analysis.prevalence:g}",
        prevalence_in_use=text.percent(point.prevalence, ""),
        tiles=_tiles(analysis, curve.on_new_data.get(new_table_name(analysis, look_of(state)) or "")),
        counts=_counts(curve),
    )


def _thumb(point: Point, place: float) -> Thumb:
    in_units = point.cut.in_units if isinstance(point.scores.scale, SinglePredictor) else None
    return Thumb(place=place, text=point.cutoff_text, in_units=in_units, condition=text.typeset(point.condition))


def _tiles(analysis: Analysis, new: Curve | None) -> list[Tile]:
    """With two cutoffs, each rate is read at the one that it serves."""
    curve, tiles = analysis.current, []

    def cross_validated(rate: str) -> str:
        validation = analysis.validation(curve)
        return text.percent(getattr(validation, rate)) if validation else text.DASH

    for rate, end in (("sensitivity", 0), ("specificity", 1), ("ppv", 1), ("npv", 0)):
        value, interval = points_of(curve.decision)[end].spelled(rate)
        is_corrected = curve.point.rule is not None and rate in ("sensitivity", "specificity")
        corrected = once_known(partial(cross_validated, rate)) if is_corrected else ""
        on_new_data = note = ""
        if new:
            there = points_of(new.decision)[end]
            # Predictive values depend on the prevalence, which in new data is another.
            on_new_data = text.percent(getattr(there, rate))
            if rate in ("ppv", "npv") and analysis.prevalence is None:
                share = f"{there.prevalence:.0%}" if there.prevalence > 0.095 else text.percent(there.prevalence)
                on_new_data += f" at {share}"
                note = f"At the new data's own prevalence of {text.percent(there.prevalence)}"
        tiles.append(
            Tile(
                label=RATE_NAMES[rate],
                zone=("ruling out", "ruling in")[end] if len(curve.points) > 1 else "",
                value=value,
                interval=interval,
                cross_validated=corrected,
                new_data=on_new_data,
                new_data_note=note,
            )
        )
    point = curve.points[-1]
    tmd = _briefly(curve.varoc.tmd[point.position]) if curve.varoc and point.tp + point.fp else text.DASH
    return [
        *tiles,
        Tile(
            label="TMD",
            zone="",
            value=tmd,
            interval=curve.varoc.scale if curve.varoc else "",
            cross_validated="",
            new_data="",
            new_data_note="",
        ),
    ]


def _briefly(value: float) -> str:
    """A tile has room for eight characters."""
    return (
        text.significant(value)
        if not 0 < abs(value) < 0.001
        else f"{value:.1e}".replace("-0", "-").replace("-", text.MINUS)
    )


def _counts(curve: Curve) -> Counts:
    sample, low, high = curve.scores.sample, curve.points[0].row_counts, curve.points[-1].row_counts
    rows = [("Positive", low["tp"], low["fp"]), ("Negative", low["fn"], low["tn"])]
    if isinstance(curve.decision, Zones):
        grey = ("Grey", low["tp"] - high["tp"], low["fp"] - high["fp"])
        rows = [("Rule in", high["tp"], high["fp"]), grey, ("Rule out", low["fn"], low["tn"])]
    notes = [
        f"{sample.n_censored:,} censored" if sample.n_censored else "",
        "weighted rates" if sample.is_weighted else "",
    ]
    return Counts(
        header=["Cases", "Controls"],
        rows=[[name, f"{cases:,}", f"{controls:,}"] for name, cases, controls in rows],
        note=" · ".join(filter(None, notes)),
    )
