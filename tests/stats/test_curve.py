import math

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from samples import BASE_Y, counts, markers, tally
from scipy import stats
from sklearn.metrics import roc_auc_score, roc_curve

import rocwidget as rw


@pytest.fixture
def mass(penguins):
    return rw.roc(penguins.sex, penguins.body_mass_g, "male")


def test_agrees_with_proc(mass):
    # r <- roc(d$y, d$body_mass_g); ci.auc(r); var(r); wilcox.test(body_mass_g ~ y, d, exact = FALSE)
    assert (mass.n, mass.auc, mass.auc_variance) == approx((333, 0.75200216450, 0.00069727584056))
    assert mass.auc_ci("delong") == approx((0.70024739247, 0.80375693654))
    assert mass.p_value == approx(1.8133343032e-15, abs=0, rel=1e-6)
    # coords(r, "best"), and with best.method = "closest.topleft"
    assert counts(mass.best())[:2] == (148, 72)
    assert counts(mass.best("closest"))[:2] == (132, 62)


def test_partial_auc_agrees_with_proc(mass):
    # auc(r, partial.auc = c(0.95, 0.7), partial.auc.focus = "sp" or "se", partial.auc.correct = FALSE or TRUE)
    by_fpr, by_sensitivity = mass.partial_auc((0.05, 0.3)), mass.partial_auc(sensitivity=(0.7, 0.95))
    assert (float(by_fpr), by_fpr.standardized) == approx((0.097646103896, 0.63065722157))
    assert (by_sensitivity.area, by_sensitivity.standardized) == approx((0.14225450938, 0.73879881062))
    assert mass.partial_auc((0, 1)).ci() == approx(mass.auc_ci("bootstrap"))


def test_bootstrap_agrees_with_proc(mass):
    # ci.auc(r, method = "bootstrap", boot.n = 10000)
    assert mass.auc_ci("bootstrap", resamples=10_000) == approx((0.6985, 0.8022), abs=0.003)


def test_bootstrap_of_heavy_ties_agrees_with_delong():
    generator = np.random.default_rng(0)
    y = generator.random(5000) < 0.4
    curve = rw.roc(y, generator.binomial(3, 0.4 + 0.2 * y))
    assert curve.auc_ci("bootstrap") == approx(curve.auc_ci(), abs=0.0015)


def test_band_agrees_with_a_plain_bootstrap(penguins):
    data, generator = penguins.dropna(), np.random.default_rng(0)
    cases, controls = (data.bill_depth_mm[data.sex == sex].to_numpy() for sex in ("male", "female"))
    y, heights = np.repeat([1, 0], [len(cases), len(controls)]), []
    for _ in range(600):
        drawn = np.concatenate([generator.choice(group, len(group)) for group in (cases, controls)])
        heights.append(np.interp(0.3, *roc_curve(y, drawn)[:2]))
    row = rw.roc(data.sex, data.bill_depth_mm, "male").band().iloc[30]
    assert (row.ci_low, row.ci_high) == approx(np.quantile(heights, [0.025, 0.975]), abs=0.02)


@given(markers())
def test_curve_equals_brute_force(marker):
    y, x = marker
    curve = rw.roc(y, x)
    wins = (x[y, None] > x[~y]) + 0.5 * (x[y, None] == x[~y])
    assert curve.auc == approx(roc_auc_score(y, x))
    assert curve.auc_variance == approx(wins.mean(1).var(ddof=1) / y.sum() + wins.mean(0).var(ddof=1) / (~y).sum())
    table = curve.table()
    assert table.cutoff.tolist() == [*np.unique(x), math.inf]
    assert all(counts(row) == tally(x >= row.cutoff, y) for row in table.itertuples())
    if np.ptp(x):
        assert curve.p_value == approx(stats.mannwhitneyu(x[y], x[~y], method="asymptotic").pvalue)


