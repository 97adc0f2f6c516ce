"""An estimate, with its interval and the name of the method behind that."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from .. import text


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan
    method: str = ""

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high

    def as_decimal(self, digits: int = 3) -> tuple[str, str]:
        """The value and the interval, as text."""
        return text.fixed(self.value, digits), text.span(self.low, self.high, lambda end: text.fixed(end, digits))

    def as_percent(self) -> tuple[str, str]:
        if math.isnan(self.value):
            return text.DASH, ""
        return text.percent(self.value), text.percent_span(*self.interval)

    def as_ratio(self) -> tuple[str, str]:
        if math.isnan(self.value):
            return text.DASH, ""
        return text.significant(self.value), text.span(self.low, self.high, text.significant)


def in_one(spelled: tuple[str, str]) -> str:
    value, interval = spelled
    return f"{value} ({interval})" if interval else value


def estimates_table(estimates: Mapping[str, Estimate], index_name: str) -> pd.DataFrame:
    rows = {name: (estimate.value, estimate.low, estimate.high) for name, estimate in estimates.items()}
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["estimate", "ci_low", "ci_high"])
    return table.rename_axis(index_name)
