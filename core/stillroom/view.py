"""A ranker's read-only window on one space."""

from collections.abc import Callable, Iterator, Sequence

from attrs import evolve, frozen

from stillroom import paths
from stillroom.candidates import Candidates, Search
from stillroom.filters import Filter
from stillroom.records import Record, Vectors
from stillroom.store import Store
from stillroom.values import Model

SEARCHABLE_KINDS = ("fact", "turn", "passage")


@frozen(eq=False)
class View:
    """Shows only what passes the caller's filters."""

    _store: Store
    _space: str
    _where: Filter
    model: Model | None
    """The model that made the vectors; None if there are none."""
    embed: Callable[[str], Vectors | None]
    """Returns a text's vector as a query: the caller's own if one was given, None with no embedder."""
    note: Callable[[str], None]
    """Adds a step to the trace."""

    def search(self, search: Search) -> Candidates:
        return self._store.search(self._space, self._where, search)

    def speakers(self, terms: Sequence[str]) -> list[str]:
        """Return the speakers whose names hold any of these terms."""
        named = self._store.records(self._space, Filter(kinds=("speaker",), refs=terms))
        return sorted(record.speaker for record in named)

    def directories(self) -> dict[str, int]:
        """Return each path that holds something searchable, with how many records."""
        return self._store.tally(self._space, evolve(self._where, kinds=SEARCHABLE_KINDS), "path")

    def records(self) -> Iterator[Record]:
        """Yield every searchable record in view, in any order."""
        return self._store.records(self._space, evolve(self._where, kinds=SEARCHABLE_KINDS))

    def within(self, chosen: Sequence[str]) -> "View":
        """Return the part of this view that is filed at exactly these paths."""
        allowed = self._where.paths
        kept = [p for p in chosen if paths.is_under(p, self._where.under) and (allowed is None or p in allowed)]
        return evolve(self, where=evolve(self._where, paths=kept))
