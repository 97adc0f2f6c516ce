"""Checks of users' arguments, whose errors name the cause."""

import inspect
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import wraps
from numbers import Integral, Rational, Real
from typing import Any, ParamSpec, TypeVar

import numpy as np

from .text import listing, suggestion

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class UnknownKeyword(TypeError, ValueError):
    """A TypeError, as in Python, and a ValueError, as for all other bad input."""


def refuse_unknown(function: str, given: Iterable[str], known: Collection[str]) -> None:
    for keyword in given:
        if keyword not in known:
            raise UnknownKeyword(f"{function}() has no option {keyword!r}.{suggestion(keyword, known)}")


def checks_keywords(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    known = inspect.signature(function).parameters

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        refuse_unknown(function.__name__, keywords, known)
        return function(*arguments, **keywords)

    return checked


def require_count(what: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{what} must be a whole number from {least:,} to {most:,}, not {value!r}.")
    return int(value)


def require_seed(seed: object) -> int | None:
    return None if seed is None else require_count("seed", seed, 0, 2**64 - 1)


def require_name(name: object) -> None:
    if not isinstance(name, str | None):
        raise ValueError(f"name is text, not {name!r}.")


def require_number(what: str, value: object) -> float:
    if not isinstance(value, Real) or math.isnan(value):
        raise ValueError(f"{what} must be a number, not {value!r}.")
    # A single-precision number stands for its decimal, as it does in a column.
    return float(value) if isinstance(value, int | float | Rational) else float(str(value))


def require_share(what: str, value: object, example: str) -> float:
    share = require_number(what, value)
    if not 0 <= share <= 1:
        raise ValueError(f"{what} must lie between 0 and 1 ({example}), not {share:g}.")
    return share


def require_range(what: str, bounds: Any) -> tuple[float, float]:
    if np.shape(bounds) != (2,) or not 0 <= bounds[0] < bounds[1] <= 1:
        raise ValueError(f"{what} must be (low, high) within 0 and 1, such as (0, 0.2), not {bounds!r}.")
    return float(bounds[0]), float(bounds[1])


def require_prevalence(value: object) -> float | None:
    if value is None:
        return None
    prevalence = require_number("prevalence", value)
    if not 0 < prevalence < 1:
        raise ValueError(f"prevalence must lie between 0 and 1 (0.05 for 5%), not {prevalence:g}.")
    return prevalence


def require_choice(what: str, value: object, options: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in options:
        choices = listing(map(repr, options), most=len(options), last="or")
        raise ValueError(f"{what} must be {choices}, not {value!r}.{suggestion(value, options)}")
