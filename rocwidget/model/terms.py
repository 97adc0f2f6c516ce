"""A model's terms, and how their columns are named inside formulas.

formulaic never sees a column's name, only an alias made of its bytes. So no name can be taken
for code, for an operator or for a transform.
"""

import keyword
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from ..data import Table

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

    @classmethod
    def of_column(cls, name: Hashable) -> "Term":
        return cls(name, (name,), (alias(name),))

    @property
    def is_column(self) -> bool:
        return self.factors == (alias(self.name),)

    @property
    def formula(self) -> str:
        return readable(":".join(self.factors))

    def is_margin_of(self, other: "Term") -> bool:
        return set(self.factors) < set(other.factors)

    def with_categories(self, columns: Iterable[Hashable]) -> "Term":
        return replace(self, categorical=self.categorical | (set(columns) & set(self.columns)))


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


def title(terms: Sequence[Term]) -> str:
    return " + ".join(str(term.name) for term in terms) or "intercept only"
