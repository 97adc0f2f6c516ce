"""The stratified bootstrap of a curve. A resample is a vector of counts, so nothing is sorted again."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .arrays import Floats, Ints
from .ranking import Ranking
from .resampling import resample

Statistic = Callable[[Ints, Ints], Floats]


class _Stratum:
    """One class's subjects, spread over the straight runs of the curve."""

    def __init__(self, counts: Ints) -> None:
        self.runs, self.n = len(counts), int(counts.sum())
        self.occupied = np.flatnonzero(counts)
        self.shares = counts[self.occupied] / self.n
        # A binomial draw for a whole run costs about as much as drawing 20 subjects.
        self.run_of = np.repeat(np.arange(self.runs), counts) if self.n < 20 * len(self.occupied) else None
        self.cost = min(self.n, 20 * len(self.occupied))

    def draw(self, generator: np.random.Generator, count: int) -> Ints:
        if self.run_of is None:
            counts = np.zeros((count, self.runs), dtype=np.int64)
            counts[:, self.occupied] = generator.multinomial(self.n, self.shares, size=count)
            return counts
        drawn = self.run_of.take(generator.integers(self.n, size=(count, self.n)), mode="clip")
        drawn += self.runs * np.arange(count)[:, None]
        return np.bincount(drawn.ravel(), minlength=count * self.runs).reshape(count, self.runs)


def bootstrap(ranking: Ranking, statistic: Statistic, resamples: int, seed: int | None) -> Floats:
    """`statistic(cases, controls)` for resamples: rows of counts per run, from the highest score down."""
    cases, controls = ranking.cases[::-1], ranking.controls[::-1]
    # Neighbouring scores that hold the same single class lie on one line in every resample.
    kind = np.sign(cases) - np.sign(controls)
    starts = np.flatnonzero(np.r_[True, (kind[1:] != kind[:-1]) | (kind[1:] == 0)])
    strata = [_Stratum(np.add.reduceat(counts, starts)) for counts in (cases, controls)]
    size = sum(stratum.cost for stratum in strata)
    return resample(partial(_draw, strata, statistic), resamples, seed=seed, size=size, label="Bootstrap")


def _draw(strata: list[_Stratum], statistic: Statistic, generator: np.random.Generator, count: int) -> Floats:
    return statistic(*(stratum.draw(generator, count) for stratum in strata))


def areas(cases: Ints, controls: Ints) -> Floats:
    heights = cases.cumsum(axis=1)
    pairs = heights[0, -1] * controls[0].sum()
    heights *= 2
    heights -= cases
    return np.einsum("ij,ij->i", heights, controls) / (2 * pairs)


def of_each_curve(measure: Callable[[Floats, Floats], Floats | float], cases: Ints, controls: Ints) -> Floats:
    """Makes a statistic, through `functools.partial`, of `measure(fpr, sensitivity)`."""
    fpr, sensitivity = (
        np.pad(counts.cumsum(axis=1), [(0, 0), (1, 0)]) / counts[0].sum() for counts in (controls, cases)
    )
    return np.array([measure(x, y) for x, y in zip(fpr, sensitivity, strict=True)])
