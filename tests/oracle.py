"""A small, asymmetric study, and what readers should see of it, computed without rocwidget.

`STUDY` lacks an age in four rows; `USED` are the others, and `NEW` is a second table. Functions take the outcome
as booleans, and scores that rise with the evidence for a case.
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score, roc_curve
from statsmodels.stats.multitest import multipletests

Z = stats.norm.ppf(0.975)
FORMULA, SMALL_FORMULA = "sepsis ~ crp + age + sex + stage", "sepsis ~ age + sex"
LABELS = {"crp": "CRP", "age": "Age", "sex": "Sex", "stage": "Stage", "lactate": "Lactate", "site": "Site"}
HORIZON = 40


def _simulate(n, seed, intercept):
    generator = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "crp": np.round(generator.gamma(4, 9, n)),
            "age": np.round(generator.normal(60, 11, n)),
            "sex": generator.choice(["female", "male"], n, p=[0.42, 0.58]),
            "stage": generator.choice(["early", "late", "middle"], n, p=[0.5, 0.2, 0.3]),
            "site": generator.choice(["east", "north", "west"], n),
        }
    )
    log_odds = 0.05 * (table.crp - 36) + 0.04 * (table.age - 60) + 0.7 * (table.sex == "male") + (table.stage == "late")
    is_case = intercept + log_odds + generator.logistic(size=n) > 0
    event, censoring = generator.exponential(70 / np.exp(0.6 * log_odds)), generator.uniform(5, 150, n)
    return table.assign(
        sepsis=np.where(is_case, "yes", "no"),
        lactate=np.round(generator.gamma(5, 0.4, n) + 0.4 * is_case, 1),
        score=np.round(expit(1.5 * log_odds + generator.normal(size=n) - 0.4), 3).clip(0.01, 0.99),
        days=np.minimum(event, censoring),
        status=np.where(event > censoring, "censored", generator.choice(["dead", "transplant"], n, p=[0.8, 0.2])),
    )


STUDY, NEW = _simulate(131, 4, -1.2), _simulate(73, 5, -1.8)
STUDY.loc[[3, 17, 58, 90], "age"] = np.nan
USED = STUDY.dropna()
Y, NEW_Y = (USED.sepsis == "yes").to_numpy(), (NEW.sepsis == "yes").to_numpy()


def fit(formula=FORMULA, data=USED):
    return smf.logit(formula, data.assign(sepsis=(data.sepsis == "yes").astype(int))).fit(disp=False, tol=1e-12)


def risks(formula=FORMULA, on=USED):
    return fit(formula).predict(on).to_numpy()


def held_out_risks(folds, formula=FORMULA):
    """Each row's risk from a fit to the other folds."""
    design, found = fit(formula).model.exog, np.empty(len(Y))
    for fold in np.unique(folds):
        kept = folds != fold
        found[~kept] = sm.Logit(Y[kept], design[kept]).fit(disp=False).predict(design[~kept])
    return found


def cross_validated(repeats, formula=FORMULA):
    """The AUC and the Brier score, for a list of each repeat's folds."""
    aucs, briers = [], []
    for folds in repeats:
        held_out = held_out_risks(folds, formula)
        aucs += [placements(Y[folds == fold], held_out[folds == fold])[0].mean() for fold in np.unique(folds)]
        briers.append(np.mean((held_out - Y) ** 2))
    return np.mean(aucs), np.mean(briers)


def placements(y, scores):
    wins = (np.sign(np.round(np.subtract.outer(scores[y], scores[~y]), 12)) + 1) / 2
    return wins.mean(axis=1), wins.mean(axis=0)


def _variance(of_cases, of_controls):
    return of_cases.var(ddof=1) / len(of_cases) + of_controls.var(ddof=1) / len(of_controls)


def auc(y, scores):
    """With its interval from DeLong's variance on the logit scale."""
    area = roc_auc_score(y, np.round(scores, 12))
    margin = Z * np.sqrt(_variance(*placements(y, scores))) / (area * (1 - area))
    return area, expit(logit(area) - margin), expit(logit(area) + margin)


