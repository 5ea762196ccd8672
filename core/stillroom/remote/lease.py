"""Taking turns at an embedded engine that only one process may have open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, RLock, Thread

from filelock import FileLock, Timeout

from stillroom.errors import StoreError

POLL = 0.1


class Lease:
    """Keeps an engine open until another process asks for it, and opens it afresh on the next use.

    A process asks by holding the queue lock while it waits for the owner's. The owner looks at the
    queue every `POLL` seconds and lets go between operations, so nothing is read from a stale copy.
    """

    def __init__(self, path: Path, timeout: float, start: Callable[[], None], stop: Callable[[], None]) -> None:
        self._path, self._timeout, self._start, self._stop = path, timeout, start, stop
        self._owner = FileLock(f"{path}.lock", thread_local=False)
        self._queue = FileLock(f"{path}.queue", thread_local=False)
        self._mutex = RLock()
        self._depth = 0
        self._wanted = False
        self._over: Event | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Have the engine open and to this thread alone. May be nested."""
        with self._mutex:
            if self._wanted and not self._depth:
                self.release()
            if self._over is None:
                self._acquire()
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1

    def release(self) -> None:
        with self._mutex:
            if self._over is not None:
                self._over.set()
                self._over, self._wanted = None, False
                try:
                    self._stop()
                finally:
                    self._owner.release()

    def _acquire(self) -> None:
        try:
            with self._queue.acquire(self._timeout):
                self._owner.acquire(self._timeout)
        except Timeout:
            raise StoreError(
                f"Another process has kept {self._path} busy for {self._timeout:g} s, and this engine serves one "
                "at a time. Try again, raise [store] timeout, or use the sqlite store or a server."
            ) from None
        except OSError as error:
            raise StoreError(f"Cannot lock {self._path}: {error.strerror}. Use a folder that you can write.") from error
        try:
            self._start()
        except BaseException:
            self._owner.release()
            raise
        self._over = Event()
        Thread(target=self._watch, args=(self._over,), name="stillroom-lease", daemon=True).start()

    def _watch(self, over: Event) -> None:
        probe = FileLock(self._queue.lock_file)
        while not over.wait(POLL) and self._path.parent.exists():
            try:
                probe.acquire(blocking=False)
            except Timeout:
                self._wanted = not over.is_set()
                with self._mutex:
                    if not over.is_set():
                        self.release()
            except OSError:
                return
            else:
                probe.release()
