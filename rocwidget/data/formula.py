"""The adapter to formulaic, which parses typed formulas and evaluates their terms. Nothing else imports it."""

import math
import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from ..stats.arrays import Floats
from ..text import count, listing
from .formula_text import has_dot, with_aliases
from .table import Table
from .terms import ALIAS, Term, alias, column_names, readable, unalias

_FUNCTIONS = {"sqrt": np.sqrt, "logit": logit}
# formulaic lists every product before it drops the repeats, and takes about a second for this many.
_MOST_PRODUCTS = 100_000

# The first tilde that is not inside a quoted name parts the two sides.
_SIDES = re.compile(r"((?:`[^`]*`|Q\(.*?['\"]\s*\)|[^~])+)~(.*)", re.DOTALL)

# A coefficient's name in pieces: one for each factor of its term, with any level or basis column in brackets.
Pieces = tuple[str, ...]


def read_terms(
    table: Table,
    formula: str | None,
    outcome: Hashable | None,
    predictors: Iterable[Hashable] | None,
    not_in_dot: Collection[Hashable] = (),
) -> tuple[Hashable | None, list[Term]]:
    """The outcome and the terms, from either way of giving them."""
    if formula is None:
        return outcome, [Term.of_column(name) for name in column_names(table, predictors)]
    if outcome is not None or predictors is not None:
        raise ValueError("Give either a formula, or outcome= and predictors=, not both.")
    return parse(table, formula, not_in_dot)


def parse(table: Table, formula: str, not_in_dot: Collection[Hashable] = ()) -> tuple[Hashable, list[Term]]:
    """The outcome and the terms of `"outcome ~ predictors"`. A dot leaves out identifiers and `not_in_dot`."""
    sides = _SIDES.fullmatch(formula) if isinstance(formula, str) else None
    if sides is None:
        raise ValueError(
            f"A formula looks like 'outcome ~ a + b', not {formula!r}. To name columns, use outcome= and predictors=."
        )
    left = sides[1].strip()
    # A bare name needs no parser, which is slow to import.
    outcomes = [Term.of_column(left)] if left.isidentifier() and left in table.names else parse_terms(table, left)
    if len(outcomes) != 1 or not outcomes[0].is_column:
        raise ValueError(f"The left of {formula!r} must be one column. Choose its positive value with positive=.")
    outcome, right = outcomes[0].name, sides[2]
    left_out = {outcome, *not_in_dot}
    candidates = table.names if has_dot(right) else ()
    others = [name for name in candidates if name not in left_out and not table.is_identifier(name)]
    if right.strip() == ".":
        # The parser would take seconds over thousands of columns.
        return outcome, [Term.of_column(name) for name in others]
    return outcome, parse_terms(table, right, others)


def parse_terms(table: Table, text: str, others: Sequence[Hashable] = ()) -> list[Term]:
    """The terms of a formula's right side. Nothing is evaluated."""
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser
    from formulaic.transforms import TRANSFORMS

    aliased = with_aliases(table, text, {*TRANSFORMS, *_FUNCTIONS}, others)
    try:
        if _may_be_large(aliased) and _count_products(DefaultFormulaParser().get_ast(aliased)) > _MOST_PRODUCTS:
            raise ValueError(f"{text.strip()!r} multiplies out to more than the limit of {_MOST_PRODUCTS:,} products.")
        parsed = Formula(aliased)
    except (FormulaicError, SyntaxError) as error:
        raise ValueError(
            f"Cannot read {text.strip()!r} in the formula: {readable(str(error).splitlines()[0])}"
        ) from None
    if not isinstance(parsed, SimpleFormula):
        raise ValueError(f"A formula is 'outcome ~ predictors', with no '|' or second '~' as in {text.strip()!r}.")
    if all(term.degree for term in parsed):
        raise ValueError(f"Models always have an intercept: remove the '0' or '- 1' from {text.strip()!r}.")
    return [_term(table, term) for term in parsed if term.degree]


def _may_be_large(aliased: str) -> bool:
    """Without a power, k columns make fewer than 2 to the k products."""
    return "**" in aliased or "^" in aliased or len(ALIAS.findall(aliased)) > math.log2(_MOST_PRODUCTS)


def _count_products(node: Any) -> float:
    """At most how many products formulaic would list for this part of a formula."""
    total = 0.0
    # A long sum nests to the left, deeper than recursion can go.
    while getattr(node, "args", None) and node.operator.symbol in ("+", "-"):
        node, *rest = node.args
        total += sum(map(_count_products, rest))
    if not getattr(node, "args", None):
        return total + 1
    left, right = _count_products(node.args[0]), _count_products(node.args[-1])
    if node.operator.symbol in ("**", "^"):
        power = str(node.args[1])
        return total + min(left, 1e6) ** min(int(power) if power.isdigit() else 1, 40)
    return total + (left * right if node.operator.symbol == ":" else left + right + left * right)


def _term(table: Table, parsed: Any) -> Term:
    factors = tuple(factor.expr for factor in parsed.factors)
    expression = ":".join(factors)
    columns = tuple(dict.fromkeys(table.resolve(unalias(digits)) for digits in ALIAS.findall(expression)))
    if not columns:
        raise ValueError(f"The term {expression!r} uses no column of the table.")
    if expression == alias(columns[0]):
        return Term.of_column(columns[0])
    outside_c = re.sub(rf"\bC\({ALIAS.pattern}[,)]", "", expression)
    in_c = frozenset(name for name in columns if alias(name) not in outside_c)
    is_one_category = expression == f"C({alias(columns[0])})"
    return Term(readable(expression), columns, factors, categorical=in_c, evaluated=not is_one_category)


