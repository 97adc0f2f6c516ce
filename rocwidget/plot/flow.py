"""What a flow diagram says: who was left out, and how the others' results went with their outcome."""

from typing import NamedTuple

import numpy as np

from .. import text
from ..analysis.analysis import Curve
from ..data.sample import Sample
from ..results.zones import Zones
from ..stats.arrays import Mask

_MOST_REASONS = 8


class Flow(NamedTuple):
    """The text of each box. A branch is a result, and the outcomes of those who had it."""

    start: str
    left_out: str
    analysed: str
    branches: list[tuple[str, str]]


def flow_of(curve: Curve) -> Flow:
    sample, values = curve.scores.sample, curve.scores.values
    beyond = [values >= point.cut.threshold for point in curve.points]
    rules = [text.typeset(point.condition) for point in curve.points]
    if isinstance(curve.decision, Zones):
        results = [("Ruled out", "", ~beyond[0]), ("Grey zone", rules[0], beyond[0] & ~beyond[1])]
        results.append(("Ruled in", rules[1], beyond[1]))
    else:
        results = [("Negative", "", ~beyond[0]), ("Positive", rules[0], beyond[0])]
    branches = [
        (f"{name}: {np.count_nonzero(members):,}\n{rule}".strip(), _outcomes(sample, members))
        for name, rule, members in results
    ]
    start, analysed = f"{sample.counted(sample.attrition.total)} in the table", f"{sample.counted(sample.n)} analysed"
    return Flow(start, _left_out(sample), analysed, branches)


def _outcomes(sample: Sample, members: Mask) -> str:
    lines = [
        text.count(int(np.count_nonzero(members & sample.is_case)), "case"),
        text.count(int(np.count_nonzero(members & sample.is_control)), "control"),
    ]
    if sample.n_censored:
        lines.append(f"{np.count_nonzero(members & sample.is_censored):,} censored")
    return "\n".join(lines)


def reasons_for_leaving(sample: Sample) -> list[str]:
    """The costliest first. One subject may have several."""
    return [
        f"{sample.words.label(name)} {'missing or zero' if name == sample.study.weights else 'missing'} in {number:,}"
        for name, number in sample.attrition.missing.items()
    ]


def _left_out(sample: Sample) -> str:
    lost, reasons = sample.attrition.total - sample.n, reasons_for_leaving(sample)
    if len(reasons) > _MOST_REASONS:
        reasons = [*reasons[: _MOST_REASONS - 1], f"and {len(reasons) - _MOST_REASONS + 1:,} more columns"]
    return "\n".join([f"{lost:,} left out", *reasons]) if lost else ""
