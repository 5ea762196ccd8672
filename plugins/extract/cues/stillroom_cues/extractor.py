"""The default extractor."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from stillroom import hookimpl
from stillroom.lifecycle.places import PREFERENCES
from stillroom.records import Record
from stillroom.text import sentences

_CUE = re.compile(r"I (?:prefer|like|love|hate|always|never)\b|我(?:喜欢|讨厌)")


@frozen(eq=False)
class Cues:
    """Keeps the preferences that the user states."""

    @hookimpl
    def extract(self, turns: Sequence[Record]) -> list[Mapping[str, Any]]:
        return [
            {"text": sentence.strip(), "path": PREFERENCES, "source": turn.id}
            for turn in turns
            if turn.metadata.get("role") == "user"
            for sentence in sentences(turn.text)
            if _CUE.match(sentence) and not sentence.strip().endswith(("?", "？"))
        ]
