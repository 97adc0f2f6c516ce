"""A model's decision rule in words and numbers that reproduce its 2×2 table."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from .. import text
from ..stats.arrays import Floats
from ..stats.logistic import linear_predictor
from ..stats.point import Point
from ..stats.ranking import Ranking
from .design import Design


@dataclass(frozen=True, eq=False)
class SinglePredictor:
    """The one numeric predictor of a model, in whose units a cutoff can be given."""

    design: Design
    coefficients: Floats
    values: Floats

    @property
    def name(self) -> str:
        return str(self.design.terms[0].name)

    @property
    def sign(self) -> int:
        return 1 if self.coefficients[1] >= 0 else -1

    @property
    def relation(self) -> str:
        return "≥" if self.sign > 0 else "≤"

    @cached_property
    def _ascending(self) -> Floats:
        return np.sort(self.sign * self.values)

    def probability(self, value: float) -> float:
        scaled = (value - self.design.centres[1]) / self.design.scales[1]
        return float(expit(linear_predictor(self.coefficients, np.array([[1.0], [scaled]]))[0]))

    def observed(self, point: Point) -> float | None:
        """The least extreme value that is called positive; None if nobody is."""
        return self.sign * float(self._ascending[point.fn + point.tn]) if point.tp + point.fp else None

    def threshold(self, point: Point) -> str | None:
        """That value, as text that selects the same subjects."""
        first = point.fn + point.tn
        if first == len(self.values):
            return None
        value, below = float(self._ascending[first]), self._ascending[first - 1] if first else -math.inf
        spelled = text.observed_cutoff(value, below, value)
        return spelled if self.sign > 0 else text.negated(spelled)

    def rule(self, point: Point) -> str:
        threshold = self.threshold(point)
        if threshold is None:
            return f"{self.name} {'>' if self.sign > 0 else '<'} {self.sign * float(self._ascending[-1])!r}"
        return f"{self.name} {self.relation} {threshold}"


def level_rule(design: Design, coefficients: Floats, point: Point) -> str | None:
    """With one categorical predictor, the levels that are called positive."""
    levels = design.levels(design.terms[0]) if len(design.terms) == 1 else None
    if levels is None:
        return None
    risks = expit(coefficients[0] + np.r_[0, coefficients[1:]])
    positive = [level for level, risk in zip(levels, risks, strict=True) if risk >= point.cutoff]
    return f"{design.terms[0].name} is {text.listing(positive, most=len(levels), last='or')}" if positive else None


def equation(design: Design, coefficients: Floats, ranking: Ranking, point: Point) -> str:
    """The log-odds, with enough digits that no subject crosses the printed cutoff."""
    cutoff = point.log_odds or logit(float(point.cutoff_text))
    neighbours = ranking.scores[max(point.position - 1, 0) : point.position + 1]
    margin = np.abs(neighbours - cutoff).min()
    raw = design.to_raw @ coefficients
    for digits in range(4, 18):
        spelled = [text.significant(value, digits) for value in raw]
        if np.abs(np.array(spelled, dtype=float) - raw) @ design.reach < margin / 2:
            break
    parts = [
        f" {'-' if value < 0 else '+'} {number.removeprefix('-')} × {name}"
        for value, number, name in zip(raw[1:], spelled[1:], design.names[1:], strict=True)
        if value
    ]
    return f"logit(probability) = {spelled[0]}{''.join(parts)}"
