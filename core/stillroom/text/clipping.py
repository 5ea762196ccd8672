"""Cutting a text to a size, as a last resort."""

from bisect import bisect_right
from collections.abc import Callable

ELLIPSIS = "…"
"""Marks where text was left out."""

_LONGEST_TOKEN = 32
_LONGEST_WORD = 40


def clip(text: str, tokens: int, count: Callable[[str], int]) -> str:
    """Return `text` if it fits, or else its longest start that fits with an ellipsis, or else nothing."""
    if count(text) <= tokens:
        return text
    lengths = range(1, min(len(text), tokens * _LONGEST_TOKEN))
    end = bisect_right(lengths, tokens, key=lambda length: count(text[:length] + ELLIPSIS))
    # A start can count for more than a longer one does.
    while (end := _between_words(text, end)) and count(text[:end].rstrip() + ELLIPSIS) > tokens:
        end -= 1
    return start + ELLIPSIS if (start := text[:end].rstrip()) else ""


def _between_words(text: str, end: int) -> int:
    """Step back out of a word or a number, half of which would say something that the text does not."""
    for cut in range(end, max(end - _LONGEST_WORD, -1), -1):
        if not cut or not (_is_spaced(text[cut - 1]) and _is_spaced(text[cut])):
            return cut
    return end


def _is_spaced(character: str) -> bool:
    """Whether this is part of a word in a script that puts spaces between words."""
    return character < "\u0e00" and not character.isspace()
