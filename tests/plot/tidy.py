"""Checks on what a figure really draws."""

from itertools import combinations
from unittest.mock import patch

from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox


def drawn_texts(figure: Figure) -> list[tuple[str, Bbox]]:
    """Each text and its box. A figure also holds spare ticks, so only a real drawing tells which are shown."""
    drawn: dict[Text, None] = {}
    draw = Text.draw

    def record(text: Text, renderer: object) -> None:
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            drawn[text] = None

    with patch.object(Text, "draw", record):
        figure.draw_without_rendering()
    return [(text.get_text(), text.get_window_extent()) for text in drawn]


def words(figure: Figure) -> str:
    """All the text that is drawn, with single spaces for line breaks."""
    return " ".join(" ".join(text for text, _ in drawn_texts(figure)).split())


def assert_tidy(figure: Figure) -> None:
    """No text leaves the page or overlaps another."""
    texts = drawn_texts(figure)
    assert texts, "The figure has no text."
    page = figure.bbox.padded(0.5)
    for text, box in texts:
        assert page.contains(box.x0, box.y0), f"{text!r} leaves the page."
        assert page.contains(box.x1, box.y1), f"{text!r} leaves the page."
    for (first, first_box), (second, second_box) in combinations(texts, 2):
        assert not first_box.padded(-0.5).overlaps(second_box), f"{first!r} overlaps {second!r}."
