"""Separated models, whose intervals must not take long. Work is counted, since time depends on the machine."""

import numpy as np
import pytest
from pytest import approx
from samples import simulated

import rocwidget as rw
from rocwidget.stats.logistic import firth


def with_a_singleton(n=1000, sites=20):
    return simulated(n, [1, 0.5]).assign(site=[f"site {row % sites}" for row in range(n - 1)] + ["tiny"])


def test_a_singleton_level_costs_a_few_passes_for_each_coefficient(monkeypatch):
    model, passes, penalised = rw.fit(with_a_singleton(), "y ~ ."), [], firth._penalised

    def counted(*arguments, **keywords):
        passes.append(1)
        return penalised(*arguments, **keywords)

    monkeypatch.setattr(firth, "_penalised", counted)
    assert "not estimable" not in repr(model)
    assert ".coefficients computes them" not in repr(model)
    assert len(passes) < 2 * 25 * 23


def test_the_quick_way_to_a_limit_agrees_with_following_the_profile(monkeypatch):
    quick = rw.fit(with_a_singleton(200, 5), "y ~ .").coefficients
    monkeypatch.setattr(firth.Profile, "_leap", lambda *_: None)
    monkeypatch.setattr(firth, "_is_thin", lambda *_: True)
    assert quick.to_numpy() == approx(rw.fit(with_a_singleton(200, 5), "y ~ .").coefficients.to_numpy(), rel=1e-3)


def test_a_huge_model_is_printed_without_its_intervals(monkeypatch):
    monkeypatch.setattr(firth.Profile, "interval", lambda *_: pytest.fail("The intervals were computed."))
    shown = repr(rw.fit(with_a_singleton(2000, 150), "y ~ ."))
    assert ".coefficients computes them" in shown
    assert "site separates the classes" in shown


def test_many_coefficients_with_no_overlap_are_printed_at_once_and_searched_when_asked_for(monkeypatch):
    data = simulated(60, [0] * 12).assign(y=lambda d: d.x0 > 0)
    model = rw.fit(data, "y ~ .")
    assert ".coefficients computes them" in repr(model)
    with monkeypatch.context() as patched:
        held = firth.Profile._held
        patched.setattr(firth.Profile, "_held", lambda self, start, search=False: held(self, start))
        unsearched = rw.fit(data, "y ~ .").coefficients
    widening = np.log(model.coefficients.eval("ci_high / ci_low") / unsearched.eval("ci_high / ci_low"))
    assert widening.min() > -1e-3
    assert widening.max() > 0.01
    assert np.all(model.coefficients.eval("ci_low < odds_ratio < ci_high"))
