"""Other libraries' tables, and what a table keeps hold of."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from rocwidget.data import Table, read_column

WITHOUT_PYARROW = """
import sys
sys.modules["pyarrow"] = None
import datetime, polars as pl
from rocwidget.data import Table, as_series
data = pl.DataFrame({
    "n": [1, None, 3], "flag": [True, None, False], "text": ["b", None, "a"], "list": [[1], [2], None],
    "day": [datetime.date(2020, 1, 1)] * 3,
    "grade": pl.Series(["high", None, "low"], dtype=pl.Enum(["low", "mid", "high"])),
    "site": pl.Series(["z", "a", None], dtype=pl.Categorical),
})
table = Table(data)
for name in ["n", "flag", "text", "grade", "site"]:
    print(table.predictor(name).values.tolist(), table.predictor(name).levels)
print(table.marker("grade").column.values.tolist(), as_series(data["grade"], "score").cat.ordered)
"""


def test_polars_needs_no_pyarrow():
    run = subprocess.run([sys.executable, "-c", WITHOUT_PYARROW], capture_output=True, text=True, check=False)
    assert run.stdout.splitlines() == [
        "[1.0, nan, 3.0] None",
        "[1, -1, 0] (False, True)",
        "[1, -1, 0] ('a', 'b')",
        "[1, -1, 0] ('low', 'high')",
        "[1, 0, -1] ('a', 'z')",
        "[3.0, nan, 1.0] True",
    ], run.stderr


def test_ordered_columns_keep_their_order():
    grades = ["low", "mid", "high"]
    polars = pl.DataFrame({"x": pl.Series(["high", "low"], dtype=pl.Enum(grades))})
    arrow = pa.Table.from_pandas(pd.DataFrame({"x": pd.Categorical(["high", "low"], grades, ordered=True)}))
    for data in (polars, arrow, arrow.to_pandas(types_mapper=pd.ArrowDtype)):
        assert Table(data).marker("x").column.values.tolist() == [3, 1]


@pytest.mark.parametrize("values", [[0.0, 1.5, np.nan], [0, 2, 0], [True, False, False], ["a", None, "b"]])
def test_a_sparse_column_is_read_like_a_dense_one(values):
    sparse = pd.Series(pd.arrays.SparseArray(values))
    table = Table(pd.DataFrame({"x": sparse}))
    expected = read_column(pd.Series(values), "x")
    assert_array_equal(table.predictor("x").values, expected.values)
    assert_array_equal(read_column(sparse, "x").values, expected.values)
    assert table.count_empty_rows(np.ones(3, dtype=bool)) == expected.n_missing


def test_a_table_knows_where_it_came_from():
    data, polars = pd.DataFrame({"x": [1, 2]}, index=[7, 8]), pl.DataFrame({"x": [1, 2]})
    assert Table(data).index is data.index
    assert Table(data).source is None
    assert Table(polars).source is polars


def test_a_part_of_a_table_holds_nothing_of_the_rest():
    data = pd.DataFrame(np.array([[1.0, 7], [np.nan, 8], [np.nan, np.nan]]), columns=["x", "z"])
    data["surname"] = ["Okafor", "Lindqvist", None]
    table = Table(data)
    part = table.only(["x"])
    assert part.index is data.index
    assert not np.shares_memory(part.series("x"), data.x)
    saved = pickle.dumps(part)
    assert b"Okafor" not in saved
    assert b"surname" not in saved
    assert pickle.loads(saved).count_empty_rows(part.column("x").missing) == 1
    assert Table(pl.DataFrame({"x": [1]})).only(["x"]).source is None


@pytest.mark.parametrize(
    "name", ["id", "ID", "Unnamed: 0", "patient_id", "PatientID", "record number", "Case no.", "subjid", "MRN", "#"]
)
def test_distinct_integers_named_like_a_row_number_are_an_identifier(name):
    table = Table(pd.DataFrame({name: [3, 1, 2, 9]}))
    assert table.is_identifier(name)
    assert table.predictor(name).values.tolist() == [3, 1, 2, 9]
    assert not Table(pd.DataFrame({name: [1, 1, 2, 2]})).is_identifier(name)
    assert not Table(pd.DataFrame({name: [1.5, 2, 3, 4]})).is_identifier(name)


@pytest.mark.parametrize("name", ["x", "age", "lipid", "uric acid", "cardiac index", "number of nodes", 0])
def test_a_measurement_is_no_identifier(name):
    assert not Table(pd.DataFrame({name: [3, 1, 2, 9]})).is_identifier(name)
