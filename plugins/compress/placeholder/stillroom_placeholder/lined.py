"""Tables and logs, shortened to a summary and their most telling lines."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from stillroom.text.clipping import ELLIPSIS, clip
from stillroom_placeholder import cues
from stillroom_placeholder.cues import Interest

_LEAST_LINES = 4
_LONGEST_LINE = 400
_WORDS_A_CELL = 5
_RULE = re.compile(r"[\s|:+-]*")
_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")


def table(text: str, interest: Interest) -> Iterator[str]:
    """Yield shorter and shorter forms of a delimited or Markdown table; nothing for other text."""
    lines = [line for line in text.splitlines() if not _RULE.fullmatch(line)]
    if not (cells := _cells(lines)):
        return
    header, *rows = lines
    worth = interest.of_each(rows, [cues.is_error(row) for row in rows])
    order = sorted(range(len(rows)), key=lambda n: (-worth[n], n != 0, n != len(rows) - 1))
    ranges = []
    for name, *values in zip(*cells, strict=True):
        if all(map(_NUMBER.fullmatch, values)):
            ranges.append(f"{name} {min(values, key=Decimal)} to {max(values, key=Decimal)}")
    summary = "; ".join([f"{len(rows)} rows", *ranges])
    yield from _fewer(f"[{summary}]\n{header}", order, rows.__getitem__, len(rows))
    yield from _fewer(f"[{len(rows)} rows]\n{header}", order[:1], rows.__getitem__, len(rows))
    yield f"[{len(rows)} rows]\n{rows[order[0]] if worth[order[0]] else header}"


def log(text: str, interest: Interest) -> Iterator[str]:
    """Yield shorter and shorter forms of a log, in which like lines are counted; nothing for other text."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) < _LEAST_LINES or 3 * sum(bool(cues.LOG_LINE.match(line)) for line in lines) < len(lines):
        return
    errors = [cues.is_error(line) for line in lines]
    worth = interest.of_each(lines, errors)
    patterns = [cues.VARIABLE.sub("0", line) for line in lines]
    repeats = Counter(patterns)
    examples: dict[str, int] = {}
    for n in sorted(range(len(lines)), key=lambda n: -worth[n]):
        examples.setdefault(patterns[n], n)

    def rank(n: int) -> tuple[float, bool, bool, int, int]:
        # A traceback ends with its cause, and a run with its result.
        return -worth[n], not cues.WARNING.search(lines[n]), n not in (0, len(lines) - 1), repeats[patterns[n]], -n

    def shown(n: int) -> str:
        return lines[n] + (f" [{repeats[patterns[n]]} like this]" if repeats[patterns[n]] > 1 else "")

    order = sorted(examples.values(), key=rank)
    yield from _fewer(f"[{len(lines)} lines, {sum(errors)} with errors]", order, shown, len(lines))
    yield lines[order[0]]


def _fewer(head: str, order: Sequence[int], line: Callable[[int], str], total: int) -> Iterator[str]:
    size = len(order)
    while size:
        kept = [clip(line(n), _LONGEST_LINE, len) for n in sorted(order[:size])]
        yield "\n".join([head, *kept, *[ELLIPSIS] * (size < total)])
        size = size * 3 // 4


def _cells(lines: list[str]) -> list[list[str]] | None:
    """Return the cells if one mark divides every line into as many short ones."""
    for mark in "|\t,;" if len(lines) >= _LEAST_LINES else "":
        if mark in lines[0] and not cues.LOG_LINE.match(lines[0]):
            try:
                rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=mark)]
            except csv.Error:
                return None
            names_only = all(len(cell.split()) <= _WORDS_A_CELL and not cell.endswith((".", "。")) for cell in rows[0])
            if len({len(row) for row in rows}) == 1 and len(rows) == len(lines) and names_only and rows[0][1:] != [""]:
                return rows
    return None
