"""Notes in a CSV file."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from stillroom import limits
from stillroom.errors import InputError
from stillroom_importers.notes import Row, columns
from stillroom_importers.reports import Problem

_MARKS = ",;\t|"
_TITLE_LINES = 20


def rows(text: str) -> Iterator[Row | Problem]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT))
    lines = io.StringIO(text).readlines()
    start, mark, header = _header(lines)
    reader = csv.reader(lines[start + 1 :], delimiter=mark, skipinitialspace=True)
    first = start + 2
    for cells in reader:
        last = start + 1 + reader.line_num
        where, source = f"line {first}", "".join(lines[first - 1 : last])
        if last > first and not _is_closed(source, mark):
            yield Problem(f"lines {first} to {last}", "A quotation mark is left open. Close it, or double it.")
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield Problem(
                where, f"It has {len(cells)} cells for {len(header)} columns. Quote text that holds {mark!r}."
            )
        elif any(map(str.strip, cells)) and _names(cells) != header:
            if len(cells) < len(header) and len(cells) == 1:
                yield Problem(where, f"It has 1 cell for {len(header)} columns, so it is not taken for a note.")
            else:
                yield Row(where, dict(zip(header, cells, strict=False)))
        first = last + 1


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Return the line, the delimiter and the names of the row that names the most known columns."""
    found = []
    for number, line in enumerate(islice(lines, _TITLE_LINES)):
        for mark in _MARKS:
            names = _names(next(csv.reader([line[: limits.METADATA]], delimiter=mark, skipinitialspace=True), []))
            if "text" in (known := columns(names)):
                found.append(
                    ((len(known), len(names), known["text"].lower() == "text", -number), (number, mark, names))
                )
    if not found:
        raise InputError("No header row names a column text, content or note. Give the notes' column such a name.")
    return max(found, key=lambda each: each[0])[1]


def _names(cells: list[str]) -> list[str]:
    """Give a column with no name, or with another's, its number."""
    names = [cell.strip() for cell in cells]
    return [
        name if name and name not in names[:n] else f"{name} column {n + 1}".strip() for n, name in enumerate(names)
    ]


def _is_closed(source: str, mark: str) -> bool:
    try:
        list(csv.reader(io.StringIO(source), delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
