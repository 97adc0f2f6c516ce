"""Rules that choose a cutoff."""

import math
from dataclasses import dataclass

from ..checks import require_choice, require_number, require_prevalence, require_share
from ..stats import cutoffs
from ..stats.arrays import Ints
from ..stats.ranking import Ranking
from ..text import percent

RULES = ("youden", "closest", "cost", "sensitivity", "specificity")
DEFAULT_TARGETS = {"cost": 1.0, "sensitivity": 0.9, "specificity": 0.9}


@dataclass(frozen=True)
class Rule:
    """One of `RULES`. `target` is the required rate, or a false negative's cost in false positives."""

    name: str = "youden"
    target: float | None = None
    prevalence: float | None = None

    @classmethod
    def of(cls, name: str, target: object = None, prevalence: object = None) -> "Rule":
        """From a user's arguments."""
        require_choice("The cutoff rule", name, RULES)
        prevalence = require_prevalence(prevalence)
        if name not in DEFAULT_TARGETS:
            if target is not None:
                raise ValueError(f"The rule {name!r} takes no target.")
            return cls(name)
        number = DEFAULT_TARGETS[name] if target is None else require_number("The rule's target", target)
        if name != "cost":
            return cls(name, require_share(f"A required {name}", number, "0.95 for 95%"))
        if not 0 < number < math.inf:
            raise ValueError(f"The cost of a false negative must be above 0, not {number:g}.")
        return cls(name, number, prevalence)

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
        if self.target is None:
            return cutoffs.youden(ranking) if self.name == "youden" else cutoffs.closest(ranking)
        if self.name == "cost":
            return cutoffs.least_cost(ranking, self.target, self.prevalence)
        if self.name == "sensitivity":
            return cutoffs.at_sensitivity(ranking, self.target)
        return cutoffs.at_specificity(ranking, self.target)


YOUDEN = Rule()
