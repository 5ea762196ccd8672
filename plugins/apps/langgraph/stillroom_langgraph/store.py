"""LangGraph's long-term store, kept in a `Stillroom`."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    validate_op_namespace,
)

from stillroom import InputError, NotFoundError, Stillroom, arguments, limits, paths
from stillroom_langgraph import items, matching

_PASSAGES_AN_ITEM = 4


class StillroomStore(BaseStore):
    """Keeps each item as a document below `under`. The caller closes `room`."""

    def __init__(self, room: Stillroom, *, under: str = "/langgraph") -> None:
        self.room = room
        self._root = paths.normalise(under).rstrip("/")

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, a batch's reads see none of its writes."""
        listed = list(ops)
        for op in listed:
            validate_op_namespace(op)
        results = [None if isinstance(op, PutOp) else self._read(op) for op in listed]
        for put in {(op.namespace, op.key): op for op in listed if isinstance(op, PutOp)}.values():
            self._put(put)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: GetOp | SearchOp | ListNamespacesOp) -> Result:
        if isinstance(op, GetOp):
            path = items.path(self._root, op.namespace, op.key)
            return self._items(path).get(path)
        start = arguments.whole(op.offset, "offset", 0)
        end = start + arguments.whole(op.limit, "limit", 0)
        return self._search(op, end)[start:end] if isinstance(op, SearchOp) else self._namespaces(op)[start:end]

    def _put(self, op: PutOp) -> None:
        path = items.path(self._root, op.namespace, op.key)
        if op.value is None:
            with suppress(NotFoundError):
                self.room.rm(path)
            return
        if op.ttl is not None:
            raise InputError("This store takes no ttl. Delete the item when it is no longer wanted.")
        metadata = arguments.metadata({"value": dict(op.value), "updated": datetime.now(UTC).isoformat()})
        self.room.write(path, items.text(op.key, op.value, op.index), source=items.SOURCE, metadata=metadata)

    def _items(self, under: str) -> dict[str, Item]:
        return items.current(self._root, self.room.memories(under=under))

    def _search(self, op: SearchOp, wanted: int) -> list[SearchItem]:
        """Return the ranked items, then the others that meet the filter, which have no score."""
        under = items.directory(self._root, op.namespace_prefix)
        scores = self._scores(op.query, under, limits.HITS if op.filter else wanted * _PASSAGES_AN_ITEM)
        found: dict[str, Item] = {}
        for path in () if op.filter else scores:
            if len(found) < wanted:
                found |= self._items(path)
        if len(found) < wanted:
            rest = self._items(under)
            found |= {path: rest[path] for path in scores if path in rest} | rest
        return [
            SearchItem(item.namespace, item.key, item.value, item.created_at, item.updated_at, scores.get(path))
            for path, item in found.items()
            if matching.meets(item.value, op.filter or {})
        ]

    def _scores(self, query: str | None, under: str, limit: int) -> dict[str, float]:
        """Return each candidate's best score by path, best first. Callers expect the nearest, however far it is."""
        scores: dict[str, float] = {}
        if query:
            decisions = self.room.recall(query, budget=None, limit=limit, under=under).trace.decisions
            for each in sorted(decisions, key=lambda each: -each.score):
                scores.setdefault(each.path, each.score)
        scores.pop("", None)
        return scores

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        every = {item.namespace for item in self._items(self._root or "/").values()}
        chosen = (each for each in every if all(matching.fits(each, rule) for rule in op.match_conditions or ()))
        return sorted({each[: op.max_depth] for each in chosen})
