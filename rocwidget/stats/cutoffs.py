"""Rules that choose a cutoff."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from ..text import percent, require_choice
from .arrays import Ints
from .ranking import Ranking

RULES = ("youden", "closest", "cost", "sensitivity", "specificity")
DEFAULT_TARGETS = {"cost": 1.0, "sensitivity": 0.9, "specificity": 0.9}


def check_prevalence(prevalence: float | None) -> None:
    if prevalence is not None and not (isinstance(prevalence, Real) and 0 < prevalence < 1):
        raise ValueError(f"prevalence must lie between 0 and 1 (0.05 for 5%), not {prevalence!r}.")


@dataclass(frozen=True)
class Rule:
    """One of `RULES`. `target` is the required rate, or a false negative's cost in false positives."""

    name: str = "youden"
    target: float | None = None
    prevalence: float | None = None

    def __post_init__(self) -> None:
        require_choice("The cutoff rule", self.name, RULES)
        check_prevalence(self.prevalence)
        if self.name != "cost":
            object.__setattr__(self, "prevalence", None)
        if self.name not in DEFAULT_TARGETS:
            if self.target is not None:
                raise ValueError(f"The rule {self.name!r} takes no target.")
        elif self.target is None:
            object.__setattr__(self, "target", DEFAULT_TARGETS[self.name])
        elif not isinstance(self.target, Real):
            raise ValueError(f"The rule's target must be a number, not {self.target!r}.")
        elif self.name == "cost" and not 0 < self.target < math.inf:
            raise ValueError(f"The cost of a false negative must be above 0, not {self.target!r}.")
        elif self.name != "cost" and not 0 <= self.target <= 1:
            raise ValueError(f"A required {self.name} lies between 0 and 1 (0.95 for 95%), not {self.target!r}.")

    def __str__(self) -> str:
        target = self.target or 0.0
        if self.name == "cost":
            at = f" at a prevalence of {percent(self.prevalence)}" if self.prevalence else ""
            return f"the least expected cost{at}, a false negative costing {target:g} times a false positive"
        return {
            "youden": "the largest Youden index",
            "closest": "the point closest to the top-left corner",
            "sensitivity": f"the best specificity at a sensitivity of at least {100 * target:g}%",
            "specificity": f"the best sensitivity at a specificity of at least {100 * target:g}%",
        }[self.name]

    def optima(self, ranking: Ranking) -> Ints:
        """The positions of the best points, the most sensitive first."""
        tp, fp, cases, controls = ranking.tp, ranking.fp, ranking.n_cases, ranking.n_controls
        if self.name == "youden":
            gain = tp[:-1] * controls
            gain -= fp[:-1] * cases
            return np.flatnonzero(gain == gain.max())
        if self.name == "closest":
            return _least(ranking, lambda fn, fp, _: (fn * controls) ** 2 + (fp * cases) ** 2)
        target = Fraction(str(self.target))
        if self.name == "cost":
            share = Fraction(str(self.prevalence)) if self.prevalence else Fraction(cases, cases + controls)
            weight = target * share / (1 - share) * controls / cases
            return _least(ranking, lambda fn, fp, number: fn * number(weight) + fp)
        if self.name == "sensitivity":
            fewest_fp = fp[np.count_nonzero(tp >= math.ceil(target * cases)) - 1]
            return np.array([np.count_nonzero(fp > fewest_fp)])
        most_tp = tp[np.count_nonzero(fp > controls - math.ceil(target * controls))]
        return np.array([np.count_nonzero(tp >= most_tp) - 1])


def _least(ranking: Ranking, loss: Callable[[Any, Any, type], Any]) -> Ints:
    """Shortlist in floating point, then decide in exact arithmetic."""
    fn, fp = ranking.n_cases - ranking.tp, ranking.fp
    rough = loss(fn.astype(float), fp.astype(float), float)
    near = np.flatnonzero(rough <= rough.min() * (1 + 1e-12))
    exact = loss(fn[near].astype(object), fp[near].astype(object), Fraction)
    return near[exact == exact.min()]
