"""Routes that distill chunks: a caller's own, or those that a search finds."""

import re
from collections.abc import Callable
from time import perf_counter
from typing import Annotated, Any

from fastapi import HTTPException, Request
from pydantic import Field
from typing_extensions import TypedDict

from stillroom import InputError, Receipt, Stillroom, StoreError, arguments, limits
from stillroom.lifecycle.results import Distilled
from stillroom.text import count_tokens
from stillroom_server import shapes
from stillroom_server.guard import Identified, Reader, writable
from stillroom_server.routes.service import touch_store
from stillroom_server.shapes import (
    BATCH,
    Batch,
    Body,
    Count,
    Distance,
    Moment,
    Name,
    Place,
    Result,
    Share,
    Tags,
    Text,
    Vector,
)

router = shapes.router("/v1", "Chunks")

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_OVER_FETCH = 50
_TARGET = 8
_TARGET_REDUCTION = 0.5
_SUMMARY_TOKENS = 4000

Chunks = list[dict[str, Any]]


class Given(Body):
    text: Text
    id: Annotated[str, Field(max_length=limits.SOURCE)] = ""
    embedding: Vector = None
    score: float | None = None
    cache_control: str | None = None

    def chunk(self, *, with_marker: bool = False) -> dict[str, Any]:
        marker = {"cache_control": self.cache_control} if with_marker else {}
        return {"id": self.id or None, "text": self.text, "vector": self.embedding, "score": self.score} | marker


class Folding(Body):
    threshold: Distance = 0
    lambda_: Annotated[Share, Field(alias="lambda", description="MMR's; 0 leaves it to the selector.")] = 0
    target_k: Annotated[Count, Field(description="How many chunks to keep.")] = 0

    def fold(self, request: Request, room: Stillroom, chunks: Chunks, default_target: int | None = None) -> Distilled:
        limit = self.target_k or default_target
        diversity = 1 - self.lambda_ if self.lambda_ else None
        result = room.distill(
            chunks, limit=limit, select=limit is not None, threshold=self.threshold or None, diversity=diversity
        )
        request.app.state.monitor.time({name: step.milliseconds for name, step in result.stages.items()})
        return result


class Kept(TypedDict):
    id: str
    text: str
    score: float
    cluster_id: int
    metadata: dict[str, Any]


def _kept(result: Distilled) -> list[Kept]:
    return [
        Kept(id=each.id, text=each.text, score=each.score or 0, cluster_id=each.cluster, metadata=dict(each.metadata))
        for each in result.chunks
    ]


def _since(start: float) -> float:
    return (perf_counter() - start) * 1e3


def _reduction(before: int, after: int) -> float:
    return 1 - after / before if before else 0.0


class DedupeOptions(Body):
    preserve_cache_prefix: bool = False


class DedupeRequest(Folding):
    chunks: Batch[Given]
    options: DedupeOptions = DedupeOptions()


class DedupeStats(TypedDict):
    input_count: int
    output_count: int
    cluster_count: int
    reduction_pct: int
    latency_ms: int
    cache_prefix_frozen: bool
    cache_prefix_tokens: int
    cache_prefix_hash: str


class Deduped(TypedDict):
    chunks: list[Kept]
    stats: DedupeStats


@router.post("/dedupe")
def dedupe(request: Request, room: Reader, body: DedupeRequest) -> Deduped:
    """Keep one chunk of each cluster of repeats and, with `target_k`, only that many varied ones."""
    start = perf_counter()
    chunks = [each.chunk(with_marker=body.options.preserve_cache_prefix) for each in body.chunks]
    result = body.fold(request, room, chunks)
    stats = DedupeStats(
        input_count=result.input_count,
        output_count=len(result.chunks),
        cluster_count=result.cluster_count,
        reduction_pct=round(100 * _reduction(result.input_count, len(result.chunks))),
        latency_ms=round(_since(start)),
        cache_prefix_frozen=result.prefix.entries > 0,
        cache_prefix_tokens=result.prefix.tokens,
        cache_prefix_hash=result.prefix.hash,
    )
    return Deduped(chunks=_kept(result), stats=stats)


