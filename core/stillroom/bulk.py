"""Keeping Python's cycle collector from slowing work on many records."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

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
