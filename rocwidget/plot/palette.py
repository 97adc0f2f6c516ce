"""Colours that colour-blind readers can tell apart, on white and on near black."""

from dataclasses import dataclass, replace

import numpy as np

from ..stats.arrays import Floats, Ints
from ..stats.intervals import Interval


@dataclass(frozen=True)
class Style:
    """On paper a line takes `print_dash`, if it has one. A `hollow` line is solid there, with open markers."""

    color: str
    shape: str = "circle"
    dash: str = "solid"
    print_dash: tuple[float, ...] = ()
    hollow: bool = False

    @property
    def on_new_data(self) -> "Style":
        return replace(self, dash="dotted", print_dash=(), hollow=True)


# The first six are after Okabe and Ito. No twelve colours are safe by themselves, so the two colours that
# share a shape are far apart for colour-blind readers too.
_SERIES = (
    ("#1f7fc4", "circle"),
    ("#d55e00", "square"),
    ("#009e73", "diamond"),
    ("#cc79a7", "triangle-up"),
    ("#e69f00", "triangle-down"),
    ("#56b4e9", "cross"),
    ("#8f7ad6", "square"),
    ("#9a8a3a", "circle"),
    ("#b53a94", "triangle-down"),
    ("#a05a3c", "cross"),
    ("#5560e0", "diamond"),
    ("#7fb82a", "triangle-up"),
)

GUIDE = Style("#8a8f98", dash="dashed")
NEUTRAL = Style("#8a8f98", shape="square")

# The middle of viridis: its ends vanish on a dark and on a white page.
GRADIENT = ("#46458f", "#355f8d", "#2a788e", "#21918c", "#22a884", "#44bf70", "#7ad151", "#bddf26", "#e8d91c")


def series_style(slot: int) -> Style:
    """Twelve solid styles, each with a colour of its own. Only after those do dashes begin."""
    lap, position = divmod(slot, len(_SERIES))
    color, shape = _SERIES[position]
    return Style(color, shape, ("solid", "dashed", "dash_dotted")[lap % 3])


def gradient_colors(count: int) -> list[str]:
    stops = np.array([list(bytes.fromhex(color[1:])) for color in GRADIENT])
    at = (np.arange(count) + 0.5) / count * (len(stops) - 1)
    channels = [np.interp(at, np.arange(len(stops)), channel).round() for channel in stops.T]
    return [f"#{bytes(rgb).hex()}" for rgb in np.transpose(channels).astype(np.uint8)]


def gradient_steps(values: Floats, limits: Interval, count: int) -> Ints:
    """Which of `count` colours each value takes."""
    return np.clip((values - limits[0]) / (limits[1] - limits[0]) * count, 0, count - 1).astype(np.int64)
