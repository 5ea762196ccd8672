"""Writing out the dates that a statement gives relative to when it was said."""

import re
from collections.abc import Sequence
from datetime import timedelta

from stillroom.text.dates import Mention
from stillroom.text.dates_words import MONTHS

_LED = re.compile(r"\b(?:on|in|since|until|till|by|from|of|for|before|after|around|during|through) (?:the )?$", re.I)
_ROUGHLY = re.compile(r"\b(?:about|roughly|almost|nearly) $", re.I)
_MONTH_NAMES = {number: name.title() for name, number in reversed(MONTHS.items())}
_WEEK = 7


def resolved(text: str, found: Sequence[Mention]) -> str:
    """Return the text with each of these mentions as a date that needs no context."""
    for mention in reversed(found):
        before, said, after = text[: mention.start], text[mention.start : mention.end], text[mention.end :]
        if mention.kind == "absolute":
            continue
        if not said.isascii():
            text = before + _chinese(mention) + after
            continue
        preposition, date = _english(mention)
        before = _ROUGHLY.sub("around ", before) if said.endswith("ago") else before
        if led := _LED.search(before):
            before = before.removesuffix("the ") if led[0].endswith("the ") else before
        elif not after.startswith(("'s", "’s")):
            date = f"{preposition if before else preposition.title()} {date}"
        text = before + date + after
    return text


def _unit(mention: Mention) -> str:
    first, after = mention.since, mention.until
    days = (after.date() - first.date()).days
    if first.day == after.day == 1 and days in range(28, 32):
        return "month"
    if (first.day, first.month) == (after.day, after.month) == (1, 1) and after.year == first.year + 1:
        return "year"
    return "day" if days == 1 else "week" if days == _WEEK and first.weekday() == 0 else "span"


def _english(mention: Mention) -> tuple[str, str]:
    first, last = mention.since.date(), mention.until.date() - timedelta(1)
    return {
        "day": ("on", f"{first}"),
        "week": ("in", f"the week of {first}"),
        "month": ("in", f"{_MONTH_NAMES[first.month]} {first.year}"),
        "year": ("in", f"{first.year}"),
        "span": ("in", f"the period {first} to {last}"),
    }[_unit(mention)]


def _chinese(mention: Mention) -> str:
    first, last = mention.since.date(), mention.until.date() - timedelta(1)
    start, end = (f"{day.year}年{day.month}月{day.day}日" for day in (first, last))
    return {
        "day": start,
        "week": f"{start}那一周",
        "month": f"{first.year}年{first.month}月",
        "year": f"{first.year}年",
        "span": f"{start}至{end}间",
    }[_unit(mention)]
