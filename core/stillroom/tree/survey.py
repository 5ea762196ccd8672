"""What a path holds now: only the current, live entries that the reader may see."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote, unquote

from attrs import Factory, define

from stillroom.bulk import uncollected
from stillroom.errors import NotFoundError
from stillroom.records import MEMORY_KINDS, Record, micros
from stillroom.space import Shelf
from stillroom.versions import Versions

STANDARD = frozenset(
    """
    / /resources /user /user/profile /user/preferences /user/entities /user/events
    /agent /agent/skills /agent/cases /agent/patterns
    """.split()
)
"""The directories that exist even while they are empty."""

_FEW = 1000


@define(eq=False)
class Directory:
    path: str
    directories: dict[str, "Directory"] = Factory(dict)
    documents: list[Record] = Factory(list)
    memories: list[Record] = Factory(list)
    """In order of arrival."""
    size: int = 0
    latest: datetime | None = None

    def add(self, record: Record) -> None:
        names = record.path[len(self.path) :].split("/")
        here, said = self, record.said
        for name in filter(None, names[:-1] if record.kind == "document" else names):
            here._count(said)
            if name not in here.directories:
                here.directories[name] = Directory(join(here.path, name))
            here = here.directories[name]
        here._count(said)
        (here.documents if record.kind == "document" else here.memories).append(record)

    def children(self) -> list["Directory | Record"]:
        """Return directories and documents by name, and then memories, the latest first."""
        directories = [self.directories[name] for name in sorted(self.directories)]
        return [*directories, *sorted(self.documents, key=lambda record: record.path), *reversed(self.memories)]

    def walk(self) -> Iterator["Directory | Record"]:
        """Yield everything below this directory, each directory before what it holds."""
        for child in self.children():
            yield child
            if isinstance(child, Directory):
                yield from child.walk()

    def _count(self, said: datetime) -> None:
        self.size += 1
        if self.latest is None or said > self.latest:
            self.latest = said


class Survey:
    def __init__(self, shelf: Shelf, as_of: datetime | None = None) -> None:
        self.shelf = shelf
        self.versions = Versions(shelf, as_of)
        self._moment = micros(as_of or shelf.now)

    def at(self, path: str) -> Directory | Record:
        """Return the document at this path, or else the directory, or else the memory."""
        directory = Directory(path)
        for record in self._current(under=path):
            if record.kind == "document" and record.path == path:
                return record
            directory.add(record)
        if directory.size or path in STANDARD:
            return directory
        for record in self._current(**naming(path)):
            return record
        raise missing(self.shelf, path)

    def _current(self, **conditions: Any) -> list[Record]:
        shelf, versions = self.shelf, self.versions
        records = shelf.records(kinds=MEMORY_KINDS, live_at=self._moment, max_sensitivity=shelf.ceiling, **conditions)
        facts = [record.id for record in records if record.kind == "fact"]
        links = shelf.records(kinds=("link",), refs=facts if len(facts) <= _FEW else None)
        linked = {end for link in links for end in link.refs}
        with uncollected(len(linked)):
            versions.load(record for record in records if record.key or record.id in linked)
        live = (record for record in records if versions.in_effect(record) and versions.current(record).id == record.id)
        return sorted(live, key=lambda record: (record.arrival, record.id))


def join(directory: str, name: str) -> str:
    return f"{directory.rstrip('/')}/{name}"


def address(entry: Directory | Record) -> str:
    """Return the path that names this entry alone."""
    if isinstance(entry, Directory) or entry.kind == "document":
        return entry.path
    return join(entry.path, quote(entry.id, safe=":@") if entry.id.strip(".") else entry.id.replace(".", "%2E"))


def naming(path: str) -> dict[str, Any]:
    """Return the conditions of `Filter` that find the memory with this address."""
    directory, _, name = path.rpartition("/")
    return {"ids": [unquote(name)], "paths": [directory or "/"]}


def missing(shelf: Shelf, path: str) -> NotFoundError:
    return NotFoundError(f"Nothing is at {path} in the space {shelf.space!r}. List its parent with ls.")
