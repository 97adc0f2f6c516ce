"""Ambiguous tables get a message that names the cause."""

import datetime
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from samples import BASE_Y, base, fit, simulated

import rocwidget as rw

NUMBERS = ["1.5", "2", "3", "4", "5", "6", "7"]
UNUSABLE = {
    "below detection": ([*NUMBERS, "<0.01"], "'<0.01'"),
    "question marks": (["?"] * 5 + ["1", "2", "3"], r"5 cells: '\?'"),
    "one decimal comma": ([*NUMBERS, "1,5"], "'1,5'.*decimal=.*thousands="),
    "decimal commas": ([f"{i % 3},5" for i in range(8)], "decimal="),
    "percentages": ([f"{i % 4}%" for i in range(8)], "'0%'"),
    "infinite": ([1, 2, 3, 4, 5, 6, np.inf, -np.inf], "2 infinite values"),
    "empty": ([None] * 8, "empty"),
    "blank": ([" "] * 8, "empty"),
    "timestamps": (pd.date_range("2020-01-01", periods=8), "dates"),
    "dates": ([datetime.date(2020, 1, 1 + i % 2) for i in range(8)], "dates"),
    "dates as text": (["01/02/2020", "03/02/2020"] * 4, "dates"),
    "lists": ([[1, 2]] * 8, "lists"),
    "tuples": ([(1, 2), (3, 4)] * 4, "lists"),
    "identifier": (list("abcdefgh"), "identifier"),
}


@pytest.mark.parametrize("kind", UNUSABLE)
def test_an_unusable_column_is_named_everywhere(kind):
    values, cause = UNUSABLE[kind]
    data = base(bad=values)
    for call in (lambda: fit(data, "bad"), lambda: rw.fit(data, "y ~ .")):
        with pytest.raises(ValueError, match=f"'bad'.*{cause}"):
            call()
    with pytest.raises(ValueError, match="bad"):
        rw.varoc(data.y, data.bad)


@pytest.mark.parametrize("kind", UNUSABLE)
def test_the_widget_names_an_unusable_column(kind, make_widget):
    values, cause = UNUSABLE[kind]
    widget = make_widget(base(bad=values), outcome="y", predictors=["x"])
    with pytest.raises(ValueError, match=f"'bad'.*{cause}"):
        widget.predictors = ["bad"]
    assert widget.predictors == widget.model.predictors == ["x"]


def test_a_measurement_with_units_is_never_a_category():
    data = simulated(80, [1]).assign(dose=[f"{i % 40} mg" for i in range(80)])
    with pytest.raises(ValueError, match="'0 mg'"):
        fit(data, "dose")


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("x;y\n1;0\n2;1\n", "sep=';'"),
        ("x\ty\n1\t0\n2\t1\n", r"sep='\\t'"),
        ("My study,,\nx,y,z\n1,0,3\n2,1,4\n", "header="),
    ],
)
@pytest.mark.parametrize("call", [lambda data: fit(data, "x"), lambda data: rw.ROCWidget(data)], ids=["fit", "widget"])
def test_a_misread_file_names_the_option(text, cure, call):
    with pytest.raises(ValueError, match=cure):
        call(pd.read_csv(io.StringIO(text)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit(base(y=1), "x"), r"has 1: 1 \(8 rows\)"),
        (lambda: fit(base(y=list("aaabbbbc")), "x"), r"'a' \(3 rows\), 'b' \(4 rows\) and 'c' \(1 row\)"),
        (lambda: fit(base(y=list("abababab")), "x"), "positive='a' or positive='b'"),
        (lambda: fit(base(), "x", positive=2), "positive=2 is not a value"),
        (lambda: fit(base(), "x", "y"), "cannot also be a predictor"),
        (lambda: fit(base(height=1), "hieght"), "no column 'hieght'. Did you mean 'height'"),
        (lambda: rw.fit(base(height=1), "y ~ log(hieght)"), "Did you mean 'height'"),
        (lambda: rw.fit(base(), outcome="y", predictor=["x"]), "Did you mean 'predictors'"),
        pytest.param(lambda: rw.ROCWidget(base(), predictor=["x"]), "Did you mean 'predictors'", id="widget keyword"),
        (lambda: rw.roc(BASE_Y, BASE_Y, direction="hihger"), "Did you mean 'higher'"),
        (lambda: fit(pd.concat([base(), base().x], axis=1), "x"), "'x' is the name of 2 columns"),
        (
            lambda: fit(base(a=[1, None, 2, None] * 2, b=[None, 1, None, 2] * 2), "a", "b"),
            r"no complete rows.*a \(4\) and b \(4\)",
        ),
        (lambda: fit(base(a=[1, None, 2] + [None] * 5), "a", "x"), r"3 terms.*2 complete rows.*a \(6\)"),
        (lambda: rw.roc(base().y, base().x.set_axis(range(1, 9))), "different indexes"),
        (lambda: rw.roc(BASE_Y, [1, 2, 3]), "lengths differ"),
        (lambda: rw.roc(BASE_Y, np.ones((8, 2))), "one column"),
        (lambda: rw.roc(BASE_Y, list("abcabcab")), "no order"),
        (lambda: fit("table.csv", "x"), "pd.read_csv"),
        pytest.param(lambda: rw.ROCWidget(base().drop(columns="y")), "exactly two values", id="widget outcome"),
    ],
)
def test_the_message_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("right", ["g", "g * x", "x:g", "C(code)", "x + x:C(code)"])
def test_an_unseen_level_is_never_scored(right):
    data = base(g=list("ababbaab"), code=[1, 2, 1, 2, 2, 1, 1, 2])
    model, new = rw.fit(data, f"y ~ {right}"), data.replace({"g": {"b": "zebra"}, "code": {2: 77}})
    for call in (model.predict, model.evaluate):
        with pytest.raises(ValueError, match=r"zebra|77"):
            call(new)


CAPPED = """
import resource, numpy as np, pandas as pd, rocwidget as rw, formulaic
n = 1_000_000
data = pd.DataFrame({"y": np.arange(n) % 2, "x": np.arange(n) / 7})
for name in "abcdef":
    data[name] = pd.Categorical.from_codes(np.arange(n) % 200, [f"{name}{i}" for i in range(200)])
data["id"] = [f"p{i}" for i in range(n)]
data["many"] = pd.Categorical.from_codes(np.arange(n) % 201, [f"m{i}" for i in range(201)])
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for right in ["many", "id", "C(x)", "a:C(x)", "a + b + c + d + e + f", "a:b", "bs(x, df=5000)", "a + b + c"]:
    try:
        rw.fit(data, f"y ~ {right}")
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory through Linux's limits")
def test_limits_are_refused_before_allocating():
    run = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True, check=True)
    limits = ["200 levels"] * 4 + ["limit is 1,000"] * 3 + ["limit is 4 GiB"]
    for line, limit in zip(run.stdout.splitlines(), limits, strict=True):
        assert limit in line
