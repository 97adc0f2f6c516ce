"""Spells out what a formula's transforms learned, so that a reader can compute each coefficient's column."""

import ast
import itertools
import math
import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..data.formula import FrozenFormula
from ..data.spelling import tidy
from ..data.terms import Term
from ..stats.arrays import Floats
from .design import Design

_SPLINES = ("bs", "cr", "cs", "cc")
# Such as C(stage, contr.sum).
_CODED_CATEGORY = re.compile(r"C\((column_[0-9a-f]*_), .*\)")


class Part(NamedTuple):
    """`weight` times an expression, which is 1 if its `label` is empty, and never larger than `reach`."""

    label: str
    weight: float
    reach: float


def readable_parts(design: Design, term: Term) -> list[list[Part]]:
    """For each of an evaluated term's coefficients, its column as a sum of parts."""
    formula, frame = design.encoding.formula, design.encoding.frame(design.values)
    assert formula is not None
    known: dict[str, list[Part]] = {}
    for factor in term.factors:
        known |= _factor_parts(formula, factor, frame)
    columns = []
    for pieces in formula.pieces(term):
        # What is not known by now is a level's indicator.
        sums = [known.get(piece) or [Part(_indicator(piece, formula), 1.0, 1.0)] for piece in pieces]
        columns.append([_product(parts) for parts in itertools.product(*sums)])
    return columns


def _product(parts: tuple[Part, ...]) -> Part:
    label = " × ".join(part.label for part in parts if part.label)
    return Part(label, math.prod(part.weight for part in parts), math.prod(part.reach for part in parts))


def _indicator(piece: str, formula: FrozenFormula) -> str:
    return _spelled_out(re.sub(rf"^{_CODED_CATEGORY.pattern}(?=\[)", r"\1", piece), formula)


def _factor_parts(formula: FrozenFormula, factor: str, frame: pd.DataFrame) -> dict[str, list[Part]]:
    """The parts of each of a factor's columns, by that column's name."""
    if coded := _CODED_CATEGORY.fullmatch(factor):
        return _contrast_parts(formula, factor, frame.drop_duplicates(coded[1]), coded[1])
    node, names = ast.parse(factor, mode="eval").body, formula.factor_names(factor, frame)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in (*_SPLINES, "poly"):
        return dict(zip(names, _basis_parts(formula, factor, node, frame), strict=True))
    if names != [factor]:
        return {}
    reach = np.abs(formula.evaluate_factor(factor, frame)).max()
    return {factor: [Part(_spelled_out(_as_operand(node), formula), 1.0, reach)]}


def _contrast_parts(formula: FrozenFormula, factor: str, rows: pd.DataFrame, column: str) -> dict[str, list[Part]]:
    """Contrasts, such as those that sum to zero, as sums of the levels' indicators. Each level has one of `rows`."""
    labels = [f"{column}[{tidy(level)}]" for level in rows[column].tolist()]
    return {
        name: [Part(label, weight, 1.0) for label, weight in zip(labels, weights, strict=True) if abs(weight) > 1e-12]
        for name, weights in formula.contrasts(factor, rows).items()
    }


def _basis_parts(formula: FrozenFormula, factor: str, call: ast.Call, frame: pd.DataFrame) -> list[list[Part]]:
    """Each column of a spline or a polynomial, in powers of its variable and of its excess over each knot."""
    function, variable = ast.unparse(call.func), _spelled_out(_as_operand(call.args[0]), formula)
    (values,) = formula.evaluate_factor(f"I({ast.unparse(call.args[0])})", frame)
    knots = np.unique(formula.learned[factor]["knots"] if function in _SPLINES else [values.min(), values.max()])
    grid = np.unique([np.linspace(low, high, 16) for low, high in itertools.pairwise(knots)])
    on_grid = ast.Call(call.func, [ast.Name("grid"), *call.args[1:]], call.keywords)
    basis = formula.evaluate_factor(ast.unparse(on_grid), pd.DataFrame({"grid": grid}), state_of=factor)

    if function in ("cr", "cs"):
        powers, ramps, ramp_degree = 1, _natural_ramps(knots), 3
    else:
        powers = ramp_degree = len(basis) if function == "poly" else _degree(call)
        ramps = np.eye(len(knots))[1:-1]
    weights = _least_squares(basis, grid, knots, powers, ramps, ramp_degree)

    labels = ["", *(_power(f"({_minus(variable, knots[0])})", power) for power in range(1, powers + 1))]
    labels += [_power(f"max({_minus(variable, knot)}, 0)", ramp_degree) for knot in knots]
    width = max(values.max(), knots[-1]) - min(values.min(), knots[0])
    reaches = [width**power for power in range(powers + 1)] + [width**ramp_degree] * len(knots)
    return [[Part(*part) for part in zip(labels, row, reaches, strict=True) if part[1]] for row in weights]


def _as_operand(node: ast.expr) -> str:
    """The expression, in brackets if it could not otherwise be multiplied."""
    source = ast.unparse(node)
    return source if isinstance(node, ast.Name | ast.Call) else f"({source})"


def _degree(call: ast.Call) -> int:
    return next((ast.literal_eval(option.value) for option in call.keywords if option.arg == "degree"), 3)


def _natural_ramps(knots: Floats) -> Floats:
    """The combinations of the knots' cubes that are straight again beyond the last."""
    scaled = (knots - knots[0]) / (knots[-1] - knots[0])
    return np.linalg.svd(np.array([np.ones(len(knots)), scaled]))[2][2:]


def _least_squares(basis: Floats, grid: Floats, knots: Floats, powers: int, ramps: Floats, degree: int) -> Floats:
    """Each basis column's weights on the powers of x from the first knot, and then on each knot's ramp."""
    width = knots[-1] - knots[0]
    exponents = np.arange(powers + 1)
    polynomial = ((grid - knots[0]) / width) ** exponents[:, None]
    ramped = ramps @ (np.maximum(grid - knots[:, None], 0) / width) ** degree
    solved = np.linalg.lstsq(np.vstack([polynomial, ramped]).T, basis.T)[0].T
    solved[np.abs(solved) < 1e-11 * np.abs(solved).max()] = 0
    return np.hstack([solved[:, : powers + 1] / width**exponents, solved[:, powers + 1 :] @ ramps / width**degree])


def _minus(variable: str, number: float) -> str:
    return f"{variable} {'-' if number >= 0 else '+'} {abs(number):.12g}"


def _power(base: str, exponent: int) -> str:
    return base if exponent == 1 else f"{base}^{exponent}"


def _spelled_out(expression: str, formula: FrozenFormula) -> str:
    """With the numbers that `center` and `scale` learned, and without `I`."""
    for call in sorted(formula.learned, key=len, reverse=True):
        if re.match(r"(center|scale|standardize)\(", call):
            expression = expression.replace(call, _standardised(call, formula.learned[call]))
    return re.sub(r"\bI\(", "(", expression).replace(" ** ", "^")


def _standardised(call: str, state: dict[str, Any]) -> str:
    parsed = ast.parse(call, mode="eval").body
    assert isinstance(parsed, ast.Call)
    moved = _minus(_as_operand(parsed.args[0]), float(state["center"] if state["center"] is not None else 0))
    return f"({moved})" if state["scale"] is None else f"(({moved}) / {float(state['scale']):.12g})"
