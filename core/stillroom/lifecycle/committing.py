"""From a session's turns to long-term memory: extract, then the usual write path."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from stillroom import drafts, writing
from stillroom.drafts import Draft
from stillroom.erasing import tombstone_id
from stillroom.errors import InputError
from stillroom.filters import Filter
from stillroom.lifecycle import patterns
from stillroom.lifecycle.messages import role_of
from stillroom.lifecycle.results import Committed, Learned, Rejected
from stillroom.records import Entry, Record, digest, micros
from stillroom.results import Receipt
from stillroom.space import Shelf, Space
from stillroom.stages import Stages
from stillroom.text import terms
from stillroom.versions import Versions

_OVERLAP = 100
"""A turn from a racing writer can land among earlier ones, so the latest are looked at again, by id."""
_STOPS = " .。"
_SEARCHED = 8
_FIELDS = {"stored": "stored", "updated": "updated", "conflict": "conflicts", "duplicate": "duplicates"}


def commit(space: Space, session: str, case: patterns.Case | None) -> Committed:
    stages = space.stages
    with space.reading() as shelf:
        # A caller under a ceiling reads fewer turns, and must not mark the others as read.
        id = "~commit:" + digest(session, str(shelf.ceiling))
        mark = shelf.by_id([id]).get(id, Record(id=id, kind="commit", session=session, metadata={"read": []}))
        where = {"session": session, "arrived_after": mark.arrival, "max_sensitivity": shelf.ceiling}
        turns = sorted(shelf.records(kinds=("turn",), **where), key=lambda turn: (turn.arrival, turn.id))
    read = set(mark.metadata["read"])
    fresh = {turn.id: turn for turn in turns if digest(turn.id) not in read and turn.expiry > micros(shelf.now)}
    checked, rejected = _drafts(space, _extracted(stages, turns, fresh), fresh)
    drafts.embed(stages, checked)
    found: defaultdict[str, list[Learned]] = defaultdict(list)
    if fresh:
        with space.writing() as shelf:
            wanted = _still_wanted(shelf, checked, rejected)
            known = _known(shelf, wanted, fresh)
            new = [draft for draft in wanted if draft not in known]
            receipts = known | dict(zip(new, writing.file(shelf, stages, new), strict=True))
            shelf.put([_advanced(mark, turns)])
        for draft in wanted:
            receipt, fields = receipts[draft], draft.fields
            where_from = fields["text"], fields.get("path", "/"), fields["source"]
            found[_FIELDS[receipt.outcome]].append(Learned(receipt.id, *where_from, receipt.replaced, receipt.rivals))
        space.announce("committed", [receipt.id for receipt in receipts.values()], turns=len(fresh))
    result = Committed(len(fresh), rejected=tuple(rejected), **{name: tuple(each) for name, each in found.items()})  # type: ignore[arg-type]
    if case:
        recorded, pattern = patterns.record(space, case, session, turns[-1] if turns else None)
        result = evolve(result, case=recorded, pattern=pattern)
    return result


def _extracted(stages: Stages, turns: Sequence[Record], fresh: Mapping[str, Record]) -> list[Mapping[str, Any]]:
    """Show the extractor the new turns, after the assistant's last if the first of them answers it."""
    if not fresh:
        return []
    first = next(n for n, turn in enumerate(turns) if turn.id in fresh)
    asked = [turn for turn in turns[:first][-1:] if role_of(turn) == "assistant"]
    items = stages.extract([*asked, *fresh.values()])
    return [item for item in items if not (asked and item.get("source") == asked[0].id)]


def _drafts(
    space: Space, items: Sequence[Mapping[str, Any]], turns: Mapping[str, Record]
) -> tuple[list[Draft], list[Rejected]]:
    """Check each item by itself, so that a malformed one costs none of the others."""
    checked: dict[str, Draft] = {}
    rejected = []
    for item in items:
        source = str(item.get("source", ""))
        try:
            if (turn := turns.get(source)) is None:
                raise InputError("Its source is not the id of a turn that the extractor was given.")
            draft = drafts.check({"at": turn.at, "session": turn.session, **item}, space.now())
            if draft.fields["kind"] != "fact" or draft.vector is not None:
                raise InputError("An extractor returns facts, without vectors.")
            drafts.screen(space.stages, [draft])
        except InputError as error:
            rejected.append(Rejected(source, str(error)))
            continue
        fields = draft.fields
        # The id makes a retry safe, and the reference has the fact erased with its turn.
        fields |= {"id": digest(source, fields.get("path", "/"), fields["text"]), "refs": (source,)}
        fields["sensitivity"] = max(fields["sensitivity"], turn.sensitivity)
        checked.setdefault(fields["id"], draft)
    return sorted(checked.values(), key=lambda draft: turns[draft.fields["source"]].arrival), rejected


def _still_wanted(shelf: Shelf, checked: Sequence[Draft], rejected: list[Rejected]) -> list[Draft]:
    """Leave out what was forgotten after it was said, and what was said in a turn that is now gone."""
    keys = [(draft.fields["source"], tombstone_id(draft.fields["text"])) for draft in checked]
    found = shelf.by_id({id for key in keys for id in key})
    wanted = []
    for draft, (source, tombstone) in zip(checked, keys, strict=True):
        if source not in found or (tombstone in found and found[tombstone].arrival >= found[source].arrival):
            rejected.append(Rejected(source, "It was forgotten after it was said."))
        else:
            wanted.append(draft)
    return wanted


def _known(shelf: Shelf, wanted: Sequence[Draft], turns: Mapping[str, Record]) -> dict[Draft, Receipt]:
    """Find the drafts that quote a current fact to the letter. They may be recalled context, and confirm nothing."""
    known = {}
    versions = Versions(shelf)
    said: set[str] = set()
    for draft in wanted:
        text, speaker = draft.fields["text"], draft.fields.get("speaker", "")
        own = list(dict.fromkeys(terms(text)))
        where = Filter(kinds=("fact",), speaker=speaker, max_sensitivity=shelf.ceiling)
        for entry in shelf.store.matching(shelf.name, where, own, _SEARCHED).entries:
            stored = entry.record.text.strip(_STOPS)
            quoted = stored == text.strip(_STOPS) or text.strip(_STOPS) in stored in turns[draft.fields["source"]].text
            # An earlier draft on the same subject may be about to replace the stored fact.
            if quoted and said.isdisjoint(own):
                versions.load([entry.record])
                if versions.status(entry.record) == "current":
                    known[draft] = Receipt(entry.record.id, "duplicate")
        if draft not in known:
            said.update(own)
    return known


def _advanced(mark: Record, turns: Sequence[Record]) -> Entry:
    after = turns[-_OVERLAP].arrival - 1 if len(turns) > _OVERLAP else mark.arrival
    return Entry(evolve(mark, arrival=after, metadata={"read": [digest(t.id) for t in turns if t.arrival > after]}))
