import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from samples import BASE_SLOPE, HOSTILE, base, counts, fit, males, simulated, tables, tally
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import rocwidget as rw


def test_agrees_with_r(penguins):
    # m <- glm(y ~ body_mass_g + bill_depth_mm + species, binomial, d); ci.auc(d$y, fitted(m))
    model = fit(penguins, "body_mass_g", "bill_depth_mm", "species", outcome="sex", positive="male")
    table = model.coefficients
    assert list(table.index[3:]) == ["species[Chinstrap]", "species[Gentoo]"]
    assert table.estimate.tolist() == approx([-54.349632722, 0.0063203697, 1.69384243, -0.270768199, -2.895045273])
    assert table.std_error.tolist() == approx([6.559499611, 0.00092091222, 0.292584957, 0.50581625, 1.640232705])
    assert (model.n, model.method) == (333, "ml")
    assert (model.deviance, model.aic) == approx((161.0241081212, 171.0241081212))
    assert (model.roc.auc, *model.roc.auc_ci("delong")) == approx((0.96369047619, 0.94556928615, 0.98181166623))


def test_results_is_the_same_fit_in_statsmodels(penguins):
    model = males(penguins, "body_mass_g + species")
    assert np.exp(model.results.conf_int()).to_numpy() == approx(model.coefficients[["ci_low", "ci_high"]].to_numpy())
    assert model.p_value == model.roc.p_value == approx(model.results.llr_pvalue, rel=1e-5, abs=0)
    assert "species[Gentoo]" in str(model.results.summary())


def test_predict_keeps_every_row(penguins):
    model = males(penguins, "body_mass_g + species")
    predicted = model.predict(penguins.drop(columns="sex"))
    assert predicted.isna().equals(penguins.body_mass_g.isna())
    assert predicted[model.probability.index].equals(model.probability)
    assert model.predict(penguins.iloc[[200]]).iloc[0] == predicted[200]


def test_aliased_and_constant_terms_are_named():
    model = fit(base().assign(z=lambda d: 2 * d.x, same=5, word="a"), "x", "z", "same", "word")
    assert model.aliased == ["z", "same", "word"]
    assert model.coefficients.estimate.tolist() == approx([-2.6733796, BASE_SLOPE])
    assert model.coefficients.std_error.iloc[1] == approx(0.4322416)


def test_no_predictors_gives_the_diagonal():
    model = fit(base())
    assert (model.roc.auc, len(model.roc.table()), model.p_value, model.varoc.itmd) == (0.5, 2, 1, 0)


def test_a_slope_of_zero_orders_nobody():
    assert fit(pd.DataFrame({"x": [0.1, 0.2, 0.6, 0.3, 0.3, 0.3], "y": [1, 1, 1, 0, 0, 0]}), "x").roc.auc == 0.5


def test_saturated_probabilities_make_no_ties():
    data = simulated(400, [3]).assign(x0=lambda d: np.where(d.x0.abs() > 1.8, 100 * d.x0, d.x0))
    model = fit(data, "x0")
    assert model.probability.nunique() < 400 == len(model.roc.table()) - 1
    assert model.roc.auc == approx(roc_auc_score(data.y, data.x0))
    assert model.roc.table().cutoff.max() <= 1


def test_a_cutoff_among_saturated_probabilities_is_given_in_log_odds():
    data = pd.concat([simulated(6000, [4, 0]), pd.DataFrame({"x0": [20, 25, 30], "x1": 0, "y": [0, 1, 1]})])
    model = fit(data, "x0", "x1")
    point = model.roc.best("specificity", 1)
    assert model.rule(point).startswith("logit(probability) ≥ ")
    assert counts(model.evaluate(data, point).point)[:2] == counts(point)[:2] == (2, 0)


def test_equal_rows_get_equal_scores():
    for seed in range(40):
        data = simulated(203, [1] * 7, seed).gt(0).astype(int)
        model = rw.fit(data, "y ~ .")
        assert model.probability.groupby([data[name] for name in model.predictors]).nunique().max() == 1


