"""Making one shelf hold what another does, by copying only the difference."""

import json
from collections.abc import Callable, Iterable

from attrs import frozen

from stillroom.filters import Filter
from stillroom.records import Entry, Record
from stillroom.store import Store

Progress = Callable[[int], object]
"""Called with the number of records just done."""

PAGE = 512


@frozen
class Side:
    store: Store
    name: str

    def fingerprints(self, without: Iterable[str] = ()) -> dict[str, int]:
        """Return a hash of each record, in order of arrival."""
        records = self.store.records(self.name, Filter(without=set(without)))
        return {id: value for _, id, value in sorted((r.arrival, r.id, _fingerprint(r)) for r in records)}

    def entries(self, ids: list[str]) -> list[Entry]:
        found = {entry.record.id: entry for entry in self.store.entries(self.name, Filter(ids=set(ids)))}
        return [found[id] for id in ids if id in found]


def difference(source: Side, target: Side, without: Iterable[str] = ()) -> tuple[list[str], list[str]]:
    """Return the ids that the target lacks or has otherwise, and those that it alone has."""
    wanted, held = source.fingerprints(without), target.fingerprints(without)
    return [id for id, value in wanted.items() if held.get(id) != value], [id for id in held if id not in wanted]


def _fingerprint(record: Record) -> int:
    return hash(json.dumps(record.to_data(), sort_keys=True))
