"""Routes that change memories."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from stillroom import InputError, NotFoundError, Receipt, Stillroom
from stillroom_server import shapes
from stillroom_server.guard import Writer
from stillroom_server.shapes import Batch, Body, Grade, Moment, Name, Place, Result, Share, Tags, Text, Vector

router = shapes.router("/v1/memory", "Memory")


class Entry(Body):
    text: Text
    embedding: Vector = None
    source: str | None = None
    tags: Tags | None = None
    metadata: dict[str, Any] | None = None
    expires_at: Moment = None
    sensitivity: Grade | None = None
    auto_classify: Annotated[bool, Field(description="No effect: the configured screen sees every entry.")] = True
    id: Annotated[Name | None, Field(description="Makes a retry safe.")] = None
    kind: Literal["fact", "turn"] | None = None
    path: Place | None = None
    key: Name | None = None
    at: Moment = None
    speaker: Name | None = None
    importance: Share | None = None

    def item(self, session: str | None) -> dict[str, Any]:
        own = ("text", "source", "tags", "metadata", "sensitivity", "id", "kind", "path", "key", "at", "speaker")
        renamed = {"vector": self.embedding, "expires": self.expires_at, "session": session}
        return self.arguments(*own, "importance") | renamed


class StoreRequest(Body):
    entries: Batch[Entry]
    session_id: Name | None = None


class Clash(TypedDict):
    new_id: str
    new_text: str
    existing_id: str
    existing_text: str
    distance: float | None
    settled: bool


class Stored(TypedDict):
    stored: int
    merged: int
    deduplicated: int
    total_memories: int
    conflicts: list[Clash]
    receipts: Result[list[Receipt]]


@router.post("/store")
def store(room: Writer, body: StoreRequest) -> Stored:
    """Remember each entry, in order. One bad entry fails them all.

    `merged` counts the stored entries that replaced an older version. Their conflicts are `settled`.
    """
    receipts = room.remember_many([entry.item(body.session_id) for entry in body.entries])
    outcomes = [receipt.outcome for receipt in receipts]
    return Stored(
        stored=len(outcomes) - outcomes.count("duplicate"),
        merged=outcomes.count("updated"),
        deduplicated=outcomes.count("duplicate"),
        total_memories=room.count(),
        conflicts=[clash for receipt in receipts for clash in _clashes(room, receipt)],
        receipts=receipts,
    )


def _clashes(room: Stillroom, receipt: Receipt) -> list[Clash]:
    clashes = []
    for other in (*receipt.replaced, *receipt.rivals):
        # The new memory may lie above the key's ceiling, or either may have been forgotten since.
        with suppress(NotFoundError):
            clashes.append(
                Clash(
                    new_id=receipt.id,
                    new_text=room.get(receipt.id).text,
                    existing_id=other,
                    existing_text=room.get(other).text,
                    distance=room.distance(receipt.id, other),
                    settled=other in receipt.replaced,
                )
            )
    return clashes


class ForgetRequest(Body):
    ids: Batch[Name] | None = None
    tags: Tags | None = None
    older_than: Moment = None
    under: Place | None = None


class Removed(TypedDict):
    removed: int
    total_memories: int
    ids: list[str]
    remaining: list[str]


@router.post("/forget")
@router.delete("/forget")
def forget(room: Writer, body: ForgetRequest) -> Removed:
    """Erase for good what meets all the conditions. `remaining` names kin that may say the same."""
    # Distill's clients send an empty list for no condition, but with `under` that could erase a whole space.
    if body.under is not None and [] in (body.ids, body.tags):
        raise InputError("ids or tags is empty. Leave it out to forget everything under the directory.")
    gone = room.forget(*body.ids or (), tags=body.tags or None, before=body.older_than, under=body.under)
    return Removed(removed=len(gone.ids), total_memories=room.count(), ids=[*gone.ids], remaining=[*gone.remaining])


class Ids(Body):
    ids: Batch[Name]


class Expired(TypedDict):
    expired: int


@router.post("/expire")
def expire(room: Writer, body: Ids) -> Expired:
    """Take memories out of recall. Unknown and already expired ids are not counted."""
    live = set()
    for id in body.ids:
        with suppress(NotFoundError):
            if (memory := room.get(id)).status != "expired":
                live.add(memory.id)
    for id in live:
        room.expire(id)
    return Expired(expired=len(live))


class Restored(TypedDict):
    restored: int


@router.post("/restore")
def restore(room: Writer, body: Ids) -> Restored:
    """Undo an expiry or a supersession."""
    ids = dict.fromkeys(room.get(id).id for id in body.ids)
    for id in ids:
        room.restore(id)
    return Restored(restored=len(ids))


class SupersedeRequest(Body):
    old_id: Name
    new_id: Name | None = None


class Superseded(TypedDict):
    superseded: bool


@router.post("/supersede")
def supersede(room: Writer, body: SupersedeRequest) -> Superseded:
    """Rule that one fact replaces another. With no `new_id`, the old one expires."""
    if body.new_id:
        room.supersede(body.old_id, body.new_id)
    else:
        room.expire(body.old_id)
    return Superseded(superseded=True)


class Rivals(Body):
    a: Name
    b: Name


class Ruled(TypedDict):
    settled: bool


@router.post("/keep_both")
def keep_both(room: Writer, body: Rivals) -> Ruled:
    """Rule that both facts are true."""
    room.keep_both(body.a, body.b)
    return Ruled(settled=True)


@router.post("/reopen")
def reopen(room: Writer, body: Rivals) -> Ruled:
    """Take back the ruling between two facts."""
    room.reopen(body.a, body.b)
    return Ruled(settled=False)
