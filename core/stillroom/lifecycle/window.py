"""Reading a session's window."""

from collections.abc import Sequence
from datetime import datetime

from stillroom.lifecycle import compaction, formats, slots
from stillroom.lifecycle.decay import levels
from stillroom.lifecycle.results import Prefix, Window, WindowEntry
from stillroom.lifecycle.slots import Settings, Slot
from stillroom.records import digest
from stillroom.space import Shelf, Space


def read(space: Space, shelf: Shelf, session: str, settings: Settings) -> Window:
    """Return the window with decay applied, and within the budget whatever state its writers left it in."""
    shown = [slot for slot in slots.load(shelf, session) if slots.visible(shelf, slot.turn)]
    _, older, recent = compaction.divide(shown, settings.preserve_recent)
    decayed = iter(levels(shelf, space.stages, [slot.turn for unit in older for slot in unit]))
    for unit in older:
        if level := min([next(decayed) for _ in unit]):
            compaction.lower(space, unit, level)
    room = settings.budget
    while True:
        cost = compaction.fit(space, shown, room, settings.preserve_recent, headroom=False)
        units = slots.units(shown)
        text = _text(units)
        tokens = space.count(text) if text else 0
        if tokens <= settings.budget:
            break
        # A caller's counter need not add up line by line.
        room = max(cost - (tokens - settings.budget), 0)
    waiting = {unit[0] for unit in recent if slots.unanswered(unit)}
    stable = next((n for n, unit in enumerate(units) if unit[0] in waiting), len(units))
    start = _text(units[:stable])
    start_tokens = tokens if stable == len(units) else space.count(start) if start else 0
    messages = formats.for_openai(units)
    return Window(
        text,
        tokens,
        settings.budget,
        tuple(_entry(space, slot, shelf.now) for unit in units for slot in unit),
        [message for unit in messages for message in unit],
        formats.for_anthropic(messages, stable),
        Prefix(sum(map(len, units[:stable])), start_tokens, len(start), digest(start)),
    )


def _text(units: Sequence[Sequence[Slot]]) -> str:
    return "\n".join(slot.line for unit in units for slot in unit)


def _entry(space: Space, slot: Slot, now: datetime) -> WindowEntry:
    turn = slot.turn
    return WindowEntry(
        id=turn.id,
        role=slot.role,
        text=slot.body,
        level=slot.level.name.lower(),
        tokens=slot.cost(space.count),
        original_tokens=(Slot(turn) if slot.level else slot).cost(space.count),
        at=turn.at,
        age=max((now - turn.at).total_seconds(), 0),
        importance=turn.importance,
        speaker=slot.name,
        source=turn.source,
    )
