"""Finding the durable statements in one sentence."""

from collections.abc import Iterator
from datetime import date, datetime
from functools import reduce

from attrs import frozen

from stillroom.lifecycle.places import ENTITIES, EVENTS, PREFERENCES, PROFILE
from stillroom.text.dates import Mention, mentions
from stillroom_cues import marks
from stillroom_cues.dating import resolved
from stillroom_cues.english import ORDER
from stillroom_cues.language import Language
from stillroom_cues.voice import Sentence

_QUESTION_MARKS = ("?", "？")
_LOOSE_ENDS = " ,;:，；：—–-"
_STILL_SO = 366
"""A move or a new job of more days ago than this says nothing sure of the present."""


@frozen
class Statement:
    text: str
    path: str
    day: date | None = None
    """The first day of the time that an event names."""


def statements(sentence: Sentence, language: Language, said: datetime) -> Iterator[Statement]:
    """Each clause with a cue starts a statement, and the clauses without one stay with their neighbour."""
    bare = sentence.bare
    spans: list[tuple[int, int, str]] = []
    clauses = list(_clauses(bare, language))
    pending = None
    for start, end in clauses:
        clause = bare[start:end]
        if language.unreal.search(clause) or language.unreal.match(bare.lstrip()):
            # A condition can follow what it governs, and a retraction what it takes back.
            spans = [] if language.condition.match(clause) or marks.RETRACTS.match(clause) else spans
            break
        if clause.rstrip("!！ ").endswith(_QUESTION_MARKS) or language.question.match(clause):
            # A tag, such as ", right?", makes a question of the whole.
            spans = spans if len(clause.split()) > 1 or not clause.isascii() else []
            break
        if marks.REPORTED.search(clause):
            break
        first = start if pending is None else pending
        if path := _directory(clause, language, said) or (
            first < start and _directory(bare[first:end], language, said)
        ):
            spans.append((first, end, path))
            pending = None
        elif language.request.match(clause) or is_passing(clause, language):
            if spans:
                break
            pending = None
        elif spans:
            spans[-1] = spans[-1][0], end, spans[-1][2]
        else:
            pending = first
    if not spans and pending is not None and ORDER.match(bare.lstrip()) and not bare.endswith(_QUESTION_MARKS):
        spans = [(pending, len(bare), ENTITIES)]
    for start, end, path in spans:
        yield from _finished(sentence.text[start:end].strip(_LOOSE_ENDS), path, language, said)


def is_passing(text: str, language: Language) -> bool:
    return bool(language.passing.search(text) or language.trouble.search(text))


def _clauses(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """Yield where each clause starts, after any lead-in, and ends."""
    start = 0
    for end, following in [*(joint.span() for joint in language.joint.finditer(text)), (len(text), 0)]:
        while start < end and (lead_in := language.lead_in.match(text, start)):
            start = lead_in.end()
        if text[start:end].strip(".!。！ "):
            yield start, end
        start = max(start, following)


def _spelt_out(clause: str, language: Language) -> str:
    return reduce(lambda text, rule: rule[0].sub(rule[1], text), language.spellings, clause)


def _times(text: str, language: Language, said: datetime) -> list[Mention]:
    plain = _spelt_out(text, language)
    return [] if language.habit.search(plain) else mentions(text, said, ahead=bool(language.ahead.search(plain)))


def _directory(clause: str, language: Language, said: datetime) -> str | None:
    if language.passing.search(clause):
        return None
    plain = _spelt_out(clause, language)
    path = next((path for path, cue in language.cues if cue.match(plain)), None)
    if path != PREFERENCES and language.trouble.search(clause):
        return None
    if path in (None, ENTITIES, EVENTS) and (times := _times(clause, language, said)):
        # "Yesterday I moved" has its subject second.
        fronted = plain[times[0].end :].lstrip(", ") if clause.isascii() and times[0].start <= len("On the ") else ""
        if language.dated_event.match(plain) or language.dated_event.match(_spelt_out(fronted, language)):
            return EVENTS
    # Only facts in one directory replace each other, so a move goes where the last address is.
    return PROFILE if path == EVENTS and _state(plain, language) and not _times(clause, language, said) else path


def _state(plain: str, language: Language) -> str | None:
    changes = ((change.search(plain), template) for change, template in language.states)
    return next((template.format(match["what"].rstrip(".")) for match, template in changes if match), None)


def _finished(text: str, path: str, language: Language, said: datetime) -> Iterator[Statement]:
    times = [each for each in _times(text, language, said) if path == EVENTS or each.kind == "relative"]
    yield Statement(resolved(text, times), path, times[0].since.date() if times and path == EVENTS else None)
    if path == EVENTS and times and times[0].since <= said and not language.ahead.search(text):
        undated = (text[: times[0].start] + text[times[0].end :]).strip(_LOOSE_ENDS)
        recent = (said - times[0].until).days <= _STILL_SO
        if recent and (state := _state(_spelt_out(undated, language), language)):
            yield Statement(state, PROFILE)
