"""Credentials that stand in a table, under a heading that says what they are."""

from collections.abc import Callable, Iterator
from itertools import groupby

from stillroom_patterns.credentials import COLUMNS
from stillroom_patterns.rule import Match, Rule

_MARKS = "|\t,;"


def mask_columns(text: str, mask: Callable[[Rule, Match], str]) -> str:
    """Read each run of lines with equally many cells as a table, whose first line holds the headings."""
    for mark in _MARKS:
        if mark in text:
            rows = (line.split(mark) for line in text.split("\n"))
            tables = (list(table) for _, table in groupby(rows, len))
            text = "\n".join(mark.join(row) for table in tables for row in _masked(table, mark, mask))
    return text


def _masked(table: list[list[str]], mark: str, mask: Callable[[Rule, Match], str]) -> Iterator[list[str]]:
    headings, *rows = table
    yield headings
    # Code and prose put a space after a comma, or before the line; exported data does not.
    is_table = len(headings) > 1 and (mark == "|" or not any(cell[:1].isspace() for cell in headings))
    rules = [
        (place, rule)
        for place, heading in enumerate(headings if is_table and rows else ())
        for names, rule in COLUMNS
        if names.fullmatch(heading.strip(' *`"\r'))
    ]
    for row in rows:
        for place, rule in rules:
            if match := rule.regex.fullmatch(row[place]):
                row[place] = mask(rule, match)
        yield row
