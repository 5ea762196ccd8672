"""Cutting a text to a size, as a last resort."""

from bisect import bisect_right
from collections.abc import Callable

_LONGEST_TOKEN = 32


def clip(text: str, tokens: int, count: Callable[[str], int]) -> str:
    """Return `text` if it fits, or else its longest start that fits with an ellipsis, or else nothing."""
    if count(text) <= tokens:
        return text
    lengths = range(1, min(len(text), tokens * _LONGEST_TOKEN))
    start = text[: bisect_right(lengths, tokens, key=lambda length: count(text[:length] + "…"))]
    # Half of a word or a number would say something that the text does not.
    if start and text[len(start)].isascii() and " " in start:
        start = start[: start.rindex(" ")]
    return start + "…" if start and count(start + "…") <= tokens else ""