@given(tables(), st.sampled_from([1e-9, -3, 1e9]), st.sampled_from([0, 1e9]))
def test_order_spelling_dtype_units_and_origins_change_nothing(data, unit, origin):
    model = fit(data, "a", "b", "g")
    changed = data.assign(
        a=data.a * unit,
        b=(data.b + origin).astype("Int64"),
        g=data.g.map({"p": "z", "q": " b", "r": "A"}).astype("category"),
        y=data.y.map({0: "No", 1: "Yes"}),
    )
    other = fit(changed.sample(frac=1, random_state=0), "a", "b", "g")
    assert other.method == model.method
    assert other.probability.sort_index().to_numpy() == approx(model.probability.to_numpy(), abs=1e-6)
    assert (other.roc.auc, other.deviance, other.p_value) == approx(
        (model.roc.auc, model.deviance, model.p_value), abs=1e-6
    )
    assert counts(other.roc.best()) == counts(model.roc.best())


@given(tables())
def test_the_printed_equation_and_cutoff_reproduce_the_table(data):
    model = fit(data, "a", "b", "g")
    values = {"a": data.a, "b": data.b} | {f"g[{level}]": data.g == level for level in "pqr"}
    for cutoff in model.roc.table().cutoff.dropna():
        point = model.roc.at(cutoff)
        printed, intercept, rest = re.fullmatch(
            r"probability ≥ (\S+), where .* = (\S+)(.*)", model.rule(point)
        ).groups()
        terms = re.findall(r"([-+]) (\S+) × (\S+)", rest)
        log_odds = np.full(len(data), float(intercept)) + sum(float(s + size) * values[name] for s, size, name in terms)
        # Within this of 1, neighbouring probabilities have no number between them.
        if cutoff < 1 - 1e-9:
            assert tally(expit(log_odds) >= float(printed), data.y) == counts(point)
            assert tally(model.probability >= float(printed), data.y) == counts(point)


@given(tables())
def test_one_predictor_has_a_rule_in_its_own_units(data):
    model = fit(data, "a")
    assume(model.roc.auc != 0.5)
    _, relation, value = model.rule().split()
    assert float(value) in data.a.to_numpy()
    assert relation == ("≥" if model.coefficients.estimate.iloc[1] > 0 else "≤")
    assert tally(data.a >= float(value) if relation == "≥" else data.a <= float(value), data.y) == counts(
        model.roc.best()
    )


def test_rounding_never_moves_a_cutoff_past_a_tie():
    vessels = [0] * 12 + [1] * 9 + [2] * 6
    data = pd.DataFrame({"x": vessels, "y": [1] * 3 + [0] * 9 + [1] * 6 + [0] * 3 + [1] * 4 + [0] * 2})
    model = fit(data, "x")
    point = model.roc.best()
    assert round(point.cutoff, 2) > point.cutoff
    assert tally(model.probability >= float(point.cutoff_text), data.y) == counts(point) == (10, 5, 3, 9)


def test_one_category_has_a_rule_in_its_levels():
    assert fit(base(g=list("aabacbbc")), "g").rule() == "g is b or c"


def test_a_point_of_another_curve_is_refused(penguins):
    with pytest.raises(ValueError, match="another curve"):
        males(penguins, "year").rule(males(penguins, "body_mass_g").roc.best())
    with pytest.raises(ValueError, match="another curve"):
        males(penguins, "body_mass_g").rule(rw.roc(penguins.sex, penguins.body_mass_g / 7000, "male").best())


def test_a_model_survives_pickling(penguins):
    model = males(penguins, "bs(body_mass_g, df=4) + species")
    assert pickle.loads(pickle.dumps(model)).predict(penguins).equals(model.predict(penguins))


def test_results_display_as_text_and_as_escaped_html():
    data = simulated(60, [1, 1]).rename(columns={"x0": HOSTILE[0]})
    model, small = rw.fit(data, "y ~ ."), fit(data, "x1")
    named = [
        model,
        model.roc,
        model.varoc,
        model.calibration,
        model.evaluate(data),
        rw.step(model),
        rw.compare(model, small),
    ]
    for result in named:
        assert HOSTILE[0] in repr(result)
        assert "<img" not in result._repr_html_()
        assert "y = 1" in repr(result)
    for result in (model.roc.best(), model.validate(), model.roc.partial_auc((0, 0.2)), model.varoc.test(resamples=9)):
        assert "<table" in result._repr_html_()
