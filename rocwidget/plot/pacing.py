"""Keeps the slider quick where a figure depends on the cutoff, and needs a pass over all the rows."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from ..analysis.analysis import Analysis

Value = TypeVar("Value")
_QUICK_ROWS = 50_000


def at_cutoffs(analysis: Analysis, what: Hashable, compute: Callable[[Analysis], Value]) -> Value:
    """`compute(analysis)`: at once for a short table, and for a long one as a finding for these cutoffs."""
    curves = [each for curve in (analysis.current, *analysis.others) for each in (curve, *curve.on_new_data.values())]
    if max(curve.scores.sample.n for curve in curves) <= _QUICK_ROWS:
        return compute(analysis)
    cutoffs = tuple((point.condition, point.rule) for curve in curves for point in curve.points)
    choices = analysis.prevalence, analysis.auc_interval, analysis.by, analysis.bands, analysis.leave_out
    key = *(curve.scores for curve in curves), what, cutoffs, choices
    return analysis.findings.get(key, lambda: compute(analysis.waiting()))
