"""A misspelt keyword is answered with the nearest one."""

import inspect
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from typing import ParamSpec, TypeVar

from .text import suggestion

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
