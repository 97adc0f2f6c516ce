"""What is printed is what is applied: cutoffs on every kind of scale, and equations."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from samples import counts, fit, simulated, tally
from scipy.special import expit

import rocwidget as rw

GRADES = ["none", "mild", "moderate", "severe"]


def patients(seed, n=40):
    generator = np.random.default_rng(seed)
    y = np.arange(n) % 2
    x = y + generator.normal(size=n)
    crp = np.exp(x).round(1)
    columns = {
        "y": y,
        "x": x,
        "recorded": x.round(1),
        "falling": (170 - 10 * x).round(),
        "tiny": x * 1e-9,
        "distant": x + 1e9,
        "other": generator.integers(5, size=n),
        "p": expit(x),
        "rounded_p": expit(3 * x).round(1),
        "grade": pd.Categorical.from_codes(np.r_[0:4, np.digitize(x[4:], [-0.3, 0.5, 1.3])], GRADES, ordered=True),
        "crp": np.where(crp < 0.5, "<0.5", crp.astype(object)),
    }
    return pd.DataFrame(columns)


def marker(name, direction="higher"):
    return lambda data: rw.roc(data.y, data[name], direction=direction)


def model(formula):
    return lambda data: rw.fit(data, f"y ~ {formula}")


CURVES = {
    **{f"marker {name}": marker(name) for name in ("x", "recorded", "tiny", "distant", "grade", "crp")},
    **{f"lower {name}": marker(name, "lower") for name in ("x", "falling", "grade", "crp")},
    **{f"model {name}": model(name) for name in ("x", "recorded", "falling", "tiny", "distant", "grade")},
    "two predictors": model("x + other"),
    "tied predictors": model("grade + other"),
    "risk": lambda data: rw.risk(data.y, data.p),
    "rounded risk": lambda data: rw.risk(data.y, data.rounded_p),
}


def computed(equation, data):
    """An equation's log-odds, worked out as a reader would."""
    source = equation.removeprefix("logit(probability) = ").replace("×", "*").replace("^", "**")
    source = re.sub(r"(?:C\((\w+)\)|(\w+))\[(\w+)\]", r"(\1\2.astype(str) == '\3')", source)
    functions = {"max": np.maximum, "log": np.log, "sqrt": np.sqrt, "exp": np.exp}
    return eval(source, functions, dict(data.items())) + np.zeros(len(data))


def called(rule, data):
    """Who is positive, from nothing but the printed rule."""
    condition, _, equation = rule.partition(", where ")
    if condition == "nobody" or condition.endswith("has any value"):
        return np.full(len(data), condition != "nobody")
    name, relation, value = condition.split(" ", 2)
    if relation == "is":
        return data[name].astype(str).isin(re.split(", | or ", value))
    if equation:
        values = computed(equation, data)
        values = expit(values) if name == "probability" else values
    else:
        values = (
            data[name].map(lambda cell: -np.inf if cell == "<0.5" else float(cell)) if name == "crp" else data[name]
        )
    limit = value if name == "grade" else float(value.replace("<0.5", "-inf"))
    return values >= limit if relation == "≥" else values <= limit


def rule_of(curve, point):
    return curve.rule(point) if isinstance(curve, rw.Model) else point.condition


@pytest.mark.parametrize("kind", CURVES)
@settings(max_examples=5)
@given(seed=st.integers(0, 2**31))
def test_every_row_of_the_table_can_be_reached_and_its_rule_is_applied_to_all_data(kind, seed):
    data, new = patients(seed), patients(seed + 1, 200)
    curve = CURVES[kind](data)
    for row in curve.roc.table()[:-1].itertuples():
        point = curve.roc.at(row.cutoff)
        rule = rule_of(curve, point)
        assert counts(point) == (row.tp, row.fp, row.fn, row.tn) == tally(called(rule, data), data.y)
        assert counts(curve.roc.at(point.cutoff)) == counts(point)
        if row.Index % 4 == 0:
            assert_applied(curve, point, new)


def assert_applied(curve, point, new):
    applied, rule = curve.evaluate(new, point).point, rule_of(curve, point)
    assert applied.condition == point.condition
    if "where" in rule:
        # An equation's digits are chosen for the fitted rows. New ones get the model's own risks.
        assert counts(applied) == tally(curve.predict(new) >= float(point.cutoff_text), new.y)
    else:
        assert counts(applied) == tally(called(rule, new), new.y)


@pytest.mark.parametrize("kind", CURVES)
@settings(max_examples=8)
@given(seed=st.integers(0, 2**31))
def test_a_chosen_cutoff_is_the_printed_one(kind, seed):
    data = patients(seed)
    curve = CURVES[kind](data)
    for rule in (("youden",), ("closest",), ("sensitivity", 1), ("specificity", 0.9), ("specificity", 1)):
        point = curve.roc.best(*rule)
        assert tally(called(rule_of(curve, point), data), data.y) == counts(point)
        assert_applied(curve, point, patients(seed + 1, 100))
        assert counts(rw.Point.at(curve.scores, point.cut.given)) == counts(point)
        # No number lies beyond a risk of 1.
        if not pd.isna(point.cutoff):
            assert counts(curve.roc.at(point.cutoff)) == counts(point)


