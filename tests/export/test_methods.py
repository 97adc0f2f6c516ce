"""The methods say what was done, and nothing else."""

import re
from dataclasses import replace

import numpy as np
import pytest
from oracle import NEW, STUDY
from plot import studies
from samples import fit, simulated

import rocwidget as rw
from rocwidget.analysis.analysis import History
from rocwidget.api.gathering import analysis_of
from rocwidget.export.report import SECTIONS
from rocwidget.export.report.draft import Draft
from rocwidget.export.report.methods import methods
from rocwidget.export.report.references import REFERENCES

DATA = STUDY.assign(weight=1 + np.arange(len(STUDY)) % 3, family=np.arange(len(STUDY)) // 2)
USUAL = {"independent", "maximum likelihood", "No value was imputed", "DeLong", "Youden", "choice of cutoff", "Clopper"}
DESIGNED = {"DeLong", "Clopper"}, {"Obuchowski", "Korn", "sandwich"}


def model(formula="sepsis ~ crp + age", **options):
    return rw.fit(DATA, formula, **{"positive": "yes"} | options)


def typed():
    return analysis_of(model(), model().roc.at(0.4, prevalence=0.1))


FOLLOW_UP = {"positive": "dead", "time": "days", "horizon": 40, "censored": "censored"}
# For each option: its analysis, the usual topics that it drops, and those that it adds.
OPTIONS = {
    "plain": (lambda: analysis_of(model()), set(), set()),
    "typed": (typed, {"Youden", "choice of cutoff"}, {"set by the analyst", "Bayes", "shifted"}),
    "weights": (lambda: analysis_of(model(weights="weight")), DESIGNED[0], DESIGNED[1] | {"sampling weights"}),
    "groups": (
        lambda: analysis_of(model(groups="family")),
        DESIGNED[0] | {"independent"},
        DESIGNED[1] | {"whole groups"},
    ),
    "follow-up": (
        lambda: analysis_of(model("status ~ crp + age", **FOLLOW_UP)),
        DESIGNED[0],
        DESIGNED[1] | {"Kaplan-Meier", "competing event (transplant)", "Aalen"},
    ),
    "imputation": (
        lambda: analysis_of(model(missing="impute", imputations=3)),
        {"No value was imputed"},
        {"imputed 3 times (5 times in each resample)", "Rubin"},
    ),
    "lasso": (lambda: analysis_of(model(penalty="lasso")), {"maximum likelihood"}, {"lasso", "least deviance"}),
    "ridge": (
        lambda: analysis_of(model(penalty="ridge", strength=0.1)),
        {"maximum likelihood"},
        {"ridge", "set by the analyst"},
    ),
    "Firth": (lambda: analysis_of(model(penalty="firth")), {"maximum likelihood"}, {"Firth"}),
    "separation": (
        lambda: analysis_of(fit(simulated(30, [100]), "x0")),
        {"maximum likelihood", "DeLong"},
        {"Firth", "separation by x0", "Newcombe"},
    ),
    "top": (lambda: analysis_of(model(top=1)), set(), {"farthest from one half", "not adjusted"}),
    "stepwise": (lambda: analysis_of(rw.step(model()).final), set(), {"by AIC", "not adjusted"}),
    "Wald steps": (
        lambda: analysis_of(rw.step(model(weights="weight")).final),
        DESIGNED[0],
        DESIGNED[1] | {"sampling weights", "Wald χ² was under twice", "not adjusted"},
    ),
    "zones": (
        lambda: analysis_of(model(), model().roc.zones(sensitivity=0.9, specificity=0.8)),
        {"Youden", "choice of cutoff"},
        {"three zones", "both cutoffs"},
    ),
    "marker": (lambda: analysis_of(studies.marker("crp", direction="lower")), {"maximum likelihood"}, {"lower values"}),
    "three tests": (
        studies.three_tests,
        {"maximum likelihood"},
        {"set by the analyst", "Holm", "McNemar", "given risk"},
    ),
    "subgroups": (lambda: analysis_of(model(), by="site"), set(), {"Cochran"}),
    "centres": (lambda: analysis_of(model(), by="site", leave_out=True), set(), {"Cochran", "Hartung"}),
    "bootstrap": (lambda: analysis_of(model(), auc_interval="bootstrap"), {"DeLong"}, {"a bootstrap interval"}),
    "new data": (lambda: analysis_of(model(), validation=NEW), set(), {"frozen"}),
}
TOPICS = USUAL.union(*(added for _, _, added in OPTIONS.values()))


def written(analysis):
    draft = Draft(analysis, SECTIONS, "cv")
    return " ".join(methods(draft).values()), [REFERENCES[work] for work in draft.cited]


@pytest.mark.parametrize("option", OPTIONS)
def test_the_methods_are_true_of_the_analysis(option):
    make, dropped, added = OPTIONS[option]
    words, references = written(make())
    assert {topic for topic in TOPICS if topic in words} == USUAL - dropped | added
    cited = [int(number) for number in re.findall(r" \[(\d+)\]", words)]
    assert list(dict.fromkeys(cited)) == list(range(1, len(references) + 1))
    for author in ("DeLong", "Youden", "Firth", "Korn", "Holm", "Hartung", "Newcombe", "Rubin"):
        assert any(entry.startswith(author) for entry in references) == (author in words)


def test_the_methods_disclose_what_came_before():
    data = simulated(80, [0] * 40)
    screened = rw.screen(data, "y")
    history = {"history": History(3, ran_selection=True), "preparation": ("In x1, 999 was read as missing.",)}
    analysis = replace(analysis_of(fit(data, *screened.index[:2])), on_offer=tuple(screened.index), **history)
    expected = ["3 models were tried by hand", "selection was also run", "40 columns on offer", "999 was read"]
    expected += ["the best 2 was made again", "redoing the choice of the 2 with the best AUC"]
    assert [part for part in expected if part not in written(analysis)[0]] == []


def test_the_methods_name_each_table_of_new_data_and_what_went_wrong():
    tables = {"Leeds": NEW.assign(age=NEW.age.where(NEW.index >= 9)), "York": NEW.drop(columns="stage")}
    words, _ = written(analysis_of(model(), pins=[model("sepsis ~ age + stage")], validation=tables))
    expected = [
        "Leeds (64 of 73 patients)",
        "York (73 patients)",
        "not be applied to York. The table has no column 'stage'",
    ]
    assert [part for part in expected if part not in words] == []
