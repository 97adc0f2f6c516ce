"""What the widget is told about each column."""

import numpy as np
import pandas as pd
import pytest

from rocwidget.data import Problem, Table
from rocwidget.data.survey import ColumnFacts, PeculiarCell, facts, likely_outcome, outcome_candidates, peculiar_cells

MANY = [str(100 + number) for number in range(300)]
CHOLESTEROL = list(range(150, 300, 3))


def table(values):
    return Table(pd.DataFrame({"x": values, "filled": 1}))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2, 3, None], ColumnFacts(n_missing=1, n_codes=3, can_be_marker=True)),
        ([0.1, 0.5, 1.0], ColumnFacts(n_codes=3, can_be_marker=True, can_be_risk=True)),
        ([0, 1, 1], ColumnFacts(n_codes=2, can_be_marker=True)),
        (list("abca"), ColumnFacts(n_levels=3)),
        (["yes", "no"], ColumnFacts(n_levels=2, can_be_marker=True)),
        (["<40", "40-59", "60+"] * 2, ColumnFacts(n_levels=3, can_be_marker=True)),
        (pd.Categorical(list("abca"), ordered=True), ColumnFacts(n_levels=3, can_be_marker=True)),
        ([*CHOLESTEROL, 0, 0, 0], ColumnFacts(can_be_marker=True, has_placeholder=True)),
    ],
)
def test_facts_of_a_usable_column(values, expected):
    assert facts(table(values), "x") == expected


@pytest.mark.parametrize(
    ("values", "problem", "can_be_marker", "has_missing_codes"),
    [
        ([*MANY, "<5"], Problem.MIXED, True, False),
        ([*MANY, "127,5"], Problem.MIXED, False, False),
        ([*MANY, "Okafor"], Problem.MIXED, False, False),
        ([*MANY, "?", "n/a", "Unknown"], Problem.MIXED, False, True),
        (["4711", "4712", "?", "?", "?", "NA"], Problem.MIXED, False, True),
        ([1, None, 1], Problem.CHECKBOX, False, False),
        (["Okafor"] * 3, Problem.CONSTANT, False, False),
        (["Okafor", "Lindqvist", "Tanaka"], Problem.IDENTIFIER, False, False),
        (["2020-03-17"] * 3, Problem.DATE, False, False),
        ([("Okafor", 1)] * 3, Problem.LISTS, False, False),
        ([4711, np.inf], Problem.INFINITE, True, False),
        ([None, None], Problem.EMPTY, False, False),
    ],
)
def test_an_unusable_column_gets_a_reason_that_quotes_no_cell(values, problem, can_be_marker, has_missing_codes):
    found = facts(table(values), "x")
    assert (found.problem, found.reason) == (problem, problem.value)
    assert (found.can_be_marker, found.has_missing_codes) == (can_be_marker, has_missing_codes)
    assert found.hint
    assert not any(str(cell) in found.reason + found.hint for cell in values if cell != np.inf)


def test_a_row_number_is_set_aside():
    found = facts(Table(pd.DataFrame({"id": range(30)})), "id")
    assert (found.is_identifier, found.reason) == (True, "identifier")


def test_empty_rows_do_not_make_a_constant_a_checkbox():
    assert facts(Table(pd.DataFrame({"x": [1, 1, None], "z": [4, 5, None]})), "x").problem is Problem.CONSTANT


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([*CHOLESTEROL, 0, 0, 0], [PeculiarCell(0, 3, "placeholder")]),
        ([*CHOLESTEROL, -999], [PeculiarCell(-999, 1, "placeholder")]),
        ([0, 1, 0, 1, 99, 99], [PeculiarCell(99, 2, "placeholder")]),
        ([*range(60, 100), 99, 99], []),
        ([0] * 50 + list(range(1, 40)), []),
        ([0, 0, 0, 3, 6, 7], []),
        ([1, None, None], [PeculiarCell(None, 2, "blank", 0)]),
        (["yes", "no", "?", "no"], [PeculiarCell("?", 1, "missing code")]),
        (
            [*MANY, "<5", " <5", ">1000", "127,5", "1,234", "?"],
            [
                PeculiarCell("<5", 2, "limit", 2.5),
                PeculiarCell("1,234", 1, "other"),
                PeculiarCell("127,5", 1, "other", 127.5),
                PeculiarCell(">1000", 1, "limit", 1000),
                PeculiarCell("?", 1, "missing code"),
            ],
        ),
    ],
)
def test_peculiar_cells(values, expected):
    assert peculiar_cells(table(values), "x") == expected


def test_at_most_twenty_cells_are_quoted():
    assert len(peculiar_cells(table([f"{number},5" for number in range(50)]), "x")) == 20


TWO, FOUR = [0, 1] * 4, list("abcd") * 2


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"smoker": TWO, "relapse": TWO, "age": range(8)}, "relapse"),
        ({"Outcome": TWO, "status": TWO, "smoker": TWO}, "Outcome"),
        ({"hospital_death": TWO, "smoking status": TWO}, "hospital_death"),
        ({"Category": FOUR, "smoker": TWO}, "Category"),
        ({"Category": FOUR, "class": TWO, "smoker": TWO}, "class"),
        ({"NYHA class": FOUR, "relapse": TWO}, "relapse"),
        ({"relapse": TWO, "Sex": TWO}, "relapse"),
        ({"sex": TWO}, "sex"),
    ],
)
def test_the_likely_outcome(columns, expected):
    assert likely_outcome(Table(pd.DataFrame(columns))) == expected


def test_outcomes_have_two_values_and_are_not_taken():
    data = Table(pd.DataFrame({"a": ["Good", "good", "Poor", None] * 2, "b": FOUR, "y": TWO, "day": pd.Timestamp(0)}))
    assert outcome_candidates(data) == ["a", "y"]
    assert likely_outcome(data, taken=["y"]) == "a"
    with pytest.raises(ValueError, match="exactly two values"):
        likely_outcome(data, taken=["a", "y"])
