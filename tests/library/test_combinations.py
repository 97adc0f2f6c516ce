"""Every option works with every other, or the pair is refused by name. None is ever ignored."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import FOLLOW_UP, cohort, counts, with_gaps

import rocwidget as rw

PREDICTORS = ["x0", "x1", "x2", "x3"]
DESIGNS = {
    "weights": {"weights": "w"},
    "groups": {"groups": "id"},
    "follow-up": {"outcome": "status", **FOLLOW_UP},
    "imputation": {"missing": "impute"},
}
METHODS = {
    "lasso": {"penalty": "lasso"},
    "ridge": {"penalty": "ridge"},
    "firth": {"penalty": "firth"},
    "top": {"top": 2},
    "stepwise": {},
}
OPTIONS = DESIGNS | METHODS
WORKING = [pair for pair in combinations(OPTIONS, 2) if pair[0] in DESIGNS]
# One keyword holds the three penalties, so no two of those can be asked for.
REFUSED = [pair for pair in combinations(METHODS, 2) if pair[1] in ("top", "stepwise")]
pairs = pytest.mark.parametrize("pair", WORKING, ids=" with ".join)


def fitted(data, *names, **more):
    options = {"outcome": "y", "predictors": PREDICTORS}
    for name in names:
        options |= OPTIONS[name]
    model = rw.fit(data, **options | more)
    return rw.step(model).final if "stepwise" in names else model


def patients(seed=0):
    return with_gaps(cohort(240, [1.2, 0.8, 0, 0], seed, shared=0.5), ["x0", "x1"], 0.1)


def estimates(model):
    return [*model.coefficients.estimate, model.roc.auc, model.varoc.itmd, model.calibration.brier]


def without_effect(data, design):
    """The table, changed so that the option has nothing to do."""
    return {
        "weights": data.assign(w=2.5),
        "groups": data.assign(id=np.arange(len(data))),
        "follow-up": data.assign(status=np.where(data.y, "event", "censored"), time=np.where(data.y, 1, 9)),
        "imputation": data.dropna(),
    }[design]


@pytest.mark.parametrize("pair", REFUSED, ids=" with ".join)
def test_two_ways_to_simplify_a_model_are_refused_by_name(pair):
    with pytest.raises(ValueError, match=r"Choose one|cannot be combined") as refusal:
        fitted(patients(), *pair)
    assert all(name in str(refusal.value).lower() for name in pair)


@pairs
def test_neither_option_is_ignored(pair):
    def figures(*names):
        model = fitted(patients(), *names)
        return model.roc.auc_ci(), model.coefficients.estimate.tolist()

    both = figures(*pair)
    assert all(both != figures(name) for name in pair)


@pairs
def test_an_option_with_nothing_to_do_leaves_the_other_as_it_was(pair):
    for idle, other in (pair, pair[::-1]):
        if idle in DESIGNS:
            data = without_effect(patients(), idle)
            both, alone = fitted(data, *pair), fitted(data, other)
            assert estimates(both) == approx(estimates(alone), abs=1e-7)
            assert both.roc.auc_ci() == approx(alone.roc.auc_ci(), abs=1e-4)


@pairs
def test_units_and_spelling_change_nothing(pair):
    data = patients()
    changed = data.assign(x0=1000 * data.x0 + 50, w=7 * data.w, id="p" + data.id.astype(str))
    first, second = fitted(data, *pair), fitted(changed, *pair)
    assert second.probability.to_numpy() == approx(first.probability.to_numpy(), abs=1e-6)
    assert second.validate(resamples=1).auc == approx(first.validate(resamples=1).auc)


@pytest.mark.parametrize("other", ["groups", "follow-up", "lasso", "ridge", "top"])
def test_whole_weights_act_as_repeated_rows(other):
    data = patients().assign(w=lambda d: d.w.round())
    options = {"strength": 0.03} if other in ("lasso", "ridge") else {}
    repeated = fitted(data.loc[data.index.repeat(data.w)], other, **options)
    assert estimates(fitted(data, "weights", other, **options)) == approx(estimates(repeated))


@pytest.mark.parametrize("other", ["weights", "follow-up", "lasso", "ridge", "top", "stepwise"])
def test_a_copy_of_each_row_within_its_group_adds_nothing(other):
    data = patients()
    once, twice = fitted(data, "groups", other), fitted(pd.concat([data, data]), "groups", other)
    assert (*estimates(twice), *twice.roc.auc_ci()) == approx((*estimates(once), *once.roc.auc_ci()), rel=1e-5)
    assert twice.coefficients.std_error.to_numpy() == approx(once.coefficients.std_error.to_numpy(), nan_ok=True)
    assert twice.validate(resamples=1).auc == approx(once.validate(resamples=1).auc)


@pairs
def test_all_that_follows_a_fit_takes_both_options(pair):
    data = patients()
    model = fitted(data, *pair)
    study = {"weights": data.w} if "weights" in pair else {}
    study |= {"groups": data.id} if "groups" in pair else {}
    study |= FOLLOW_UP | {"time": data.time} if "follow-up" in pair else {}
    outcome = data.status if "follow-up" in pair else data.y
    as_risk, point = rw.risk(outcome, model.probability.reindex(data.index), **study), model.roc.best()
    assert (as_risk.auc, as_risk.brier) == approx((model.roc.auc, model.calibration.brier))
    assert counts(as_risk.point) == approx(counts(point))
    assert as_risk.roc.zones().table().to_numpy() == approx(model.roc.zones().table().to_numpy(), nan_ok=True)
    assert as_risk.by(data.site).table().to_numpy() == approx(model.by("site").table().to_numpy(), nan_ok=True)
    assert rw.compare(point, as_risk.point).table().difference.tolist() == [0, 0]

    # A centre's model is the one that the other centres give, but for the draws of imputations and folds.
    table, alone = model.validate(leave_out="site").by_group, fitted(data[data.site != 0], *pair)
    kept = data[data.site == 0].loc[lambda d: d.index.isin(model.probability.index)]
    assert table.auc[0] == approx(alone.evaluate(kept).auc, abs=0.02)
    # Comparing takes a hundred refits, which is quick only where nothing is tuned or selected.
    if not model.scores.learner.is_tuned:
        assert rw.compare(model, rw.roc(outcome, data.x2, **study)).p_value < 0.01
    assert model.validate("bootstrap", resamples=10).auc == approx(model.validate(resamples=2).auc, abs=0.04)
