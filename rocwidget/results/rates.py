"""Rates among the subjects in stretches of a curve, with their intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..stats.arrays import Mask
from ..stats.groups import effective_share
from ..stats.intervals import Share, clopper_pearson, needs_score_method, ratio, ratio_interval
from .estimate import Estimate
from .scores import Scores


class Cell(NamedTuple):
    """The cases, or the controls, whose scores have the positions from `start` up to `stop`."""

    of_cases: bool
    start: int
    stop: int


@dataclass(frozen=True)
class Rates:
    scores: Scores
    level: float = 0.95

    def cells(self, start: int = 0, stop: int | None = None) -> tuple[Cell, Cell]:
        """The cases and the controls of a stretch."""
        stop = len(self.scores.ranking.scores) if stop is None else stop
        return Cell(True, start, stop), Cell(False, start, stop)

    def total(self, *cells: Cell) -> float:
        """A count, or a sum of weights."""
        ranking, total = self.scores.ranking, 0
        for cell in cells:
            at_or_above = ranking.tp if cell.of_cases else ranking.fp
            total += (at_or_above[cell.start] - at_or_above[cell.stop]).item()
        return total

    def rows(self, cell: Cell) -> int:
        """The number of rows, whatever they weigh."""
        if not self.scores.sample.is_weighted:
            return int(self.total(cell))
        return int(np.count_nonzero(self._members([cell])))

    def _members(self, cells: Sequence[Cell]) -> Mask:
        sample, values, distinct = self.scores.sample, self.scores.values, self.scores.ranking.scores
        members = np.zeros(sample.n, dtype=bool)
        for cell in cells:
            if cell.start < cell.stop:
                inside = values >= distinct[cell.start]
                if cell.stop < len(distinct):
                    inside &= values < distinct[cell.stop]
                members |= inside & (sample.is_case if cell.of_cases else sample.is_control)
        return members

    def _share(self, hits: Sequence[Cell], among: Sequence[Cell]) -> Share:
        sample = self.scores.sample
        if sample.is_simple:
            return Share(self.total(*hits), self.total(*among))
        counted = self._members(among).astype(float)
        weights = counted if sample.weights is None else counted * sample.weights
        return effective_share(self._members(hits), weights, sample.groups)

    def rate(self, hits: Sequence[Cell], among: Sequence[Cell]) -> Estimate:
        sample, value = self.scores.sample, ratio(self.total(*hits), self.total(*among))
        if not sample.has_variances:
            return Estimate(value)
        method = "Clopper-Pearson" if sample.is_simple else "Korn-Graubard"
        return Estimate(value, *clopper_pearson(self._share(hits, among), self.level), method)

    def likelihood_ratio(self, cases: Cell, controls: Cell) -> Estimate:
        """How much likelier a case is than a control to lie in a stretch."""
        all_cases, all_controls = self.cells()
        value = ratio(self.total(cases) / self.total(all_cases), self.total(controls) / self.total(all_controls))
        if not self.scores.sample.has_variances:
            return Estimate(value)
        shares = self._share([cases], [all_cases]), self._share([controls], [all_controls])
        return Estimate(value, *ratio_interval(*shares, self.level), "score" if needs_score_method(*shares) else "log")

    def risk(self, cases: Cell, controls: Cell, prevalence: float | None) -> Estimate:
        """The share of a stretch that are cases: in the sample, or by Bayes' rule at a prevalence."""
        if prevalence is None:
            return self.rate([cases], [cases, controls])
        lr, odds = self.likelihood_ratio(cases, controls), prevalence / (1 - prevalence)
        value, low, high = (1.0 if math.isinf(each) else odds * each / (1 + odds * each) for each in lr[:3])
        return Estimate(value, low, high, "Bayes")
