"""The oracle's study as rocwidget analyses it. Each analysis is made once, since it keeps its slow figures."""

from functools import cache

import oracle
from oracle import LABELS, NEW, STUDY, USED

import rocwidget as rw
from rocwidget.api.gathering import analysis_of

CUTOFF = 0.4
CRP, LACTATE, SCORE = (USED[name].to_numpy() for name in ("crp", "lactate", "score"))
RISK, SMALL_RISK = oracle.risks(), oracle.risks(oracle.SMALL_FORMULA)
NEW_RISK, NEW_SMALL_RISK = oracle.risks(on=NEW), oracle.risks(oracle.SMALL_FORMULA, NEW)


@cache
def model(formula=oracle.FORMULA, name="Full", **options):
    return rw.fit(STUDY, formula, positive="yes", labels=LABELS, name=name, **options)


def marker(name, **options):
    return rw.roc(USED.sepsis, USED[name], "yes", name=LABELS[name], **options)


def given_risk():
    return rw.risk(USED.sepsis, USED.score, "yes", name="Score")


@cache
def two_models(prevalence=None):
    """At a typed cutoff, with new data and subgroups."""
    point = model().roc.at(CUTOFF, prevalence=prevalence)
    return analysis_of(model(), point, [model(oracle.SMALL_FORMULA, "Small")], validation=NEW, by="site")


@cache
def three_tests():
    """CRP at Youden's cutoff, against a marker and a risk at cutoffs of their own."""
    return analysis_of(marker("crp"), None, [marker("lactate").at(2.2), given_risk().roc.at(0.5)])


@cache
def zones():
    return analysis_of(marker("crp"), marker("crp").zones(25, 48))


@cache
def centres():
    return analysis_of(model(), model().roc.at(CUTOFF), by="site", leave_out=True)


@cache
def followed():
    curve = rw.roc(USED.status, USED.crp, "dead", time=USED.days, horizon=oracle.HORIZON, censored="censored")
    return analysis_of(curve, curve.at(35))


@cache
def folds():
    """The folds are the library's own random choice. All that follows from them is the oracle's."""
    return [repeat.folds for repeat in model().validate().results]


@cache
def held_out(formula=oracle.FORMULA):
    return oracle.held_out_risks(folds()[0], formula)


@cache
def cross_validated(formula=oracle.FORMULA):
    return oracle.cross_validated(folds(), formula)


@cache
def bootstrap_slope(formula=oracle.FORMULA):
    return model(formula).validate("bootstrap").calibration_slope


def left_out(site):
    """The outcomes at one site, and their risks from a fit to the others."""
    is_there = (USED.site == site).to_numpy()
    return oracle.Y[is_there], oracle.fit(data=USED[~is_there]).predict(USED[is_there]).to_numpy()
