"""Keeping Python's cycle collector from slowing work on many records."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

_MANY = 500


@contextmanager
def uncollected(items: int) -> Iterator[None]:
    """Pause the collector, which would walk the host's whole heap again and again and find no cycle here."""
    pauses = items >= _MANY and gc.isenabled()
    if pauses:
        gc.disable()
    try:
        yield
    finally:
        if pauses:
            gc.enable()


def listed(items: Iterable[T]) -> list[T]:
    rest = iter(items)
    found = list(islice(rest, _MANY))
    if len(found) == _MANY:
        with uncollected(_MANY):
            found += rest
    return found
