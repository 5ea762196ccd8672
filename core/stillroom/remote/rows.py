"""An entry as rows that fit a vector database's caps.

Its head row, named by its id's hash, holds the whole of most entries. A larger one goes on in parts,
named by its version, so that a replacement never overwrites what the old head still points to. Its
vector is also indexed by a row in the collection for its size, which holds no text.
"""

import math
from base64 import b64decode, b64encode
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from stillroom.records import Entry
from stillroom.remote import layout
from stillroom.remote.layout import Row
from stillroom.remote.tables import LOTS, lot
from stillroom.store import pages

EXACT = 2**53 - 1
"""Some engines hold numbers as floats. Larger ones are stored as this, and told apart by the client."""
TERMS_PER_ROW = 400


def clamp(number: int) -> int:
    return max(-EXACT, min(number, EXACT))


def to_rows(space: str, entry: Entry, piece: int, now: int) -> tuple[list[Row], Row | None]:
    """Return the rows for the collection of records, head last, and the one that indexes the vector."""
    shared = layout.to_row(space, entry)
    shared.update({column: clamp(shared[column]) for column in layout.NUMBERS}, written=now)
    labels, terms = shared.pop("labels"), shared.pop("terms")
    packed = "" if entry.vector is None else b64encode(entry.vector.astype("<f4").tobytes()).decode()
    body = f"{layout.to_body(entry)} {packed}"
    slices = list(zip_longest(_cut(body, piece), pages(terms, TERMS_PER_ROW)))
    version = f"{len(slices)}-{layout.hashed(body)}" if len(slices) > 1 else "1"
    rows = []
    for part, name in enumerate(names({"id": shared["id"], "version": version})):
        text, held = slices[part]
        # Stand-ins that were all equal would make a graph index degenerate.
        angle = math.tau * lot(name) / LOTS
        row = {**shared, "row": name, "lot": lot(name), "part": part, "version": version, "body": text or ""}
        row.update(terms=held or [], labels=labels, vector=[math.cos(angle), math.sin(angle)])
        if part:
            row.update(scope=layout.space_hash(space) + layout.PART, labels="")
        rows.append(row)
    if entry.vector is None:
        return rows[::-1], None
    return rows[::-1], {**shared, "row": shared["id"], "lot": lot(shared["id"]), "vector": entry.vector.tolist()}


def names(row: Row) -> list[str]:
    """Return the name of every row of the version that this row belongs to, head first."""
    count = int(row["version"].partition("-")[0])
    return [row["id"], *(layout.hashed(f"{row['id']}{row['version']}/{part}", 16) for part in range(1, count))]


def to_entry(body: str) -> Entry:
    data, _, packed = body.rpartition(" ")
    return layout.from_body(data, np.frombuffer(b64decode(packed), "<f4").astype(np.float32) if packed else None)


def _cut(text: str, most: int) -> Iterator[str]:
    """Yield pieces of up to `most` bytes, splitting no character."""
    data, start = text.encode(), 0
    while start < len(data):
        piece = data[start : start + most].decode(errors="ignore")
        start += len(piece.encode())
        yield piece
