"""A model's terms, and how their columns are named inside formulas.

formulaic never sees a column's name, only an alias made of its bytes. So no name can be taken
for code, for an operator or for a transform.
"""

import keyword
import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from .table import Table
from .words import Words

ALIAS = re.compile(r"\bcolumn_([0-9a-f]*)_")


def alias(name: Hashable) -> str:
    return f"column_{str(name).encode().hex()}_"


def unalias(digits: str) -> str:
    return bytes.fromhex(digits).decode()


def quoted(name: Hashable) -> str:
    """A column's name as a formula spells it."""
    name = str(name)
    if name.isidentifier() and not keyword.iskeyword(name):
        return name
    return f"`{name}`" if name.isprintable() and "`" not in name else f"Q({name!r})"


def readable(expression: str) -> str:
    return ALIAS.sub(lambda match: quoted(unalias(match[1])), expression)


@dataclass(frozen=True)
class Term:
    """A predictor: a column, or a product of a formula's `factors`, which is `evaluated` by formulaic."""

    name: Hashable
    columns: tuple[Hashable, ...]
    factors: tuple[str, ...]
    categorical: frozenset[Hashable] = frozenset()
    evaluated: bool = False

    def __hash__(self) -> int:
        # Terms are looked up in every resample, and their factors alone nearly always tell them apart.
        return hash(self.factors)

    @classmethod
    def of_column(cls, name: Hashable) -> "Term":
        return cls(name, (name,), (alias(name),))

    @property
    def is_column(self) -> bool:
        return not self.evaluated and self.factors == (alias(self.name),)

    @property
    def formula(self) -> str:
        return readable(":".join(self.factors))

    def label(self, words: Words) -> str:
        if self.is_column:
            return words.label(self.name)
        if len(self.factors) == 1 and ALIAS.fullmatch(self.factors[0]):
            return next(words.label(column) for column in self.columns if alias(column) == self.factors[0])
        labels = dict(words.labels)

        def spell(match: re.Match[str]) -> str:
            (column,) = (column for column in self.columns if alias(column) == match[0])
            return labels.get(column, quoted(column))

        return ALIAS.sub(spell, " × ".join(self.factors))

    def is_margin_of(self, other: "Term") -> bool:
        return set(self.factors) < set(other.factors)

    def with_categories(self, columns: Collection[Hashable]) -> "Term":
        added = {column for column in self.columns if column in columns} - self.categorical
        return replace(self, categorical=self.categorical | added) if added else self


def column_names(table: Table, names: Hashable | Iterable[Hashable] | None) -> list[Hashable]:
    """The table's labels for one name or several, each once."""
    return list(dict.fromkeys(map(table.resolve, as_list(names))))


def as_list(names: Hashable | Iterable[Hashable] | None) -> list[Hashable]:
    if names is None:
        return []
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def columns_of(terms: Iterable[Term]) -> tuple[Hashable, ...]:
    return tuple(dict.fromkeys(column for term in terms for column in term.columns))


def in_model_order(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Main effects before interactions, as a formula orders them."""
    return tuple(sorted(dict.fromkeys(terms), key=lambda term: len(term.factors)))


def title(terms: Sequence[Term], words: Words) -> str:
    """A model's name, where the user gave none. A long list is cut short."""
    names = [term.label(words) + (" (category)" if term.is_column and term.categorical else "") for term in terms[:30]]
    if len(terms) > len(names):
        names[-1] = f"{len(terms) - len(names) + 1:,} more"
    return " + ".join(names) or "intercept only"
