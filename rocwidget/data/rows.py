"""Which rows of a table are used, and what the two classes are called."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..stats.arrays import Ints, Mask


@dataclass(frozen=True)
class Classes:
    """An outcome's column, its positive and negative values, and with follow-up any competing events."""

    outcome: Hashable
    positive: Hashable
    negative: Hashable
    competing: tuple[Hashable, ...] = ()

    def __str__(self) -> str:
        return f"{self.outcome} = {self.positive}"


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a source that are used. Plain arrays have no `index`."""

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
        return values if self.n == len(self.used) else values.take(self._positions)

    @cached_property
    def _positions(self) -> Ints:
        return np.flatnonzero(self.used)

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
