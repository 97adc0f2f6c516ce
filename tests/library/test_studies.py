"""Weights, groups, follow-up, imputation and penalties, against R and brute force.

In the R calls, `d` is `cohort(400, [1, 0.5, 0], shared=0.5)`, and `s` is `svydesign(~id, weights = ~w, data = d)`.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import FOLLOW_UP, cohort, counts, fit, simulated, with_gaps
from scipy import stats
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import rocwidget as rw


@pytest.fixture
def d():
    return cohort(400, [1, 0.5, 0], shared=0.5)


def followed(data, score, **options):
    return rw.roc(data.status, score, **FOLLOW_UP | {"time": data.time} | options)


def censoring_weights(data, horizon=5, weights=None):
    """The Kaplan-Meier curve of censoring, one time after another."""
    weights = pd.Series(1.0, data.index) if weights is None else weights
    is_lost, chance = data.status == "censored", pd.Series(1.0, data.index)
    for time in data.time[is_lost & (data.time < horizon)].unique():
        lost = weights[is_lost & (data.time == time)].sum()
        chance[data.time > time] *= 1 - lost / (lost + weights[data.time > time].sum())
    return (weights / chance).mask(is_lost & (data.time < horizon), 0)


def test_a_weighted_clustered_fit_agrees_with_survey(d):
    # m <- svyglm(y ~ x0 + x1 + factor(site), s, family = quasibinomial); regTermTest(m, ~factor(site))
    model = rw.fit(d, "y ~ x0 + x1 + C(site)", weights="w", groups="id")
    table, site = model.coefficients, model.anova.loc["C(site)"]
    assert table.estimate.tolist() == approx([0.0980003, 1.088723, 0.4457144, -0.1783297, -0.3929622, -0.7566172])
    assert table.std_error.tolist() == approx([0.2726305, 0.1664228, 0.1498779, 0.3823293, 0.3826196, 0.3626249])
    assert site.statistic / 3 == approx(1.740849792)
    assert site.p_value == approx(stats.f.sf(site.statistic * 197 / (3 * 199), 3, 197))


def test_weighted_rates_agree_with_survey(d):
    # svyciprop(~I(x0 >= 0.2), subset(s, y == 1), method = "beta"), and likewise
    point = rw.roc(d.y, d.x0, weights=d.w, groups=d.id).at(0.2)
    table = point.table()
    assert table.loc["sensitivity"].tolist() == approx([0.5783276856, 0.4901267164, 0.6629961303])
    assert table.loc["specificity"].tolist() == approx([0.7893517490, 0.7204282396, 0.8479405298])
    assert table.loc["ppv"].tolist() == approx([0.6815259657, 0.5907867066, 0.7631577276])
    assert tuple(point.row_counts.values()) == counts(rw.roc(d.y, d.x0).at(0.2))


def test_the_aucs_variance_is_obuchowskis(d):
    cases, controls = d[d.y == 1], d[d.y == 0]
    wins = np.greater.outer(cases.x0.to_numpy(), controls.x0.to_numpy())
    auc = roc_auc_score(d.y, d.x0, sample_weight=d.w)
    a = (cases.w * (np.average(wins, 1, controls.w) - auc) / cases.w.sum()).groupby(cases.id).sum()
    b = (controls.w * (np.average(wins, 0, cases.w) - auc) / controls.w.sum()).groupby(controls.id).sum()
    variance = sum(len(of) / (len(of) - 1) * (of @ of) for of in (a, b)) + 2 * 200 / 199 * (a * b).sum()
    curve = rw.roc(d.y, d.x0, weights=d.w, groups=d.id)
    assert (curve.auc, curve.auc_variance) == approx((auc, variance))


def test_whole_weights_give_the_estimates_of_repeated_rows(d):
    d["w"] = d.w.astype(int)
    weighted, repeated = fit(d, "x0", "x1", weights="w"), fit(d.loc[d.index.repeat(d.w)], "x0", "x1")

    def estimates(model):
        point, benefit = model.roc.best(), model.decision_curve().net_benefit
        partial = model.roc.partial_auc((0, 0.3)).area
        return [
            *model.coefficients.estimate,
            *counts(point),
            model.varoc.itmd,
            model.calibration.brier,
            partial,
            *benefit,
        ]

    assert estimates(weighted) == approx(estimates(repeated))
    assert weighted.n == (d.w > 0).sum()


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("decimals", [0, 9])
def test_follow_up_weighs_by_the_chance_of_being_uncensored(d, is_weighted, decimals):
    d["time"] = d.time.round(decimals)
    sampling = d.w if is_weighted else None
    weights, is_case = censoring_weights(d, weights=sampling), (d.status == "event") & (d.time <= 5)
    curve = followed(d, d.x0, weights=sampling)
    assert curve.auc == approx(roc_auc_score(is_case, d.x0, sample_weight=weights))
    assert curve.at(0.2).sensitivity == approx(np.average(d.x0 >= 0.2, weights=weights * is_case))
    model = rw.fit(d, "status ~ x0", weights="w" if is_weighted else None, **FOLLOW_UP)
    by_hand = fit(d.assign(y=is_case, w=weights), "x0", weights="w")
    assert model.coefficients.estimate.tolist() == approx(by_hand.coefficients.estimate.tolist())


def test_follow_up_agrees_with_risk_regression(d):
    # Score(list(plogis(d$x0), plogis(d$x1)), Hist(time, k) ~ 1, d, times = 5, cause = 1), where k is this code
    k = d.status.map({"censored": 0, "event": 1, "other": 2})
    first, second = (rw.risk(k, expit(x), 1, time=d.time, horizon=5, censored=0) for x in (d.x0, d.x1))
    assert (first.auc, second.auc, first.brier) == approx((0.7477500216, 0.5860240330, 0.2044587571))
    # Score also allows for the censoring weights' being estimated.
    assert np.sqrt(first.roc.auc_variance) == approx(0.02803147396, rel=0.01)
    assert rw.compare(first, second).z == approx(0.1617259886 / 0.04365870973, rel=0.01)


def test_event_curves_agree_with_survival(d):
    # summary(survfit(Surv(time, factor(status)) ~ I(x0 >= 0.2), d, weights = w), times = 5)$pstate
    curve = followed(d, d.x0, weights=d.w)
    at_horizon = curve.event_curves(curve.at(0.2)).query("time <= 5").iloc[-1]
    assert (at_horizon.negative, at_horizon.positive) == approx((0.269780861, 0.663842443))


def test_censoring_weights_are_estimated_again_for_each_horizon_subgroup_and_table(d):
    curve, alone = followed(d, d.x0), [followed(part, part.x0).auc for _, part in d.groupby("site")]
    assert curve.by(d.site).table().auc.tolist() == approx(alone)
    assert curve.validate(leave_out=d.site).by_group.auc.tolist() == approx(alone)
    assert curve.evaluate(d[d.site == 0]).auc == approx(alone[0])
    assert curve.auc_over_time([2, 4]).auc.tolist() == approx([followed(d, d.x0, horizon=h).auc for h in (2, 4)])


def test_survivors_at_the_horizon_are_controls(d):
    d = d.assign(time=np.where(d.y == 1, 10, 28))
    assert rw.roc(d.y, d.x0, time=d.time, horizon=28).auc == approx(rw.roc(d.y, d.x0).auc)


@pytest.mark.parametrize(
    ("penalty", "expected"),
    [
        # glmnet(as.matrix(d[1:3]), d$y, "binomial", weights = d$w, alpha = 0 or 1, lambda = 0.03, thresh = 1e-14)
        ("ridge", [-0.2393974592, 0.8804280617, 0.3096674620, -0.1376543458]),
        ("lasso", [-0.20792978733, 0.84080276346, 0.20383079356, -0.02441295268]),
    ],
)
def test_penalties_agree_with_glmnet(d, penalty, expected):
    table = fit(d, "x0", "x1", "x2", weights="w", penalty=penalty, strength=0.03).coefficients
    assert table.estimate.tolist() == approx(expected, abs=1e-6)
    assert table.p_value.isna().all()


def test_firths_fit_on_request_adds_a_half_to_each_cell():
    data = pd.DataFrame({"g": [0] * 10 + [1] * 10, "y": [1] + [0] * 9 + [1] * 6 + [0] * 4})
    model = fit(data, "g", penalty="firth")
    assert (model.method, model.separated_by) == ("firth", [])
    assert model.coefficients.odds_ratio.tolist() == approx([1.5 / 9.5, 6.5 / 4.5 / (1.5 / 9.5)])


def test_the_best_few_are_those_with_the_best_aucs():
    data = simulated(80, [0] * 300).copy()
    merits = data.drop(columns="y").apply(lambda x: abs(stats.mannwhitneyu(x[data.y == 1], x[data.y == 0])[1]))
    model = rw.fit(data, "y ~ .", top=4)
    assert set(model.predictors) == set(merits.nsmallest(4).index)
    assert model.aic == approx(fit(data, *model.predictors).aic)
    assert model.predict(data[model.predictors]).equals(model.probability)


def test_imputation_agrees_with_mice(d):
    # pool(with(mice(<d with these gaps>[1:4], 200, method = "norm", seed = 1), glm(y ~ x0 + x1 + x2, binomial)))
    table = fit(with_gaps(d, ["x0", "x1"], 0.25), "x0", "x1", "x2", missing="impute", imputations=200).coefficients
    assert table.estimate.tolist() == approx([-0.2043534, 1.0629035, 0.6334252, -0.1274845], abs=0.03)
    assert table.std_error.tolist() == approx([0.1211970, 0.1613891, 0.1658846, 0.1140160], rel=0.06)


def test_an_imputed_score_does_not_know_the_outcome(d):
    data = with_gaps(d, ["x0", "x1"], 0.25)
    model = fit(data, "x0", "x1", "x2", missing="impute")
    assert model.n == sum(counts(model.roc.best())) == 400
    assert model.predict(data.drop(columns="y")).to_numpy() == approx(model.probability.to_numpy())
    assert "missing predictor" in model.rule()


def test_a_models_only_predictor_is_never_imputed(d):
    data = with_gaps(d, ["x0"])
    model = fit(data, "x0", missing="impute")
    assert (model.n, model.roc.auc) == (data.x0.count(), rw.roc(data.y, data.x0).auc)
    assert "never imputed" in " ".join(model.notes)


def test_whole_terms_are_tested_as_in_r(d):
    # drop1(glm(y ~ x0 + x1 + factor(site), binomial, d), test = "LRT")
    table = rw.fit(d, "y ~ x0 + x1 + C(site)").anova
    assert (table.df.tolist(), table.statistic.tolist()) == ([1, 1, 3], approx([79.56727076, 13.9354291, 5.24204064]))
    assert table.p_value.iloc[2] == approx(0.1549078)


@pytest.mark.parametrize(("per", "spread"), [("sd", lambda x: x.std(ddof=1)), ("iqr", stats.iqr)])
def test_odds_ratios_per_spread_are_those_of_rescaled_predictors(d, per, spread):
    d = d.assign(crp=np.exp(d.x1), flag=d.x2 > 0)
    rescaled = d.assign(x0=d.x0 / spread(d.x0), x1=d.x1 / spread(d.x1))
    found, expected = rw.fit(d, "y ~ x0 + log(crp) + flag").odds_ratios(per), fit(rescaled, "x0", "x1", "flag")
    columns = ["odds_ratio", "ci_low", "ci_high", "p_value"]
    assert found[columns].to_numpy() == approx(expected.coefficients[columns].to_numpy()[1:])


def test_few_groups_give_estimates_only(d):
    model = fit(d, "x0", "x1", groups="site")
    assert model.coefficients.estimate.equals(fit(d, "x0", "x1").coefficients.estimate)
    roc = model.roc
    limits = [*roc.auc_ci(), *roc.auc_ci("bootstrap"), *roc.partial_auc((0, 0.5)).ci(resamples=5), model.p_value]
    assert np.isnan([*limits, *model.coefficients.ci_low, *roc.best().table().ci_low]).all()
    assert np.isnan(fit(d, "x0").validate(groups="site", resamples=1).auc_ci).all()
    assert "leave_out" in " ".join(model.notes)
    assert "run small" in " ".join(fit(d.assign(id=d.id % 20), "x0", groups="id").notes)


def test_the_studys_own_columns_are_not_predictors(d):
    data, study = d.drop(columns=["y", "site"]), {"weights": "w", "groups": "id", **FOLLOW_UP}
    assert rw.fit(data, "status ~ .", **study).predictors == ["x0", "x1", "x2"]
    assert sorted(rw.screen(data, "status", **study).index) == ["x0", "x1", "x2"]


def test_groups_may_be_several_columns(d):
    d = d.assign(stratum=d.id // 10, unit=(d.id % 10).astype(str))
    assert fit(d, "x0", groups=["stratum", "unit"]).coefficients.to_numpy() == approx(
        fit(d, "x0", groups="id").coefficients.to_numpy()
    )
    assert rw.roc(d.y, d.x0, groups=d[["stratum", "unit"]]).auc_ci() == approx(rw.roc(d.y, d.x0, groups=d.id).auc_ci())


def test_the_notes_say_when_missing_values_lose_more_cases(d):
    data = d.assign(x1=d.x1.mask((d.y == 1) & (d.site == 0)))
    assert "lose" in " ".join(fit(data, "x1").notes)
    assert fit(with_gaps(d, ["x1"]), "x1").notes == []


def prognosis(data, right="x0", **options):
    return rw.fit(data, f"status ~ {right}", **FOLLOW_UP | options)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: prognosis(d.assign(time=d.time - 1)), "times in 'time' cannot be negative"),
        (lambda d: prognosis(d.assign(time=pd.Timestamp("2020"))), "'time' holds dates"),
        (lambda d: prognosis(d, horizon=50), "past the follow-up"),
        (lambda d: prognosis(d, horizon=1e-9), "Nobody has status = event"),
        (lambda d: prognosis(d, horizon=None), "both time="),
        (lambda d: prognosis(d, censored=None), "censored="),
        (lambda d: prognosis(d, censored="lost"), "not a value of 'status'"),
        (lambda d: prognosis(d, "x0 + log(time)"), "follow-up time 'time'"),
        (lambda d: fit(d, "x0", censored=0), "needs follow-up"),
        (lambda d: fit(d.assign(w=d.w - 1), "x0", weights="w"), "weights in 'w' cannot be negative"),
        (lambda d: fit(d.assign(w=0), "x0", weights="w"), r"no complete rows.*w \(400\)"),
        (lambda d: fit(d, "x0", weights="status"), "must be numbers"),
        (lambda d: fit(d.assign(x1=np.nan), "x0", "x1", missing="impute"), "'x1'.*nothing to impute from"),
        (lambda d: fit(d, "x0", imputations=5), "needs missing='impute'"),
        (lambda d: fit(d, "x0", strength=1), "needs penalty="),
        (lambda d: fit(d, "x0", penalty="lasso", strength=-1), "above 0"),
        (lambda d: fit(d, "x0", penalty="laso"), "Did you mean 'lasso'"),
        (lambda d: fit(d, "x0", top=0), "top must be a whole number"),
        (lambda d: fit(d, "x0", penalty="ridge").anova, "no valid tests"),
        (lambda d: fit(d, "x0").validate(seed=-1), "seed must be"),
        (lambda d: fit(d, "x0").validate(resamples=10**9), "1,000,000"),
        (lambda d: fit(d, "x0").validate(leave_out="site", resamples=3), "takes no method, resamples or groups"),
        (lambda d: fit(d, "x0").by("id"), "200 subgroups"),
        (lambda d: fit(d, "x0").event_curves(), "needs follow-up"),
        (lambda d: fit(d, "x0", weights="w").varoc.test(), "no weights"),
        (lambda d: rw.step(fit(d, "x0", weights="w"), "forward"), "backward only"),
        (lambda d: rw.compare(fit(d, "x0", weights="w"), fit(d, "x1")), "same weights"),
        (lambda d: rw.risk(d.y, 30 * d.w), "percentages"),
        (lambda d: rw.roc(d.y, d.x0).zones(1, -1), "wrong order"),
        (lambda d: rw.roc(d.y, d.x0).calibration, "gives no risks"),
        (lambda d: rw.roc(d.y, d.x0, name=3), "name is text"),
        (lambda d: rw.varoc(d.y, d.x0, wieghts=d.w), r"varoc\(\).*Did you mean 'weights'"),
        (lambda d: rw.fit(simulated(50, [0] * 30), "y ~ (.)**5"), "limit"),
    ],
)
def test_bad_input_names_its_cause(d, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(d)
