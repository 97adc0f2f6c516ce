"""A marker's or a model's scores, with what is needed to name them and to match their rows."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from ..text import count
from .arrays import Floats, Mask
from .ranking import Ranking


@dataclass(frozen=True)
class Classes:
    """An outcome's name and its two values."""

    outcome: Hashable
    positive: Hashable
    negative: Hashable

    def __str__(self) -> str:
        return f"{self.outcome} = {self.positive}"


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a source that were used. Plain arrays have no `index`."""

    index: pd.Index | None
    used: Mask

    @classmethod
    def complete(cls, index: pd.Index | None, n: int, missing: Iterable[Mask | None]) -> "Rows":
        """Those of `n` rows that none of the masks marks as missing."""
        used = np.ones(n, dtype=bool)
        for mask in missing:
            if mask is not None:
                used &= ~mask
        return cls(index, used)

    def pick(self, values: np.ndarray) -> np.ndarray:
        return values if self.n == len(self.used) else values.compress(self.used)

    @cached_property
    def n(self) -> int:
        return int(np.count_nonzero(self.used))

    @property
    def source_index(self) -> pd.Index:
        return pd.RangeIndex(len(self.used)) if self.index is None else self.index

    @property
    def labels(self) -> pd.Index:
        return self.source_index if self.n == len(self.used) else self.source_index[self.used]

    def narrowed(self, kept: Mask) -> "Rows":
        """Only those of the used rows that are `kept`."""
        used = self.used.copy()
        used[self.used] = kept
        return Rows(self.index, used)


@dataclass(frozen=True, eq=False)
class Scores:
    """`values` rise with the evidence for a case: log-odds for a model, `sign` times a marker."""

    name: str
    classes: Classes
    rows: Rows
    is_case: Mask
    values: Floats
    sign: int = 1
    is_probability: bool = False
    tolerance: float = 0.0

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.values, self.is_case, self.tolerance)

    @cached_property
    def ladder(self) -> Floats:
        """The distinct scores, ascending, as probabilities if they are a model's."""
        return expit(self.ranking.scores) if self.is_probability else self.ranking.scores

    @property
    def shown(self) -> Floats:
        """Each subject's score in the units that the user sees."""
        return expit(self.values) if self.is_probability else self.sign * self.values

    @property
    def unit(self) -> str:
        return "probability" if self.is_probability else self.name

    @property
    def class_counts(self) -> tuple[str, str]:
        return f"{count(self.ranking.n_cases, 'case')} ({self.classes})", count(self.ranking.n_controls, "control")

    @property
    def census(self) -> str:
        return " and ".join(self.class_counts)

    def narrowed(self, kept: Mask) -> "Scores":
        return replace(self, rows=self.rows.narrowed(kept), is_case=self.is_case[kept], values=self.values[kept])
