"""A pickle travels, so it holds no column that its result does not use."""

import pickle

import numpy as np
import pytest
from samples import FOLLOW_UP, cohort, with_gaps

import rocwidget as rw


def model(data, **options):
    return rw.fit(data, "y ~ x0 + x1", **options)


RESULTS = {
    "model": model,
    "spline": lambda data: rw.fit(data, "y ~ cr(x0, df=3) * x1"),
    "imputed": lambda data: model(data, missing="impute"),
    "lasso": lambda data: model(data, penalty="lasso"),
    "study": lambda data: rw.fit(data, "status ~ x0", weights="w", groups="id", **FOLLOW_UP),
    "curve": lambda data: model(data).roc,
    "point": lambda data: model(data).roc.best(),
    "zones": lambda data: model(data).roc.zones(),
    "varoc": lambda data: model(data).varoc,
    "calibration": lambda data: model(data).calibration,
    "partial": lambda data: model(data).roc.partial_auc((0, 0.2)),
    "evaluation": lambda data: model(data[:60]).evaluate(data[60:]),
    "recalibrated": lambda data: model(data[:60]).evaluate(data[60:]).recalibrate(),
    "validation": lambda data: model(data).validate(resamples=2, groups="id"),
    "centres": lambda data: model(data).validate(leave_out="site"),
    "subgroups": lambda data: model(data).by("site"),
    "stepwise": lambda data: rw.step(model(data)),
    "marker": lambda data: rw.roc(data.y, data.x0),
    "comparison": lambda data: rw.compare(model(data), rw.roc(data.y, data.x0)),
    "points": lambda data: rw.compare(model(data).roc.best(), rw.roc(data.y, data.x0).at(0)),
    "several": lambda data: rw.compare(*(rw.roc(data.y, data[name]) for name in ("x0", "x1", "w"))),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_pickle_gives_the_same_result_and_holds_no_other_column(kind):
    secret = 7_000_000.5 + np.arange(120)
    data = with_gaps(cohort(120, [1, 1]), ["x1"]).assign(record=secret, surname=[f"Jones{i}" for i in range(120)])
    result = RESULTS[kind](data.copy())
    shown = repr(result)
    pickled = pickle.dumps(result)
    assert b"Jones" not in pickled
    assert b"surname" not in pickled
    assert not any(value.tobytes() in pickled for value in secret)
    assert repr(pickle.loads(pickled)) == shown
