import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import fit, males, simulated

import rocwidget as rw


def curve(data, name):
    return rw.roc(data.sex, data[name], "male")


def test_paired_delong_agrees_with_proc(penguins):
    # roc.test(roc(d$y, d$body_mass_g), roc(d$y, d$bill_depth_mm))
    for other in (penguins, penguins.sample(frac=1, random_state=0)):
        result = rw.compare(curve(penguins, "body_mass_g"), curve(other, "bill_depth_mm"))
        assert (result.n, result.z, result.p_value) == approx((333, 0.598859275241, 0.549266730670))
        assert result.difference_ci == approx((-0.069611536614, 0.130866947869))


@pytest.mark.parametrize("renumber", [False, True])
def test_different_samples_are_unpaired(penguins, renumber):
    # roc.test(<Adelie>, <Gentoo>, paired = FALSE)
    samples = [penguins[penguins.species == name] for name in ("Adelie", "Gentoo")]
    result = rw.compare(
        *(curve(s.reset_index(drop=True) if renumber else s, "body_mass_g") for s in samples),
        paired=False if renumber else None,
    )
    assert not result.paired
    assert (result.z, result.p_value) == approx((-1.869949612839, 0.062775139659))


def test_nested_models_lead_with_the_likelihood_ratio(penguins):
    # anova(glm(y ~ body_mass_g + bill_depth_mm, binomial, d), glm(y ~ ... + species, binomial, d), test = "Chisq")
    large = males(penguins, "body_mass_g + bill_depth_mm + species")
    small = males(penguins.iloc[::-1], "bill_depth_mm + body_mass_g")
    for result in (rw.compare(large, small), rw.compare(small, large)):
        assert result.likelihood_ratio == approx((3.31369175101, 2, 0.19073964891))
        assert result.p_value == result.likelihood_ratio[2] != result.delong_p_value


def test_nesting_is_found_from_the_design(penguins):
    assert rw.compare(males(penguins, "year"), males(penguins, "C(year)")).likelihood_ratio[1] == 1


def test_models_of_different_size_are_labelled(penguins):
    first, second = males(penguins, "body_mass_g + year"), males(penguins, "bill_depth_mm")
    result = rw.compare(first, second)
    assert result.test == "cross-validated"
    assert result.p_value != result.delong_p_value
    assert "favours the larger" in repr(result)
    assert result.difference == result.cv_difference == first.validate().auc - second.validate().auc


def test_missing_values_do_not_break_the_pairing():
    data = pd.DataFrame({"a": [1, 2, None, 4, 7, 3, 5, 6, 8, 9], "b": [2, 1, 9, 6, 3, 4, None, 5, 7, 8]})
    data = data.assign(y=[0] * 5 + [1] * 5).set_axis([1] * 10)
    for result in (
        rw.compare(rw.roc(data.y, data.a), rw.roc(data.y, data.b)),
        rw.compare(fit(data, "a"), fit(data, "b")),
    ):
        row = result.table().iloc[0]
        assert (row.n, row.auc_a, row.auc_b, row.z) == approx((8, 0.8125, 0.875, -0.369275), abs=1e-6)
    assert "refitted" in repr(result)


def test_a_model_equals_itself(penguins):
    result = rw.compare(males(penguins, "year"), males(penguins, "year"))
    assert (result.difference, result.z, result.p_value) == (0, 0, 1)


def test_rows_are_never_matched_by_position_alone():
    data = simulated(50, [1, 1])
    shuffled = data.sample(frac=1, random_state=0)
    for other in (
        data[7:].reset_index(drop=True),
        shuffled.reset_index(drop=True),
        shuffled.set_axis(np.arange(50) // 2),
        data.assign(y=1 - data.y),
    ):
        with pytest.raises(ValueError, match="paired=False"):
            rw.compare(fit(data, "x0"), fit(other, "x1"))
        assert rw.compare(fit(data, "x0"), fit(other, "x1"), paired=False).n == 50 + len(other)
