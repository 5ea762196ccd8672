"""Adding messages to a session. Between compactions this reads a fixed number of records."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from stillroom import writing
from stillroom.drafts import Draft
from stillroom.lifecycle import compaction, slots
from stillroom.lifecycle.decay import save_uses
from stillroom.lifecycle.repeats import LATEST, Repeats
from stillroom.lifecycle.results import Pushed
from stillroom.lifecycle.slots import Settings, Slot, call_mark, slot_id, wording_mark
from stillroom.records import Entry
from stillroom.space import Shelf, Space
from stillroom.values import Level


def push(space: Space, session: str, asked: Mapping[str, Any], drafts: Sequence[Draft]) -> Pushed:
    """`asked` holds the settings to change."""
    with space.writing() as shelf:
        stored = slots.load_settings(shelf, session) or Settings(shelf.now, shelf.now)
        settings = evolve(stored, updated=shelf.now, **asked)
        if drafts and not settings.latest and drafts[0].fields["metadata"]["role"] == "system":
            drafts[0].fields.setdefault("importance", 1.0)
        ids = [receipt.id for receipt in writing.file(shelf, space.stages, drafts)]
        changed, accepted = _seat(space, shelf, settings, ids)
        lowered = _compact(space, shelf, session, settings, changed) if settings.tokens > settings.budget else []
        changed |= {slot.turn.id: slot for slot in lowered}
        shelf.put([*(slot.to_entry() for slot in changed.values()), settings.to_entry(session)])
        if space.stages.uses.due(space.name):
            save_uses(shelf, space.stages)
    if ids:
        space.announce("remembered", ids)
    moved = {level: [s.turn.id for s in lowered if s.level == level and shelf.shows(s.turn)] for level in Level}
    for level, each in moved.items():
        if each:
            space.announce("compacted", each, level=level.name.lower())
    compressed, evicted = len(moved[Level.SENTENCES] + moved[Level.PLACEHOLDER]), len(moved[Level.EVICTED])
    return Pushed(tuple(ids), accepted, len(ids) - accepted, compressed, evicted, settings.tokens, settings.budget)


def _seat(space: Space, shelf: Shelf, settings: Settings, ids: Sequence[str]) -> tuple[dict[str, Slot], int]:
    """Give a slot to each turn that has none. Return the slots to write, and how many turns say something new."""
    wanted = {*ids, *settings.latest}
    known = {entry.record.id: entry for entry in shelf.entries(ids=wanted | set(map(slot_id, wanted)))}
    fresh = [known[id] for id in dict.fromkeys(ids) if id in known and slot_id(id) not in known]
    marked = sorted(shelf.records(kinds=("slot",), refs=set(map(_mark, fresh))), key=lambda record: record.arrival)
    known |= {entry.record.id: entry for entry in shelf.entries(ids={r.refs[0] for r in marked} - known.keys())}
    callers = {mark: record.refs[0] for record in marked for mark in record.refs[1:]}
    repeats = Repeats(shelf, space.stages, settings.threshold)
    latest = [known[slot_id(id)].record for id in settings.latest if slot_id(id) in known]
    for record in [each for each in marked if each.refs[0] not in settings.latest] + latest:
        if entry := known.get(record.refs[0]):
            repeats.admit(Slot.from_record(record, entry.record), entry, latest=record.refs[0] in settings.latest)

    changed: dict[str, Slot] = {}
    accepted = 0
    for entry in fresh:
        turn = entry.record
        slot = changed[turn.id] = Slot(turn, caller=callers.get(_mark(entry), "") if "answers" in turn.metadata else "")
        callers |= {call_mark(turn.session, id): turn.id for id, _ in turn.metadata.get("calls", ())}
        if slot.caller or "calls" in turn.metadata or not (original := repeats.original(entry)):
            accepted += 1
        elif repeats.needs_saying(entry, original):
            settings.tokens -= original.cost(space.count)
            original.lower(Level.EVICTED)
            changed[original.turn.id] = changed.pop(original.turn.id, original)
        else:
            slot.lower(Level.EVICTED)
            continue
        repeats.admit(slot, entry)
        settings.tokens += slot.cost(space.count)
        settings.latest = [*settings.latest[1 - LATEST :], turn.id]
    return changed, accepted


def _mark(entry: Entry) -> str:
    """Name what a new turn looks for among the slots: the call that it answers, or else its own wording."""
    turn = entry.record
    return call_mark(turn.session, turn.metadata["answers"]) if "answers" in turn.metadata else wording_mark(turn)


def _compact(space: Space, shelf: Shelf, session: str, settings: Settings, changed: Mapping[str, Slot]) -> list[Slot]:
    """Make room, and return the slots that were lowered."""
    merged = {slot.turn.id: slot for slot in slots.load(shelf, session)} | dict(changed)
    window = sorted(merged.values(), key=lambda slot: (slot.turn.arrival, slot.turn.id))
    before = [(slot.level, slot.excerpt) for slot in window]
    settings.tokens = compaction.fit(space, window, settings.budget, settings.preserve_recent, headroom=True)
    return [slot for slot, was in zip(window, before, strict=True) if (slot.level, slot.excerpt) != was]
