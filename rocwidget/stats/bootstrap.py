"""The stratified bootstrap of a curve. A resample is a vector of counts, so nothing is sorted again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .ranking import Ranking

Measure = Callable[[Floats, Floats], Floats | float]


class _Stratum:
    """One class's subjects, over those of the curve's straight `runs` that hold any."""

    def __init__(self, counts: Ints) -> None:
        self.runs = np.flatnonzero(counts)
        self.n = int(counts.sum())
        self._shares = counts[self.runs] / self.n
        # A binomial draw for a whole run costs about as much as drawing 20 subjects.
        self.cost = min(self.n, 20 * len(self.runs))
        self._run_of = np.repeat(np.arange(len(self.runs)), counts[self.runs]) if self.cost == self.n else None

    def draw(self, generator: np.random.Generator, count: int) -> Ints:
        """A row for each resample, with its subjects in each run."""
        if self._run_of is None:
            return generator.multinomial(self.n, self._shares, size=count)
        drawn = generator.integers(self.n, size=(count, self.n))
        self._run_of.take(drawn, mode="clip", out=drawn)
        drawn += len(self.runs) * np.arange(count)[:, None]
        return np.bincount(drawn.ravel(), minlength=count * len(self.runs)).reshape(count, -1)

    def draw_totals(self, generator: np.random.Generator, count: int) -> Ints:
        """The same, summed from the highest score down, after a column of zeros."""
        totals = np.zeros((count, len(self.runs) + 1), dtype=np.int64)
        np.cumsum(self.draw(generator, count), axis=1, out=totals[:, 1:])
        return totals


@dataclass(frozen=True)
class CurveBootstrap:
    """Draws resamples of an unweighted ranking, keeping the size of each class."""

    cases: _Stratum
    controls: _Stratum

    @classmethod
    def of(cls, ranking: Ranking) -> "CurveBootstrap":
        cases, controls = ranking.cases[::-1], ranking.controls[::-1]
        # Neighbouring scores that hold the same single class lie on one line in every resample.
        kind = np.sign(cases) - np.sign(controls)
        starts = np.flatnonzero(np.r_[True, (kind[1:] != kind[:-1]) | (kind[1:] == 0)])
        return cls(_Stratum(np.add.reduceat(cases, starts)), _Stratum(np.add.reduceat(controls, starts)))

    @property
    def cost(self) -> int:
        """The array elements that one resample touches."""
        return self.cases.cost + self.controls.cost

    def areas(self, generator: np.random.Generator, count: int) -> Floats:
        cases, controls = self.cases, self.controls
        heights, widths = cases.draw_totals(generator, count), controls.draw(generator, count)
        before, after = cases.runs.searchsorted(controls.runs), cases.runs.searchsorted(controls.runs, side="right")
        doubled = sum(np.einsum("ij,ij->i", heights.take(side, axis=1), widths) for side in (before, after))
        return np.divide(doubled, 2 * cases.n * controls.n)

    def measures(self, measure: Measure, generator: np.random.Generator, count: int) -> Floats:
        """Each resample's `measure(fpr, sensitivity)`."""
        corners = np.arange(max(self.cases.runs[-1], self.controls.runs[-1]) + 2)
        sensitivity, fpr = (
            stratum.draw_totals(generator, count)[:, stratum.runs.searchsorted(corners)] / stratum.n
            for stratum in (self.cases, self.controls)
        )
        return np.array([measure(x, y) for x, y in zip(fpr, sensitivity, strict=True)])
