"""The `patterns` screen."""

import re
import string
from collections.abc import Sequence
from functools import partial

from attrs import frozen

from stillroom import hookimpl
from stillroom.records import Sensitivity
from stillroom.values import Screened
from stillroom_patterns.columns import mask_columns
from stillroom_patterns.credentials import KEYS, NAMED
from stillroom_patterns.labels import NUMBERS, WORDED
from stillroom_patterns.rule import MASK, Rule

_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_-").encode()
_RUNS = bytes.maketrans(_KEY_CHARACTERS, b"x" * len(_KEY_CHARACTERS))
_LONG_RUN = b"x" * 20
_FEWEST_DIGITS = 5
_CUES = tuple(dict.fromkeys(cue for rule in NAMED + WORDED for cue in rule.cues))
_ASCII_CUES = tuple(cue for cue in _CUES if cue.isascii())
_PASSES = 8


@frozen(eq=False)
class PatternScreen:
    """Replaces credentials with "[masked]", and labels what is personal or internal."""

    @hookimpl
    def screen(self, texts: Sequence[str]) -> list[Screened]:
        return [_screen(text) for text in texts]


def _screen(text: str) -> Screened:
    rules = _rules_for(text)
    if not rules:
        return Screened(text)
    found: dict[str, int] = {}
    # A mask makes new word boundaries, which may uncover a credential that was joined to it.
    for _ in range(_PASSES):
        before = text
        for rule in rules:
            if rule.sensitivity == Sensitivity.CREDENTIALS:
                text = rule.regex.sub(partial(_mask, rule, found), text)
        if "\n" in text:
            text = mask_columns(text, lambda rule, match: _mask(rule, found, match))
        if text == before:
            break
    for rule in rules:
        if rule.sensitivity != Sensitivity.CREDENTIALS and any(map(rule.check, rule.regex.finditer(text))):
            found[rule.name] = int(rule.sensitivity)
    return Screened(text, max(found.values(), default=0), tuple(found))


def _rules_for(text: str) -> list[Rule]:
    """Return the rules that could match, by checks cheap enough that most texts meet no regex."""
    raw = text.encode(errors="surrogatepass")
    lower = text.lower()
    rules: list[Rule] = []
    if raw.translate(_RUNS).find(_LONG_RUN) >= 0:
        rules += KEYS
    if len(raw) - len(raw.translate(None, b"0123456789")) >= _FEWEST_DIGITS:
        rules += NUMBERS
    if rules:
        rules = [rule for rule in rules if not rule.cues or any(cue in lower for cue in rule.cues)]
    if cues := {cue for cue in (_ASCII_CUES if text.isascii() else _CUES) if cue in lower}:
        rules += [rule for rule in NAMED + WORDED if not cues.isdisjoint(rule.cues)]
    return rules


def _mask(rule: Rule, found: dict[str, int], match: re.Match[str]) -> str:
    group = match.lastgroup or 0
    if match[group] == MASK or not rule.check(match):
        return match[0]
    found[f"masked {rule.name}"] = int(rule.sensitivity)
    start, end = match.span(group)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
