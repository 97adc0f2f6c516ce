"""The comparisons of an analysis's curves, and their tables."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .. import text
from ..analysis.analysis import Analysis
from ..display import Summary
from ..results.comparison import PairComparison
from ..results.reclassification import PointComparison, in_points
from ..results.zones import points_of
from ..stats.differences import holm
from .datasets import Dataset


class Against(NamedTuple):
    """The curve in focus against another. Holm's correction is for all pairs of the curves that are shown."""

    name: str
    comparison: PairComparison
    holm_p_value: float


def auc_comparisons(analysis: Analysis, data: Dataset) -> list[Against]:
    scores = [curve.scores for curve in data.curves]

    def compute() -> list[Against]:
        pairs = [analysis.waiting().comparison(*pair) for pair in combinations(scores, 2)]
        adjusted = holm(np.array([pair.p_value for pair in pairs])).tolist()
        # The pairs with the first curve come first.
        return [Against(*each) for each in zip(data.names[1:], pairs, adjusted, strict=False)]

    return analysis.findings.get((*scores, "against the others"), compute) if len(scores) > 1 else []


def point_comparisons(data: Dataset) -> list[tuple[str, PointComparison]]:
    """With zones, the cutoffs that rule out are compared, and then those that rule in."""
    focus, found = data.curves[0], []
    for name, other in zip(data.names[1:], data.curves[1:], strict=True):
        has_zones = len(focus.points) > 1 or len(other.points) > 1
        labels = [f"{name}, ruling out", f"{name}, ruling in"] if has_zones else [name]
        for label, ours, theirs in zip(labels, points_of(focus.decision), points_of(other.decision), strict=False):
            found.append((label, PointComparison.of(ours, theirs, paired=True)))
    return found


def auc_summary(analysis: Analysis, data: Dataset) -> Summary:
    comparisons, has_many = auc_comparisons(analysis, data), len(data.curves) > 2
    rows = []
    for name, pair, adjusted in comparisons:
        row = [name, pair.difference_text, pair.test, text.p_number(pair.p_value)]
        rows.append([*row, text.p_number(adjusted)] if has_many else row)
    notes = [f"A positive difference favours {data.names[0]}. {data.subjects}."]
    notes += filter(None, dict.fromkeys(each.comparison.caveat for each in comparisons))
    if any(each.comparison.nested for each in comparisons):
        notes.append("Their difference is that of the apparent AUCs.")
    if has_many:
        overall = analysis.overall_comparison([curve.scores for curve in data.curves])
        notes.append(f"{overall.overall_text} Holm's correction is for all {math.comb(len(data.curves), 2)} pairs.")
    header = ["Against", "Difference in AUC (95% CI)", "Test", "p", *(["Holm's p"] if has_many else [])]
    return Summary(data.titled("Comparison of AUCs"), header, rows, notes)


def cutoff_summaries(data: Dataset) -> list[Summary]:
    """The differences in the rates, and the subjects who are reclassified."""
    comparisons, rates, moves = point_comparisons(data), [], []
    has_idi = any(not math.isnan(pair.idi) for _, pair in comparisons)
    for name, pair in comparisons:
        differences = pair.sensitivity, pair.specificity
        rates.append([name, *(cell for each in differences for cell in (in_points(each), text.p_number(each.p_value)))])
        moved = pair.reclassification()
        counts = [f"{moved.loc[only, who]:,}" for who in ("cases", "controls") for only in ("only a", "only b")]
        net = text.fixed(pair.sensitivity_difference + pair.specificity_difference)
        moves.append([name, *counts, net, *([text.fixed(pair.idi)] if has_idi else [])])
    caveats = filter(None, dict.fromkeys(pair.caveat for _, pair in comparisons))
    basis = f"In percentage points, {data.names[0]} less the other; p is by the {comparisons[0][1].test} test."
    header = "Against", "Difference in sensitivity (95% CI)", "p", "Difference in specificity (95% CI)", "p"
    moves_header = ["Against", "Cases up", "Cases down", "Controls up", "Controls down", "NRI"]
    meaning = (
        f"Up: positive by {data.names[0]} only. Down: by the other only. NRI, net reclassification improvement"
        + ("; IDI, integrated discrimination improvement." if has_idi else ".")
    )
    return [
        Summary(data.titled("Comparison at the cutoffs"), header, rates, [basis, *caveats]),
        Summary(data.titled("Reclassification"), moves_header + (["IDI"] if has_idi else []), moves, [meaning]),
    ]
