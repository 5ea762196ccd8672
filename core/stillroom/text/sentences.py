"""Sentence splitting."""

import re

_TITLES = frozenset(
    "mr mrs ms dr prof rev st mt ft gen col capt lt sgt gov sen rep hon messrs e.g i.e cf vs v viz approx".split()
)
"""Abbreviations that never end a sentence."""

_SHORTENED = frozenset(
    """
    etc inc ltd co corp jr sr bros dept univ ave blvd rd apt est al a.m p.m ph.d fig figs eq vol ch sec pp ca
    jan feb apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri min max hr hrs oz lb lbs
    """.split()
)
"""Abbreviations that end one only before a capital."""

_NUMBERED = frozenset(("no", "mar", "art"))
"""Words that are abbreviations before a number."""

_END = re.compile(
    r"(?P<stop>[.!?…]++)(?P<closer>[\"'”’)\]*_]*+)(?:\s++|(?=[\u4e00-\u9fff]))?"
    r"|(?P<full>[。！？।؟][。！？!?]*+[”’」』）】》)]*+)\s*+|\n\s*+"
)
_LAST_WORD = re.compile(r"(?<![\w.'’])[\w.]+$")
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]")
_ITEM_NUMBER = re.compile(r"[\s#>*]*+\d{1,3}(?:\.\d{1,3})*")
_OPENERS = frozenset("The This That These It He She They We I You But However In A".split())
_WRAPPED_LINE = 40


def sentences(text: str) -> list[str]:
    """Split a text so that the pieces, joined, are the text again.

    Whitespace stays with the sentence before it, but for a line's indentation. No piece is blank, so a blank
    text gives none. A line break ends a sentence unless it only wraps one.
    """
    pieces = []
    start = 0
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    for end in _END.finditer(text, first, last):
        if end.end() < last and _is_boundary(text, start, end):
            cut = text.rfind("\n", *end.span()) + 1 or end.end()
            pieces.append(text[start:cut])
            start = cut
    return [*pieces, text[start:]] if last else []


def _is_boundary(text: str, start: int, end: re.Match[str]) -> bool:
    following = text[end.end()]
    if end["full"]:
        return following not in "，、；"
    if not end["stop"]:
        return not _is_wrap(text, end)
    if end[0].count("\n") > 1:
        return True
    if not end[0][-1].isspace():
        return "\u4e00" <= following <= "\u9fff" and end["stop"][-1] in "!?"
    if end["stop"] == "." and not end["closer"]:
        return _is_full_stop(text, start, end)
    trails_off = end["closer"] or end["stop"][-1] in ".…"
    return "\n" in end[0] or not (trails_off and (following.islower() or not following.isascii()))


def _is_wrap(text: str, end: re.Match[str]) -> bool:
    line = text[max(0, end.start() - _WRAPPED_LINE) : end.start()]
    unfinished = len(line) == _WRAPPED_LINE and "\n" not in line and (line.rstrip()[-1:].isalpha() or line[-1] == ",")
    return unfinished and end[0].count("\n") == 1 and text[end.end()].islower()


def _is_full_stop(text: str, start: int, end: re.Match[str]) -> bool:
    found = _LAST_WORD.search(text, max(start, end.start() - 12), end.start())
    word = found[0] if found else ""
    lower, following = word.lower(), text[end.end()]
    if lower in _TITLES:
        return False
    if "\n" in end[0]:
        return True
    if lower in _SHORTENED:
        return following.isupper()
    if (len(word) == 1 and word.isupper()) or _DOTTED.fullmatch(lower):
        return text[end.end() : end.end() + 8].partition(" ")[0] in _OPENERS
    if lower in _NUMBERED:
        return not following.isdigit()
    return not (end.start() - start < 20 and _ITEM_NUMBER.fullmatch(text, start, end.start()))