def least_width(term: Term, frame: pd.DataFrame) -> int:
    """How many coefficients a term will have at least, found without building them."""
    width = 1
    for factor in term.factors:
        column = re.fullmatch(rf"(?:C\()?({ALIAS.pattern})(?:[,)].*)?", factor)
        if column and (factor.startswith("C(") or isinstance(frame[column[1]].dtype, pd.CategoricalDtype)):
            width *= max(frame[column[1]].nunique() - 1, 1)
        elif size := re.match(r"(?:bs|cr|cs|cc|poly)\([^,]*, (?:df=|degree=)?(\d+)", factor):
            width *= int(size[1])
    return width


@dataclass(frozen=True, eq=False)
class FrozenFormula:
    """Terms, with the knots, centres and levels that they learned from the fitted rows."""

    spec: Any
    positions: dict[Term, list[int]]

    @classmethod
    def learn(cls, terms: Sequence[Term], frame: pd.DataFrame) -> tuple["FrozenFormula", dict[Term, Floats]]:
        """Also returns the evaluated terms' values on `frame`."""
        from formulaic import ModelSpec

        built = _build(ModelSpec.from_spec(["1", *(_source(term) for term in terms)]), frame, terms)
        spec = built.model_spec
        # The terms arrive sorted by degree, as formulaic keeps them.
        positions = {term: spec.term_indices[parsed] for term, parsed in zip(terms, spec.terms[1:], strict=True)}
        frozen = cls(spec, {term: places for term, places in positions.items() if term.evaluated})
        return frozen, frozen._blocks(built)

    def evaluate(self, frame: pd.DataFrame) -> dict[Term, Floats]:
        self._refuse_unseen_levels(frame)
        return self._blocks(_build(self.spec, frame, list(self.positions)))

    def pieces(self, term: Term) -> list[Pieces]:
        between_factors = f":(?={'|'.join(map(re.escape, term.factors))})"
        names = (_tidied(self.spec.column_names[position]) for position in self.positions[term])
        return [tuple(re.split(between_factors, name)) for name in names]

    def contrasts(self, factor: str, one_of_each_level: pd.DataFrame) -> dict[str, Floats]:
        """The columns that a category with its own coding has beside an intercept, by their pieces."""
        from formulaic import ModelSpec

        built = _build(ModelSpec.from_spec(["1", _quoted(factor)]), one_of_each_level, ())
        names, columns = built.model_spec.column_names, np.asarray(built, dtype=float).T
        return dict(zip(map(_tidied, names[1:]), columns[1:], strict=True))

    @property
    def learned(self) -> dict[str, dict[str, Any]]:
        """What each stateful call, such as `center(x)` or `bs(x, df=4)`, learned."""
        return dict(self.spec.transform_state)

    def evaluate_factor(self, factor: str, frame: pd.DataFrame, state_of: str | None = None) -> Floats:
        """One numeric factor's columns. With `state_of`, it takes over what that call learned."""
        return np.asarray(self._alone(factor, frame, state_of), dtype=float).T

    def factor_names(self, factor: str, frame: pd.DataFrame) -> list[str]:
        return list(self._alone(factor, frame.head(1000)).model_spec.column_names)

    def _alone(self, factor: str, frame: pd.DataFrame, state_of: str | None = None) -> Any:
        from formulaic import ModelSpec

        state = self.learned | ({factor: self.learned[state_of]} if state_of else {})
        return _build(ModelSpec.from_spec([_quoted(factor)], transform_state=state), frame, ())

    def _blocks(self, built: Any) -> dict[Term, Floats]:
        values = np.asarray(built, dtype=float).T
        blocks = {term: values[positions] for term, positions in self.positions.items()}
        for term, block in blocks.items():
            if bad := int(np.count_nonzero(~np.isfinite(block).all(axis=0))):
                raise ValueError(f"The term {term.name} is infinite or undefined in {count(bad, 'row')}.")
        return blocks

    def _refuse_unseen_levels(self, frame: pd.DataFrame) -> None:
        """formulaic would only warn, and score such a level as the reference."""
        for factor, known in self.spec.factor_contrasts.items():
            # The levels of a column as such were checked when it was read.
            if re.fullmatch(rf"{ALIAS.pattern}|C\({ALIAS.pattern}(,.*)?\)", factor.expr):
                continue
            (found,) = self._alone(factor.expr, frame).model_spec.factor_contrasts.values()
            if unseen := [str(level) for level in found.levels if level not in known.levels]:
                raise ValueError(f"{readable(factor.expr)} has levels that the model never saw: {listing(unseen)}.")


def _tidied(name: str) -> str:
    """A column's name, with `[T.2.0]` as `[2]`."""
    return re.sub(r"\[(-?\d+)\.0\]", r"[\1]", name.replace("[T.", "["))


def _quoted(factor: str) -> str:
    return factor if ALIAS.fullmatch(factor) else f"{{{factor}}}"


def _source(term: Term) -> str:
    return ":".join(map(_quoted, term.factors))


def _build(spec: Any, frame: pd.DataFrame, terms: Sequence[Term]) -> Any:
    from formulaic.errors import FormulaicError

    try:
        with np.errstate(all="ignore"):
            return spec.update(na_action="ignore", output="numpy").get_model_matrix(frame, context=_FUNCTIONS)
    except (FormulaicError, TypeError, ValueError) as error:
        cause = readable(str(error))
        if "bound" in cause and spec.transform_state:
            cause += " New values lie outside the fitted range: fit with cr(), or bs(..., extrapolation='extend')."
        raise ValueError(f"Cannot evaluate {listing(term.name for term in terms) or 'the formula'}. {cause}") from None
