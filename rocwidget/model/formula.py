"""Typed formulas: the only text that is ever evaluated."""

import ast
import re
import warnings
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data import Table
from ..stats.arrays import Floats
from ..text import count, listing
from .terms import ALIAS, Term, alias, readable, unalias

_STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_TOKEN = re.compile(
    rf"`(?P<ticked>[^`]*)`|\bQ\(\s*(?P<literal>{_STRING})\s*\)|{_STRING}"
    r"|(?<![\w.])(?P<bare>[^\W\d][\w.]*)(?P<not_data>(?=\s*(\(|=(?!=))))?"
)


def parse(table: Table, formula: str) -> tuple[Hashable, list[Term]]:
    """The outcome and the terms of `"outcome ~ predictors"`."""
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError

    if not isinstance(formula, str) or "~" not in formula:
        raise ValueError(
            f"A formula looks like 'outcome ~ a + b', not {formula!r}. To name columns, use outcome= and predictors=."
        )
    available = {"__formulaic_variables_available__": [alias(name) for name in table.names]}
    try:
        parsed = Formula(_with_aliases(table, formula), _context=available)
    except (FormulaicError, SyntaxError) as error:
        cause = readable(str(error).splitlines()[0])
        raise ValueError(f"Cannot read the formula {formula!r}: {cause}") from None
    left, right = getattr(parsed, "lhs", None), getattr(parsed, "rhs", None)
    if not (isinstance(left, SimpleFormula) and isinstance(right, SimpleFormula)):
        raise ValueError(f"The formula {formula!r} must be 'outcome ~ predictors', with no '|'.")
    outcomes = [_term(table, term) for term in left]
    if len(outcomes) != 1 or not outcomes[0].is_column:
        raise ValueError(f"The left of {formula!r} must be one column. Choose its positive value with positive=.")
    if all(term.degree for term in right):
        raise ValueError(f"Models always have an intercept: remove the '0' or '- 1' from {formula!r}.")
    return outcomes[0].name, [_term(table, term) for term in right if term.degree]


def _with_aliases(table: Table, formula: str) -> str:
    from formulaic.transforms import TRANSFORMS

    known = {str(name).strip() for name in table.names}

    def substitute(token: re.Match[str]) -> str:
        if token["ticked"] is not None or token["literal"]:
            return alias(table.resolve(ast.literal_eval(token["literal"]) if token["literal"] else token["ticked"]))
        word = token["bare"]
        if word is None:
            return token[0]
        if word in known and token["not_data"] is None:
            return alias(table.resolve(word))
        root, dot, attribute = word.partition(".")
        if dot and root in known and root not in TRANSFORMS and token["not_data"] is not None:
            return f"{alias(table.resolve(root))}.{attribute}"
        is_python = root in TRANSFORMS or word in ("True", "False", "None", "and", "or", "not", "in", "if", "else")
        if token["not_data"] is None and not is_python and word not in ("int", "float", "str", "bool"):
            table.resolve(word)
        return word

    return _TOKEN.sub(substitute, formula)


def _term(table: Table, parsed: Any) -> Term:
    factors = tuple(factor.expr for factor in parsed.factors)
    expression = ":".join(factors)
    columns = tuple(dict.fromkeys(table.resolve(unalias(digits)) for digits in ALIAS.findall(expression)))
    if not columns:
        raise ValueError(f"The term {expression!r} uses no column of the table.")
    if expression == alias(columns[0]):
        return Term.of_column(columns[0])
    if expression == f"C({alias(columns[0])})":
        return Term(readable(expression), columns, factors, categorical=frozenset(columns))
    return Term(readable(expression), columns, factors, evaluated=True)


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


def _coefficient_name(name: str) -> str:
    """formulaic's name, with levels spelled as those of a ticked column are."""
    return readable(re.sub(r"\[(-?\d+)\.0\]", r"[\1]", name.replace("[T.", "[")))


class FormulaColumns:
    """The evaluated terms' columns, with what their transforms learned from the fitted rows."""

    def __init__(self, terms: Sequence[Term]) -> None:
        from formulaic import Formula
        from formulaic.parser.types import Factor
        from formulaic.parser.types import Term as ParsedTerm

        self._terms = {
            term: ParsedTerm(
                [Factor(f, eval_method="lookup" if ALIAS.fullmatch(f) else "python") for f in term.factors]
            )
            for term in terms
        }
        intercept = ParsedTerm([Factor("1", eval_method="literal")])
        self._spec: Any = Formula([intercept, *self._terms.values()], _ordering="none")
        self.names: dict[Term, list[str]] = {}

    def evaluate(self, frame: pd.DataFrame) -> dict[Term, Floats]:
        """The first call learns knots, centres and levels; later calls apply them."""
        from formulaic.errors import DataMismatchWarning, FormulaicError

        options = {} if self.names else {"na_action": "ignore", "output": "numpy"}
        try:
            with np.errstate(all="ignore"), warnings.catch_warnings():
                # formulaic would only warn, and score an unseen level as the reference.
                warnings.simplefilter("error", DataMismatchWarning)
                built = self._spec.get_model_matrix(frame, context={"sqrt": np.sqrt}, **options)
        except DataMismatchWarning as warning:
            unseen = re.sub(r"np\.\w+\((.*?)\)", r"\1", str(warning).partition("{")[2].rpartition("}")[0])
            raise ValueError(f"A categorical term holds levels that the model never saw: {unseen}.") from None
        except (FormulaicError, TypeError, ValueError) as error:
            cause = readable(str(error))
            if "bound" in cause and self.names:
                cause += " New values lie outside the fitted range: fit with cr(), or bs(..., extrapolation='extend')."
            raise ValueError(f"Cannot evaluate {listing(term.name for term in self._terms)}. {cause}") from None
        self._spec = built.model_spec
        values, blocks = np.asarray(built, dtype=float), {}
        for term, parsed in self._terms.items():
            if term.evaluated:
                positions = self._spec.term_indices[parsed]
                self.names[term] = [_coefficient_name(self._spec.column_names[i]) for i in positions]
                blocks[term] = values.T[positions]
                if bad := int(np.count_nonzero(~np.isfinite(blocks[term]).all(axis=0))):
                    raise ValueError(f"The term {term.name} is infinite or undefined in {count(bad, 'row')}.")
        return blocks
