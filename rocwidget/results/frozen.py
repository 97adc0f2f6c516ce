"""Scores that are judged as they stand: given risks, or a model on new data."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from .. import text
from ..data.table import Table
from ..data.terms import Term, alias, readable
from ..display import Summary
from ..learn.methods import InterceptOnly, MaximumLikelihood
from ..learn.regression import Regression
from ..learn.scales import Risk
from .area import auc_estimate
from .calibration import MEASURE_NAMES, Calibration
from .estimate import Estimate
from .point import RATE_NAMES
from .scores import Scores
from .zones import Decision, points_of

_RULING_IN = ("specificity", "ppv", "lr_positive")


def frozen_estimates(decision: Decision) -> dict[str, Estimate]:
    """The AUC, any calibration, and the rates. Of two cutoffs, each rate is read at the one that it serves."""
    low, high = points_of(decision)
    scores = low.scores
    calibration = Calibration.of(scores).estimates() if scores.scale.has_risks else {}
    rates = {rate: (high if rate in _RULING_IN else low).estimate(rate) for rate in RATE_NAMES}
    if low is not high:
        del rates["accuracy"]
    return {"auc": auc_estimate(scores), **calibration, **rates}


def frozen_summary(decision: Decision, notes: Sequence[str] = ()) -> Summary:
    point, estimates = points_of(decision)[0], frozen_estimates(decision)
    sample, names = point.scores.sample, {"auc": "AUC", **MEASURE_NAMES}
    rows = [(label, *estimates[name].as_decimal()) for name, label in names.items() if name in estimates]
    rows += [(RATE_NAMES[rate], *estimates[rate].as_percent()) for rate in ("sensitivity", "specificity", "ppv", "npv")]
    rule = f"positive when {decision.condition}" if decision is point else decision.condition
    lines = [
        f"{sample.size}: {sample.class_counts}. {sample.attrition.losses}".strip(),
        text.sentence(text.typeset(rule)),
        f"PPV and NPV are {point.prevalence_note}.",
    ]
    return Summary(point.scores.name, ("Measure", "Estimate", "95% CI"), rows, [*lines, *notes])


def recalibrated(scores: Scores, slope: bool) -> Scores:
    """A model whose one term is the log-odds of the scores' risks."""
    column = _risk_column(scores)
    factor = f"logit({alias(column)})"
    term = Term(readable(factor), (column,), (factor,), evaluated=True)
    learner = Regression((term,), MaximumLikelihood() if slope else InterceptOnly())
    sample = replace(scores.sample, table=table_with_risks(scores))
    return Scores.learn(learner, sample, f"{scores.name}, recalibrated")


def table_with_risks(scores: Scores) -> Table:
    """The scores' table, with the column of risks that their recalibration reads."""
    sample = scores.sample
    risks = np.full(len(sample.table), np.nan)
    # Going through the log-odds moves a risk of 0 or 1 inward, where a logit exists.
    risks[sample.rows.used] = np.clip(expit(scores.scale.log_odds(scores.values)), 1e-300, 1 - 1e-16)
    return sample.table.with_column(_risk_column(scores), risks)


def _risk_column(scores: Scores) -> Hashable:
    return scores.scale.column if isinstance(scores.scale, Risk) else "predicted risk"
