"""An account of the rows that were left out."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from ..stats.arrays import Mask
from ..text import listing
from .table import Table
from .words import Words


@dataclass(frozen=True)
class Attrition:
    """`total` leaves out wholly empty rows. `missing` holds the columns that cost rows, the costliest first."""

    used: int
    total: int
    missing: dict[Hashable, int]
    words: Words

    @classmethod
    def of(
        cls, table: Table, used: int, gaps: Mapping[Hashable, Mask | None], outcome: Hashable, words: Words
    ) -> "Attrition":
        empty = table.count_empty_rows(gaps[outcome])
        lost = {name: int(np.count_nonzero(mask)) - empty for name, mask in gaps.items() if mask is not None}
        costly = sorted((name for name in lost if lost[name] > 0), key=lambda name: -lost[name])
        return cls(used, len(table) - empty, {name: lost[name] for name in costly}, words)

    def columns(self, most: int = 6) -> str:
        return listing((f"{self.words.label(name)} ({number:,})" for name, number in self.missing.items()), most)

    @property
    def losses(self) -> str:
        return f"Missing values in {self.columns()}." if self.missing else ""
