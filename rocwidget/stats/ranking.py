"""The one sort behind the ROC curve, DeLong's variance and VAROC."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Ranking:
    """Distinct scores, ascending, with the cases (`tp`) and controls (`fp`) at or above each.

    `tp` and `fp` end with one more entry, a zero: the point where nobody is positive.
    """

    scores: Floats
    tp: Ints
    fp: Ints
    _outlines: dict[int, Ints] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, scores: Floats, is_case: Mask, tolerance: float = 0.0) -> "Ranking":
        """Rank `scores`; neighbours within `tolerance` tie, at the lower one."""
        # Two value sorts and a merge beat one argsort; a stable sort of two runs is a merge.
        n = len(scores)
        runs = np.concatenate([scores.compress(~is_case), scores.compress(is_case)])
        n_controls = n - np.count_nonzero(is_case)
        runs[:n_controls].sort()
        runs[n_controls:].sort()
        order = runs.argsort(kind="stable")
        merged = runs.take(order)
        tp = np.zeros(n + 1, dtype=np.int64)
        np.greater_equal(order, n_controls, out=tp[:n])
        del runs, order
        np.cumsum(tp[::-1], out=tp[::-1])

        starts_group = np.ones(n + 1, dtype=bool)
        np.greater(merged[1:], merged[:-1] + tolerance if tolerance else merged[:-1], out=starts_group[1:n])
        if starts_group.all():
            positives = np.arange(n, -1, -1)
        else:
            starts = np.flatnonzero(starts_group)
            merged, tp, positives = merged.take(starts[:-1]), tp.take(starts), n - starts
        positives -= tp
        return cls(merged, tp, positives)

    @property
    def n_cases(self) -> int:
        return int(self.tp[0])

    @property
    def n_controls(self) -> int:
        return int(self.fp[0])

    @property
    def cases(self) -> Ints:
        """The number of cases at each score."""
        return self.tp[:-1] - self.tp[1:]

    @property
    def controls(self) -> Ints:
        """The number of controls at each score."""
        return self.fp[:-1] - self.fp[1:]

    @cached_property
    def auc(self) -> float:
        controls = self.controls
        doubled = int(controls @ self.tp[:-1]) + int(controls @ self.tp[1:])
        return doubled / (2 * self.n_cases * self.n_controls)

    def locate(self, scores: Floats) -> Ints:
        """The position of each of the ranked scores."""
        order = scores.argsort()
        positions = np.empty(len(scores), dtype=np.int64)
        positions[order] = np.repeat(np.arange(len(self.scores)), self.cases + self.controls)
        return positions

    def outline(self, resolution: int) -> Ints:
        """Positions whose polyline stays within 0.36 / `resolution` of the curve in the unit square."""
        if resolution not in self._outlines:
            self._outlines[resolution] = self._trace(resolution)
        return self._outlines[resolution]

    def _trace(self, resolution: int) -> Ints:
        last = len(self.scores)
        if last <= 2 * resolution:
            return np.arange(last + 1)

        def travelled(positions: Ints) -> Floats:
            return 2 - self.tp[positions] / self.n_cases - self.fp[positions] / self.n_controls

        # Bisect for all marks along the path at once, so that the cost does not grow with the rows.
        marks = np.linspace(0, 2, 2 * resolution + 1)
        before, after = np.zeros(len(marks), dtype=np.int64), np.full(len(marks), last)
        for _ in range(last.bit_length()):
            middle = (before + after) // 2
            reached = travelled(middle) >= marks
            before, after = np.where(reached, before, middle), np.where(reached, middle, after)
        long_step = travelled(after) - travelled(before) > 0.1 / resolution
        return np.unique(np.concatenate([[0, last], after, before[long_step]]))
