"""The shape of one thing that the screen looks for."""

import re
from collections.abc import Callable
from functools import cached_property

from attrs import frozen

from stillroom.records import Sensitivity

MASK = "[masked]"

Match = re.Match[str]


@frozen(eq=False)
class Rule:
    name: str
    pattern: str
    """A credential's pattern masks its last named group to match, or else the whole match."""
    cues: tuple[str, ...] = ()
    """In lower case. A text with none of them is passed over."""
    check: Callable[[Match], bool] = bool
    sensitivity: Sensitivity = Sensitivity.CREDENTIALS

    @cached_property
    def regex(self) -> re.Pattern[str]:
        # ASCII classes put a word boundary between a key and the Chinese around it.
        return re.compile(self.pattern, re.ASCII)
