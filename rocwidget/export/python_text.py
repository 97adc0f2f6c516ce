"""Spells values and calls as Python, in lines of a readable length."""

import math
from collections.abc import Mapping
from typing import Any

_LINE, _INDENT = 88, "    "


class Name(str):
    """A piece of code, where any other text is quoted."""


def literal(value: Any) -> str:
    """Names and levels reach the code only as quoted constants. Other objects are found by their text."""
    if isinstance(value, Name):
        return value
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{literal(key)}: {literal(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if value is None or type(value) in (int, bool):
        return repr(value)
    if type(value) is float:
        return repr(value) if math.isfinite(value) else f'float("{value}")'
    spelled = repr(str(value))
    return spelled if '"' in spelled else f'"{spelled[1:-1]}"'


def wrapped(before: str, value: Any, after: str, depth: int) -> list[str]:
    """On one line if it fits, and else an item to a line."""
    indent = _INDENT * depth
    line = f"{indent}{before}{literal(value)}{after}"
    is_numbers = isinstance(value, list) and all(type(item) is int for item in value)
    if len(line) <= _LINE or is_numbers or not isinstance(value, Mapping | list):
        return [line]
    if isinstance(value, Mapping):
        opening, closing, items = "{", "}", [(f"{literal(key)}: ", item) for key, item in value.items()]
    else:
        opening, closing, items = "[", "]", [("", item) for item in value]
    inside = [line for key, item in items for line in wrapped(key, item, ",", depth + 1)]
    return [f"{indent}{before}{opening}", *inside, f"{indent}{closing}{after}"]


def call(target: str, function: str, /, *positional: Any, **named: Any) -> str:
    """An argument that is None or empty is left out."""
    arguments = [("", value) for value in positional]
    arguments += [(f"{key}=", value) for key, value in named.items() if value is not None and value not in ([], {})]
    line = f"{target} = {function}({', '.join(key + literal(value) for key, value in arguments)})"
    if len(line) <= _LINE:
        return line
    inside = [line for key, value in arguments for line in wrapped(key, value, ",", 1)]
    return "\n".join([f"{target} = {function}(", *inside, ")"])
