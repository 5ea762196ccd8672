"""Telling the user's own words from what a turn only carries."""

import re
from collections.abc import Iterator

from attrs import frozen

from stillroom.text import sentences
from stillroom_cues import marks

_BLOT = "▪"
_COLON = re.compile(r":(?=\s|$)|：")
_LONGEST = 400
"""A sentence of more characters than this is no simple statement."""
_LONG_PARAGRAPH = 1500
"""Nobody types a paragraph of more characters than this into a chat."""


@frozen
class Sentence:
    text: str
    bare: str
    """The same, character for character, with what stands in quotation marks blotted out."""


def own_sentences(text: str) -> list[Sentence]:
    paragraphs = [each for each in "\n".join(_own_lines(_untagged(text))).split("\n\n") if each.strip()]
    if len(paragraphs) > 1 and marks.HANDS_BACK.search(paragraphs[-1]):
        paragraphs = paragraphs[-1:]
    own = "\n\n".join(each for each in paragraphs if len(each) <= _LONG_PARAGRAPH)
    bare = marks.QUOTED.sub(lambda quoted: quoted[0][0] + _BLOT * (len(quoted[0]) - 2) + quoted[0][-1], own)
    found: list[Sentence] = []
    end = 0
    for piece in sentences(bare):
        start, end = end, end + len(piece)
        if marks.RETRACTS.match(piece):
            del found[-1:]
            continue
        cut = _handover(piece)
        if len(piece) <= _LONGEST and (kept := piece[:cut].rstrip()):
            found.append(Sentence(own[start : start + len(kept)], kept))
        if cut is not None and _BLOT not in piece:
            break
    return found


def _handover(sentence: str) -> int | None:
    """Return where the sentence starts to introduce material, if it does."""
    starts = [match.start() for match in [marks.HANDS_OVER.search(sentence)] if match]
    if (colon := _COLON.search(sentence)) and not marks.OWN_LABEL.search(sentence[: colon.start()]):
        starts.append(colon.start())
    return max(0, *(sentence.rfind(pause, 0, min(starts)) for pause in ",，;")) if starts else None


def _untagged(text: str) -> str:
    """Cut out elements such as <context>…</context>, in which hosts inject text."""
    kept, position = [], 0
    unclosed: set[str] = set()
    for tag in marks.TAG.finditer(text):
        if tag.start() >= position and tag[1] not in unclosed:
            if (close := text.find(f"</{tag[1]}>", tag.end())) < 0:
                unclosed.add(tag[1])
            else:
                kept.append(text[position : tag.start()])
                position = close + len(tag[1]) + len("</>")
    return "\n".join([*kept, text[position:]])


def _own_lines(text: str) -> Iterator[str]:
    """Yield each line, or a blank in place of one that is not the user's."""
    fence, recalled = "", False
    for line in text.strip().splitlines():
        if fence:
            fence = "" if fence in line else fence
        elif opened := marks.FENCE.match(line):
            fence = "" if opened[1] in line[opened.end() :] else opened[1]
        elif marks.LETTER.match(line):
            return
        elif not (recalled := bool(line.strip() and (recalled or marks.RECALLED_HEADING.match(line)))):
            yield "" if marks.FOREIGN_LINE.match(line) else line.rstrip()
            continue
        yield ""
