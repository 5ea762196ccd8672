"""Drops filler, and leaves code and quotations alone."""

import re

from attrs import frozen

from stillroom import hookimpl
from stillroom.text.structure import fenced
from stillroom.values import TokenCounter
from stillroom_prune import fillers


def _any(phrases: str) -> str:
    return f"(?:{'|'.join(phrases.strip().splitlines())})"


_START = r"(?:^|(?<=[.!?] ))"
_EDITS = re.compile(
    r"(?P<kept>`[^`\n]*+`|\"[^\"\n]*+\"|“[^“”\n]*+”|^(?: {4}|\t|>|\|).*+)"
    rf"|{_START}(?:{_any(fillers.OPENERS)}, |{_any(fillers.PREAMBLES)} |{_any(fillers.PLEASANTRIES)}[.!](?: |$))++"
    r"(?P<first>(?-i:[a-z]++(?= )))?"
    rf"|(?:, (?!well){_any(fillers.OPENERS)}(?=,))"
    rf"|\b(?P<long>{'|'.join(fillers.SHORTER)})\b"
    rf"|(?:^|(?<=[。！？，]))(?:{_any(fillers.CHINESE)}[，,])++"
    r"|(?<=\n\n)\n++",
    re.IGNORECASE | re.MULTILINE,
)


@frozen(eq=False)
class Prune:
    """Removes filler words and pleasantries in English and Chinese. It suits the start of a chain."""

    @hookimpl
    def compress(self, text: str, tokens: int, count: TokenCounter) -> str:
        if (size := count(text)) <= tokens:
            return text
        pruned = "".join(part if is_code else _EDITS.sub(_edit, part) for is_code, part in fenced(text))
        return pruned if count(pruned) <= size else text


def _edit(found: re.Match[str]) -> str:
    if long := found["long"]:
        short = fillers.SHORTER.get(long.lower(), long)
        return short.capitalize() if long[0].isupper() else short
    return found["kept"] or (found["first"] or "").capitalize()
