"""Decision curves: the net benefit of acting on a model."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .cutoffs import check_prevalence
from .scores import Scores


def net_benefit(scores: Scores, thresholds: ArrayLike | None = None, prevalence: float | None = None) -> pd.DataFrame:
    """True positives per subject, less false positives weighted by the odds of the threshold."""
    check_prevalence(prevalence)
    at = np.arange(1, 100) / 100 if thresholds is None else np.atleast_1d(np.asarray(thresholds, dtype=float))
    if not np.all((at >= 0) & (at < 1)):
        raise ValueError("Thresholds are probabilities from 0 up to, but not including, 1.")
    ranking = scores.ranking
    share = prevalence or ranking.n_cases / scores.rows.n
    positions = scores.ladder.searchsorted(at)
    harm = (1 - share) * at / (1 - at)
    benefit = share * ranking.tp[positions] / ranking.n_cases - harm * ranking.fp[positions] / ranking.n_controls
    return pd.DataFrame({"threshold": at, "net_benefit": benefit, "treat_all": share - harm, "treat_none": 0.0})