def auc_difference(y, first, second):
    """The difference, its limits and DeLong's p."""
    cases, controls = (a - b for a, b in zip(placements(y, first), placements(y, second), strict=True))
    difference, error = cases.mean(), np.sqrt(_variance(cases, controls))
    return difference, difference - Z * error, difference + Z * error, 2 * stats.norm.sf(abs(difference / error))


def holm(p_values):
    return multipletests(p_values, method="holm")[1]


def mann_whitney(y, scores):
    return stats.mannwhitneyu(scores[y], scores[~y], method="asymptotic").pvalue


def corners(y, scores):
    """The curve's (1 - specificity, sensitivity), from everybody positive to nobody."""
    fpr, sensitivity, _ = roc_curve(y, np.round(scores, 12), drop_intermediate=False)
    return np.column_stack([fpr, sensitivity])[::-1]


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def at(cls, y, scores, cutoff):
        called = scores >= cutoff - 1e-12
        return cls(*(int(np.sum(a & b)) for a in (called, ~called) for b in (y, ~y)))

    @property
    def spot(self):
        return self.fp / (self.fp + self.tn), self.tp / (self.tp + self.fn)

    def rates(self):
        """Each with its 95% limits."""
        tp, fp, fn, tn = self
        return {
            "sensitivity": share(tp, tp + fn),
            "specificity": share(tn, tn + fp),
            "ppv": share(tp, tp + fp),
            "npv": share(tn, tn + fn),
            "accuracy": share(tp + tn, sum(self)),
            "lr_positive": likelihood_ratio(tp, tp + fn, fp, fp + tn),
            "lr_negative": likelihood_ratio(fn, tp + fn, tn, fp + tn),
        }

    def printed(self, rate):
        """As tables print it: rates in percent."""
        return np.multiply(self.rates()[rate], 1 if rate.startswith("lr_") else 100)


def share(hits, trials):
    return hits / trials, *stats.binomtest(hits, trials).proportion_ci()


def likelihood_ratio(cases, all_cases, controls, all_controls):
    ratio = cases / all_cases / (controls / all_controls)
    margin = Z * np.sqrt(1 / cases - 1 / all_cases + 1 / controls - 1 / all_controls)
    return ratio, ratio * np.exp(-margin), ratio * np.exp(margin)


def youden(y, scores):
    """The lowest of the best cutoffs."""
    return max(np.unique(scores), key=lambda at: round(np.subtract(*Counts.at(y, scores, at).spot[::-1]), 12))


def tail_means(y, scores, cutoff):
    """Of the cases and of the controls at or beyond the cutoff; past a class's highest score, that score."""
    return [own[own >= cutoff].mean() if own.max() >= cutoff else own.max() for own in (scores[y], scores[~y])]


def tmd(y, scores):
    """One for each of the `corners`."""
    return np.array([np.subtract(*tail_means(y, scores, at)) for at in [*np.unique(scores), np.inf]])


def itmd(y, scores):
    return np.mean([np.subtract(*tail_means(y, scores, np.nextafter(at, np.inf))) for at in scores[~y]])


def paired_rates(first_right, second_right):
    """The difference, Bonett and Price's limits, and the exact McNemar p."""
    gained, lost, n = np.sum(first_right & ~second_right), np.sum(~first_right & second_right), len(first_right)
    up, down = (gained + 1) / (n + 2), (lost + 1) / (n + 2)
    margin = Z * np.sqrt((up + down - (up - down) ** 2) / (n + 2))
    p_value = stats.binomtest(int(gained), int(gained + lost)).pvalue if gained + lost else 1.0
    return (gained - lost) / n, up - down - margin, up - down + margin, p_value


