"""Ordinary untidy tables give the result of their clean twin, through every entry point."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from samples import BASE_SLOPE, BASE_Y, base, counts, fit, simulated

import rocwidget as rw


def clean():
    data, generator = simulated(80, [1]), np.random.default_rng(1)
    data = pd.DataFrame(
        {
            "x": data.x0.round(2),
            "smoking": generator.choice(["never", "former", "smoker"], 80),
            "sex": generator.choice(["female", "male"], 80),
            "y": np.where(data.y, "yes", "no"),
        }
    )
    data.loc[3, "x"] = data.loc[5, "smoking"] = data.loc[7, "y"] = None
    return data


def every_fourth(series, change):
    return series.astype(object).mask((series.index % 4 == 0) & series.notna(), series.dropna().map(change))


def blanks(data, blank):
    return data.astype(object).where(data.notna(), blank)


VARIANTS = {
    "nullable": lambda d: d.convert_dtypes(),
    "arrow dtypes": lambda d: d.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda d: d.astype(object),
    "polars": pl.from_pandas,
    "polars categories": lambda d: pl.from_pandas(d).cast({"smoking": pl.Categorical}),
    "pyarrow": pa.Table.from_pandas,
    "outcome 0/1": lambda d: d.assign(y=d.y.map({"no": 0, "yes": 1})),
    "outcome 1/2": lambda d: d.assign(y=d.y.map({"no": 1, "yes": 2})),
    "outcome bool": lambda d: d.assign(y=d.y.map({"no": False, "yes": True})),
    "outcome nullable bool": lambda d: d.assign(y=d.y.map({"no": False, "yes": True}).astype("boolean")),
    "outcome case/control": lambda d: d.assign(y=d.y.map({"no": "Control", "yes": "Case"})),
    "outcome dead/alive": lambda d: d.assign(y=d.y.map({"no": "alive", "yes": "dead"})),
    "outcome negated": lambda d: d.assign(y=d.y.map({"no": "no cancer", "yes": "cancer"})),
    "unused levels": lambda d: d.assign(
        y=pd.Categorical(d.y, ["yes", "maybe", "no"]),
        smoking=pd.Categorical(d.smoking, ["a", "former", "never", "smoker"]),
    ),
    "padding": lambda d: d.assign(
        smoking=every_fourth(d.smoking, " {}\u00a0 ".format), y=every_fourth(d.y, "{} ".format)
    ),
    "full stops": lambda d: d.assign(smoking=every_fourth(d.smoking, "{}.".format)),
    "full-width letters": lambda d: d.assign(sex=every_fourth(d.sex, lambda v: v.replace("m", "\uff4d"))),
    "padded names": lambda d: d.rename(columns=" {} ".format),
    "mixed case": lambda d: d.assign(y=every_fourth(d.y, str.upper), sex=every_fourth(d.sex, str.title)),
    "empty text": lambda d: blanks(d, ""),
    "spaces": lambda d: blanks(d, " "),
    "None": lambda d: blanks(d, None),
    "pd.NA": lambda d: blanks(d, pd.NA),
    "empty rows": lambda d: d.reindex(range(85)),
    "blank rows": lambda d: blanks(d.reindex(range(85)), " "),
    "numbers as text": lambda d: d.assign(x=d.x.map(" {}".format, na_action="ignore")),
    "typeset minus": lambda d: d.assign(x=d.x.map(lambda v: str(v).replace("-", "−"))),
    "full-width point": lambda d: d.assign(x=d.x.map(lambda v: str(v).replace(".", "\uff0e"))),
    "missing as text": lambda d: blanks(d, np.nan).map(str),
    "single precision": lambda d: d.astype({"x": "float32"}),
    "decimals": lambda d: d.assign(x=d.x.map(lambda v: Decimal(str(v)), na_action="ignore")),
    "duplicate index": lambda d: d.set_axis([7] * len(d)),
    "text index": lambda d: d.set_axis([f"p{-i}" for i in d.index]),
    "multi-level index": lambda d: d.set_index([d.index % 3, d.index % 5]),
    "shuffled": lambda d: d.sample(frac=1, random_state=0),
}


def everything(data):
    model = fit(data, "x", "smoking", "sex")
    typed = rw.fit(data, "y ~ x * sex + smoking")
    x, y = (data[model.scores.sample.table.resolve(name)] for name in "xy")
    return [
        model.n,
        model.scores.sample.attrition.total,
        *model.coefficients.estimate,
        *typed.coefficients.estimate,
        *np.sort(typed.predict(data).dropna()),
        model.evaluate(data).brier,
        rw.compare(model, fit(data, "x")).z,
        rw.roc(y, x).auc,
        rw.varoc(y, x).itmd,
        *counts(model.roc.best()),
    ]


@pytest.mark.parametrize("variant", VARIANTS)
def test_same_result_as_the_clean_table(variant):
    data = VARIANTS[variant](clean())
    assert everything(data) == approx(everything(clean()))
    assert data.equals(VARIANTS[variant](clean()))


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_widget_gives_the_same_result_as_the_clean_table(variant, make_widget):
    data = VARIANTS[variant](clean())
    widget = make_widget(data, outcome="y", predictors=["x", "smoking", "sex"])
    assert counts(widget.point) == counts(fit(clean(), "x", "smoking", "sex").roc.best())
    assert data.equals(VARIANTS[variant](clean()))


@pytest.mark.parametrize("variant", ["objects", "polars", "padding", "mixed case", "numbers as text", "unused levels"])
def test_new_data_may_be_untidy_in_other_ways_than_the_fitted_rows(variant):
    model = fit(clean(), "x", "smoking", "sex")
    assert model.evaluate(VARIANTS[variant](clean())).table().equals(model.evaluate(clean()).table())


@pytest.mark.parametrize("spell", [bool, lambda y: ["no", "yes"][y], lambda y: ["Negative", "Positive"][y], str])
def test_the_event_is_modelled(spell):
    assert fit(base(y=[spell(y) for y in BASE_Y]), "x").coefficients.estimate.iloc[1] == approx(BASE_SLOPE)


def test_a_level_takes_its_commonest_spelling():
    model = fit(base(y=["no", "No", "YES", "no", "Yes", "no", "Yes", "yes"]), "x", positive="yes")
    assert model.positive == "Yes"


def test_genotypes_stay_apart_and_are_named():
    model = fit(base(gene=["AA", "Aa", "aa", "aa", "AA", "Aa", "Aa", "aa"]), "gene")
    assert list(model.coefficients.index[1:]) == ["gene[Aa]", "gene[aa]"]
    assert "AA, Aa and aa" in repr(model)


def test_a_categorys_own_order_sets_the_reference():
    data = base(g=pd.Categorical(list("ababbaab"), ["b", "a"]))
    assert list(fit(data, "g").coefficients.index[1:]) == ["g[a]"]
    arrow = pa.Table.from_pandas(data.assign(g=data.g.cat.as_ordered())).to_pandas(types_mapper=pd.ArrowDtype)
    assert list(fit(arrow, "g").coefficients.index[1:]) == ["g[a]"]


def test_single_precision_keeps_its_typed_decimals():
    x = np.array([0.5, 0.6, 0.7, 0.7, 0.8, 0.9], dtype=np.float32)
    curve = rw.roc([0, 0, 1, 1, 0, 1], x)
    assert (curve.best().cutoff_text, curve.at(0.7).tp, curve.at(x[4]).fp) == ("0.7", 3, 1)


def test_bands_and_codes_are_levels():
    assert len(fit(base(g=["<50", "50-60", ">60", ">60"] * 2), "g").coefficients) == 3
    assert len(fit(base(g=["1:40", "1:80", "1:160", "1:40"] * 2), "g").coefficients) == 3
    assert len(fit(base(g=["Inf", "Inf", "Inf", "Ant"] * 2), "g").coefficients) == 2
    assert len(fit(base(g=["1_1", "1_2", "2_1", "2_1"] * 2), "g").coefficients) == 3


def coded():
    return clean().assign(code=lambda d: d.smoking.map({"former": 1, "never": 2, "smoker": 3}))


def test_a_coded_column_can_be_a_category():
    for model in (fit(coded(), "code", categorical=["code"]), rw.fit(coded(), "y ~ C(code)")):
        assert model.coefficients.to_numpy() == approx(fit(coded(), "smoking").coefficients.to_numpy())


def test_a_coded_column_can_be_a_category_in_the_widget(make_widget):
    widget = make_widget(coded(), outcome="y", predictors=["code"], categorical=["code"])
    assert widget.model.coefficients.to_numpy() == approx(fit(coded(), "smoking").coefficients.to_numpy())


def test_an_ordered_category_is_a_marker():
    grade = pd.Categorical(["low", "low", "mid", "mid", "high", "low", "high", "mid"], ["low", "mid", "high"], True)
    assert rw.roc(BASE_Y, grade).auc == rw.roc(BASE_Y, grade.codes).auc


def test_series_are_paired_by_label():
    data = base()
    assert rw.roc(data.y, data.x.iloc[::-1]).auc == 0.8125


def test_later_edits_to_the_table_reach_no_result():
    data = base()
    model, curve = fit(data, "x"), rw.roc(data.y, data.x)
    data.loc[:, "x"] = data.x.to_numpy()[::-1].copy()
    assert (model.rule(), curve.scores.values[0]) == ("x ≥ 3", 1)


def test_later_edits_to_an_array_reach_no_result():
    y, x = np.array(BASE_Y), np.arange(8.0)
    curve = rw.roc(y, x)
    x[:], y[:] = 0, 0
    assert curve.auc == 0.8125


def test_later_edits_to_the_table_do_not_reach_the_widget(make_widget):
    data = base(z=[3.0, 1, 4, 1, 5, 9, 2, 6])
    widget = make_widget(data, outcome="y")
    data.loc[:, "x"] = data.x.to_numpy()[::-1].copy()
    widget.predictors = ["x"]
    assert widget.model.rule() == "x ≥ 3"
