"""Reading a query: whom, when and what it asks about."""

import re
from collections.abc import Sequence
from functools import cache

from attrs import frozen

from stillroom.text import script, stopwords, terms
from stillroom.text.dates import Mention, mentions
from stillroom.values import Query
from stillroom.view import View
from stillroom_hybrid import cues

_MOST_TERMS = 128
_FRAMING = 0.4
"""What a term counts for if it only shapes the question."""
_CHARACTER = 0.6
"""What a single Chinese character counts for, beside a pair."""
_SECOND_SPEAKER = 0.6
"""Of two people named, the first is more often the subject."""
_ASKER = 0.5
_NAME_PART = re.compile(r"[^\W\d_]{2,}")


@frozen(kw_only=True, eq=False)
class Question:
    text: str
    topic: str
    """The text without speakers' names, which would pull its vector toward turns that greet them."""
    terms: tuple[str, ...]
    """Those of the topic, then those of times, then those of names."""
    emphasis: list[float]
    """What each term counts for, rarity aside."""
    topical: int
    """How many of the terms are the topic's."""
    names: int
    """How many of the terms are names'."""
    speakers: dict[str, float]
    """How surely it asks about each."""
    times: list[Mention]
    literal: bool
    """Whether its times read the same whenever they are said, as "Friday" does and "last Friday" does not."""
    proper: set[str]
    """The terms of all proper names, speakers' or not."""
    readable: bool
    """Whether the model can read its script."""

    @property
    def open(self) -> bool:
        """Whether it gives no topic, as in "What did Ana say last week?"."""
        return all(each <= _FRAMING for each in self.emphasis[: self.topical])


def read(query: Query, view: View) -> Question:
    text = query.text
    every = _bounded(list(dict.fromkeys(terms(text))))
    proper = {term for name in cues.NAME.findall(text)[:_MOST_TERMS] for term in terms(name) if len(term) > 1}
    # A name such as Will is a stop word, and so is not among the query's terms.
    speakers, named, topic = _people(text, view.speakers([*every, *sorted(proper.difference(every))]))
    times = mentions(text, query.now)[:_MOST_TERMS]
    topical = every
    if named or times:
        rest = topic
        for mention in times:
            rest = rest.replace(text[mention.start : mention.end], " ")
        left = set(terms(rest))
        topical = [term for term in every if term in left and term not in named]
    timely = [term for term in every if term not in topical and term not in named]
    return Question(
        text=text,
        topic=" ".join(topic.split()) if named and topical else text,
        terms=(*topical, *timely, *named),
        emphasis=_emphasis([*topical, *timely], text) + [0.0] * len(named),
        topical=len(topical),
        names=len(named),
        speakers=speakers,
        times=times,
        literal=all(t.kind != "relative" or cues.WEEKDAY.fullmatch(text, t.start, t.end) for t in times),
        proper=proper,
        readable=view.model is None or script(topic) in view.model.scripts,
    )


def _people(text: str, known: Sequence[str]) -> tuple[dict[str, float], list[str], str]:
    """Return the speakers whom a text asks about, the distinct terms that name them, and the text without those."""
    speakers: dict[str, float] = {}
    named: list[str] = []
    topic, lowered = text, text.lower()
    found = [(match, speaker) for speaker in known if (match := _find(speaker, text, lowered))]
    # "Ana Silva" does not also name Ana Costa.
    found.sort(key=lambda each: (each[0].start(), -each[0].end()))
    for match, speaker in found:
        first = found[0][0]
        if match.span() != first.span() and match.start() < first.end():
            continue
        speakers[speaker] = 1.0 if match.span() == first.span() else _SECOND_SPEAKER
        # "mark" may well be a word where Mark is a speaker.
        if not match[0].islower() or text.islower():
            named += terms(match[0])
            topic = re.sub(_whole(match[0]) + "(?:['’]s?|的)?", "", topic)
    if not speakers and cues.FIRST_PERSON.search(text) and not cues.SECOND_PERSON.search(text):
        speakers = dict.fromkeys(cues.ASKERS, _ASKER)
    return speakers, list(dict.fromkeys(named)), topic


def _bounded(every: list[str]) -> list[str]:
    """Keep both ends of a very long query, where the request usually stands."""
    return every if len(every) <= _MOST_TERMS else every[: _MOST_TERMS // 2] + every[-_MOST_TERMS // 2 :]


def _whole(name: str) -> str:
    return rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])"


def _find(speaker: str, text: str, lowered: str) -> re.Match[str] | None:
    """Find a speaker's whole name in any case, or else a part of it with a capital."""
    if speaker.lower() in cues.ROLES:
        return None
    # A pattern is costly to compile, and a space may have thousands of speakers.
    if speaker.lower() in lowered and (match := re.search(_whole(speaker), text, re.IGNORECASE)):
        return match
    parts = [part[0].upper() + part[1:] for part in _NAME_PART.findall(speaker) if part.lower() not in cues.ROLES]
    present = [_whole(part) for part in parts if part in text]
    return re.search("|".join(present), text) if present else None


@cache
def _framing() -> frozenset[str]:
    return frozenset(terms(cues.FRAMING))


def _emphasis(chosen: Sequence[str], text: str) -> list[float]:
    framing = _framing()
    if text.isascii():
        return [_FRAMING if term in framing else 1.0 for term in chosen]
    han = {term for term in chosen if script(term) == "han"}
    plain = set(terms(cues.CHINESE_FRAMING.sub(" ", text)))
    framing |= {term for term in han if term not in plain or not stopwords.CHINESE.isdisjoint(term)}
    return [
        (_FRAMING if term in framing else 1.0) * (_CHARACTER if term in han and len(term) == 1 else 1)
        for term in chosen
    ]
