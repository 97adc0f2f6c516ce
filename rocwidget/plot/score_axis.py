"""Where a score lies along an axis, or along the slider."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from scipy.special import expit, logit

from ..learn.scales import Units
from ..results.point import Point
from ..results.scores import Scores
from ..stats.arrays import Floats
from ..stats.intervals import Interval
from .panel import Axis

_RARE = 0.05
_FARTHEST_LOG_ODDS = 20


@dataclass(frozen=True)
class ScoreAxis:
    """Places values as users see them: a rare outcome's risks on the logit scale, a skewed marker on a log one.

    `low` and `high` are the finite extremes. A log axis adds `offset`, to make room for zeros.
    """

    spacing: Literal["linear", "logit", "log"]
    low: float
    high: float
    offset: float = 0.0
    labels: Mapping[float, str] = field(default_factory=dict)

    @classmethod
    def of(cls, scores: Scores, log: bool | None = None) -> "ScoreAxis":
        ranking, scale = scores.ranking, scores.scale
        if scale.has_risks:
            is_rare = min(ranking.case_total, ranking.control_total) < _RARE * ranking.total
            is_logit = is_rare if log is None else log
            return cls("logit" if is_logit else "linear", float(scores.cutoffs[0]), float(scores.cutoffs[-1]))
        median = float(scores.cutoffs[ranking.quantile_positions(np.array([0.5]))[0]])
        return cls.of_values(scores.cutoffs, median, log, scale.labels if isinstance(scale, Units) else {})

    @classmethod
    def of_values(cls, values: Floats, median: float, log: bool | None, labels: Mapping[float, str]) -> "ScoreAxis":
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
        if log and not 0 <= low < high:
            raise ValueError("A log axis needs values that vary, and none below 0.")
        is_skewed = 0 <= low < median and high - median > 8 * (median - low) and len(finite) > 10
        if not (is_skewed if log is None else log):
            return cls("linear", low, high, labels=labels)
        return cls("log", low, high, 0.0 if low > 0 else float(finite[finite > 0].min()) / 2, labels)

    def _spaced(self, values: Any) -> Any:
        if self.spacing == "logit":
            return np.clip(logit(values), -_FARTHEST_LOG_ODDS, _FARTHEST_LOG_ODDS)
        if self.spacing == "log":
            return np.log10(np.maximum(values + self.offset, (self.low + self.offset) / 1000))
        return values

    def place(self, values: Any) -> Any:
        """Infinite values, such as those beyond a limit of detection, stand a little outside the rest."""
        low, high = self._spaced(self.low), self._spaced(self.high)
        step = 0.08 * (high - low) or 1.0
        return np.where(
            np.isfinite(values), self._spaced(values), np.where(np.greater(values, 0), high + step, low - step)
        )

    def value(self, place: Any) -> Any:
        if self.spacing == "log":
            return 10.0**place - self.offset
        return expit(place) if self.spacing == "logit" else place

    def extent(self, scores: Scores) -> Interval:
        low, high = sorted(self.place(scores.cutoffs[[0, -1]]).tolist())
        return low, high

    def place_of(self, point: Point) -> float:
        scale = point.scores.scale
        threshold = math.inf if math.isnan(point.cut.threshold) else point.cut.threshold
        return float(self.place(point.cutoff if scale.has_risks else scale.shown(threshold)))

    def positions(self, scores: Scores, places: Any) -> Any:
        """The curve's positions for cutoffs at these places."""
        scale = scores.scale
        if scale.has_risks:
            return scores.ranking.scores.searchsorted(scale.reaching(np.clip(self.value(places), 0, 1)))
        low, high = self.extent(scores)
        values = np.where(places <= low, -math.inf, np.where(places >= high, math.inf, self.value(places)))
        ends = np.sort(scores.cutoffs[[0, -1]])
        values = np.where(places == low, ends[0], np.where(places == high, ends[1], values))
        return scores.ranking.scores.searchsorted(scale.shown(values))

    def axis(self, label: str, low: float, high: float) -> Axis:
        """An axis between two places, labelled in the values."""
        plain = Axis.around(label, low, high)
        named = {float(self.place(value)): name for value, name in self.labels.items()}
        if self.spacing == "linear":
            if not named:
                return plain
            numbers = {} if any(map(math.isfinite, self.labels)) else Axis.around("", self.low, self.high).ticks
            return Axis(label, plain.limits, _apart(named, numbers, plain))
        for sizes in ((1,), (1, 2, 5), range(1, 10)):
            values = [
                value for value in self._round_values(sizes) if 0 <= plain.fraction(float(self.place(value))) <= 1
            ]
            if len(values) >= 3:
                break
        values = values[:: len(values) // 7 + 1] or [float(f"{self.value((low + high) / 2):.3g}")]
        ticks = {float(self.place(value)): f"{value:.9g}" for value in values}
        return Axis(f"{label}, {self.spacing} scale", plain.limits, _apart(named, ticks, plain))

    def _round_values(self, sizes: Any) -> list[float]:
        if self.spacing == "logit":
            tails = [size / 10**power for power in range(9, 0, -1) for size in sizes if size / 10**power < 0.5]
            return [*tails, 0.5, *(1 - tail for tail in reversed(tails))]
        least = max(self.low, 4 * self.offset)
        powers = range(math.floor(math.log10(least)), math.ceil(math.log10(self.high)) + 1)
        values = [float(f"{size}e{power}") for power in powers for size in sizes]
        return [0.0, *(value for value in values if value >= least)] if self.offset else values


def _apart(first: Mapping[float, str], others: Mapping[float, str], axis: Axis) -> dict[float, str]:
    """The `first` ticks, and those of the `others` that leave them room."""
    room = 0.12 * (axis.limits[1] - axis.limits[0])
    clear = {at: name for at, name in others.items() if all(abs(at - taken) > room for taken in first)}
    return dict(sorted((clear | dict(first)).items()))
