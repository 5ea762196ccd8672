"""Splitting a query into the things that it asks for."""

import re

from attrs import frozen

from stillroom.text import terms

_BREAK = re.compile(
    r"[?;？；。\n]|\.(?= [A-Z])|\b(?:and also|as well as|and(?= (?:what|how|where|when|who|which|why|my|our|the)\b))"
    r"|以及|还有|另外|顺便|和(?=我)",
    re.IGNORECASE,
)
_PLACES = {
    "/user/preferences": r"\b(?:prefer\w*|likes?|favou?rite|style|habits?)\b|偏好|喜欢|习惯|风格",
    "/user/profile": r"\b(?:who am i|my (?:name|job|role|age)|about me)\b|我是谁|我的(?:名字|职业)",
    "/user/entities": r"\bwho(?: is|'s)\b|是谁",
    "/user/events": r"\b(?:when did|happened|decided?)\b|发生|决定|什么时候",
    "/agent/skills": r"\b(?:how (?:do|to|can)|steps)\b|怎么|如何|步骤",
    "/agent/cases": r"\b(?:last time|errors?|failed|fix(?:ed)?|bugs?)\b|上次|报错|失败|修复",
    "/agent/patterns": r"\b(?:usually|patterns?|best practices?)\b|通常|规律",
    "/resources": r"\b(?:docs?|documentation|manual|guide|spec|readme)\b|文档|手册|指南",
}
"""The standard directories, and the words of a query that point to each."""
_CUES = {path: re.compile(pattern, re.IGNORECASE) for path, pattern in _PLACES.items()}


@frozen
class Intent:
    text: str
    terms: tuple[str, ...]
    """Distinct."""
    places: tuple[str, ...]
    """Where such things are usually filed."""


def intents(query: str, most: int) -> list[Intent]:
    """Return the query's parts or, if it has one or too many, the whole."""
    parts = [part.strip(" ,，") for part in _BREAK.split(query)]
    asked = [part for part in dict.fromkeys(parts) if len(terms(part)) > 1 or (len(part) > 5 and terms(part))]
    return [
        Intent(text, tuple(dict.fromkeys(terms(text))), tuple(path for path, cue in _CUES.items() if cue.search(text)))
        for text in (asked if 1 < len(asked) <= most else [query])
    ]