@settings(max_examples=40)
@given(st.integers(0, 2**31), st.integers(1, 9999))
def test_a_typed_value_stays_as_typed(seed, digits):
    data, new, value, risk = patients(seed), patients(seed + 1, 200), digits / 2000 - 2, digits / 10_000
    value = round(value, 4)
    single, several = fit(data, "x"), fit(data, "x", "other")
    for curve, point in ((single, single.roc.at(value, scale="predictor")), (r := marker("x")(data), r.at(value))):
        assert float(point.condition.split()[-1]) == value
        assert_applied(curve, point, new)
    for curve in (single, several, rw.risk(data.y, data.p)):
        point = curve.roc.at(risk)
        assert point.cutoff == float(point.cutoff_text) == risk
        assert tally(called(rule_of(curve, point), data), data.y) == counts(point)
        assert_applied(curve, point, new)
    assert counts(single.roc.at(risk)) == tally(single.probability >= risk, data.y)


def test_every_value_of_a_marker_whose_risks_round_to_one_can_be_reached():
    generator = np.random.default_rng(0)
    y = np.arange(400) % 2
    data = pd.DataFrame({"y": y, "troponin": np.exp(generator.normal(2 + 4 * y, 1 + y)).round(1), "z": np.arange(400)})
    single, several = fit(data, "troponin"), fit(data, "troponin", "z")
    assert (single.probability == 1).sum() > 20
    for value in (1000, 5000):
        point = single.roc.at(value, scale="predictor")
        assert (point.condition, counts(point)) == (f"troponin ≥ {value}", tally(data.troponin >= value, y))
    for curve, column, scale in ((single, "predictor_value", "predictor"), (several, "log_odds", "log-odds")):
        table = curve.roc.table()[:-1]
        assert [curve.roc.at(value, scale=scale).tp for value in table[column]] == table.tp.tolist()


def test_scores_closer_than_the_solvers_error_keep_their_own_rows():
    data = simulated(50, [1, 1])
    data = pd.concat([data, data.assign(x0=data.x0 + 1e-10)])
    for curve in (fit(data, "x0").roc, fit(data, "x0", "x1").roc):
        assert [curve.at(cutoff).position for cutoff in curve.table().cutoff[:-1]] == list(range(100))


@pytest.mark.parametrize("right", ["g", "C(g)", "g + z"])
def test_a_risk_of_six_in_ten_reaches_a_cutoff_of_six_tenths(right):
    data = pd.DataFrame({"g": [0] * 10 + [1] * 10, "y": [1] + [0] * 9 + [1] * 6 + [0] * 4, "z": 1})
    fitted = rw.fit(data, f"y ~ {right}")
    assert counts(fitted.roc.at(0.6)) == (6, 4, 1, 9) == tally(called(fitted.rule(fitted.roc.at(0.6)), data), data.y)
    assert fitted.decision_curve([0.1, 0.6]).net_benefit.tolist() == [approx(7 / 20 - 13 / 20 / 9), 0]


def test_ordered_levels_are_cut_by_name_whatever_levels_are_unused():
    data = patients(0)
    for grade in (data.grade, data.grade.cat.set_categories(["nil", *GRADES, "fatal"])):
        point = rw.roc(data.y, grade).at("moderate")
        assert (point.condition, counts(point)) == ("grade ≥ moderate", tally(data.grade >= "moderate", data.y))


@pytest.mark.parametrize(
    "right",
    [
        "cr(age, df=3)",
        "cr(age, df=5) + g",
        "cr(age, df=3, constraints='center')",
        "bs(age, df=5)",
        "bs(age, df=4, degree=2) + bs(x, df=3, degree=1)",
        "bs(age, knots=[50, 60])",
        "cr(log(crp), df=3) * g",
        "cr(scale(age), df=3)",
        "cc(age, df=4)",
        "poly(age, 3) + poly(x, 2):g",
        "poly(age, 2, raw=True)",
        "poly(age - 50, degree=2)",
        "center(age) * scale(x)",
        "scale(log(crp)) + I(center(age) ** 2)",
        "center(age + x)",
        "scale(age, center=False) + np.sqrt(crp)",
        "g * C(k) + age",
        "g / age",
        "age:x + sqrt(crp) + I(x ** 2) + I(age / 10)",
        "{age + crp}:x",
        "I(age > 60) + x",
        "C(g, contr.treatment('b')) + x",
        "C(g, contr.sum) + x",
        "C(k, contr.poly) * x",
    ],
)
def test_an_equation_can_be_computed_as_printed(right):
    data, generator = simulated(200, [1]).rename(columns={"x0": "x"}), np.random.default_rng(1)
    data = data.assign(
        age=generator.integers(30, 90, 200),
        crp=generator.lognormal(size=200),
        g=generator.choice(list("abc"), 200),
        k=generator.integers(3, size=200),
    )
    fitted = rw.fit(data, f"y ~ {right}")
    for point in (fitted.roc.best(), fitted.roc.at(0.3), fitted.roc.best("specificity", 0.95)):
        equation = fitted.equation(point).replace("np.", "")
        assert expit(computed(equation, data)).to_numpy() == approx(fitted.probability.to_numpy(), abs=5e-3)
        assert tally(called(fitted.rule(point).replace("np.", ""), data), data.y) == counts(point)


def test_a_splines_basis_has_no_odds_ratios():
    fitted = rw.fit(simulated(200, [1, 1]), "y ~ cr(x0, df=3) + x1")
    assert fitted.coefficients.odds_ratio.notna().tolist() == [True, False, False, True]
    assert fitted.odds_ratios().index.tolist() == ["x1"]
