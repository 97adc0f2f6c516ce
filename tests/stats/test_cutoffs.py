from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from samples import BASE_Y, counts, markers
from scipy.stats import binomtest
from scipy.stats.contingency import relative_risk

import rocwidget as rw

# Each rule's loss, from the exact sensitivity and specificity and the sample's prevalence.
LOSSES = {
    ("youden", None, None): lambda se, sp, _: -se - sp,
    ("closest", None, None): lambda se, sp, _: (1 - se) ** 2 + (1 - sp) ** 2,
    ("cost", 3, None): lambda se, sp, share: 3 * share * (1 - se) + (1 - share) * (1 - sp),
    ("cost", 3, 0.1): lambda se, sp, _: 3 * (1 - se) + 9 * (1 - sp),
    ("sensitivity", 0.8, None): lambda se, sp, _: -sp if se >= Fraction(4, 5) else 1,
    ("specificity", 0.8, None): lambda se, sp, _: -se if sp >= Fraction(4, 5) else 1,
}


@pytest.mark.parametrize("rule", LOSSES)
@given(marker=markers())
def test_rules_equal_an_exhaustive_search(rule, marker):
    curve = rw.roc(*marker)

    def rank(row):
        se, sp = Fraction(row.tp, row.tp + row.fn), Fraction(row.tn, row.tn + row.fp)
        return LOSSES[rule](se, sp, Fraction(row.tp + row.fn, curve.n)), -se, -sp

    point = curve.best(*rule[:2], prevalence=rule[2])
    assert counts(point) == counts(min(curve.table().itertuples(), key=rank))
    assert counts(curve.at(float(point.cutoff_text))) == counts(point)


def test_tied_optima_take_the_most_sensitive_and_say_so():
    point = rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).best()
    assert (point.cutoff, point.tied_cutoffs) == (2, (4,))
    assert "2 cutoffs tie" in repr(point)


def test_intervals_agree_with_scipy(penguins):
    point = rw.roc(penguins.sex, penguins.body_mass_g, "male").best()
    (tp, fp, fn, tn), table = counts(point), point.table()
    shares = {"sensitivity": (tp, fn), "specificity": (tn, fp), "ppv": (tp, fp), "npv": (tn, fn)}
    for name, (hits, misses) in (shares | {"accuracy": (tp + tn, fp + fn)}).items():
        test = binomtest(hits, hits + misses)
        assert table.loc[name].tolist() == approx([test.statistic, *test.proportion_ci()])
    for name, (of_cases, of_controls) in {"lr_positive": (tp, fp), "lr_negative": (fn, tn)}.items():
        ratio = relative_risk(of_cases, tp + fn, of_controls, fp + tn)
        assert table.loc[name].tolist() == approx([ratio.relative_risk, *ratio.confidence_interval()])


def test_predictive_values_follow_bayes_rule():
    curve = rw.roc(BASE_Y, range(1, 9))
    point = curve.at(5, prevalence=0.1)
    assert (point.ppv, point.npv) == approx((0.075 / 0.3, 0.675 / 0.7))
    assert curve.table(prevalence=0.1).loc[4, ["ppv", "npv"]].tolist() == approx([point.ppv, point.npv])
    rates = point.table().loc[["ppv", "npv"]]
    assert ((rates.ci_low < rates.estimate) & (rates.estimate < rates.ci_high)).all()


def test_an_empty_denominator_is_a_dash():
    point = rw.roc(BASE_Y, range(1, 9)).at(100)
    assert np.isnan(point.ppv)
    assert point.spelled("ppv")[0] == "–"
