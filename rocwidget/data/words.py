"""What the user calls their columns and their subjects."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..text import count
from .table import Table


@dataclass(frozen=True)
class Words:
    """`labels` pair columns with the names to print. `subjects` is a plural, such as "patients"."""

    labels: tuple[tuple[Hashable, str], ...] = ()
    subjects: str | None = None

    @classmethod
    def read(cls, table: Table, labels: Mapping[Hashable, str] | None, subjects: str | None) -> "Words":
        if not isinstance(labels, Mapping | None) or not all(isinstance(it, str) for it in (labels or {}).values()):
            raise ValueError("labels maps columns to the text to print, such as {'crp': 'CRP, mg/L'}.")
        if not isinstance(subjects, str | None):
            raise ValueError(f"subjects is a word in the plural, such as 'eyes', not {subjects!r}.")
        pairs = ((table.resolve(column), label.strip()) for column, label in (labels or {}).items())
        return cls(tuple((column, label) for column, label in pairs if label), (subjects or "").strip() or None)

    @cached_property
    def _by_column(self) -> dict[Hashable, str]:
        return dict(self.labels)

    def label(self, column: Hashable) -> str:
        return self._by_column.get(column, str(column))

    def counted(self, number: int, default: str = "patients") -> str:
        if self.subjects is None:
            return count(number, default.removesuffix("s"))
        return f"{number:,} {self.subjects}"


NO_WORDS = Words()
