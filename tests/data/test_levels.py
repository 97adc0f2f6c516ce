"""Bands, pairs, categories and partly labelled scores, as predictors and outcomes."""

import io

import numpy as np
import pandas as pd
import pytest

from rocwidget.data import ColumnError, Problem, Table, recode


def table(values):
    return Table(pd.DataFrame({"x": values}))


@pytest.mark.parametrize(
    "bands",
    [
        ["<40", "40-59", "60+"],
        ["≤ 5", "6–10", "11 to 20", "> 20"],
        ["Under 18", "18-64 years", "65 and over"],
        ["(0,19]", "(19,39]", "(39,100]", "(100,Inf]"],
        ["<$5,000", "$5,000-$19,999", "$20,000+"],
        ["<6 months", "6-12 months", "1-2 years", ">2 years"],
        ["none", "1-5", "6-10", ">10"],
        ["0", "1", "2", "3-5", ">5"],
        ["<10%", "10-20%", "20%+"],
        ["<0,5", "0,5-1,5", ">1,5"],
        ["<18.5 kg/m2", "18.5-25 kg/m2", ">25 kg/m2"],
        [*(f"{age}-{age + 4}" for age in range(0, 85, 5)), "85+"],
        ["<40", "40-59", "60+", "other"],
        [f"{number}. Site" for number in range(1, 13)],
    ],
)
@pytest.mark.parametrize("dtype", [object, "string"])
def test_bands_are_in_order_of_size(bands, dtype):
    assert table(pd.Series(bands[::-1] * 2, dtype=dtype)).predictor("x").levels == tuple(bands)


def test_a_category_keeps_a_chosen_order_but_not_the_alphabets():
    ages = pd.Series(["<40", "40-59", "60+"] * 2)
    assert table(ages.astype("category")).predictor("x").levels == ("<40", "40-59", "60+")
    assert table(pd.Categorical(ages, ["60+", "<40", "40-59"])).predictor("x").levels == ("60+", "<40", "40-59")


@pytest.mark.parametrize(
    "pair",
    [
        "Checked/Unchecked",
        "1. Yes/2. No",
        "1=yes/0=no",
        "Yes (1)/No (2)",
        "Ja/Nein",
        "Oui/Non",
        "Sí/No",
        "Sim/Não",
        "Kyllä/Ei",
        "Tak/Nie",
        "Evet/Hay\u0131r",
        "Да/Нет",
        "\u039d\u03b1\u03b9/Όχι",
        "ckd/notckd",
        "present/notpresent",
        "Detected/Not detected",
        "≥ 5/< 5",
    ],
)
def test_the_affirmative_of_a_pair_is_positive_even_if_commoner(pair):
    yes, no = pair.split("/")
    outcome = table([yes, yes, no, yes]).outcome("x", else_rarer=True)
    assert (outcome.classes.positive, outcome.is_case.tolist(), outcome.guessed) == (yes, [1, 1, 0, 1], False)


def test_a_pair_is_two_levels_in_any_case_and_accent():
    assert table(["Sí", "si", "Sí", "NO", "No", "No"]).predictor("x").levels == ("No", "Sí")


@pytest.mark.parametrize(
    ("values", "positive", "expected"),
    [
        (["Good", "Good", "Poor"], None, ("Poor", True)),
        (["Good", "Good", "Poor"], "good", ("Good", False)),
        ([1, 1, 2], None, (2, True)),
        ([1, 1, 2], 1, (1, False)),
        ([0, 1, 1], None, (1, False)),
    ],
)
def test_an_outcome_says_whether_it_was_guessed(values, positive, expected):
    outcome = table(values).outcome("x", positive, else_rarer=True)
    assert (outcome.classes.positive, outcome.guessed) == expected


@pytest.mark.parametrize("positive", [pd.NA, pd.NaT, np.nan, np.array([0, 1]), [1], ""])
def test_a_positive_value_that_is_none_of_the_two_is_refused(positive):
    with pytest.raises(ValueError, match="is not a value of 'x'"):
        table([0, 1]).outcome("x", positive)


@pytest.mark.parametrize(
    ("values", "levels"),
    [
        (["3+", "0", "1", "2", "1.0", "1"], ("0", "1", "2", "3+")),
        (["10", "4b", "3", "4a"], ("3", "4a", "4b", "10")),
        ([2.0, 1.0, None, 2.0], (1, 2)),
        (["1,5", "2,5", "1,5"], ("1,5", "2,5")),
    ],
)
def test_any_column_can_be_a_category(values, levels):
    column = table(values).predictor("x", categorical=True)
    assert column.levels == levels
    assert recode(pd.Series(values), "x", levels).values.tolist() == column.values.tolist()


@pytest.mark.parametrize("top", [6, 10])
def test_a_score_with_labelled_ends_keeps_its_numbers(top):
    scores, file = list(range(top + 1)) * 2, io.BytesIO()
    pd.DataFrame({"x": scores}).to_stata(file, value_labels={"x": {0: "none", 3: "some", top: "worst"}})
    data = Table(pd.read_stata(io.BytesIO(file.getvalue())))
    marker = data.marker("x")
    assert data.predictor("x").values.tolist() == marker.column.values.tolist() == scores
    assert (marker.labels, marker.is_ordinal) == ({0: "none", 3: "some", top: "worst"}, False)
    assert data.predictor("x", categorical=True).levels[:4] == ("none", 1, 2, "some")


@pytest.mark.parametrize("levels", [[0, 1, 2, "3+"], [1, 2, 3, "Refused"], [1, "mid", 5], ["none", 4, 5, "worst"]])
def test_a_label_whose_number_is_not_known_stays_a_level(levels):
    assert table(pd.Categorical(levels * 2, levels, ordered=True)).predictor("x").levels == tuple(levels)


def test_a_limit_in_a_predictor_needs_a_number_and_is_never_dropped():
    with pytest.raises(ColumnError, match=r"numbers=\{'x': \{'<0.1': 0.05\}\}") as caught:
        table(["<0.1", "0.2", "0.3", "0.4"]).predictor("x")
    assert caught.value.problem is Problem.MIXED
    assert not any(word in str(caught.value) for word in ("missing", "na_values", "drop"))


@pytest.mark.parametrize("tick", [1, True, "x", "Yes"])
def test_a_checkbox_saved_as_a_tick_or_a_blank_names_the_blanks(tick):
    data = Table(pd.DataFrame({"x": [tick, None, None, tick], "age": [50, 60, 70, 80]}))
    with pytest.raises(ColumnError, match=r"2 blanks.*blanks=\{'x': 0\}"):
        data.predictor("x")