class Dedup(Folding):
    enabled: bool = True


class Compress(Body):
    enabled: bool = True
    target_reduction: Annotated[Share, Field(description="The share of tokens to save; 0 is a half.")] = 0


class Summarize(Body):
    enabled: bool = True
    max_tokens: Annotated[Count, Field(description="0 is 4,000.")] = 0
    keep_recent: Annotated[Count, Field(description="How many of the last chunks stay whole.")] = 0


class Stages(Body):
    dedup: Dedup = Dedup(enabled=False)
    compress: Compress = Compress(enabled=False)
    summarize: Summarize = Summarize(enabled=False)


class Filing(Body):
    path: Place | None = None
    tags: Tags | None = None
    source: str | None = None


class PipelineRequest(Body):
    chunks: Batch[Given] = Field(default_factory=list)
    text: Annotated[str, Field(max_length=limits.DOCUMENT, description="Each paragraph is one more chunk.")] = ""
    options: Annotated[Stages, Field(description="Without it, only dedup runs.")] = Stages(dedup=Dedup())
    remember: Annotated[Filing | bool, Field(description="Also remember each chunk, whole, as a fact.")] = False


class StageStats(TypedDict):
    enabled: bool
    input_tokens: int
    output_tokens: int
    reduction: float
    latency_ms: float


class PipelineStats(TypedDict):
    original_tokens: int
    final_tokens: int
    total_reduction: float
    latency_ms: float
    stages: dict[str, StageStats]


class Piped(TypedDict):
    chunks: list[Kept]
    stats: PipelineStats
    receipts: Result[list[Receipt]]


@router.post("/pipeline")
def pipeline(request: Request, caller: Identified, body: PipelineRequest) -> Piped:
    """Dedup, compress and fit chunks or raw text to a budget. To `remember` them needs a key that writes."""
    start, options = perf_counter(), body.options
    room = writable(caller) if body.remember else caller.room
    given = [each.chunk() for each in body.chunks] + [{"text": each} for each in _paragraphs(body.text)]
    if len(given) > BATCH:
        raise InputError(f"There are {len(given):,} chunks and paragraphs; the limit is {BATCH:,}.")
    for each in given:
        arguments.text(each["text"], "A chunk's text", limits.TEXT)
    chunks = [
        Kept(id=each.get("id") or str(n), text=each["text"], score=each.get("score") or 0, cluster_id=n, metadata={})
        for n, each in enumerate(given)
    ]
    original, stages = _tokens(chunks), {}
    steps: dict[str, Callable[[list[Kept]], list[Kept]]] = {
        "dedup": lambda _: _kept(options.dedup.fold(request, room, given)),
        "compress": lambda left: _compressed(room, left, options.compress),
        "summarize": lambda left: _summarized(room, left, options.summarize),
    }
    for name, step in steps.items():
        began, before = perf_counter(), _tokens(chunks)
        if enabled := getattr(options, name).enabled:
            chunks = step(chunks)
        after = _tokens(chunks)
        stages[name] = StageStats(
            enabled=enabled,
            input_tokens=before,
            output_tokens=after,
            reduction=_reduction(before, after),
            latency_ms=_since(began),
        )
    receipts = []
    if body.remember:
        filing = {} if body.remember is True else body.remember.arguments(*Filing.model_fields)
        receipts = room.remember_many(
            [{"text": each["text"], "vector": each.get("vector"), **filing} for each in given]
        )
    stats = PipelineStats(
        original_tokens=original,
        final_tokens=after,
        total_reduction=_reduction(original, after),
        latency_ms=_since(start),
        stages=stages,
    )
    return Piped(chunks=chunks, stats=stats, receipts=receipts)


