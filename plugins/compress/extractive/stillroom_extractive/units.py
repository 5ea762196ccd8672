"""The pieces of a text that are kept or dropped whole."""

import re
from itertools import pairwise

from stillroom.text import count_tokens, sentences
from stillroom.text.structure import fenced, lines
from stillroom_extractive import cues

_PARAGRAPH = re.compile(r"(?:(?<=\n\n)|(?<=\n\r\n))(?![\r\n])")
_LONGEST_RUN = 12
"""A bracket that stays open for more sentences or lines than this is taken to be a stray one."""
_RUN_ON, _LEAST_CLAUSE = 60, 30


def units(text: str) -> list[str]:
    """Split into sentences, but never inside a code block, a code span or brackets. Joined, they are the text."""
    found: list[str] = []
    for is_code, part in fenced(text):
        pieces = [part] if is_code else [unit for each in _PARAGRAPH.split(part) for unit in _of_paragraph(each)]
        for piece in pieces:
            if piece.strip():
                found.append(piece)
            elif found:
                found[-1] += piece
    return found


def _of_paragraph(paragraph: str) -> list[str]:
    rows = lines(paragraph)
    filled = sum(bool(row.strip()) for row in rows)
    if not filled:
        return [paragraph]
    if paragraph.startswith("|"):
        return rows
    if 2 * sum(bool(cues.STATEMENT.search(row[:400])) for row in rows) >= filled:
        return [paragraph] if filled <= _LONGEST_RUN else _closed(rows)
    pieces: list[str] = []
    for sentence in sentences(paragraph):
        if pieces and _wraps(pieces[-1], sentence):
            pieces[-1] += sentence
        else:
            pieces.append(sentence)
    return [clause for each in _closed(pieces) for clause in _clauses(each)]


def _wraps(before: str, after: str) -> bool:
    """Whether a line was broken in mid-sentence before a capital or a mark, which `sentences` takes for an end."""
    last = before[-200:].rstrip("\r\n").rpartition("\n")[2]
    return len(before) < 1000 and len(last) >= 50 and bool(cues.UNFINISHED.search(last)) and not cues.ITEM.match(after)


def _closed(pieces: list[str]) -> list[str]:
    depths = [sum(map(piece.count, "([{（《")) - sum(map(piece.count, ")]}）》")) for piece in pieces]
    ticks = [piece.count("`") for piece in pieces]
    joined = []
    start = 0
    while start < len(pieces):
        ends = range(start + 1, min(start + _LONGEST_RUN, len(pieces)) + 1)
        end = next((n for n in ends if sum(depths[start:n]) <= 0 and sum(ticks[start:n]) % 2 == 0), start + 1)
        joined.append("".join(pieces[start:end]))
        start = end
    return joined


def _clauses(sentence: str) -> list[str]:
    """Chinese joins with commas what English writes as several sentences, so a long run of them is divided."""
    if sentence.isascii() or count_tokens(sentence) <= _RUN_ON or cues.CONDITION.search(sentence):
        return [sentence]
    cuts = [0, *(found.end() for found in cues.CLAUSE_END.finditer(sentence)), len(sentence)]
    *pieces, last = _closed([sentence[start:end] for start, end in pairwise(cuts)])
    clauses = [""]
    for piece in pieces:
        clauses[-1] += piece
        if count_tokens(clauses[-1]) >= _LEAST_CLAUSE:
            clauses.append("")
    clauses[-1] += last
    if len(clauses) > 1 and count_tokens(clauses[-1]) < _LEAST_CLAUSE * 2 // 3:
        clauses[-2:] = ["".join(clauses[-2:])]
    return clauses
