"""Finding entries by a pattern, with an engine that takes linear time whatever the pattern."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from stillroom import limits
from stillroom.errors import InputError
from stillroom.paths import normalise
from stillroom.records import Record
from stillroom.tree.results import Match
from stillroom.tree.survey import Directory, address

_LARGEST_PROGRAM = 2000
"""Matching costs at worst this many steps a byte."""
_SHOWN = 240
_WILDCARD = re.compile(r"\*\*/|\*\*|[*?{},]|\[!?[^\[\]/]+\]|.", re.DOTALL)
_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")"}


def expression(pattern: object, *, literal: bool = False, ignore_case: bool = False) -> Any:
    """Compile a pattern in RE2's syntax, for use on UTF-8 bytes."""
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.literal, options.case_sensitive = literal, not ignore_case
    options.log_errors, options.never_capture = False, True
    source = _checked(pattern).encode()
    try:
        compiled = re2.compile(source, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise InputError(
            f"Bad pattern: {reason}. The syntax is RE2's, with no look-around or back-reference; "
            "ask for a literal search to match the text as it is."
        ) from None
    if compiled.programsize > _LARGEST_PROGRAM and not literal:
        raise InputError("The pattern is too complex. Use fewer or smaller repeats, such as + for {1,1000}.")
    return compiled


def wildcard(pattern: object, under: str) -> Any:
    """Compile a glob, which starts at `under` unless it starts with a slash."""
    import re2

    text = unicodedata.normalize("NFC", _checked(pattern))
    start = "" if text.startswith(("/", "viking://")) else re2.escape(under.rstrip("/"))
    parts, depth = [start], 0
    for token in _WILDCARD.findall(normalise(text)):
        depth += (token == "{") - (token == "}")
        if depth < 0:
            break
        if token == "," and depth:
            parts.append("|")
        elif len(token) > 2 and token[0] == "[":
            parts.append("[^/" + token[2:] if token[1] == "!" else token)
        else:
            parts.append(_MEANINGS.get(token) or re2.escape(token))
    if depth:
        raise InputError("Bad pattern: its braces do not pair up. Write [{] or [}] for a brace itself.")
    return expression("".join(parts))


def grep(compiled: Any, entries: Iterable[Directory | Record]) -> Iterator[Match]:
    for entry in entries:
        if isinstance(entry, Record):
            for number, line in enumerate(entry.text.encode().splitlines(), 1):
                if found := compiled.search(line):
                    yield Match(address(entry), entry.id, number, _around(line, found.start()))


def glob(compiled: Any, entries: Iterable[Directory | Record]) -> Iterator[str]:
    return (path for path in map(address, entries) if compiled.fullmatch(path.encode()))


def _checked(pattern: object) -> str:
    if not isinstance(pattern, str) or not 0 < len(pattern) <= 4 * limits.PATH:
        raise InputError(f"A pattern is text of 1 to {4 * limits.PATH} characters.")
    return pattern.encode(errors="replace").decode()


def _around(line: bytes, offset: int) -> str:
    text = line.decode()
    if len(text) <= _SHOWN:
        return text
    start = max(0, len(line[:offset].decode(errors="ignore")) - _SHOWN // 3)
    return f"{'…' * (start > 0)}{text[start : start + _SHOWN]}{'…' * (start + _SHOWN < len(text))}"
