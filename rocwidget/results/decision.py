"""Decision curves: the net benefit of acting on a risk."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from ..checks import require_prevalence
from ..stats.arrays import Floats
from ..stats.decision import net_benefit
from ..stats.ranking import Ranking
from .scores import Scores


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    """`reaching` gives the ranking's thresholds for risks. A model's risks hold at its `fitted_prevalence`."""

    ranking: Ranking
    reaching: Callable[[Floats], Floats]
    fitted_prevalence: float | None = None

    @classmethod
    def of(cls, scores: Scores) -> "DecisionCurve":
        return cls(scores.ranking, scores.scale.reaching, scores.model.prevalence if scores.is_model else None)

    def shift(self, prevalence: float | None) -> float:
        """What is added to the log-odds, for the risks to hold at a stated prevalence. Given risks stay as they are."""
        if prevalence is None or self.fitted_prevalence is None:
            return 0.0
        return float(logit(prevalence) - logit(self.fitted_prevalence))

    def table(self, thresholds: ArrayLike | None = None, prevalence: float | None = None) -> pd.DataFrame:
        prevalence, ranking = require_prevalence(prevalence), self.ranking
        at = np.arange(1, 100) / 100 if thresholds is None else np.atleast_1d(np.asarray(thresholds, dtype=float))
        if not np.all((at >= 0) & (at < 1)):
            raise ValueError("Thresholds are probabilities from 0 up to, but not including, 1.")
        shift = self.shift(prevalence)
        positions = ranking.scores.searchsorted(self.reaching(expit(logit(at) - shift) if shift else at))
        share = prevalence or ranking.case_total / ranking.total
        benefit = net_benefit(at, ranking.sensitivity(positions), ranking.fpr(positions), share)
        columns = {"net_benefit": benefit, "treat_all": net_benefit(at, 1, 1, share), "treat_none": 0.0}
        return pd.DataFrame({"threshold": at, **columns})
