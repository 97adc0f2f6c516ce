"""ROC and VAROC curves of any marker or score."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..data import Column, as_series, read_column, read_outcome
from ..data.outcome import require_both_classes
from ..data.spelling import affirmative, as_number
from ..keywords import checks_keywords
from ..stats.curve import ROC
from ..stats.scores import Rows, Scores
from ..stats.varoc import VAROC
from ..text import listing, require_choice


@checks_keywords
def roc(y: Any, score: Any, positive: Hashable | None = None, direction: str = "higher") -> ROC:
    """The ROC curve of a marker, or of any model's scores. Incomplete pairs are left out.

    Args:
        y: The outcome, with two values.
        score: Numbers, or an ordered category. Two Series are matched by their index.
        positive: The outcome's positive value, if it is not an obvious one.
        direction: Whether `"higher"` or `"lower"` scores point to a case. It is never guessed.

    Examples:
        >>> curve = rw.roc([0, 0, 1, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8])
        >>> curve.auc, curve.at(5).sensitivity
        (0.8125, 0.75)
    """
    return ROC(_read_scores(y, score, positive, direction, finite=False))


@checks_keywords
def varoc(y: Any, score: Any, positive: Hashable | None = None, direction: str = "higher") -> VAROC:
    """The value-added ROC curve of a marker, in its own units. The arguments are those of `roc`.

    Examples:
        >>> rw.varoc([0, 0, 1, 1], [1, 2, 5, 7]).itmd
        4.0
    """
    scores = _read_scores(y, score, positive, direction, finite=True)
    return VAROC(scores, scale=f"units of {scores.name}")


def align(values: Any, index: pd.Index, role: str) -> pd.Series:
    """`values` in the order of `index`. A Series is matched by its labels, never by position."""
    series = as_series(values, role)
    if len(series) != len(index):
        raise ValueError(
            f"The {role} has {len(series):,} values but the outcome has {len(index):,}: the lengths differ."
        )
    if not isinstance(values, pd.Series) or series.index.equals(index):
        return series
    if index.is_unique and series.index.is_unique:
        positions = series.index.get_indexer(index)
        if positions.min() >= 0:
            return series.iloc[positions]
    raise ValueError(
        f"The {role} and the outcome have different indexes, so their rows cannot be matched. "
        "Take both from one table, or pass .to_numpy() to pair them by position."
    )


def _read_scores(y: Any, score: Any, positive: Hashable | None, direction: str, *, finite: bool) -> Scores:
    require_choice("direction", direction, ("higher", "lower"))
    outcomes = as_series(y, "outcome")
    index = next((values.index for values in (y, score) if isinstance(values, pd.Series)), None)
    marker = align(score, outcomes.index if index is None or len(index) != len(outcomes) else index, "score")
    outcome = read_outcome(
        read_column(outcomes, "outcome" if outcomes.name is None else outcomes.name, as_outcome=True), positive
    )
    column = _read_marker(marker)
    if finite:
        column.require_finite()

    rows = Rows.complete(index, len(marker), [outcome.missing, column.missing])
    is_case = rows.pick(outcome.is_case)
    require_both_classes(outcome.classes, is_case, f"{column.name} has {column.n_missing:,} missing.")
    sign = 1 if direction == "higher" else -1
    return Scores(str(column.name), outcome.classes, rows, is_case, sign * rows.pick(column.values), sign)


def _read_marker(series: pd.Series) -> Column:
    column = read_column(series, "score" if series.name is None else series.name)
    if column.levels is None:
        return column
    values: list[Any] = [as_number(level) for level in column.levels]
    if None in values:
        if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered:
            values = list(range(1, len(values) + 1))
        elif len(values) == 2 and (event := affirmative(*column.levels)) is not None:
            values = [level == event for level in column.levels]
        else:
            raise ValueError(
                f"The score {column.name!r} holds text ({listing(map(repr, column.levels))}), which has no order. "
                "Make it an ordered category, or fit it as a predictor with rw.fit."
            )
    return Column(column.name, np.array([*values, np.nan], dtype=float)[column.values])
