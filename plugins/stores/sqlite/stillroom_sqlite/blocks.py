"""The search index on disk: blocks of consecutive slots, one slot per searchable record.

A block holds arrays that a process can use as they are: a row of columns and an 8-bit vector per slot,
and postings. A posting is one integer: a term's 32-bit key, then the slot, then how often it holds the term.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from stillroom.candidates import stack
from stillroom.nearness import Codes, quantise, term_keys
from stillroom.paths import lineage
from stillroom.records import Entry, label, micros

Postings = NDArray[np.uint64]

SIZE = 512
COUNT_BITS, KEY_SHIFT = 4, 32
SLOT_MASK, COUNT_MASK = (1 << KEY_SHIFT - COUNT_BITS) - 1, (1 << COUNT_BITS) - 1
COLUMNS = np.dtype(
    [(name, "<i8") for name in ("body", "at", "expiry", "arrival", "place", "path", "speaker", "kind")]
    + [("factor", "<f4"), ("length", "<i4"), ("size", "<i4"), ("sensitivity", "<i4")]
)


def tag_term(tag: str) -> str:
    """Tags and directories are indexed as terms that no text can produce."""
    return f"\n#{label(tag)}"


def directory_term(path: str) -> str:
    return f"\n/{label(path)}"


def slots_of(postings: Postings) -> NDArray[np.int64]:
    slots = postings.view(np.int64) >> COUNT_BITS
    slots &= SLOT_MASK
    return slots


@frozen(eq=False)
class Block:
    last: int
    """One past its last slot."""
    columns: NDArray[Any]
    postings: Postings
    codes: Codes

    @property
    def first(self) -> int:
        return self.last - len(self.columns)

    @classmethod
    def of(cls, first: int, entries: Sequence[Entry], bodies: Iterable[int]) -> Self:
        codes, factors = quantise(stack([entry.vector for entry in entries]))
        rows, indexed = [], []
        for entry, body, factor in zip(entries, bodies, factors.tolist(), strict=True):
            r = entry.record
            labels = label(r.path), label(r.speaker), label(r.kind)
            sizes = len(entry.terms), len(set(entry.terms))
            rows.append((body, micros(r.at), r.expiry, r.arrival, r.place, *labels, factor, *sizes, r.sensitivity))
            indexed.append((*entry.terms, *map(tag_term, r.tags), *map(directory_term, lineage(r.path))))
        keys = np.array(term_keys(chain.from_iterable(indexed)), np.uint64)
        slots = np.repeat(np.arange(first, first + len(entries), dtype=np.uint64), list(map(len, indexed)))
        postings, counts = np.unique(keys << KEY_SHIFT | slots << COUNT_BITS, return_counts=True)
        postings |= np.minimum(counts, COUNT_MASK).astype(np.uint64)
        return cls(first + len(entries), np.array(rows, COLUMNS), postings.view(np.uint64), codes)

    @classmethod
    def read(cls, last: int, columns: bytes, postings: bytes, codes: bytes) -> Self:
        rows = np.frombuffer(columns, COLUMNS)
        return cls(last, rows, np.frombuffer(postings, "<u8"), np.frombuffer(codes, np.int8).reshape(len(rows), -1))

    def write(self, connection: sqlite3.Connection, space: int) -> None:
        arrays = self.columns.tobytes(), self.postings.astype("<u8", copy=False).tobytes(), self.codes.tobytes()
        connection.execute("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?, ?)", (space, self.last, *arrays))


def after(connection: sqlite3.Connection, space: int, slot: int) -> Iterable[Block]:
    """Yield, in order, the blocks that hold this slot or a later one."""
    sql = "SELECT last, columns, postings, codes FROM blocks WHERE space = ? AND last > ? ORDER BY last"
    return (Block.read(*row) for row in connection.execute(sql, (space, slot)))


def append(connection: sqlite3.Connection, space: int, entries: Sequence[Entry], bodies: Sequence[int]) -> None:
    """Index these entries in the next slots. Small blocks are joined once they fill one."""
    first, sealed = connection.execute("SELECT slots, sealed FROM spaces WHERE space = ?", (space,)).fetchone()
    for start in range(0, len(entries), SIZE):
        block = Block.of(first + start, entries[start : start + SIZE], bodies[start : start + SIZE])
        if block.last - sealed >= SIZE:
            if block.first > sealed:
                block = _joined([*after(connection, space, sealed), block])
                connection.execute("DELETE FROM blocks WHERE space = ? AND last > ?", (space, sealed))
            sealed = block.last
        block.write(connection, space)
    connection.execute("UPDATE spaces SET slots = ?, sealed = ? WHERE space = ?", (first + len(entries), sealed, space))


def retire(connection: sqlite3.Connection, space: int, slots: Sequence[int]) -> None:
    [done] = connection.execute("SELECT retired FROM spaces WHERE space = ?", (space,)).fetchone()
    connection.executemany("INSERT INTO retirements VALUES (?, ?, ?)", [(space, *e) for e in enumerate(slots, done)])
    connection.execute("UPDATE spaces SET retired = ? WHERE space = ?", (done + len(slots), space))


def retired(connection: sqlite3.Connection, space: int, known: int) -> list[int]:
    sql = "SELECT slot FROM retirements WHERE space = ? AND number >= ?"
    return [slot for (slot,) in connection.execute(sql, (space, known))]


def scrub(connection: sqlite3.Connection, space: int) -> None:
    """Wipe the terms and vectors of retired slots, from which much of a text could be guessed."""
    [done] = connection.execute("SELECT scrubbed FROM spaces WHERE space = ?", (space,)).fetchone()
    slots = np.sort(np.array(retired(connection, space, done), np.int64))
    while len(slots):
        if (block := next(iter(after(connection, space, int(slots[0]))), None)) is None:
            break
        own, slots = np.split(slots, [slots.searchsorted(block.last)])
        own = own[own >= block.first]
        columns, codes = block.columns.copy(), block.codes.copy()
        columns[own - block.first], codes[own - block.first] = 0, 0
        postings = block.postings[~np.isin(slots_of(block.postings), own)]
        Block(block.last, columns, postings, codes).write(connection, space)
    connection.execute("UPDATE spaces SET scrubbed = retired WHERE space = ?", (space,))


def clear(connection: sqlite3.Connection, space: int) -> None:
    """Drop a space's index, in a way that tells open processes to start over."""
    for table in ("blocks", "retirements"):
        connection.execute(f"DELETE FROM {table} WHERE space = ?", (space,))
    connection.execute(
        "UPDATE spaces SET generation = generation + 1, slots = 0, retired = 0, scrubbed = 0, sealed = 0 "
        "WHERE space = ?",
        (space,),
    )


def _joined(blocks: Sequence[Block]) -> Block:
    width = max(block.codes.shape[1] for block in blocks)
    codes = [b.codes if b.codes.shape[1] == width else np.zeros((len(b.columns), width), np.int8) for b in blocks]
    columns = np.frombuffer(b"".join(block.columns.tobytes() for block in blocks), COLUMNS)
    return Block(blocks[-1].last, columns, np.concatenate([b.postings for b in blocks]), np.concatenate(codes))
