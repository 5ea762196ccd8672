"""Splitting a long text into the passages that are searched."""

import re
from collections.abc import Iterator
from itertools import groupby

from stillroom.text.sentences import sentences
from stillroom.text.structure import Block, blocks, is_code, lines
from stillroom.text.tokens import count_tokens
from stillroom.values import Passage

JOINT = " > "
"""Stands between the levels of a heading."""

SMALL = 40
"""A passage of fewer tokens says too little to be found, so it is joined with what follows."""
LARGE = 280
"""Longer prose is divided, since small models read no further than about 250 tokens."""
LARGE_CODE = 300

_START = 12_000
_WORDS = re.compile(r"\S{1,120}\s{0,120}|\s{1,120}")
_DECORATION = re.compile(r"\s*+(?:\[?!\[|<|\{[.:#]|\.\. |:[\w-]++:|\[[^\]]*+\]: |[-=*_]{3})")
_COMMENT = re.compile(r"\s*+(?:r?\"\"\"|'''|/\*|//|#(?!!|include|if|define|pragma|\[)|--)")
_LEGAL = re.compile(r"copyright|licen[sc]e|-\*-|noqa", re.IGNORECASE)
_MARKS = "\ufeff\"'/*#!- \t\r\n"


def passages(text: str, name: str = "") -> list[Passage]:
    """Split a text along its structure. `name`, a file's name, may tell its format.

    A heading's own line is left out, unless nothing stands under it. Each cut depends only on the text
    near it, so an edit leaves the other passages as they were.
    """
    sections = [(trail, list(members)) for trail, members in groupby(blocks(text, name), lambda block: block.trail)]
    found = []
    for number, (trail, members) in enumerate(sections):
        runs = [list(run) for heading, run in groupby(members, lambda block: block.kind == "heading") if not heading]
        texts = [piece for run in runs for piece in _joined(run) if piece.strip()]
        has_child = number + 1 < len(sections) and sections[number + 1][0][:-1] == trail
        if not texts and not has_child:
            texts = [block.text for block in members if block.text.strip()][:1]
        found += [Passage(each, JOINT.join(trail)) for each in texts]
    return found


def opening(text: str, name: str = "") -> tuple[str, str]:
    """Return a document's title, if it has one, and the text that introduces it."""
    start = blocks(text[:_START], name)
    if is_code(name):
        comments = (block.text for block in start[:3] if _COMMENT.match(block.text) and not _LEGAL.search(block.text))
        comment = next(comments, "").lstrip(_MARKS).partition('"""')[0]
        about = " ".join(line.strip(_MARKS) for line in lines(comment)).strip()
        defined = dict.fromkeys(block.trail[0] for block in start if block.trail and block.trail[0][0] != "_")
        return "", f"{about}\n{'Defines ' * bool(defined)}{', '.join(defined)}".strip() or text[:_START]
    title = next((block.trail[0] for block in start if block.trail), "")
    prose = [block.text for block in start if block.kind == "prose" and not _DECORATION.match(block.text)]
    return title, "".join(
        [each for each in prose if each.strip()][:3] or [b.text for b in start if b.kind != "heading"]
    )


def _joined(run: list[Block]) -> Iterator[str]:
    """Join small blocks, and keep code with the words that lead up to it."""
    held: list[str] = []
    size = 0
    for block in run:
        for piece, tokens in _divided(block):
            belongs = size < SMALL or block.kind == "code" or tokens < SMALL // 4
            if held and not (belongs and size + tokens <= (LARGE_CODE if size < SMALL else LARGE)):
                yield "".join(held)
                held, size = [], 0
            held.append(piece)
            size += tokens
    yield "".join(held)


def _divided(block: Block) -> Iterator[tuple[str, int]]:
    """Yield a block in about equal parts that are small enough, with their sizes."""
    most = LARGE_CODE if block.kind == "code" else LARGE
    if (total := count_tokens(block.text)) <= most:
        yield block.text, total
        return
    units: list[tuple[str, int]] = []
    for unit in lines(block.text) if block.kind == "code" else sentences(block.text):
        tokens = count_tokens(unit)
        units += [(unit, tokens)] if tokens <= LARGE_CODE else [(w, count_tokens(w)) for w in _WORDS.findall(unit)]
    total = sum(tokens for _, tokens in units)
    share = total / max(-(-total // LARGE), 1)
    held: list[str] = []
    size = 0
    for unit, tokens in units:
        if held and size + tokens / 2 > share:
            yield "".join(held), size
            held, size = [], 0
        held.append(unit)
        size += tokens
    yield "".join(held), size
