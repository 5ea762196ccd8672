"""Stillroom for async callers: the same calls, each run on a worker thread."""

import asyncio
import inspect
from collections.abc import Iterator
from functools import wraps
from typing import Any, Self

_HANDLES = ("within", "session")


class Async:
    """Makes every method of a `Stillroom` a coroutine function. Attributes read as they are.

    `within` and `session` give wrapped handles in turn, and a call that would yield gives a list.
    Cancelling a call stops the waiting, not the work: a write still completes.
    """

    def __init__(self, target: object) -> None:
        self.sync: Any = target
        """The wrapped object."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "sync":
            raise AttributeError(name)
        found = getattr(self.sync, name)
        if not inspect.ismethod(found):
            return found

        def work(*args: Any, **options: Any) -> Any:
            result = found(*args, **options)
            if name in _HANDLES:
                return Async(result)
            return list(result) if isinstance(result, Iterator) else result

        @wraps(found)
        async def call(*args: Any, **options: Any) -> Any:
            return await asyncio.to_thread(work, *args, **options)

        return call

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
