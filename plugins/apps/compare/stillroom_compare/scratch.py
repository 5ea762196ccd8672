"""A throwaway store that holds one case."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from stillroom import InputError, Receipt, Stillroom
from stillroom.store import pages
from stillroom_compare.cases import Case
from stillroom_compare.embeddings import Embeddings
from stillroom_compare.marking import Marker, Result
from stillroom_compare.metrics import Protocol
from stillroom_compare.setups import Setup

Progress = Callable[[int], None]
"""Hears how many more notes, pairs or questions are done."""

_BATCH = 500


class Scratch:
    def __init__(self, folder: Path, case: Case, setup: Setup, cache: sqlite3.Connection, protocol: Protocol) -> None:
        self._folder, self._case, self._setup, self._protocol = folder, case, setup, protocol
        self._embeddings = Embeddings(cache, setup.fingerprint("embedder")[:16])
        # A space of its own keeps it apart from everything else on a store that lies outside the folder.
        self._space = f"compare-{token_hex(8)}"
        self._receipts: dict[str, Receipt] = {}
        self._costs: dict[str, float] = {}
        self._now = case.now

    def fill(self, progress: Progress) -> None:
        notes, timer = self._case.notes, self._embeddings.seconds
        with self._open(self._setup) as room:
            start = timer()
            for is_document, run in groupby(notes, lambda id: notes[id].get("kind") == "document"):
                for ids in pages(run, 1 if is_document else _BATCH):
                    self._receipts |= zip(ids, self._write(room, ids, is_document), strict=True)
                    progress(len(ids))
            if notes:
                self._costs["write_ms"] = (timer() - start) * 1e3 / len(notes)
            if self._protocol.days_later:
                self._now += timedelta(days=self._protocol.days_later)
                room.maintain()
        if size := self._size():
            self._costs["disk_kb"] = size / 1000

    def results(self, setup: Setup, progress: Progress) -> list[Result]:
        """Mark the case under a setup that writes as the one that filled the store does."""
        case = self._case
        results = [Result(case=case.name, kind="case", item="", marks=self._costs)]
        with self._open(setup) as room:
            marker = Marker(room, case, self._receipts, self._protocol, self._embeddings.seconds)
            results += map(marker.pair, case.pairs)
            progress(len(case.pairs))
            for question in case.questions:
                results.append(marker.question(question))
                progress(1)
        return results

    def erase_remote(self) -> None:
        if self._setup.tables.get("store"):
            with self._open(self._setup) as room:
                room.forget(under="/")

    def _write(self, room: Stillroom, ids: list[str], is_document: bool) -> list[Receipt]:
        notes = [self._case.notes[id] for id in ids]
        try:
            if is_document:
                return [room.write(**{key: value for key, value in notes[0].items() if key != "kind"})]
            return room.remember_many(notes)
        except InputError as error:
            raise InputError(f"In the case {self._case.name!r}, from the note {ids[0]!r} on: {error}") from None

    def _open(self, setup: Setup) -> Stillroom:
        tables = setup.tables | {"cache": self._embeddings}
        return Stillroom(self._folder, config=tables, space=self._space, clock=lambda: self._now)

    def _size(self) -> int:
        return sum(file.stat().st_size for file in self._folder.rglob("*") if file.is_file())


@contextmanager
def filled(
    case: Case, setup: Setup, cache: sqlite3.Connection, protocol: Protocol, progress: Progress
) -> Iterator[Scratch]:
    with TemporaryDirectory(prefix="stillroom-compare-") as folder:
        scratch = Scratch(Path(folder), case, setup, cache, protocol)
        try:
            scratch.fill(progress)
            yield scratch
        finally:
            scratch.erase_remote()


def quiet(done: int) -> None:
    """The progress of work that nobody watches."""
