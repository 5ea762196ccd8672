"""Routes that read memories."""

from collections import Counter
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from stillroom import Conflict, Context, Hit, InputError, Memory, limits
from stillroom.values import Level
from stillroom_server import shapes
from stillroom_server.guard import Reader
from stillroom_server.shapes import Body, Count, Grade, Moment, Name, Place, Result, Share, Tags, Vector

router = shapes.router("/v1/memory", "Memory")

_DISTILL_RESULTS = 10
_LEVELS = {"L2": 0, "L1": 1, "L0": 2}
_NO_EFFECT = Field(description="No effect, and the reply lists it under `ignored`: the configured ranker decides.")


class Question(Body):
    query: Annotated[str, Field(max_length=limits.QUERY)] = ""
    budget: Count | None = None
    limit: Count | None = None
    under: Place | None = None
    tags: Tags | None = None
    boost_tags: Tags | None = None
    since: Moment = None
    until: Moment = None
    as_of: Moment = None
    max_sensitivity: Grade | None = None
    include_expired: bool | None = None
    vector: Vector = None

    def conditions(self) -> dict[str, Any]:
        return self.arguments(*Question.model_fields)


class RecallRequest(Question):
    query_embedding: Annotated[Vector, Field(description="Distill's name for `vector`.")] = None
    max_tokens: Annotated[Count, Field(description="Distill's name for `budget`; 0 is none.")] = 0
    max_results: Annotated[Count, Field(description="Distill's name for `limit`; 0 is 10.")] = 0
    min_relevance: Share = 0
    recency_weight: Annotated[float, _NO_EFFECT] = 0
    task_context: Annotated[str, _NO_EFFECT] = ""


class Recalled(TypedDict):
    id: str
    text: str
    source: str
    tags: tuple[str, ...]
    relevance: float
    decay_level: int
    sensitivity: int
    last_referenced: datetime
    path: str
    status: str


class RecallStats(TypedDict):
    candidates: int
    deduplicated: int
    returned: int
    token_count: int


class Sensitive(TypedDict):
    chunk_id: str
    sensitivity: int


class RecallReply(TypedDict):
    memories: list[Recalled]
    stats: RecallStats
    max_sensitivity: int
    sensitive_chunks: list[Sensitive]
    text: str | None
    ignored: list[str]


@router.post("/recall")
def recall(room: Reader, body: RecallRequest) -> RecallReply:
    """Return the most useful current memories, best first.

    `relevance` is a memory's score as a share of the best one's. `text` is ready for a prompt, unless
    `min_relevance` took some of it out: then it is null.
    """
    if not (body.query or body.query_embedding or body.vector):
        raise InputError("Give a query, or a query_embedding.")
    limit = body.max_results or (_DISTILL_RESULTS if body.budget is None else None)
    renamed: dict[str, Any] = {
        "budget": body.max_tokens or None,
        "limit": limit,
        "vector": body.query_embedding,
    }
    context = room.recall(**renamed | body.conditions())
    best = max((hit.score for hit in context.hits), default=0)
    found = [each for hit in context.hits if (each := _recalled(hit, best))["relevance"] >= body.min_relevance]
    decisions, ids = context.trace.decisions, {each["id"] for each in found}
    is_whole = len(found) == len(context.hits)
    return RecallReply(
        memories=found,
        stats=RecallStats(
            candidates=len(decisions),
            deduplicated=sum(decision.reason.startswith("repeats") for decision in decisions),
            returned=len(found),
            token_count=context.tokens if is_whole else sum(each.tokens for each in decisions if each.id in ids),
        ),
        max_sensitivity=max((each["sensitivity"] for each in found), default=0),
        sensitive_chunks=[Sensitive(chunk_id=m["id"], sensitivity=m["sensitivity"]) for m in found if m["sensitivity"]],
        text=context.text if is_whole else None,
        ignored=[name for name in ("recency_weight", "task_context") if getattr(body, name)],
    )


def _recalled(hit: Hit, best: float) -> Recalled:
    return Recalled(
        id=hit.id,
        text=hit.text,
        source=hit.source,
        tags=hit.tags,
        relevance=max(hit.score / best, 0.0) if best > 0 else 0.0,
        decay_level=_LEVELS[hit.tier],
        sensitivity=hit.sensitivity,
        last_referenced=hit.at,
        path=hit.path,
        status=hit.status,
    )


class TraceRequest(Question):
    explain: Annotated[Name | None, Field(description="An id whose fate the trace must tell.")] = None


@router.post("/trace")
def trace(room: Reader, body: TraceRequest) -> Result[Context]:
    """Recall, by default within 1,000 tokens, and say what became of each candidate and why."""
    return room.recall(**body.conditions(), explain=body.explain)


@router.get("/get")
def get(room: Reader, id: str) -> Result[Memory]:
    """Return one memory, in any state."""
    return room.get(id)


class History(TypedDict):
    versions: Result[list[Memory]]


@router.get("/history")
def history(room: Reader, id: str) -> History:
    """Return every version of a memory, oldest first."""
    return History(versions=room.history(id))


class Conflicts(TypedDict):
    conflicts: Result[list[Conflict]]


@router.get("/conflicts")
def conflicts(room: Reader) -> Conflicts:
    """List the pairs of rivals that nobody has settled."""
    return Conflicts(conflicts=room.conflicts())


class Counts(TypedDict):
    total_memories: int
    expired_count: int
    active_count: int
    by_decay_level: dict[int, int]
    by_source: dict[str, int]
    oldest_memory: datetime | None
    newest_memory: datetime | None
    by_kind: dict[str, int]
    by_status: dict[str, int]
    conflicts: int


@router.get("/stats")
def stats(room: Reader) -> Counts:
    """Count the space's memories. A superseded one counts as expired."""
    counted = room.stats()
    expired = sum(counted.by_status.get(status, 0) for status in ("expired", "superseded"))
    return Counts(
        total_memories=counted.memories,
        expired_count=expired,
        active_count=counted.memories - expired,
        by_decay_level=Counter(Level[name.upper()].value for name in room.levels().values()),
        by_source=dict(counted.by_source),
        oldest_memory=counted.oldest,
        newest_memory=counted.newest,
        by_kind=dict(counted.by_kind),
        by_status=dict(counted.by_status),
        conflicts=counted.conflicts,
    )
