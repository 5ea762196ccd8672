"""The default extractor."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from stillroom import hookimpl, option
from stillroom.records import Record

_ROLES = ("user", "assistant", "system", "tool")


@frozen(eq=False)
class Cues:
    """Keeps what users say of themselves in so many words. It reads English and Chinese, and calls no model."""

    ignore: tuple[str, ...] = option(
        ("ai", "agent", "bot", "model"),
        "Speakers whose turns hold no facts about a user, besides the assistant, the system and tools.",
    )

    @hookimpl
    def extract(self, turns: Sequence[Record]) -> list[Mapping[str, Any]]:
        # Compiling the cues takes longer than most commands do.
        from stillroom_cues.turns import answered, awaits_material, said

        items: list[Mapping[str, Any]] = []
        for before, turn in zip([None, *turns], turns, strict=False):
            if self._role(turn) != "user" or (before and awaits_material(before.text, self._role(before))):
                continue
            found = said(turn)
            if not found and before and self._role(before) == "assistant":
                found = list(answered(before.text, turn.text))
            speaker = "" if turn.speaker.lower() in ("user", "human") else turn.speaker
            for each in found:
                dated = {"metadata": {"date": each.day.isoformat()}} if each.day else {}
                items.append({"text": each.text, "path": each.path, "source": turn.id, "speaker": speaker, **dated})
        return items

    def _role(self, turn: Record) -> str:
        """A turn that was not pushed has no role, and one from a named speaker is then a user's."""
        speaker = turn.speaker.lower()
        if speaker in map(str.lower, self.ignore):
            return "assistant"
        return str(turn.metadata.get("role") or (speaker if speaker in _ROLES else "user"))