def calibration(y, predicted):
    """The Brier score, the slope and the intercept, each with its limits."""
    binomial, errors = sm.families.Binomial(), (predicted - y) ** 2
    line = sm.GLM(y, sm.add_constant(logit(predicted)), binomial).fit(tol=1e-12)
    shift = sm.GLM(y, np.ones(len(y)), binomial, offset=logit(predicted)).fit(tol=1e-12)
    brier = errors.mean() + np.array([0, -Z, Z]) * stats.sem(errors)
    return brier, (line.params[1], *line.conf_int()[1]), (shift.params[0], *shift.conf_int()[0])


def smooth_calibration(y, predicted, at):
    """The observed risk and its limits, by a natural spline with knots at three quantiles of the log-odds."""
    ascending = np.sort(logit(predicted))
    knots = ascending[(np.array([0.1, 0.5, 0.9]) * len(y)).astype(int)]
    spline = CubicSpline(knots, np.eye(3), bc_type="natural")

    def basis(x):
        inside = np.clip(x, knots[0], knots[-1])
        return spline(inside) + spline(inside, 1) * (x - inside)[:, None]

    fitted = sm.GLM(y, basis(logit(predicted)), sm.families.Binomial()).fit(tol=1e-12)
    return fitted.get_prediction(basis(logit(at))).summary_frame().iloc[:, [0, 2, 3]].to_numpy().T


def tenths(y, predicted):
    """The mean predicted and observed risk of each. Ties stay together."""
    starts = np.unique(np.sort(predicted)[np.arange(10) * len(y) // 10])
    groups = np.searchsorted(starts, predicted, side="right")
    return pd.DataFrame({"predicted": predicted, "observed": y}).groupby(groups).mean().to_numpy()


def net_benefit(y, predicted, threshold, prevalence=None):
    fpr, sensitivity = Counts.at(y, predicted, threshold).spot
    prevalence = prevalence or y.mean()
    return sensitivity * prevalence - fpr * (1 - prevalence) * threshold / (1 - threshold)


def treat_all(y, threshold, prevalence=None):
    return net_benefit(y, np.ones(len(y)), threshold, prevalence)


def incidence(table, until):
    """Of death, by Aalen and Johansen's estimator. No two times are equal."""
    surviving, risk = 1.0, 0.0
    for place, row in enumerate(table.sort_values("days").itertuples()):
        if row.days <= until and row.status != "censored":
            at_risk = len(table) - place
            risk += surviving / at_risk * (row.status == "dead")
            surviving *= 1 - 1 / at_risk
    return risk


def auc_at(table, scores, horizon):
    """With inverse-probability-of-censoring weights."""
    days, is_censored = table.days.to_numpy(), (table.status == "censored").to_numpy()
    at_risk = np.array([np.sum(days >= day) for day in days])
    uncensored = np.array([np.prod(1 - 1 / at_risk[is_censored & (days < min(day, horizon))]) for day in days])
    weights = np.where(is_censored & (days < horizon), 0, 1 / uncensored)
    return roc_auc_score((table.status == "dead") & (days <= horizon), scores, sample_weight=weights)


_NUMBER = re.compile(r"(< )?(?<![\w.])(−?\d[\d,]*(?:\.(\d+))?)")


def assert_shows(words, *values):
    """The text holds just these numbers, in this order, each right to its last printed digit."""
    found = _NUMBER.findall(words.replace("95% CI", "").replace("\u00a0", " "))
    assert len(found) == len(values), f"{words!r} should show {values}."
    for (is_bound, number, decimals), value in zip(found, values, strict=True):
        printed = float(number.replace("−", "-").replace(",", ""))
        is_right = value < printed if is_bound else abs(printed - value) <= 0.5001 * 10.0 ** -len(decimals)
        assert is_right, f"{words!r} shows {number} for {value}."


def assert_table(summary, rows):
    """`rows` maps each row's first cell to the numbers in all its other cells."""
    assert [row[0] for row in summary.rows] == list(rows)
    for row in summary.rows:
        assert len(row) == len(summary.header)
        assert_shows(" | ".join(row[1:]), *rows[row[0]])
