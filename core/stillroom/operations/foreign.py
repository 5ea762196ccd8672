"""Searching a collection that somebody else made."""

from typing import Any

from stillroom import arguments, limits
from stillroom.errors import InputError
from stillroom.space import Space


def search(
    space: Space, query: object, collection: object, text_field: object, limit: object, given: object
) -> list[dict[str, Any]]:
    stages = space.stages
    names = arguments.name(collection, "The collection"), arguments.name(text_field, "The text field")
    if given is not None:
        vector = arguments.vector(given)
    elif stages.embedder.model:
        [asked] = stages.screen([arguments.text(query, "The query", limits.QUERY)])
        vector = stages.embedder.embed([asked.text], "query")[0]
    else:
        raise InputError("The embedder is turned off, so pass the query's vector.")
    entries = stages.store.search_foreign(*names, vector, arguments.whole(limit, "limit", 1, limits.HITS))
    entries = [entry for entry in entries if entry.record.text.strip()]
    chunks = []
    for entry, screened in zip(entries, stages.screen([entry.record.text for entry in entries]), strict=True):
        if space.ceiling is None or screened.sensitivity <= space.ceiling:
            chunk = {"id": entry.record.id, "text": screened.text, "metadata": entry.record.metadata}
            chunks.append(
                chunk
                if entry.vector is None
                else chunk | {"vector": entry.vector, "score": float(entry.vector @ vector)}
            )
    return chunks
