"""The area under part of an ROC curve."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..display import Displayed, Summary
from ..text import fixed
from .arrays import Floats
from .bootstrap import bootstrap
from .intervals import Interval, percentile_interval
from .ranking import Ranking


def check_range(name: str, bounds: Interval) -> Interval:
    if np.shape(bounds) != (2,) or not 0 <= bounds[0] < bounds[1] <= 1:
        raise ValueError(f"{name} must be (low, high) within 0 and 1, such as (0, 0.2), not {bounds!r}.")
    return float(bounds[0]), float(bounds[1])


def height_at(at: Floats, x: Floats, y: Floats) -> Floats:
    """The rising curve's height at each of `at`: the top of the step, where it is vertical."""
    left = np.searchsorted(x, at, side="right") - 1
    right = np.minimum(left + 1, len(x) - 1)
    width = x[right] - x[left]
    share = np.divide(at - x[left], width, out=np.zeros(len(at)), where=width > 0)
    return y[left] + share * (y[right] - y[left])


def _area(axis: str, bounds: Interval, fpr: Floats, sensitivity: Floats) -> float:
    x, y = (fpr, sensitivity) if axis == "fpr" else (sensitivity, fpr)
    # Points beyond the range collapse onto its ends, where they add no width.
    at_low, at_high = height_at(np.array(bounds), x, y)
    heights = np.where(x <= bounds[0], at_low, np.where(x > bounds[1], at_high, y))
    area = float(np.trapezoid(heights, np.clip(x, *bounds)))
    return area if axis == "fpr" else bounds[1] - bounds[0] - area


@dataclass(frozen=True, repr=False, eq=False)
class PartialAUC(Displayed):
    """The area over a range of the false-positive rate, or beside a range of sensitivity."""

    ranking: Ranking
    axis: str
    bounds: Interval

    @property
    def area(self) -> float:
        """The raw area, which `float()` also gives."""
        ranking = self.ranking
        return _area(self.axis, self.bounds, ranking.fp[::-1] / ranking.n_controls, ranking.tp[::-1] / ranking.n_cases)

    @property
    def standardized(self) -> float:
        """McClish's value: 0.5 for the diagonal, 1 for a perfect marker."""
        low, high = self.bounds
        under_diagonal = (high**2 - low**2) / 2
        chance = under_diagonal if self.axis == "fpr" else high - low - under_diagonal
        return (1 + (self.area - chance) / (high - low - chance)) / 2

    def ci(self, *, level: float = 0.95, resamples: int = 2000, seed: int | None = 0) -> Interval:
        """The stratified percentile bootstrap interval of the raw area."""
        areas = bootstrap(self.ranking, resamples, seed, partial(_area, self.axis, self.bounds))
        return percentile_interval(areas, level)

    def __float__(self) -> float:
        return self.area

    def summary(self) -> Summary:
        axis = "false-positive rate" if self.axis == "fpr" else "sensitivity"
        rows = [("Area", fixed(self.area, 4)), ("Standardised (McClish)", fixed(self.standardized))]
        return Summary(f"Partial AUC, {axis} {self.bounds[0]:g} to {self.bounds[1]:g}", ("Measure", "Estimate"), rows)
