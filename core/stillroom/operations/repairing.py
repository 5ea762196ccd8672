"""Clearing away what an interrupted write or deletion left on a store with no transactions."""

from datetime import timedelta

from stillroom.records import Record, micros
from stillroom.space import Space
from stillroom.tree.retiring import retire

_GRACE = timedelta(minutes=10)
"""Anything newer may belong to a write that is still under way."""


def repair(space: Space) -> int:
    """Erase passages, wordings and links whose memory is gone, and return how many."""
    with space.reading() as shelf:
        settled = micros(shelf.now - _GRACE)
        parts = [r for r in shelf.records(kinds=("passage", "wording", "link")) if _written(r) < settled]
        present = shelf.by_id({id for record in parts for id in _owners(record)})
    orphans = [record.id for record in parts if not all(id in present for id in _owners(record))]
    with space.writing() as shelf:
        retire(shelf, present.values())
        shelf.delete(orphans)
    return len(orphans)


def _written(record: Record) -> int:
    return micros(record.at) if record.kind == "link" else record.arrival


def _owners(record: Record) -> tuple[str, ...]:
    return record.refs[: 2 if record.kind == "link" else 1]
