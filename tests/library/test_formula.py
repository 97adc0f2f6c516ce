import numpy as np
import pytest
from pytest import approx
from samples import ODD_NAMES, fit, males, simulated

import rocwidget as rw
from rocwidget.data.terms import quoted


@pytest.mark.parametrize(
    ("right", "aic"),
    [
        # AIC(glm(y ~ ..., binomial, d)), with factor() for C()
        ("log(body_mass_g) * species", 216.64480251),
        ("bs(bill_depth_mm, df=5) + C(year)", 353.51223032),
        ("poly(flipper_length_mm, 2) + island:bill_depth_mm", 248.97096104),
    ],
)
def test_agrees_with_r(penguins, right, aic):
    assert males(penguins, right).aic == approx(aic)


def test_a_dot_is_every_other_column(penguins):
    assert males(penguins, ". - year - island").predictors == list(penguins.columns.drop(["sex", "year", "island"]))


@pytest.mark.parametrize(
    "right",
    ["scale(sqrt(body_mass_g))", "cr(body_mass_g, df=4)", "bs(body_mass_g, df=4):species", "I(body_mass_g > 4000)"],
)
def test_transforms_skip_missing_rows_and_are_frozen_for_new_data(penguins, right):
    model = males(penguins.set_axis([0] * len(penguins)), right)
    assert model.n == 333
    assert model.predict(penguins.dropna().tail(5)).to_numpy() == approx(model.probability.tail(5).to_numpy())


@pytest.mark.parametrize("term", ["I(year - year.mean())", "I(year > year.median())", "I(year / np.std(year))"])
def test_a_statistic_of_the_column_is_never_recomputed_on_new_data(penguins, term):
    with pytest.raises(ValueError, match="statistic of its whole column"):
        males(penguins, term).predict(penguins.head())


def test_a_spline_says_how_to_reach_beyond_its_range(penguins):
    new = {"body_mass_g": 9000}
    with pytest.raises(ValueError, match="outside the fitted range"):
        males(penguins, "bs(body_mass_g, df=4)").predict(new)
    assert males(penguins, "bs(body_mass_g, df=4, extrapolation='extend')").predict(new).notna().all()


def test_a_reference_level_can_be_chosen(penguins):
    names = males(penguins, "C(species, contr.treatment('Gentoo'))").coefficients.index
    assert [name.rpartition("[")[2] for name in names[1:]] == ["Adelie]", "Chinstrap]"]


@pytest.mark.parametrize("name", [*ODD_NAMES, "키", "np", "df", "__import__('os').abort()"])
def test_any_name_is_data(name):
    plain = simulated(60, [1, 0.5])
    data = plain.rename(columns={"x0": name})
    assert fit(data, name).aic == approx(fit(plain, "x0").aic)
    for odd, usual in [
        (".", "."),
        (".^2", ".^2"),
        (f"np.exp({quoted(name)}) + bs(x1, df=3)", "exp(x0) + bs(x1, df=3)"),
    ]:
        assert rw.fit(data, f"y ~ {odd}").aic == approx(rw.fit(plain, f"y ~ {usual}").aic)


def test_the_callers_variables_are_out_of_reach():
    secret = np.arange(60)  # noqa: F841
    with pytest.raises(ValueError, match="no column 'secret'"):
        rw.fit(simulated(60, [1]), "y ~ x0 + secret")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y", "outcome ~ a"),
        ("y ~ x0 +", "Cannot read"),
        ("y ~ x0 - 1", "intercept"),
        ("y + x0 ~ x1", "one column"),
        ("y ~ x0 | x1", r"no '\|'"),
        ("y ~ log(x0)", r"log\(x0\) is infinite or undefined in \d+ rows"),
        ("y ~ lgo(x0)", "lgo"),
        ("y ~ x0:y", "cannot also be a predictor"),
    ],
)
def test_a_bad_formula_names_its_cause(formula, cause):
    with pytest.raises(ValueError, match=cause):
        rw.fit(simulated(60, [1, 1]), formula)
