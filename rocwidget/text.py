"""Numbers and lists as people read them."""

import difflib
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

DASH, MINUS = "–", "−"


def fixed(value: float, digits: int = 3) -> str:
    return DASH if math.isnan(value) else f"{value:z.{digits}f}".replace("-", MINUS)


def significant(value: float, digits: int = 3) -> str:
    return computable(value, digits).replace("-", MINUS)


def aligned(values: Sequence[float]) -> list[str]:
    """A column of like quantities, all with the decimals that give the largest three digits."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if not 1e-6 < largest < 1e7:
        return [significant(value) for value in values]
    return [fixed(value, max(2 - math.floor(math.log10(largest)), 0)) for value in values]


def typeset(condition: str) -> str:
    """A rule or an equation for print, where a minus is not a hyphen."""
    return re.sub(r"(?<=[≥≤=<>] )-(?=\d)|(?<= )-(?= \d)", MINUS, condition)


def computable(value: float, digits: int = 3) -> str:
    """To significant digits, in a form that `float` reads."""
    if not math.isfinite(value):
        return DASH if math.isnan(value) else str(value).replace("inf", "∞")
    return _spell(Context(prec=digits).create_decimal_from_float(float(value)), digits)


def odds_ratio(value: float, low: float, high: float) -> tuple[str, str]:
    """A ratio and its interval, in more digits where a small unit puts the whole effect beyond three."""
    if 0 < high - low < 0.1 and low > 0.5:
        decimals = min(1 - math.floor(math.log10(high - low)), 8)
        return fixed(value, decimals), span(low, high, lambda end: fixed(end, decimals))
    return significant(value), span(low, high, significant)


def percent(value: float, unit: str = "%") -> str:
    if math.isnan(value):
        return DASH
    # A small rate keeps two digits, and one that is not quite 1 must not read as if it were.
    digits = 1
    if 0 < value < 0.01:
        digits = -math.floor(math.log10(value)) - 1
    elif 0.9995 <= value < 1:
        digits = max(-math.floor(math.log10(1 - value)) - 2, 2)
    return fixed(100 * value, digits) + unit


def span(low: float, high: float, spell: Callable[[float], str] = fixed) -> str:
    if math.isnan(low) or math.isnan(high):
        return "not estimable"
    return f"{spell(low)}{' to ' if low < 0 else DASH}{spell(high)}"


def percent_span(low: float, high: float) -> str:
    return span(low, high, lambda value: percent(value, unit=""))


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def p_number(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p)


def p_phrase(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {fixed(p)}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object], most: int = 6, last: str = "and") -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def suggestion(word: object, options: Iterable[object]) -> str:
    """A sentence that offers the nearest option, or nothing if none is near."""
    folded = {str(option).casefold(): option for option in options}
    nearest = difflib.get_close_matches(str(word).casefold(), folded, n=1, cutoff=0.5)
    return f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""


def cutoff_between(value: float, above: float, up_to: float, digits: int = 3) -> str:
    """The shortest rounding of `value` that stays in (above, up_to], and so selects the same subjects."""
    if not math.isfinite(value):
        return str(value)
    exact = Decimal(repr(float(value)))
    for precision in range(digits, 18):
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING):
            rounded = Context(prec=precision, rounding=rounding).plus(exact)
            if above < float(rounded) <= up_to:
                return _spell(rounded, precision)
    return repr(float(value))


def as_recorded(value: float) -> str | None:
    """A number as it was measured or typed. None for a computed one, which has more digits than anybody reads."""
    recorded = f"{value:z.12g}"
    digits = len(Decimal(recorded).normalize().as_tuple().digits) if math.isfinite(value) else 0
    return recorded if float(recorded) == value and digits <= 11 else None


def negated(number: str) -> str:
    if number == "0":
        return number
    return number[1:] if number.startswith("-") else f"-{number}"


def _spell(number: Decimal, digits: int) -> str:
    if not number:
        return "0"
    if -5 <= number.adjusted() < max(digits, 7):
        return f"{number:.{max(digits - 1 - number.adjusted(), 0)}f}"
    return f"{number:.{digits - 1}e}"
