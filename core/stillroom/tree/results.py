"""What the calls on paths return."""

from collections.abc import Iterator
from datetime import datetime

from attrs import frozen


@frozen(kw_only=True)
class Node:
    """A directory, a document or a memory, as a listing shows it."""

    path: str
    """What `read`, `mv` and `rm` take. A memory's is its directory's, followed by its id."""
    kind: str
    """One of "directory", "document", "fact" and "turn"."""
    id: str = ""
    """Empty for a directory."""
    abstract: str = ""
    """Its L0 tier."""
    entries: int = 1
    """How many documents and memories it holds, at any depth."""
    at: datetime | None = None
    """When it, or the latest entry in it, was last written."""
    children: tuple["Node", ...] = ()
    more: int = 0
    """How many children a `tree` left out for its `limit`."""

    def __str__(self) -> str:
        """Return one line for this node, and an indented one for each that it holds."""
        return "\n".join(self._lines(self.path, ""))

    def _lines(self, name: str, indent: str) -> Iterator[str]:
        label = f"{name.rstrip('/')}/ ({self.entries})" if self.kind == "directory" else name
        yield f"{indent}{label}  {'' if self.children else ' '.join(self.abstract.split())}".rstrip()
        for child in self.children:
            yield from child._lines(child.path.rpartition("/")[2], indent + "  ")
        if self.more:
            yield f"{indent}  … {self.more} more"


@frozen
class Match:
    """A line that `grep` found."""

    path: str
    id: str
    line: int
    """Counted from 1."""
    text: str
    """The line, or the part of a long one around the match."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}"


@frozen
class Moved:
    source: str
    destination: str
    ids: tuple[str, ...]
    """The memories and documents that moved, earlier versions included."""
