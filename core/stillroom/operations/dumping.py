"""A space as JSON values, and back: a header, then one mapping per record."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from attrs import asdict, evolve, frozen

from stillroom import arguments, drafts, limits, paths
from stillroom.errors import InputError
from stillroom.filters import Filter
from stillroom.operations.mirror import pages
from stillroom.operations.reindexing import entries_for, measured
from stillroom.records import MEMORY_KINDS, Entry, Record, Vectors
from stillroom.space import MODEL_ID, Shelf, Space
from stillroom.store import FORMAT
from stillroom.text import terms
from stillroom.values import Model
from stillroom.view import SEARCHABLE_KINDS


@frozen
class Loaded:
    added: int
    """Memories that were new to the space."""
    present: int
    """Memories that it already held, which were left as they are."""


def dump(space: Space, vectors: bool) -> Iterator[dict[str, Any]]:
    with space.reading() as shelf:
        where = Filter(without=[MODEL_ID], max_sensitivity=shelf.ceiling)
        found = (
            shelf.store.entries(shelf.name, where) if vectors else map(Entry, shelf.store.records(shelf.name, where))
        )
        kept = {entry.record.id: (entry.record, entry.vector) for entry in found}
    if shelf.ceiling is not None:
        # A link's reason may quote a fact that is out of view.
        kept = {id: each for id, each in kept.items() if _in_view(each[0], kept)}
    yield {"stillroom": FORMAT, "space": space.name, "model": shelf.model and asdict(shelf.model)}
    for record, vector in sorted(kept.values(), key=lambda each: (each[0].arrival, each[0].place, each[0].id)):
        yield record.to_data() | ({} if vector is None else {"vector": b64encode(vector.astype("<f4").tobytes()).decode()})


def _in_view(record: Record, shown: Mapping[str, object]) -> bool:
    if record.kind in MEMORY_KINDS:
        return True
    return record.kind != "speaker" and all(ref in shown for ref in record.refs if not ref.startswith("~"))


def load(space: Space, rows: Iterable[Mapping[str, Any]], dry_run: bool) -> Loaded:
    iterator = iter(rows)
    model = _header(next(iterator, None))
    read = []
    for number, row in enumerate(iterator, 2):
        try:
            read.append(_parsed(space, row))
        except (InputError, TypeError, ValueError) as error:
            raise InputError(f"Row {number} of the export is damaged: {error}") from None
    embedder = space.stages.embedder
    with space.reading() as shelf:
        new = _new(shelf, [record for record, _ in read])
    memories = [record.id in new for record, _ in read if record.kind in MEMORY_KINDS]
    if dry_run or not new:
        return Loaded(sum(memories), len(memories) - sum(memories))
    target = shelf.model or embedder.model or model
    usable = model and target and model.name == target.name
    vectors = {record.id: vector for record, vector in read if usable and vector is not None and record.id in new}
    if model and any(len(vector) != model.dimensions for vector in vectors.values()):
        raise InputError(f"The export is damaged: not all of its vectors have {model.dimensions} dimensions.")
    bare = [record for record in new.values() if record.id not in vectors]
    entries = {entry.record.id: entry for page in pages(bare) for entry in entries_for(page, embedder)}
    entries |= {id: Entry(new[id], terms(drafts.searched_text_of(new[id])), vector) for id, vector in vectors.items()}
    if any(entry.vector is not None for entry in entries.values()):
        model = model if vectors else measured(embedder)
    with space.writing() as shelf:
        if model and any(entry.vector is not None for entry in entries.values()):
            embedder.check(shelf.model, model.dimensions)
            shelf.adopt(shelf.model or model)
        still_new = _new(shelf, list(new.values()))
        shelf.put([entries[id] for id in sorted(still_new, key=lambda id: new[id].kind in ("head", "counter"))])
    return Loaded(sum(memories), len(memories) - sum(memories))


def _new(shelf: Shelf, records: list[Record]) -> dict[str, Record]:
    """Return the records that the space lacks, and the ledger's where they are further on."""
    stored = shelf.by_id([record.id for record in records])
    new = {}
    for record in records:
        own = stored.get(record.id)
        if own and record.kind in MEMORY_KINDS and (own.text != record.text or not shelf.shows(own)):
            raise InputError(f"The id {record.id!r} is taken by another text here. Import into another space.")
        if own is None or (record.kind in ("head", "counter") and _progress(record) > _progress(own)):
            new[record.id] = record
    return new


def _progress(record: Record) -> int:
    return int(record.source) if record.kind == "counter" else record.arrival


def _header(row: Mapping[str, Any] | None) -> Model | None:
    if not isinstance(row, Mapping) or not isinstance(version := row.get("stillroom"), int):
        raise InputError('This is not a Stillroom export: its first row lacks "stillroom".')
    if version > FORMAT:
        raise InputError(f"This export has format {version}; this version reads up to {FORMAT}. Upgrade Stillroom.")
    try:
        return Model(**row["model"] | {"scripts": tuple(row["model"]["scripts"])}) if row.get("model") else None
    except (TypeError, KeyError):
        raise InputError("Row 1 of the export is damaged: its model cannot be read.") from None


def _parsed(space: Space, row: Mapping[str, Any]) -> tuple[Record, Vectors | None]:
    """Hold a row to the rules of a write, since anyone may have edited the file."""
    data = dict(row)
    vector = np.frombuffer(b64decode(data.pop("vector"), validate=True), "<f4") if "vector" in data else None
    if not all(isinstance(data.get(name, []), list | tuple) for name in ("tags", "refs")):
        raise InputError("tags and refs must be lists.")
    record = Record.from_data(data)
    for name in ("id", "kind"):
        arguments.name(getattr(record, name), name)
    for name in [record.key, record.speaker, record.session, *record.tags, *record.refs]:
        if name != "":
            arguments.name(name, "A key, speaker, session, tag or ref")
    if record.text != "" or record.kind in SEARCHABLE_KINDS:
        arguments.text(record.text, "text", limits.DOCUMENT)
    if record.source != "":
        arguments.text(record.source, "source", limits.SOURCE)
    if record.id == MODEL_ID or len(record.refs) < {"passage": 1, "wording": 1, "link": 2}.get(record.kind, 0):
        raise InputError(f"it cannot be a {record.kind}.")
    if vector is not None:
        arguments.vector(vector)
    if not isinstance(record.metadata, dict):
        raise InputError("metadata must be a mapping.")
    _progress(record)
    times = {
        name: arguments.moment(at, name) for name in ("at", "expires", "confirmed") if (at := getattr(record, name))
    }
    numbers = {name: arguments.whole(getattr(record, name), name, -(2**63), 2**63 - 1) for name in ("arrival", "place")}
    fields: dict[str, Any] = asdict(record, recurse=False) | times | numbers
    fields["path"], fields["importance"] = (
        paths.normalise(record.path),
        arguments.fraction(record.importance, "importance"),
    )
    fields["sensitivity"] = arguments.sensitivity(record.sensitivity, "sensitivity")
    checked = Record(**fields)
    if record.text and record.kind != "link":
        drafts.screen(space.stages, [drafts.Draft(fields)])
        # A label that the screen would give only now is not added: the import restores what was exported.
        if (masked := Record(**fields)) != evolve(checked, sensitivity=masked.sensitivity):
            return masked, None
    return checked, vector if record.kind in SEARCHABLE_KINDS else None
