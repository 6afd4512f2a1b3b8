"""Stopping a query that runs out of time. Celery's threads pool has no time limits."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

_REPEAT_SECONDS = 0.2

Row = TypeVar("Row")


class Deadline:
    """Calls `cancel` from another thread once `seconds` have passed, until the block ends."""

    def __init__(self, seconds: float, cancel: Callable[[], None]) -> None:
        self._end = time.monotonic() + seconds
        self._cancel = cancel
        self._finished = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="sqlchord-deadline", daemon=True)

    @property
    def passed(self) -> bool:
        return time.monotonic() >= self._end

    def within(self, rows: Iterable[Row]) -> Iterator[Row]:
        """`rows`, for as long as there is time. An engine's own limit may not cover fetching."""
        for row in rows:
            if self.passed:
                raise TimeoutError
            yield row

    def __enter__(self) -> None:
        self._watcher.start()

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        # A late cancel must not reach the connection's next query.
        self._watcher.join()

    def _watch(self) -> None:
        wait = self._end - time.monotonic()
        # A cancel that lands between two calls to the engine is lost, so it is repeated.
        while not self._finished.wait(wait):
            # If the connection has broken, the query's own thread reports it.
            with suppress(Exception):
                self._cancel()
            wait = _REPEAT_SECONDS
