"""What the user says about cells and rows."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from rocwidget.data import Preparation, Table

OPTIONS = {
    "missing": {"chol": [0], 7: ["?"]},
    "numbers": {"crp": {"<0.1": 0.05}},
    "blanks": {"ticked": 0},
    "cases": {"liver": ["hepatitis", "fibrosis"]},
    "thresholds": {"age": 50},
    "reference": {"site": "north"},
    "rows": {"crp": {"from": None, "to": 8}},
    "without": {"site": ["east"], "ticked": [0]},
}


def patients():
    columns = {
        "chol": [200, 0, 180, 240, 0],
        7: ["1.5", " ?", "2", "3", "4"],
        "crp": ["<0.1", "5", "7.0", "2", "9"],
        "ticked": [1, None, 1, None, None],
        "liver": ["donor", "hepatitis", "Fibrosis ", "donor", None],
        "age": [17, 50, 70, 40, 65],
        "site": ["east", "north", "west", "east", "north"],
    }
    return pd.DataFrame(columns, index=[9, 9, 3, 2, 1])


def prepared(data, **options):
    return Table(data).prepared(Preparation.from_options(**options))


def test_every_option_at_once():
    data = patients()
    table = prepared(data, **OPTIONS)
    expected = {
        "chol": ([200, nan, 180], None),
        7: ([1.5, nan, 2], None),
        "crp": ([0.05, 5, 7], None),
        "ticked": ([1, 0, 1], None),
        "liver": ([0, 1, 1], ("any other", "hepatitis or fibrosis")),
        "age": ([0, 1, 1], ("< 50", "≥ 50")),
        "site": ([1, 0, 2], ("north", "east", "west")),
    }
    for reading in (table, Table(table.frame)):
        assert reading.index.tolist() == [9, 9, 3]
        for name, (values, levels) in expected.items():
            assert_array_equal(reading.predictor(name).values, values)
            assert reading.predictor(name).levels == levels
    pd.testing.assert_frame_equal(data, patients())


def test_the_options_survive_json():
    preparation = Preparation.from_options(**OPTIONS)
    restored = Preparation.from_options(**json.loads(json.dumps(preparation.options(), allow_nan=False)))
    assert (restored, hash(restored)) == (preparation, hash(preparation))
    assert restored.get("missing", 7) == ["?"]
    assert set(restored.columns) == {str(name) for name in patients()}


def test_an_option_can_be_set_and_removed():
    preparation = Preparation().with_option("cases", "stage", np.array([3, 4]))
    assert preparation.options() == {"cases": {"stage": [3, 4]}}
    assert preparation.with_option("thresholds", "stage", 3).options() == {"thresholds": {"stage": 3}}
    assert preparation.with_option("cases", "stage", None) == Preparation()


def test_the_methods_in_words():
    assert Preparation.from_options(**OPTIONS).describe() == [
        'In 7, "?" was read as missing.',
        "In chol, 0 was read as missing.",
        'In crp, "<0.1" was read as 0.05.',
        "In ticked, blanks were read as 0.",
        'Values of liver were put in two groups: "hepatitis" or "fibrosis", and any other.',
        "Values of age were put in two groups: 50 or more, and less than 50.",
        'The reference level of site was "north".',
        "Only rows where crp was at most 8 were used.",
        'Rows where site was "east" and ticked was 0 were left out.',
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mising": {}}, "Did you mean 'missing'"),
        ({"missing": ["chol"]}, "needs a dict"),
        ({"missing": {"chol": [[0]]}}, "text or a number"),
        ({"numbers": {"crp": ["<0.1"]}}, "a number for each cell"),
        ({"numbers": {"crp": {"<0.1": "half"}}}, "finite number"),
        ({"thresholds": {"age": nan}}, "finite number"),
        ({"thresholds": {"age": 10**400}}, "finite number"),
        ({"thresholds": {"age": 5}, "cases": {"age": [1]}}, "both"),
        ({"rows": {"age": {"min": 3}}}, "'from'"),
        ({"rows": {"age": {"from": 9, "to": 3}}}, "smaller number first"),
        ({"rows": {"site": []}}, "no values"),
        ({"rows": {"site": ["south"]}}, 'No row is left.*"south"'),
        ({"without": {"age": {"from": 0}}}, "No row is left"),
        ({"rows": {"site": {"from": 1}}}, "holds text"),
        ({"missing": {"chl": [0]}}, "Did you mean 'chol'"),
        ({"reference": {"site": "nort"}}, "Did you mean 'north'"),
        ({"cases": {"liver": ["fibrosis", "hepatits"]}}, "Did you mean 'hepatitis'"),
        ({"thresholds": {"crp": 0.05}}, "limit or half"),
    ],
)
def test_a_bad_option_names_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        prepared(patients(), **options)


@pytest.mark.parametrize(
    ("values", "options", "is_case"),
    [
        ([1.0, 2.0, 3.0], {"cases": {"x": ["2", 3]}}, [0, 1, 1]),
        (["1.0", " 2", "3+"], {"cases": {"x": [1]}}, [1, 0, 0]),
        (["AA", "Aa", "aa"], {"cases": {"x": ["aa"]}}, [0, 0, 1]),
        (["stage 1", "stage 2"], {"cases": {"x": ["stage 2", "stage 3"]}}, [0, 1]),
        (["<5", "5", ">90", "3"], {"thresholds": {"x": 5}}, [0, 1, 1, 0]),
        (np.float32([0.6, 0.7, 0.8]), {"thresholds": {"x": 0.7}}, [0, 1, 1]),
    ],
)
def test_a_column_cut_in_two_is_an_outcome(values, options, is_case):
    outcome = prepared({"x": values}, **options).outcome("x")
    assert outcome.is_case.tolist() == is_case
    assert outcome.classes.positive == Preparation.from_options(**options).case_label("x")


@pytest.mark.parametrize("tick", [1, True, "x"])
def test_blanks_are_filled_only_for_patients(tick):
    table = prepared({"x": [tick, None, None], "age": [50, 60, None]}, blanks={"x": 0})
    assert_array_equal(table.predictor("x").values, [1, 0, nan])


def test_a_cell_made_missing_is_not_a_blank():
    table = prepared({"x": [2, 99, None], "age": [1, 2, 3]}, missing={"x": [99]}, blanks={"x": 0})
    assert_array_equal(table.predictor("x").values, [2, nan, 0])


def test_an_ordered_category_keeps_its_order_without_its_missing_code():
    levels = ["none", 1, 2, "worst", "Refused"]
    table = prepared({"x": pd.Categorical(levels, levels, ordered=True)}, missing={"x": ["Refused"]})
    assert_array_equal(table.predictor("x").values, [0, 1, 2, 3, nan])


@pytest.mark.parametrize(
    ("values", "levels"), [([1, 2, 3], (2, 1, 3)), (["<40", "40-59", "60+"], ("40-59", "<40", "60+"))]
)
def test_the_reference_comes_first(values, levels):
    assert prepared({"x": values * 2}, reference={"x": levels[0]}).predictor("x").levels == levels


def test_new_data_may_lack_what_the_options_name():
    new = Table(pd.DataFrame({"chol": [0, 190], "site": ["east", "west"], "liver": ["donor", "donor"]}))
    table = new.prepared(Preparation.from_options(**OPTIONS), skip_absent=True)
    assert_array_equal(table.column("chol").values, [nan, 190])
    assert table.series("liver").tolist() == ["any other"] * 2


def test_untouched_columns_are_shared():
    table = Table(patients())
    age = table.column("age")
    changed = table.prepared(Preparation.from_options(missing={"chol": [0]}))
    assert table.prepared(Preparation()) is table
    assert changed.column("age") is age
    assert changed.index is table.index
    assert table.column("chol").n_missing == 0
