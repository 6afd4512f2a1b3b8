"""Requests and tokens a minute, counted for a whole fleet over a moving window."""

import math
import threading
import time
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from redis import ConnectionPool

from sqlchord.broker.redis_backend import RedisBackend, reaching_redis

if TYPE_CHECKING:
    from limits.storage import MovingWindowSupport

# A request reaches the endpoint a little after it is counted here.
WINDOW_SECONDS = 61
# The window holds an entry for each unit, so a large limit is counted in coarser units.
_MOST_ENTRIES = 10_000
# A batch leaves this part of each limit to single questions.
_KEPT_FROM_BATCHES = 0.1
_NO_LIMIT = 2**31

_taking = threading.Lock()


class Limit(NamedTuple):
    key: str
    a_minute: int

    @property
    def unit(self) -> int:
        return math.ceil(self.a_minute / _MOST_ENTRIES)

    def entries(self, amount: int) -> int:
        return min(math.ceil(amount / self.unit), _MOST_ENTRIES)

    def capacity(self, *, for_batch: bool) -> int:
        whole = self.a_minute // self.unit
        return whole - int(whole * _KEPT_FROM_BATCHES) if for_batch else whole


class Limiter:
    def __init__(self, backend: object) -> None:
        pool = backend.client.connection_pool if isinstance(backend, RedisBackend) else None
        with _taking:
            self._windows = _windows(pool)

    def take(self, amounts: dict[Limit, int], *, for_batch: bool) -> tuple[Limit, float] | None:
        """Count each amount against its limit, or give a full limit and the seconds to wait."""
        wanted = []
        for limit, amount in amounts.items():
            capacity = limit.capacity(for_batch=for_batch)
            # More than a minute's worth would wait for ever. It gets a minute to itself.
            wanted.append((limit, capacity, min(limit.entries(amount), capacity)))
        with _taking, reaching_redis():
            # Nothing can be given back, so all are looked at before any is taken from.
            for limit, capacity, entries in wanted:
                fits_beside = capacity - entries
                oldest, held = self._windows.get_moving_window(
                    limit.key, fits_beside + 1, WINDOW_SECONDS
                )
                if held > fits_beside:
                    return limit, max(oldest + WINDOW_SECONDS - time.time(), 0)
            for limit, capacity, entries in wanted:
                if not self._windows.acquire_entry(limit.key, capacity, WINDOW_SECONDS, entries):
                    return limit, 0
        return None

    def add(self, limit: Limit, amount: int) -> None:
        """Count what has been used already, whether or not it fits."""
        with _taking, reaching_redis():
            self._windows.acquire_entry(limit.key, _NO_LIMIT, WINDOW_SECONDS, limit.entries(amount))


@lru_cache(maxsize=8)
def _windows(pool: ConnectionPool | None) -> "MovingWindowSupport":
    # Slow to import, and only needed where a limit is set.
    from limits.storage import MemoryStorage, RedisStorage

    if pool is None:
        return MemoryStorage()
    return RedisStorage("redis://", connection_pool=pool, key_prefix="sqlchord:limit")
