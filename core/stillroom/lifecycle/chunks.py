"""Checking the chunks that `distill` is given."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Real
from typing import Any, cast

import numpy as np
from attrs import define

from stillroom import arguments, limits
from stillroom.errors import InputError
from stillroom.records import Vectors

MOST = 5000
_HUGE = 1e30
_KEYS = frozenset(("id", "text", "score", "vector", "embedding", "metadata", "cache_control"))


@define(eq=False)
class Given:
    id: str
    text: str
    score: float | None = None
    vector: Any = None
    metadata: Mapping[str, Any] | None = None
    cache_control: Any = None


def check(chunks: Iterable[str | Mapping[str, Any]]) -> list[Given]:
    if isinstance(chunks, str | bytes | Mapping) or not isinstance(chunks, Iterable):
        raise InputError("Pass a list of chunks, each a text or a mapping with a text.")
    listed = list(islice(chunks, MOST + 1))
    if len(listed) > MOST:
        raise InputError(f"distill takes at most {MOST:,} chunks.")
    given = []
    for number, chunk in enumerate(listed):
        try:
            given.append(_one({"text": chunk} if isinstance(chunk, str) else chunk, number))
        except InputError as error:
            raise InputError(f"Chunk {number + 1}: {error}") from None
    if sum(len(each.text) for each in given) > limits.DOCUMENT:
        raise InputError(f"distill takes at most {limits.DOCUMENT:,} characters in all.")
    return given


def stack(vectors: Sequence[Any]) -> Vectors:
    """Return the vectors as rows of length 1."""
    try:
        with np.errstate(over="ignore"):
            rows = np.array(vectors, np.float32)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            "The vectors must be lists of numbers, all of one size. Give every chunk one, or none."
        ) from None
    if rows.ndim != 2 or not 0 < rows.shape[1] <= limits.DIMENSIONS:
        raise InputError(f"Each vector must be a flat list of 1 to {limits.DIMENSIONS} numbers.")
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    if not (usable := np.isfinite(lengths) & (lengths > 0)).all():
        raise InputError(f"Chunk {usable.argmin() + 1}: The vector holds NaN or infinity, or is all zeros.")
    rows *= (1 / lengths)[:, None]
    return rows


def _one(chunk: Mapping[str, Any], number: int) -> Given:
    if not isinstance(chunk, dict | Mapping):
        raise InputError(f"Expected a text or a mapping with a text, not {type(chunk).__name__}.")
    get = chunk.get
    id, score, vector, metadata = get("id"), get("score"), get("vector"), get("metadata")
    if score is not None and not (isinstance(score, float | Real) and abs(cast(float, score)) < _HUGE):
        raise InputError(f"score must be a finite number, not {str(score)[:40]!r}.")
    if metadata is not None and not isinstance(metadata, Mapping):
        raise InputError(f"metadata must be a mapping, not {type(metadata).__name__}.")
    if not _KEYS.issuperset(chunk):
        # A retriever's own fields travel with its chunk.
        metadata = {key: value for key, value in chunk.items() if key not in _KEYS} | dict(metadata or {})
    return Given(
        str(number if id is None else id),
        arguments.text(get("text"), "The text", limits.TEXT),
        None if score is None else float(score),
        get("embedding") if vector is None else vector,
        metadata,
        get("cache_control") or None,
    )
