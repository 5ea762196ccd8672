"""The pieces of a text that are kept or dropped whole."""

from stillroom.text import sentences
from stillroom.text.structure import fenced

_LONGEST_RUN = 12
"""A bracket that stays open for more sentences or lines than this is taken to be a stray one."""


def units(text: str) -> list[str]:
    """Split into sentences, but never inside a code block, a code span or brackets. Joined, they are the text."""
    found: list[str] = []
    for is_code, part in fenced(text):
        pieces = [part] if is_code else _closed(sentences(part))
        if pieces:
            found += pieces
        elif found:
            found[-1] += part
    return found


def _closed(pieces: list[str]) -> list[str]:
    depths = [sum(map(piece.count, "([{")) - sum(map(piece.count, ")]}")) for piece in pieces]
    ticks = [piece.count("`") for piece in pieces]
    joined = []
    start = 0
    while start < len(pieces):
        ends = range(start + 1, min(start + _LONGEST_RUN, len(pieces)) + 1)
        end = next((n for n in ends if sum(depths[start:n]) <= 0 and sum(ticks[start:n]) % 2 == 0), start + 1)
        joined.append("".join(pieces[start:end]))
        start = end
    return joined
