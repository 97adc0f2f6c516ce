"""Spells out what a formula's transforms learned, so that a reader can compute each coefficient's column."""

import ast
import itertools
import math
import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..data.formula import FrozenFormula
from ..data.terms import Term
from ..stats.arrays import Floats
from .design import Design

_SPLINES = ("bs", "cr", "cs", "cc")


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
        known |= _factor_parts(formula, factor, frame, formula.factor_names(factor, frame))
    columns = []
    for pieces in formula.pieces(term):
        # What is not known by now is a level's indicator.
        sums = [known.get(piece) or [Part(_spelled_out(piece, formula), 1.0, 1.0)] for piece in pieces]
        columns.append([_product(parts) for parts in itertools.product(*sums)])
    return columns


def _product(parts: tuple[Part, ...]) -> Part:
    label = " × ".join(part.label for part in parts if part.label)
    return Part(label, math.prod(part.weight for part in parts), math.prod(part.reach for part in parts))


def _factor_parts(formula: FrozenFormula, factor: str, frame: pd.DataFrame, names: list[str]) -> dict[str, list[Part]]:
    call = ast.parse(factor, mode="eval").body
    function = call.func.id if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) else ""
    if function not in (*_SPLINES, "poly") or not isinstance(call, ast.Call):
        if names != [factor]:
            return {}
        return {
            factor: [Part(_spelled_out(factor, formula), 1.0, np.abs(formula.evaluate_factor(factor, frame)).max())]
        }

    argument = ast.unparse(call.args[0])
    (values,) = formula.evaluate_factor(f"I({argument})", frame)
    variable = _spelled_out(argument if isinstance(call.args[0], ast.Name | ast.Call) else f"({argument})", formula)
    knots = (
        np.unique(formula.learned[factor]["knots"]) if function in _SPLINES else np.array([values.min(), values.max()])
    )
    grid = np.unique([np.linspace(low, high, 16) for low, high in itertools.pairwise(knots)])
    call.args[0] = ast.Name("grid")
    basis = formula.evaluate_factor(ast.unparse(call), pd.DataFrame({"grid": grid}), state_of=factor)

    if function in ("cr", "cs"):
        powers, ramps = _natural_pieces(knots)
    else:
        degree = len(names) if function == "poly" else _degree(call)
        powers, ramps = degree, np.eye(len(knots))[1:-1]
    ramp_degree = 3 if function in ("cr", "cs") else powers
    weights = _least_squares(basis, grid, knots, powers, ramps, ramp_degree)

    shifted = _minus(variable, knots[0])
    labels = ["", *(_power(shifted, power) for power in range(1, powers + 1))]
    labels += [
        f"max{_minus(variable, knot)[:-1]}, 0)" + (f"^{ramp_degree}" if ramp_degree > 1 else "") for knot in knots
    ]
    width = max(values.max(), knots[-1]) - min(values.min(), knots[0])
    reaches = [width**power for power in range(powers + 1)] + [width**ramp_degree] * len(knots)
    return {
        name: [Part(*part) for part in zip(labels, row, reaches, strict=True) if part[1]]
        for name, row in zip(names, weights, strict=True)
    }


def _degree(call: ast.Call) -> int:
    return next((ast.literal_eval(option.value) for option in call.keywords if option.arg == "degree"), 3)


def _natural_pieces(knots: Floats) -> tuple[int, Floats]:
    """A straight line, and the combinations of the knots' cubes that are straight again beyond the last."""
    scaled = (knots - knots[0]) / (knots[-1] - knots[0])
    return 1, np.linalg.svd(np.array([np.ones(len(knots)), scaled]))[2][2:]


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
    return f"({variable} {'-' if number >= 0 else '+'} {abs(number):.12g})"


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
    moved = _minus(ast.unparse(parsed.args[0]), float(state["center"] if state["center"] is not None else 0))
    return moved if state["scale"] is None else f"({moved} / {float(state['scale']):.12g})"
