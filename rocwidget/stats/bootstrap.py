"""The stratified bootstrap of a curve. A resample is a vector of counts, so nothing is sorted again."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .arrays import Floats, Ints
from .ranking import Ranking
from .resampling import resample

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


def bootstrap(ranking: Ranking, resamples: int, seed: int | None, measure: Measure | None = None) -> Floats:
    """Each resample's `measure(fpr, sensitivity)`, or by default its AUC."""
    cases, controls = ranking.cases[::-1], ranking.controls[::-1]
    # Neighbouring scores that hold the same single class lie on one line in every resample.
    kind = np.sign(cases) - np.sign(controls)
    starts = np.flatnonzero(np.r_[True, (kind[1:] != kind[:-1]) | (kind[1:] == 0)])
    first, second = (_Stratum(np.add.reduceat(counts, starts)) for counts in (cases, controls))
    task = partial(_measures, measure, first, second) if measure else partial(_areas, first, second)
    return resample(task, resamples, seed=seed, size=first.cost + second.cost, label="Bootstrap")


def _areas(cases: _Stratum, controls: _Stratum, generator: np.random.Generator, count: int) -> Floats:
    heights, widths = cases.draw_totals(generator, count), controls.draw(generator, count)
    before, after = cases.runs.searchsorted(controls.runs), cases.runs.searchsorted(controls.runs, side="right")
    doubled = sum(np.einsum("ij,ij->i", heights.take(side, axis=1), widths) for side in (before, after))
    return np.divide(doubled, 2 * cases.n * controls.n)


def _measures(
    measure: Measure, cases: _Stratum, controls: _Stratum, generator: np.random.Generator, count: int
) -> Floats:
    corners = np.arange(max(cases.runs[-1], controls.runs[-1]) + 2)
    sensitivity, fpr = (
        s.draw_totals(generator, count)[:, s.runs.searchsorted(corners)] / s.n for s in (cases, controls)
    )
    return np.array([measure(x, y) for x, y in zip(fpr, sensitivity, strict=True)])
