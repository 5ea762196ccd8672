"""Checking what callers pass, and putting it in one form."""

import json
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sized
from datetime import date, datetime, time
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from stillroom import limits
from stillroom.errors import InputError
from stillroom.records import Sensitivity, Vectors

Moment = datetime | date | str
Names = str | Collection[str]
Grade = int | str

_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def text(value: object, what: str, limit: int) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be text, not {type(value).__name__}.")
    if len(value) > limit:
        raise InputError(f"{what} has {len(value):,} characters; the limit is {limit:,}.")
    if not value.strip():
        raise InputError(f"{what} is empty.")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{what} is not valid Unicode at character {error.start + 1}.") from None
    return value


def query(value: object) -> str:
    """Any string is a query, even a blank or broken one."""
    if not isinstance(value, str) or len(value) > limits.QUERY:
        raise InputError(f"A query is text of at most {limits.QUERY:,} characters.")
    return value.encode(errors="replace").decode()


def name(value: object, what: str) -> str:
    """Check an id, key, tag, speaker, session or space."""
    checked = text(value, what, limits.NAME)
    if _CONTROL.search(checked):
        raise InputError(f"{what} must be one line, with no control character.")
    return checked


def names(values: object, what: str) -> tuple[str, ...]:
    """One name stands for a list of one."""
    if values is None:
        return ()
    if isinstance(values, str):
        values = [values]
    if not isinstance(values, list | tuple | set | frozenset) or len(values) > limits.TAGS:
        raise InputError(f"{what} must be a list of at most {limits.TAGS} names.")
    checked = [name(value, f"Each of {what}") for value in values]
    return tuple(dict.fromkeys(checked if isinstance(values, list | tuple) else sorted(checked)))


def batch(values: object, what: str, each_with: str) -> list[Any]:
    """Read no more of an iterable than it takes to see that it is too long."""
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"Pass a list of mappings, each with {each_with}.")
    given = list(islice(values, limits.BATCH + 1))
    if len(given) > limits.BATCH:
        raise InputError(f"One call takes at most {limits.BATCH:,} {what}. Send them in several.")
    return given


def moment(value: object, what: str, *, end_of_day: bool = False) -> datetime:
    """Take a datetime, a date or ISO 8601 text. Without a zone it is local time."""
    try:
        if isinstance(value, str) and len(value) <= limits.NAME:
            value = (date if len(value.strip()) <= len("2026-03-02") else datetime).fromisoformat(value.strip())
        if isinstance(value, date) and not isinstance(value, datetime):
            value = datetime.combine(value, time.max if end_of_day else time.min)
        if isinstance(value, datetime) and 1 < value.year < 9999:
            return value if value.utcoffset() is not None else value.astimezone()
    except (ValueError, OverflowError, OSError):
        pass
    raise InputError(f"{what} is not a date: {str(value)[:40]!r}. Write it like 2026-03-02 or 2026-03-02T14:30+01:00.")


def whole(value: object, what: str, least: int, most: int = 10**9) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {str(value)[:40]!r}.")
    return int(value)


def fraction(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= 1:
        raise InputError(f"{what} must be a number from 0 to 1, not {str(value)[:40]!r}.")
    return float(value)


def sensitivity(value: object, what: str) -> int:
    for level in Sensitivity:
        if not isinstance(value, bool) and str(value).lower() in (level.name.lower(), str(level.value)):
            return level.value
    choices = ", ".join(f"{level.name.lower()} ({level.value})" for level in Sensitivity)
    raise InputError(f"{what} must be one of {choices}, not {str(value)[:40]!r}.")


def metadata(value: object) -> dict[str, Any]:
    """Return a copy as it will read back."""
    if not isinstance(value, Mapping):
        raise InputError(f"metadata must be a mapping, not {type(value).__name__}.")
    level: list[Any] = [value]
    size = 0
    for _ in range(limits.DEPTH):
        size += sum(len(each) if isinstance(each, str | Mapping | list | tuple) else 1 for each in level)
        if size > limits.METADATA:
            raise InputError(f"metadata holds more than {limits.METADATA:,} characters. Store it as a document.")
        if any(isinstance(each, int) and not -(2**63) <= each < 2**63 for each in level):
            raise InputError("metadata holds an integer of more than 64 bits. Pass it as text.")
        nested = (
            [*c, *c.values()] if isinstance(c, Mapping) else c for c in level if isinstance(c, Mapping | list | tuple)
        )
        if not (level := [each for members in nested for each in members]):
            break
    else:
        raise InputError(f"metadata is nested more than {limits.DEPTH} deep.")
    try:
        copy: dict[str, Any] = json.loads(json.dumps(dict(value), allow_nan=False, ensure_ascii=False).encode())
    except (TypeError, ValueError) as error:
        raise InputError(f"metadata must hold only JSON values: {error}") from None
    return copy


def vector(value: object) -> Vectors:
    """Return it with length 1."""
    try:
        too_long = isinstance(value, Sized) and len(value) > limits.DIMENSIONS
        array = np.asarray(() if too_long else value, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError("The vector must be a list of numbers.") from None
    if array.ndim != 1 or not len(array):
        raise InputError(f"The vector must be a flat list of 1 to {limits.DIMENSIONS} numbers.")
    length = math.sqrt(np.vdot(array, array))
    if not 0 < length < math.inf:
        raise InputError("The vector holds NaN or infinity, or is all zeros.")
    return (array / length).astype(np.float32)
