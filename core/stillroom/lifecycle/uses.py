"""What reads have learnt for the decay policy, kept in memory so that no read ever writes."""

import threading
from collections.abc import Iterable
from datetime import datetime
from time import monotonic

from stillroom.values import Level, Usage

_PATIENCE = 30.0
"""Seconds for which notes gather before a write takes them along."""

Note = tuple[int, datetime | None, Level | None]
"""Uses that are not yet stored, the last of them, and the level that observers last heard of."""
BLANK: Note = (0, None, None)


def idle_days(usage: Usage, now: datetime) -> float:
    """Return the days since a memory was last said or used."""
    said = usage.record.said
    return max((now - max(said, usage.last_used or said)).total_seconds(), 0) / 86_400


class Uses:
    """Notes by space and id."""

    def __init__(self) -> None:
        self._notes: dict[str, dict[str, Note]] = {}
        self._since: dict[str, float] = {}
        self._lock = threading.Lock()

    def count(self, space: str, ids: Iterable[str], now: datetime) -> None:
        with self._lock:
            notes = self._open(space)
            for id in ids:
                uses, _, level = notes.get(id, BLANK)
                notes[id] = uses + 1, now, level

    def heard(self, space: str, ids: Iterable[str], level: Level) -> None:
        with self._lock:
            notes = self._open(space)
            for id in ids:
                notes[id] = *notes.get(id, BLANK)[:2], level

    def of(self, space: str, id: str) -> Note:
        return self._notes.get(space, {}).get(id, BLANK)

    def spaces(self) -> list[str]:
        with self._lock:
            return [space for space, notes in self._notes.items() if notes]

    def due(self, space: str) -> bool:
        return monotonic() - self._since.get(space, float("inf")) > _PATIENCE

    def take(self, space: str) -> dict[str, Note]:
        with self._lock:
            self._since.pop(space, None)
            return self._notes.pop(space, {})

    def _open(self, space: str) -> dict[str, Note]:
        if space not in self._notes:
            self._notes[space], self._since[space] = {}, monotonic()
        return self._notes[space]
