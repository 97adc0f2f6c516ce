"""Tables and helpers that several tests share."""

import numpy as np
import pandas as pd
from hypothesis import assume
from hypothesis import strategies as st
from scipy.special import logit, ndtr

import rocwidget as rw

BASE_Y = [0, 0, 1, 0, 1, 0, 1, 1]
BASE_SLOPE = 0.5940844
HOSTILE = ["<img src=x onerror=alert(1)>", "$_{", "=1+1", "a`b", "{{ 7*7 }}", "_x", 'it\'s "q"\\']
ODD_NAMES = ["CRP (mg/L)", "a.b", "x²", "class", "Intercept", "1", 0, "$x_$", "C", "a:b", "two\nlines", *HOSTILE]


def base(**columns):
    return pd.DataFrame({"x": np.arange(1.0, 9), "y": BASE_Y} | columns)


def fit(data, *predictors, outcome="y", **options):
    return rw.fit(data, outcome=outcome, predictors=predictors, **options)


def males(penguins, right):
    return rw.fit(penguins, f"sex ~ {right}", positive="male")


def simulated(n, slopes, seed=0, intercept=0.0):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(n, len(slopes)))
    data = pd.DataFrame(x, columns=[f"x{i}" for i in range(len(slopes))])
    return data.assign(y=(intercept + x @ slopes + generator.logistic(size=n) > 0).astype(int))


def counts(point):
    return point.tp, point.fp, point.fn, point.tn


def tally(called, is_case):
    called, is_case = np.asarray(called, bool), np.asarray(is_case, bool)
    return tuple(int((a & b).sum()) for a in (called, ~called) for b in (is_case, ~is_case))


@st.composite
def markers(draw):
    """An outcome with at least two of each class, and scores with ties."""
    values = st.one_of(st.integers(-3, 3).map(float), st.floats(-1e3, 1e3, width=32))
    pairs = draw(st.lists(st.tuples(st.booleans(), values), min_size=4, max_size=40))
    y, x = map(np.array, zip(*pairs, strict=True))
    assume(2 <= y.sum() <= len(y) - 2)
    return y, x


@st.composite
def tables(draw):
    """Small tables, often tied or separated: two whole-number predictors and a category."""
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, spread, strength = draw(st.integers(8, 60)), draw(st.sampled_from([2, 5, 100])), draw(st.sampled_from([0, 2, 6]))
    a, b = generator.integers(spread, size=(2, n)).astype(float)
    y = strength * (a - b) / spread + generator.logistic(size=n) > 0
    assume(2 <= y.sum() <= n - 2)
    return pd.DataFrame({"a": a, "b": b, "g": generator.choice(list("pqr"), n), "y": y.astype(int)})


def cohort(n, slopes, seed=0, *, shared=0.0):
    """`simulated`, with a weight `w`, pairs of rows `id`, a `site`, and follow-up to a `time` with a `status`.

    Those with `y` = 1 have the event by time 5, unless censored first. `shared` makes a pair's rows alike.
    """
    generator = np.random.default_rng(seed)

    def noise(*shape):
        own, common = generator.normal(size=(n, *shape)), generator.normal(size=(n, *shape))[np.arange(n) // 2]
        return np.sqrt(1 - shared) * own + np.sqrt(shared) * common

    x = noise(len(slopes))
    y = x @ slopes + logit(ndtr(noise())) > 0
    competes = ~y & (generator.random(n) < 0.2)
    ends = np.where(y | competes, generator.uniform(0.1, 5, n), generator.uniform(5.1, 12, n))
    lost = generator.exponential(15, n)
    status = np.where(lost < ends, "censored", np.where(competes, "other", "event"))
    data = pd.DataFrame(x, columns=[f"x{i}" for i in range(len(slopes))])
    design = {"w": generator.uniform(0.5, 3, n), "id": np.arange(n) // 2, "site": np.arange(n) // 2 % 4}
    return data.assign(y=y.astype(int), time=np.minimum(ends, lost), status=status, **design)


FOLLOW_UP = {"positive": "event", "time": "time", "horizon": 5, "censored": "censored"}


def with_gaps(data, columns, share=0.15, seed=0):
    gaps = np.random.default_rng(seed).random((len(data), len(columns))) < share
    return data.assign(**data[columns].mask(gaps))