@given(markers())
def test_order_and_increasing_transforms_change_nothing(marker):
    y, x = marker
    order = np.random.default_rng(0).permutation(len(y))
    changed = rw.roc(y[order], np.exp(stats.rankdata(x))[order])
    assert changed.table().drop(columns="cutoff").equals(rw.roc(y, x).table().drop(columns="cutoff"))
    assert changed.auc_ci() == rw.roc(y, x).auc_ci()


@given(markers())
def test_swapping_the_classes_mirrors_the_curve(marker):
    curve, swapped = rw.roc(*marker), rw.roc(*marker, positive=False)
    assert swapped.auc == approx(1 - curve.auc)
    assert swapped.table().sensitivity.equals(curve.table().fpr)
    assert rw.roc(*marker, direction="lower").auc == approx(swapped.auc)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@given(marker=markers())
def test_a_printed_cutoff_reproduces_its_table(direction, marker):
    y, x = marker
    curve = rw.roc(y, x, direction=direction)
    for cutoff in x:
        point = curve.at(cutoff)
        printed = float(point.cutoff_text)
        assert counts(point) == tally(x >= printed if direction == "higher" else x <= printed, y)


@pytest.mark.parametrize(
    ("y", "x", "auc"),
    [
        pytest.param([0, 0, 0, 1, 1, 1], [6, 5, 3, 4, 2, 1], 1 / 9, id="the direction is never guessed"),
        pytest.param([0, 0, 0, 1, 1, 1], [1, 2, 2, 2, 2, 3], 7 / 9, id="ties count half"),
        pytest.param([0, 0, 1, 1], [1e-12, 2e-12, 3e-12, 4e-12], 1, id="small scores stay apart"),
        pytest.param([0, 0, 1, 1], [-math.inf, 2, 1, math.inf], 0.75, id="infinite scores have ranks"),
    ],
)
def test_small_cases(y, x, auc):
    assert rw.roc(y, x).auc == approx(auc)
    assert rw.roc(y[::-1], x[::-1]).auc == approx(auc)


def test_a_score_at_the_cutoff_is_positive():
    point = rw.roc(BASE_Y, range(1, 9)).at(5)
    assert (point.sensitivity, point.specificity) == (0.75, 0.75)


def test_one_case_has_no_interval():
    curve = rw.roc([0, 0, 0, 1], [1, 2, 4, 3])
    assert curve.auc == approx(2 / 3)
    assert np.isnan([curve.auc_ci(), curve.auc_ci("bootstrap")]).all()
    assert "not estimable" in repr(curve)


@pytest.mark.parametrize("method", ["delong", "bootstrap"])
def test_a_perfect_marker_has_newcombes_interval(method):
    y = [0] * 12 + [1] * 8
    low, high = rw.roc(y, range(20)).auc_ci(method)
    variance = low * (1 - low) * (1 + 9 * ((1 - low) / (2 - low) + low / (1 + low))) / 96
    assert (high, 1 - low) == approx((1, stats.norm.ppf(0.975) * math.sqrt(variance)))
    assert 0.5 < low < 0.9
    assert rw.roc(y, range(20), direction="lower").auc_ci(method) == approx((0, 1 - low))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda curve: curve.auc_ci("bootsrap"), "Did you mean 'bootstrap'"),
        (lambda curve: curve.auc_ci(level=95), "such as 0.95"),
        (lambda curve: curve.auc_ci("bootstrap", resamples=0), "from 1 to 1,000,000"),
        (lambda curve: curve.auc_ci("bootstrap", resamples=10**9), "from 1 to 1,000,000"),
        (lambda curve: curve.partial_auc((0.3, 0.1)), r"\(low, high\)"),
        (lambda curve: curve.partial_auc(), "one range"),
        (lambda curve: curve.at(math.nan), "must be a number"),
        (lambda curve: curve.at(1, prevalence=5), "0.05 for 5%"),
        (lambda curve: curve.best("sensitivity", 95), "0.95 for 95%"),
    ],
)
def test_bad_arguments_name_their_cause(mass, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(mass)
