"""Finding the durable statements in one turn."""

import re
from collections.abc import Iterator

from attrs import evolve

from stillroom.lifecycle.places import ENTITIES, PREFERENCES
from stillroom.records import Record
from stillroom.text import terms
from stillroom.text.words import HAN
from stillroom_cues import marks
from stillroom_cues.chinese import CHINESE
from stillroom_cues.english import ENGLISH
from stillroom_cues.language import Language
from stillroom_cues.statements import Statement, is_passing, statements
from stillroom_cues.voice import own_sentences

_TAIL = 200
_CHINESE = re.compile(f"[{HAN}]")
_ENGLISH_SUBJECT = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b")
_COURTESIES = frozenset(terms("please definitely always sure thanks course 吧 当然"))


def _language(text: str) -> Language:
    return CHINESE if _CHINESE.search(text) and not _ENGLISH_SUBJECT.search(text) else ENGLISH


def said(turn: Record) -> list[Statement]:
    """Return the statements that the user makes in their own voice."""
    found: list[Statement] = []
    follows = False
    for sentence in own_sentences(turn.text):
        language = _language(sentence.bare)
        own = list(statements(sentence, language, turn.at))
        doubtful = language.unreal.search(sentence.bare) or is_passing(sentence.bare, language)
        if (
            follows
            and not (own or doubtful)
            and language.sequel.match(sentence.bare)
            and sentence.bare[-1] not in "?？"
        ):
            gap = " " if language is ENGLISH else ""
            found[-1] = evolve(found[-1], text=found[-1].text + gap + sentence.text)
        else:
            follows = bool(own) and own[-1].path == ENTITIES
        found += own
    return found


def awaits_material(text: str, role: str) -> bool:
    """Whether the turn after this one is something pasted."""
    end = text.rstrip()[-_TAIL:]
    if role == "assistant":
        return bool(marks.AWAITS_MATERIAL.search(end))
    return role == "user" and end.endswith((":", "：")) and not marks.OWN_LABEL.search(end[:-1])


def answered(question: str, answer: str) -> Iterator[Statement]:
    """Read "Tabs, please" after "Do you prefer tabs or spaces?"."""
    language = _language(question)
    if (asked := language.choice.search(question[-_TAIL:])) and not answer.rstrip().endswith(("?", "？")):
        given = set(terms(answer)) - _COURTESIES
        words = {word.strip(".,!").lower() for word in answer.split()}
        chosen = [each for each in asked.groups() if given and given <= set(terms(each))]
        if len(chosen) == 1 and words.isdisjoint(("no", "not", "never", "neither")):
            yield Statement(language.chosen.format(chosen[0].strip()), PREFERENCES)