def _paragraphs(text: str) -> list[str]:
    return [each for part in _BLANK_LINE.split(text) if (each := part.strip())]


def _tokens(chunks: list[Kept]) -> int:
    return sum(count_tokens(each["text"]) for each in chunks)


def _fitted(room: Stillroom, chunks: list[Kept], budget: int) -> list[Kept]:
    result = room.distill([each["text"] for each in chunks], budget=budget, cluster=False, select=False)
    return [chunks[int(each.id)] | {"text": each.text} for each in result.chunks]


def _compressed(room: Stillroom, chunks: list[Kept], options: Compress) -> list[Kept]:
    return _fitted(room, chunks, int(_tokens(chunks) * (1 - (options.target_reduction or _TARGET_REDUCTION))))


def _summarized(room: Stillroom, chunks: list[Kept], options: Summarize) -> list[Kept]:
    budget = options.max_tokens or _SUMMARY_TOKENS
    split = max(len(chunks) - options.keep_recent, 0)
    older, recent = chunks[:split], chunks[split:]
    if _tokens(recent) > budget:
        return _fitted(room, recent, budget)
    return _fitted(room, older, budget - _tokens(recent)) + recent


class Filter(Body):
    under: Place | None = None
    tags: Tags | None = None
    since: Moment = None
    until: Moment = None


class RetrieveRequest(Folding):
    query: Annotated[str, Field(max_length=limits.QUERY)] = ""
    query_embedding: Vector = None
    index: Annotated[Name, Field(description="A collection of your own in the store; without it, the memories.")] = ""
    text_field: Annotated[Name, Field(description="Where that collection keeps its text.")] = "text"
    namespace: Annotated[Name, Field(description="The space, when searching memories.")] = ""
    over_fetch_k: Annotated[int, Field(ge=0, le=limits.HITS, description="0 is 50.")] = 0
    filter: Filter | None = None


class RetrieveStats(TypedDict):
    retrieved: int
    clustered: int
    returned: int
    total_latency_ms: int


class Retrieved(TypedDict):
    chunks: list[Kept]
    stats: RetrieveStats


@router.post("/retrieve")
def retrieve(request: Request, caller: Identified, body: RetrieveRequest) -> Retrieved:
    """Fetch more than is needed, then keep `target_k` varied chunks, 8 by default."""
    start, limit = perf_counter(), body.over_fetch_k or _OVER_FETCH
    conditions = body.filter.arguments(*Filter.model_fields) if body.filter else {}
    room = caller.within(body.namespace or None)
    if not (body.query or body.query_embedding):
        raise InputError("Give a query, or a query_embedding.")
    if body.index:
        if not caller.key.searches(body.index):
            raise HTTPException(403, f"The key {caller.key.name!r} does not list that index among its collections.")
        if conditions or body.namespace:
            raise InputError("A filter or namespace cannot be applied to an outside index. Leave it out.")
        found = _outside(room, body, limit)
    else:
        hits = room.recall(body.query, budget=None, limit=limit, vector=body.query_embedding, **conditions).hits
        found = [
            {"id": hit.id, "text": hit.text, "score": hit.score, "path": hit.path, "status": hit.status} for hit in hits
        ]
    result = body.fold(request, room, found, _TARGET)
    stats = RetrieveStats(
        retrieved=result.input_count,
        clustered=result.cluster_count,
        returned=len(result.chunks),
        total_latency_ms=round(_since(start)),
    )
    return Retrieved(chunks=_kept(result), stats=stats)


def _outside(room: Stillroom, body: RetrieveRequest, limit: int) -> Chunks:
    try:
        return room.search_collection(body.query, body.index, body.text_field, limit=limit, vector=body.query_embedding)
    except StoreError as error:
        # If the store itself answers, the fault lies with the index that was named.
        touch_store(room)
        raise InputError(str(error)) from None
