"""Stands in for structured text with its shape, its telling values and its errors."""

from itertools import chain

from attrs import frozen

from stillroom import hookimpl
from stillroom.text import terms
from stillroom.text.structure import fenced, lines
from stillroom.values import TokenCounter

_DATA = ("", "json", "jsonl", "xml", "csv", "tsv", "log", "text", "console")
"""What a code block may be marked as and still hold data."""
_LONGEST_TOKEN = 32


@frozen(eq=False)
class Placeholder:
    """Shortens JSON, XML, tables and logs, alone or in code blocks. Other text passes through."""

    @hookimpl
    def compress(self, text: str, tokens: int, query: str | None, count: TokenCounter) -> str:
        if (excess := count(text) - tokens) <= 0:
            return text
        asked = frozenset(terms(query or ""))
        parts = list(fenced(text))
        if not any(is_code for is_code, _ in parts):
            return _shorten(text, tokens, asked, count)
        texts = [part for _, part in parts]
        blocks = sorted((n for n, (is_code, _) in enumerate(parts) if is_code), key=lambda n: -len(texts[n]))
        for n in blocks:
            opening, *body = lines(texts[n])
            if excess > 0 and len(body) > 1 and opening.strip("`~ \t\r\n").lower() in _DATA:
                data = "".join(body[:-1])
                room = max(count(data) - excess - 1, tokens // (2 * len(blocks)))
                if (short := _shorten(data, room, asked, count)) != data:
                    texts[n] = f"{opening}{short}\n{body[-1]}"
                    excess -= count(data) - count(short) - 1
        return "".join(texts)


def _shorten(text: str, tokens: int, asked: frozenset[str], count: TokenCounter) -> str:
    """Return the fullest form that fits, or else the shortest."""
    # These compile patterns and load parsers that a process which shortens nothing has no use for.
    from stillroom_placeholder import lined, nested
    from stillroom_placeholder.cues import Interest

    data, interest = text.strip("\ufeff \t\r\n"), Interest(asked)
    for reader in (nested.sketches, lined.table, lined.log):
        forms = reader(data, interest)
        if (form := next(forms, None)) is not None:
            shortest = text
            for each in chain([form], forms):
                if len(each) <= tokens * _LONGEST_TOKEN and count(each) <= tokens:
                    return each
                shortest = min(shortest, each, key=len)
            return shortest if count(shortest) < count(text) else text
    return text
