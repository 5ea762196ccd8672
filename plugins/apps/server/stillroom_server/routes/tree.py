"""Routes on documents and directories."""

from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import Field
from typing_extensions import TypedDict

from stillroom import Forgotten, Receipt, limits
from stillroom.tree.results import Match, Moved, Node
from stillroom_server import shapes
from stillroom_server.guard import Reader, Writer
from stillroom_server.shapes import BATCH, Body, Grade, Moment, Place, Result, Share, Tags

router = shapes.router("/v1/tree", "Tree")

Limit = Annotated[int, Query(ge=0, le=BATCH)]


class Listing(TypedDict):
    entries: Result[list[Node]]


@router.get("/ls")
def ls(room: Reader, path: Place = "/", limit: Limit = 100, offset: int = 0) -> Listing:
    """List a directory with abstracts: directories and documents by name, then memories, the latest first."""
    return Listing(entries=room.ls(path, limit=limit, offset=offset))


@router.get("")
def tree(room: Reader, path: Place = "/", depth: int = 3, limit: Limit = 20) -> Result[Node]:
    """Return a directory with `depth` levels below it, and up to `limit` children each."""
    return room.tree(path, depth=depth, limit=limit)


class Reading(TypedDict):
    text: str


@router.get("/read")
def read(
    room: Reader, path: Place, tier: Literal["L0", "L1", "L2"] = "L2", budget: int | None = None, as_of: Moment = None
) -> Reading:
    """Return a document, memory or directory as an abstract (L0), an overview (L1) or whole (L2)."""
    return Reading(text=room.read(path, tier, budget=budget, as_of=as_of))


class Matches(TypedDict):
    matches: Result[list[Match]]


@router.get("/grep")
def grep(
    room: Reader, pattern: str, under: Place = "/", ignore_case: bool = False, literal: bool = False, limit: Limit = 100
) -> Matches:
    """Return the lines that match a regular expression in RE2's syntax."""
    return Matches(matches=room.grep(pattern, under, ignore_case=ignore_case, literal=literal, limit=limit))


class Paths(TypedDict):
    paths: list[str]


@router.get("/glob")
def glob(room: Reader, pattern: str, under: Place = "/", limit: Limit = 100) -> Paths:
    """Return the paths that match a wildcard pattern."""
    return Paths(paths=room.glob(pattern, under, limit=limit))


class Document(Body):
    path: Place
    text: Annotated[str, Field(max_length=limits.DOCUMENT)]
    tags: Tags | None = None
    at: Moment = None
    expires: Moment = None
    importance: Share | None = None
    sensitivity: Grade | None = None
    source: str | None = None
    metadata: dict[str, Any] | None = None


@router.post("/write")
def write(room: Writer, body: Document) -> Result[Receipt]:
    """Keep a document. One that is already at the path becomes its earlier version."""
    return room.write(**body.arguments(*Document.model_fields))


class Move(Body):
    source: Place
    destination: Place


@router.post("/mv")
def mv(room: Writer, body: Move) -> Result[Moved]:
    """Move an entry with its history. Nothing is overwritten."""
    return room.mv(body.source, body.destination)


class Removal(Body):
    path: Place
    recursive: bool = False


@router.post("/rm")
def rm(room: Writer, body: Removal) -> Result[Forgotten]:
    """Erase for good an entry with all its versions or, if `recursive`, a directory."""
    return room.rm(body.path, recursive=body.recursive)
