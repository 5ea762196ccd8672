"""The store contract: a back end writes seven methods and inherits the rest."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Literal

import numpy as np
from attrs import evolve, frozen

from stillroom.candidates import Candidates, Search, stack
from stillroom.filters import Filter
from stillroom.hooks import hookimpl
from stillroom.nearness import Near
from stillroom.records import Entry, Record, Vectors

FORMAT = 1
"""The version of the records' layout. A store keeps it, and refuses a higher one untouched."""

Column = Literal["kind", "path", "session", "source"]


@frozen
class Matches:
    """The answer to a search by terms."""

    entries: Sequence[Entry]
    frequencies: Sequence[int]
    """For each term, how many records under the filter hold it. An estimate will do for common ones."""
    total: int
    """How many searchable records pass the filter."""


class Store(ABC):
    """Keeps records and fetches candidates, in spaces that share nothing.

    Every method is safe to call from several threads, sees every write that has returned, applies
    its filter before any cut, and raises `StoreError` where it cannot do as asked. Within a space,
    ids are unique and all vectors have one size; another space may have another size.
    """

    @hookimpl
    def open_store(self, folder: Path) -> "Store":
        self.open(folder)
        return self

    @abstractmethod
    def open(self, folder: Path) -> None:
        """Connect. A store that keeps files puts them in `folders.make_private(folder)`."""

    @abstractmethod
    def put(self, space: str, entries: Sequence[Entry]) -> None:
        """Keep each entry, wholly replacing any with its id. A failure leaves a prefix of them written."""

    @abstractmethod
    def delete(self, space: str, ids: Collection[str]) -> None:
        """Erase these records, in order. Unknown ids are passed over."""

    @abstractmethod
    def entries(self, space: str, where: Filter) -> Iterator[Entry]:
        """Yield all that pass the filter, in any order, fetching a page at a time."""

    @abstractmethod
    def nearest(self, space: str, where: Filter, vector: Vectors, limit: int) -> Sequence[Entry]:
        """Return the entries with the highest cosine to `vector`."""

    @abstractmethod
    def matching(self, space: str, where: Filter, terms: Sequence[str], limit: int) -> Matches:
        """Return the entries that hold the most, and the rarest, of these distinct terms."""

    @abstractmethod
    def spaces(self) -> list[str]:
        """Return the names of the spaces that hold a record, sorted."""

    def reading(self) -> AbstractContextManager[object]:
        """Make this thread's calls see one state, if the engine can. May be nested."""
        return nullcontext()

    def writing(self) -> AbstractContextManager[object]:
        """Make this thread's calls one transaction, if the engine can. May be nested.

        Until it ends, `search` and `neighbours` need not find what it has put.
        """
        return nullcontext()

    def tidy(self) -> None:  # noqa: B027
        """Give back the room that deleted records took."""

    def records(self, space: str, where: Filter) -> Iterator[Record]:
        """Like `entries`, for callers that need no terms or vectors."""
        return (entry.record for entry in self.entries(space, where))

    def tally(self, space: str, where: Filter, by: Column) -> dict[str, int]:
        """Count the records that pass the filter, by their value in one column."""
        return Counter(getattr(record, by) for record in self.records(space, where))

    def search(self, space: str, where: Filter, search: Search) -> Candidates:
        """Gather a ranker's candidates in a fixed number of calls."""
        matches = self.matching(space, where, search.terms, search.limit) if search.terms else None
        found = list(matches.entries) if matches else []
        if search.vector is not None:
            found += self.nearest(space, where, search.vector, search.limit)
        if search.during:
            start, end = search.during
            start = start if where.since is None else max(start, where.since)
            end = end if where.until is None else min(end, where.until)
            span = evolve(where, since=start, until=end)
            if search.vector is not None:
                found += self.nearest(space, span, search.vector, search.limit)
            elif search.terms:
                found += self.matching(space, span, search.terms, search.limit).entries
        held = {entry.record.place for entry in found} - {0}
        if wanted := {place + step for place in held for step in range(-search.around, search.around + 1)} - held:
            found += self.entries(space, evolve(where, places=wanted))
        distinct = list({entry.record.id: entry for entry in found}.values())
        total = max(len(distinct), matches.total if matches else 0)
        return Candidates.of(distinct, search, matches.frequencies if matches else (), total)

    def neighbours(
        self, space: str, where: Filter, entries: Sequence[Entry], floors: Sequence[float], limit: int
    ) -> list[list[Near]]:
        """For each new entry, return up to `limit` stored records whose nearness reaches its floor."""
        return [self._neighbours(space, where, entry, floor, limit) for entry, floor in zip(entries, floors, strict=True)]

    def _neighbours(self, space: str, where: Filter, entry: Entry, floor: float, limit: int) -> list[Near]:
        terms = dict.fromkeys(entry.terms)
        found = list(self.matching(space, where, list(terms), 2 * limit).entries) if terms else []
        if entry.vector is not None:
            found += self.nearest(space, where, entry.vector, 2 * limit)
        near = []
        for other in {other.record.id: other for other in found}.values():
            theirs = set(other.terms)
            overlap = len(theirs.intersection(terms)) / max(len(theirs) * len(terms), 1) ** 0.5
            similarity = float(np.dot(*stack([entry.vector, other.vector])))
            if similarity + overlap >= floor:
                near.append(Near(other.record, similarity, overlap))
        return sorted(near, key=lambda each: each.order)[:limit]
