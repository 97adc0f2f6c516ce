"""Colours that colour-blind readers can tell apart, on white and on near black."""

from dataclasses import dataclass, replace

import numpy as np

from ..stats.arrays import Floats, Ints
from ..stats.intervals import Interval


@dataclass(frozen=True)
class Style:
    """On paper a line takes `print_dash`, if it has one, so that it survives in greyscale."""

    color: str
    shape: str = "circle"
    dash: str = "solid"
    print_dash: tuple[float, ...] = ()
    hollow: bool = False

    @property
    def on_new_data(self) -> "Style":
        return replace(self, dash="dotted", print_dash=(), hollow=True)


# After Okabe and Ito, with the yellow, which is faint on white, replaced.
_COLORS = ("#1f7fc4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f7ad6", "#9a8a3a")
_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross")
_PRINT_DASHES = ((), (4, 1.5), (5, 1.2, 1, 1.2), (2, 1), (8, 1.5), (4, 1, 1, 1, 1, 1), (8, 1.2, 2.5, 1.2))

GUIDE = Style("#8a8f98", dash="dashed")
NEUTRAL = Style("#8a8f98", shape="square", print_dash=(4, 1.5))

# The middle of viridis: its ends vanish on a dark and on a white page.
GRADIENT = ("#46458f", "#355f8d", "#2a788e", "#21918c", "#22a884", "#44bf70", "#7ad151", "#bddf26", "#e8d91c")


def series_style(slot: int) -> Style:
    dash = ("solid", "dashed", "dash_dotted")[slot // len(_COLORS) % 3]
    return Style(
        _COLORS[slot % len(_COLORS)], _SHAPES[slot % len(_SHAPES)], dash, _PRINT_DASHES[slot % len(_PRINT_DASHES)]
    )


def gradient_colors(count: int) -> list[str]:
    stops = np.array([list(bytes.fromhex(color[1:])) for color in GRADIENT])
    at = (np.arange(count) + 0.5) / count * (len(stops) - 1)
    channels = [np.interp(at, np.arange(len(stops)), channel).round() for channel in stops.T]
    return [f"#{bytes(rgb).hex()}" for rgb in np.transpose(channels).astype(np.uint8)]


def gradient_steps(values: Floats, limits: Interval, count: int) -> Ints:
    """Which of `count` colours each value takes."""
    return np.clip((values - limits[0]) / (limits[1] - limits[0]) * count, 0, count - 1).astype(np.int64)
