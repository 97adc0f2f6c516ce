import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import base, counts, fit, males, simulated, tally
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

import rocwidget as rw


def test_the_bootstrap_agrees_with_rms(penguins):
    # validate(lrm(y ~ bill_length_mm + flipper_length_mm + island, d, x = TRUE, y = TRUE), B = 3000)
    result = males(penguins, "bill_length_mm + flipper_length_mm + island").validate("bootstrap", resamples=1500)
    assert 2 * result.auc - 1 == approx(0.4255, abs=0.005)
    assert result.brier == approx(0.2222, abs=0.001)
    assert result.calibration_slope == approx(0.9303, abs=0.015)
    assert (result.table().optimism.drop("brier") > 0).all()


def test_cross_validation_agrees_with_scikit_learn():
    data = simulated(150, [1, 0.5, 0, 0, 0, 0])
    folds = RepeatedStratifiedKFold(n_repeats=30, random_state=0)
    result = rw.fit(data, "y ~ .").validate(resamples=100)
    for scoring, value in (("roc_auc", result.auc), ("neg_brier_score", -result.brier)):
        scores = cross_val_score(LogisticRegression(C=1e9), data.drop(columns="y"), data.y, cv=folds, scoring=scoring)
        assert value == approx(scores.mean(), abs=0.008)


def test_the_widgets_selection_is_validated_as_the_librarys(make_widget):
    data = simulated(100, [0] * 10)
    widget = make_widget(data, "y ~ .")
    widget.stepwise()
    assert widget.model.validate(resamples=2).auc == rw.step(rw.fit(data, "y ~ .")).final.validate(resamples=2).auc


def test_noise_scores_one_half_also_after_selection():
    apparent, plain, selected, youden = [], [], [], []
    for seed in range(100):
        data = simulated(100, [0] * 10, seed)
        model = rw.fit(data, "y ~ .")
        validation = rw.step(model).final.validate(resamples=2)
        apparent.append(model.roc.auc)
        plain.append(model.validate(resamples=2).auc)
        selected.append(validation.auc)
        youden.append(validation.sensitivity + validation.specificity - 1)
    assert np.mean(apparent) == approx(0.70, abs=0.03)
    assert (np.mean(plain), np.mean(selected)) == approx((0.5, 0.5), abs=0.03)
    assert np.mean(youden) == approx(0, abs=0.05)


@pytest.mark.parametrize("method", ["cv", "bootstrap"])
def test_a_subjects_rows_stay_together(method):
    subjects = simulated(60, [0] * 10).assign(subject=lambda d: d.index)
    data = pd.concat([subjects] * 5, ignore_index=True)
    model = rw.fit(data, "y ~ . - subject")
    grouped = model.validate(method, groups="subject")
    assert grouped.auc == approx(rw.fit(subjects, "y ~ . - subject").validate(method).auc, abs=0.03)
    assert grouped.auc < model.validate(method).auc - 0.05
    assert model.validate(method, groups=data.subject.iloc[::-1]).auc == grouped.auc


@pytest.mark.parametrize("method", ["cv", "bootstrap"])
def test_troubled_resamples_are_counted(method):
    data = simulated(40, [1]).assign(g=["rare"] + ["a", "b", "c"] * 13)
    result = fit(data, "x0", "g").validate(method)
    assert min(result.n_separated, result.n_lost_level) > 0
    assert len(result.cutoffs) == {"cv": 100, "bootstrap": 200}[method]
    assert "lacked a level" in repr(result)
    # A level that a resample lacks is not scored as the reference, so the coding makes no difference.
    assert fit(data.replace("rare", "A first"), "x0", "g").validate(method).brier == approx(result.brier)


def test_small_classes_get_fewer_folds():
    assert "3-fold" in fit(base(y=[0, 0, 1, 0, 1, 0, 0, 1]), "x").validate().description
    assert fit(base(y=[0, 0, 1, 0, 0, 0, 0, 1]), "x").validate("bootstrap").n_redrawn > 0
    with pytest.raises(ValueError, match="at least two rows with cases"):
        fit(base(y=[0, 0, 1, 0, 0, 0, 0, 0]), "x").validate()


def test_the_points_rule_is_repeated(penguins):
    model = males(penguins, "body_mass_g + bill_depth_mm")
    assert model.validate(point=model.roc.best("sensitivity", 0.98)).sensitivity == approx(0.975, abs=0.01)
    assert model.validate(point=model.roc.at(0.3)).cutoff_spread == approx((0.3, 0.3))


def test_new_data_agree_with_r(penguins):
    # e <- predict(glm(y ~ body_mass_g + bill_depth_mm, binomial, d[d$year < 2009, ]), new)
    # glm(new$y ~ e, binomial); glm(new$y ~ offset(e), binomial)
    model, new = males(penguins[penguins.year < 2009], "body_mass_g + bill_depth_mm"), penguins[penguins.year == 2009]
    result = model.evaluate(new)
    measures = result.n, result.auc, result.brier, result.calibration_slope, result.calibration_intercept
    assert measures == approx((117, 0.942723553477, 0.094821207466, 0.646563602643, 0.332402450282))
    new = new.dropna()
    assert counts(result.point) == tally(model.predict(new) >= float(model.roc.best().cutoff_text), new.sex == "male")
    assert result.point.condition == model.roc.best().condition
    assert result.table().eval("ci_low < estimate < ci_high").all()


def test_the_calibration_curve_finds_the_true_risk():
    model = fit(simulated(5000, [1]), "x0")
    new = simulated(40_000, [0.5], seed=1, intercept=-1)
    calibration, (intercept, slope) = model.evaluate(new).calibration, model.coefficients.estimate
    curve = calibration.table().query("0.1 < predicted < 0.9")
    x = (np.log(curve.predicted / (1 - curve.predicted)) - intercept) / slope
    assert curve.observed.to_numpy() == approx(expit(0.5 * x - 1).to_numpy(), abs=0.015)
    groups = calibration.groups()
    assert (groups.n.tolist(), groups.observed.mean()) == ([4000] * 10, approx(new.y.mean()))


@pytest.mark.parametrize(
    ("prevalence", "of_model", "of_all"),
    [
        # dcurves 1.1.7: dca(data, "y", ["p"], thresholds=[0.05, 0.25, 0.5, 0.9], prevalence=prevalence)
        (
            None,
            [0.4861703809, 0.4524524525, 0.3963963964, 0.2762762763],
            [0.4784257942, 0.3393393393, 0.009009009, -3.954954955],
        ),
        (0.2, [0.1777147414, 0.1415656566, 0.0912987013, 0.0436796537], [0.1578947368, -0.0666666667, -0.6, -7.0]),
    ],
)
def test_net_benefit_agrees_with_dcurves(penguins, prevalence, of_model, of_all):
    # dcurves takes the risks as they are given, at any prevalence.
    risks = rw.risk(penguins.sex, males(penguins, "body_mass_g + bill_depth_mm").predict(penguins), "male")
    curve = risks.decision_curve([0.05, 0.25, 0.5, 0.9], prevalence=prevalence)
    assert (curve.net_benefit.tolist(), curve.treat_all.tolist()) == (approx(of_model), approx(of_all))
