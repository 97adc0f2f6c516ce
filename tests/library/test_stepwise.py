from itertools import zip_longest

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from samples import base, fit, males, simulated, tables

import rocwidget as rw

BACKWARD = ["drop island", "drop year", "drop flipper_length_mm"]


@pytest.mark.parametrize(
    ("right", "options", "changes", "aic"),
    [
        # step(glm(y ~ ..., binomial, d)), with direction = and k = log(333)
        (".", {}, BACKWARD, 139.29759473),
        (".", {"criterion": "bic"}, BACKWARD, 139.29759473),
        (".", {"direction": "both"}, BACKWARD, 139.29759473),
        (
            ".",
            {"direction": "forward"},
            ["add body_mass_g", "add bill_depth_mm", "add bill_length_mm", "add species"],
            139.29759473,
        ),
        ("species * body_mass_g + year * bill_depth_mm", {}, ["drop year:bill_depth_mm", "drop year"], 166.98243956),
    ],
)
def test_agrees_with_r(penguins, right, options, changes, aic):
    result = rw.step(males(penguins, right), **options)
    assert result.path.change.tolist() == ["start", *changes]
    assert result.final.aic == approx(aic)


@given(tables())
def test_each_step_is_the_best_of_all_candidates(data):
    data = data.assign(c=np.sin(np.arange(len(data))), d=np.cos(data.a + np.arange(len(data))))
    kept = list("abgcd")
    path = rw.step(fit(data, *kept)).path
    for here, there in zip_longest(path.itertuples(), path.iloc[1:].itertuples()):
        best = min([fit(data, *(other for other in kept if other != name)).aic for name in kept], default=np.inf)
        if there is None:
            assert best > here.aic - 1e-6
        else:
            assert there.df == here.df or there.aic == approx(best, abs=1e-6)
            kept.remove(there.change.removeprefix("drop "))


def test_the_rows_stay_fixed_and_the_selection_is_remembered():
    data = simulated(200, [2, 0]).assign(x1=lambda d: d.x1.mask(d.index < 50))
    result = rw.step(rw.fit(data, "y ~ ."))
    assert (result.final.predictors, result.final.n) == (["x0"], 150)
    assert result.anova.loc["final", "p_value"] == approx(result.initial.coefficients.p_value.iloc[2], abs=0.01)
    assert "not adjusted for selection" in repr(result.final)
    assert "redoing the backward selection" in repr(result.final.validate(resamples=1))


def test_an_aliased_term_goes_first():
    assert rw.step(fit(base().assign(z=lambda d: 2 * d.x), "x", "z")).path.change.tolist() == ["start", "drop z"]
