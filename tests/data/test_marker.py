"""A marker's values, their names, and the same scale on new data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal

from rocwidget.data import Column, ColumnError, Table, read_marker, read_marker_like

GRADES = ["none", "mild", "moderate", "severe"]


def ordered(values, levels=None):
    return pd.Categorical(values, levels or values, ordered=True)


def marker_of(values):
    return read_marker(pd.Series(values), "x")


def read_like(fitted_values, new_values):
    without_rows = replace(marker_of(fitted_values), column=Column("x", np.empty(0)))
    return read_marker_like(Table(pd.DataFrame({"x": new_values})), without_rows).values


@pytest.mark.parametrize(
    ("cells", "values", "labels", "is_ordinal"),
    [
        ([1.5, None, 3], [1.5, nan, 3], {}, False),
        (ordered([5, 10, 20]), [5, 10, 20], {}, False),
        (ordered(["severe", "none", None], GRADES), [4, 1, nan], dict(enumerate(GRADES, start=1)), True),
        (["60+", "<40", "40-59"], [3, 1, 2], {1: "<40", 2: "40-59", 3: "60+"}, True),
        (["yes", "no", "Yes", "yes"], [1, 0, 1, 1], {0: "no", 1: "yes"}, False),
        ([True, False], [1, 0], {0: "False", 1: "True"}, False),
        (["<0.1", "0.1", "7", ">1000", "<0.05"], [-inf, 0.1, 7, inf, -inf], {-inf: "<0.1", inf: ">1000"}, True),
        (["0", "1", "2", "3+"], [0, 1, 2, inf], {inf: "3+"}, True),
        (ordered([2, "3a", 3.5, "4b"]), [2, 2.75, 3.5, 4.5], {2: "2", 2.75: "3a", 3.5: "3.5", 4.5: "4b"}, True),
        (ordered(["0", "1+", "2+"]), [0, 1, 2], {0: "0", 1: "1+", 2: "2+"}, True),
        (ordered(["0 - none", 1, 3, "7 - worst"]), [0, 1, 3, 7], {0: "0 - none", 7: "7 - worst"}, False),
    ],
)
def test_values_and_their_names(cells, values, labels, is_ordinal):
    marker = marker_of(cells)
    assert_array_equal(marker.column.values, values)
    assert (marker.labels, marker.is_ordinal, bool(marker.no_means_reason)) == (labels, is_ordinal, is_ordinal)
    assert_array_equal(read_like(cells, cells), values)


def test_infinities_have_ranks_but_no_mean():
    assert "infinite" in marker_of([1, inf]).no_means_reason


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["<5", "3", "7", "9"], "both '<5' and 3.*limit or half"),
        ([">5", "3", "7", "9"], "both '>5' and 9"),
        (["a", "b", "c", "a"], "no order"),
        (["1-5", "3-8", "9+"], "no order"),
        (["1", "2", "3", "?"], r"'\?'"),
        (ordered([1, 2, 3, "Refused"]), r"missing=\{'x': \['Refused'\]"),
    ],
)
def test_a_marker_without_an_order_is_refused(cells, cause):
    with pytest.raises(ColumnError, match=cause):
        marker_of(cells)


@pytest.mark.parametrize(
    ("fitted", "new", "values"),
    [
        (ordered(["none", "severe"], GRADES), [" moderate", "mild", None], [3, 2, nan]),
        (ordered(["none", 1, 2, "worst"]), ["worst", "2.0", 0], [3, 2, 0]),
        (["no", "yes"], ["YES", "No"], [1, 0]),
        (["no", "yes"], [1, 0], [1, 0]),
        (["<0.1", "2", "3"], ["<0.05", "5", "0.01"], [-inf, 5, -inf]),
    ],
)
def test_new_data_are_read_on_the_fitted_scale(fitted, new, values):
    assert_array_equal(read_like(fitted, new), values)


@pytest.mark.parametrize(
    ("fitted", "new", "cause"),
    [
        (ordered(GRADES), ["mild", "fatal"], "'fatal'"),
        (ordered(GRADES), [1, 2], "holds 1 and 2"),
        (["no", "yes"], [1, 2], "holds 2"),
        (["<0.1", "2", "3"], ["<2.5", "5"], "'<2.5'"),
        ([1, 2, 3], ["low", "high"], "'low'"),
    ],
)
def test_an_unknown_level_in_new_data_is_refused(fitted, new, cause):
    with pytest.raises(ColumnError, match=cause):
        read_like(fitted, new)
