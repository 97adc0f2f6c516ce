"""Where a score lies along an axis, or along the slider."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from ..stats.scores import Scores
from .panel import Axis

_RARE = 0.05
_FARTHEST = 20


@dataclass(frozen=True)
class ScoreScale:
    """A rare outcome's probabilities crowd at one end, so they are spread out as log-odds."""

    spread: bool = False

    @classmethod
    def of(cls, scores: Scores) -> "ScoreScale":
        smaller = min(scores.ranking.n_cases, scores.ranking.n_controls)
        return cls(scores.is_probability and smaller < _RARE * scores.rows.n)

    def place(self, score: Any) -> Any:
        return np.clip(logit(score), -_FARTHEST, _FARTHEST) if self.spread else score

    def score(self, place: Any) -> Any:
        return expit(place) if self.spread else place

    def axis(self, label: str, low: float, high: float) -> Axis:
        """An axis between two places, labelled in scores."""
        plain = Axis.around(label, low, high)
        if not self.spread:
            return plain
        for sizes in ((1,), (1, 2, 5), range(1, 10)):
            tails = [size / 10**power for power in range(9, 0, -1) for size in sizes if size / 10**power < 0.5]
            risks = [*tails, 0.5, *(1 - tail for tail in reversed(tails))]
            risks = [risk for risk in risks if 0 <= plain.fraction(logit(risk)) <= 1]
            if len(risks) >= 3:
                break
        risks = risks[:: len(risks) // 6 + 1] or [float(f"{expit((low + high) / 2):.3g}")]
        ticks = {float(logit(risk)): f"{risk:.9g}" for risk in risks}
        return Axis(f"{label}, logit scale", plain.limits, ticks)


def highest_risk(scores: Scores) -> float:
    """The top of a linear axis of risk. For a rare outcome it leaves out the highest hundredth."""
    if not ScoreScale.of(scores).spread:
        return float(scores.ladder[-1])
    ranking = scores.ranking
    return float(scores.ladder[np.count_nonzero(ranking.tp + ranking.fp > scores.rows.n / 100) - 1])
