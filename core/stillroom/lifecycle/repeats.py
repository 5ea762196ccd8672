"""Finding the message in a window that a new one repeats."""

from collections.abc import Iterable, Sequence

from stillroom.lifecycle.messages import role_of
from stillroom.lifecycle.slots import Slot, visible, wording_mark
from stillroom.neighbours import pair
from stillroom.records import Entry, Record
from stillroom.space import Shelf
from stillroom.stages import Stages
from stillroom.values import Level

LATEST = 24
"""How many of the latest messages are compared by meaning. Older ones are found by their terms."""
_ALIKE = 0.5
_COMPARED = 3
_REPLY = 3
"""A message of no more terms than this, such as "yes, do that", means something new each time."""


class Repeats:
    def __init__(self, shelf: Shelf, stages: Stages, threshold: float | None) -> None:
        self._shelf, self._stages, self._threshold = shelf, stages, threshold
        self._latest: list[tuple[Slot, Entry]] = []
        self._by_wording: dict[str, tuple[Slot, Entry]] = {}

    def admit(self, slot: Slot, entry: Entry, *, latest: bool = True) -> None:
        """Let later messages find this one."""
        if visible(self._shelf, slot.turn):
            self._by_wording[wording_mark(slot.turn)] = slot, entry
            if latest:
                self._latest = [*self._latest[1 - LATEST :], (slot, entry)]

    def original(self, new: Entry) -> Slot | None:
        """Return the slot that shows in full what the new message says."""
        turn = new.record
        pool = self._latest[-1:]
        if len(new.terms) > _REPLY:
            pool = self._latest + [each for each in [self._by_wording.get(wording_mark(turn))] if each]
        scored = [(slot, _similarity(entry, new), entry) for slot, entry in dict(pool).items() if _peer(slot, turn)]
        scored.sort(key=lambda each: -(each[1] or 0))
        if scored and self._threshold is not None and 1 - (scored[0][1] or -1) < self._threshold:
            return scored[0][0]
        near = [each for each in scored[:_COMPARED] if (each[1] or 0) > _ALIKE]
        near += [each for each in scored if {*each[2].terms} == {*new.terms} and each not in near]
        pairs = [pair(slot.turn, turn, similarity, self._shelf.model) for slot, similarity, _ in near]
        reasons = self._stages.deduplicate(pairs) if pairs else []
        return next((slot for (slot, _, _), reason in zip(near, reasons, strict=True) if reason), None)

    def needs_saying(self, new: Entry, original: Slot) -> bool:
        """Whether the repeat must take the original's place: it awaits an answer, or may undo what came between."""
        between = [(slot, entry) for slot, entry in self._latest if slot.turn.arrival > original.turn.arrival]
        if between and role_of(new.record) == "user" and _any_role((slot for slot, _ in between), "assistant"):
            return True
        pairs = [
            pair(slot.turn, new.record, _similarity(entry, new), self._shelf.model)
            for slot, entry in between
            if slot.turn.speaker == new.record.speaker and _overlap(entry.terms, new.terms)
        ]
        # What came between and is no longer at hand cannot be ruled out.
        return len(between) == LATEST or bool(pairs and any(self._stages.resolve(pairs)))


def _peer(slot: Slot, turn: Record) -> bool:
    alone = not (slot.caller or slot.turn.metadata.get("calls"))
    return alone and slot.level == Level.FULL and (slot.role, slot.turn.speaker) == (role_of(turn), turn.speaker)


def _any_role(slots: Iterable[Slot], role: str) -> bool:
    return any(slot.role == role for slot in slots)


def _overlap(first: Sequence[str], second: Sequence[str]) -> bool:
    return not set(first).isdisjoint(second)


def _similarity(first: Entry, second: Entry) -> float | None:
    return None if first.vector is None or second.vector is None else float(first.vector @ second.vector)
