import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from samples import males, markers, simulated

import rocwidget as rw


def tail_mean(values, threshold):
    return values[values > threshold].mean() if (values > threshold).any() else values.max()


@given(markers())
def test_equals_its_definition(marker):
    y, x = marker
    curve, thresholds = rw.varoc(y, x), np.r_[-np.inf, np.unique(x)]
    tpm, fpm = (np.array([tail_mean(x[group], c) for c in thresholds]) for group in (y, ~y))
    tpf, fpf = (np.array([(x[group] > c).mean() for c in thresholds]) for group in (y, ~y))
    np.testing.assert_allclose(curve.table().T, [thresholds, tpf, fpf, tpm, fpm, tpm - fpm], atol=1e-9)

    # The integrand is constant between multiples of 1 / controls, so these midpoints are exact.
    grid = (np.arange(2 * (~y).sum()) + 0.5) / (2 * (~y).sum())
    heights = np.array([(tpm - fpm)[np.argmax(fpf <= t)] for t in grid])
    assert [curve.tmd_at(t) for t in grid] == approx(heights, abs=1e-9)
    assert curve.itmd == approx(heights.mean(), abs=1e-9)
    assert curve.partial_itmd((0, 0.5)) == approx(heights[grid < 0.5].mean() / 2, abs=1e-9)


@given(markers())
def test_a_lower_direction_turns_the_sign(marker):
    y, x = marker
    lower, negated = rw.varoc(y, x, direction="lower"), rw.varoc(y, -x)
    assert lower.tmd.tolist() == negated.tmd.tolist()
    assert lower.tpm.tolist() == (-negated.tpm).tolist()


def test_a_models_scales(penguins):
    model = males(penguins, "body_mass_g")
    marker = rw.varoc(penguins.sex, penguins.body_mass_g, "male")
    assert model.varoc.itmd == approx(rw.varoc(penguins.sex.dropna(), model.probability, "male").itmd)
    assert model.varoc_on("predictor").itmd == approx(marker.itmd)
    assert model.varoc_on("log-odds").itmd == approx(marker.itmd * model.coefficients.estimate.iloc[1])
    with pytest.raises(ValueError, match="one numeric predictor"):
        males(penguins, "body_mass_g + year").varoc_on("predictor")


def test_the_permutation_test_holds_its_level_on_a_skewed_marker():
    generator, y = np.random.default_rng(0), np.repeat([1, 0], [200, 20])
    trials = [rw.varoc(y, generator.lognormal(size=220)).test(resamples=99, seed=seed) for seed in range(400)]
    assert 0.025 <= np.mean([trial.p_value <= 0.05 for trial in trials]) <= 0.075
    assert rw.varoc(y, generator.normal(2 * y)).test().p_value < 0.01


def test_a_model_is_refitted_in_each_permutation():
    refitted, frozen = [], []
    for seed in range(30):
        data = simulated(100, [0] * 10, seed)
        model = rw.fit(data, "y ~ .")
        refitted.append(model.varoc.test(resamples=49).p_value)
        frozen.append(rw.varoc(data.y, model.probability).test(resamples=49).p_value)
    assert 0.35 < np.mean(refitted) < 0.65
    assert np.mean(frozen) < 0.15


def test_infinite_scores_have_no_mean():
    with pytest.raises(ValueError, match="1 infinite value"):
        rw.varoc([0, 1, 0, 1], [1, 2, 3, np.inf])
