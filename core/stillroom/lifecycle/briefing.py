"""The digest that an agent reads before a conversation starts."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import zip_longest

from attrs import frozen

from stillroom import reading, request
from stillroom.inspecting import open_conflicts
from stillroom.lifecycle import forms, places
from stillroom.lifecycle.decay import levels
from stillroom.lifecycle.results import Brief
from stillroom.records import Record, micros
from stillroom.rendering import Pick, line
from stillroom.results import Status
from stillroom.space import Shelf, Space
from stillroom.values import Level, Scored
from stillroom.versions import Versions

_SECTIONS = {
    "Profile": places.PROFILE,
    "Preferences": places.PREFERENCES,
    "Patterns": places.PATTERNS,
    "Recent events": places.EVENTS,
}
_CONFLICTS = "Open conflicts"
_RECENT = timedelta(days=60)
_RELEVANT_PATTERNS = 3
_LEAST_SHARE = 40
"""No entry takes more than a quarter of the budget, or than this many tokens if that is more."""
_LEAST_LINE = 8


@frozen
class _Line:
    text: str
    ids: tuple[str, ...]


def brief(space: Space, budget: int, situation: str | None) -> Brief:
    relevant = None if situation is None else _relevant(space, situation)
    share = max(budget // 4, _LEAST_SHARE)
    most = budget // _LEAST_LINE
    with space.reading() as shelf:
        versions = Versions(shelf)
        offered: dict[str, Iterator[_Line]] = {}
        for heading, path in _SECTIONS.items():
            records = _current(shelf, versions, path)
            if path == places.PATTERNS and relevant is not None:
                records = sorted((r for r in records if r.id in relevant), key=lambda r: relevant.index(r.id))
            standing = zip(records, levels(shelf, space.stages, records), strict=True)
            kept = sorted((each for each in standing if each[1] != Level.EVICTED), key=lambda each: each[1])[:most]
            offered[heading] = _lines(space, [(r, level, versions.status(r)) for r, level in kept], share)
        conflicts = open_conflicts(shelf, versions, most)[::-1][:most]
    offered[_CONFLICTS] = (_conflict(space, older, newer, share) for older, newer, _ in conflicts)
    return _fill(space, offered, budget)


def _relevant(space: Space, situation: str) -> list[str]:
    given = dict.fromkeys(("budget", "tags", "boost_tags", "since", "until", "as_of", "max_sensitivity", "vector"))
    given |= {"explain": None, "include_expired": False, "limit": _RELEVANT_PATTERNS, "under": places.PATTERNS}
    return [hit.id for hit in reading.recall(space, request.parse(space, situation, given)).hits]


def _current(shelf: Shelf, versions: Versions, path: str) -> list[Record]:
    """Return the directory's current facts, those that most deserve room first."""
    records = shelf.records(kinds=("fact",), under=path, live_at=micros(shelf.now), max_sensitivity=shelf.ceiling)
    if path == places.EVENTS:
        records = [record for record in records if _is_recent(record, shelf)]
    versions.load(records)
    shown = ("current", "disputed", "upcoming") if path == places.EVENTS else ("current", "disputed")
    live = [record for record in records if versions.status(record) in shown]

    def worth(record: Record) -> tuple[object, ...]:
        cases = record.metadata.get("cases") if path == places.PATTERNS else 0
        return record.importance, cases if isinstance(cases, int) else 0, versions.order(record)

    return sorted(live, key=worth, reverse=True)


def _is_recent(event: Record, shelf: Shelf) -> bool:
    """An event counts from its own day, where the extractor gave one, or else from when it was told."""
    since = shelf.now - _RECENT
    day = event.metadata.get("date")
    return day >= since.date().isoformat() if isinstance(day, str) else event.said >= since


def _lines(space: Space, kept: Sequence[tuple[Record, Level, Status]], share: int) -> Iterator[_Line]:
    for record, level, status in kept:
        text = forms.within(space, forms.at_level(space, record.text, level), share)
        yield _Line(line(Pick(Scored(record, 0), status), text), (record.id,))


def _conflict(space: Space, older: Record, newer: Record, share: int) -> _Line:
    first, second = (line(Pick(Scored(r, 0)), forms.within(space, r.text, share // 2)) for r in (older, newer))
    return _Line(f"{first}\n  or {second.removeprefix('- ')}", (older.id, newer.id))


def _fill(space: Space, offered: Mapping[str, Iterator[_Line]], budget: int) -> Brief:
    """Take a line from each section in turn, so that a long section starves no other."""
    taken: list[tuple[str, _Line]] = []
    opened: set[str] = set()
    left = budget + 2
    for row in zip_longest(*offered.values()):
        for heading, each in zip(offered, row, strict=True):
            if (
                each
                and (cost := space.count(each.text if heading in opened else f"\n{heading}:\n{each.text}") + 1) <= left
            ):
                taken.append((heading, each))
                opened.add(heading)
                left -= cost
        if left < _LEAST_LINE:
            break
    while True:
        sections = {name: lines for name in offered if (lines := [each for heading, each in taken if heading == name])}
        text = "\n\n".join("\n".join([f"{name}:", *(each.text for each in lines)]) for name, lines in sections.items())
        if (tokens := space.count(text) if text else 0) <= budget:
            ids = {name: tuple(id for each in lines for id in each.ids) for name, lines in sections.items()}
            return Brief(text, tokens, ids)
        taken.pop()
