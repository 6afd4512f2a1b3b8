"""Who is running a stage now, and how many workers have died running it.

A message can arrive twice while its first copy still runs, and both would pay the model. A lease
lets only one run. Its holder renews it, so a stage may take any time, and a dead worker's lapses
soon. A start that was never ended is a death.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import Redis, RedisError

from sqlchord.broker.redis_backend import reaching_redis
from sqlchord.broker.results import part
from sqlchord.core.audit.records import Slot

_TAKE = """
if not redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return 0 end
local starts = redis.call('INCR', KEYS[2])
redis.call('EXPIRE', KEYS[2], ARGV[3])
return starts
"""
_END = """
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
if redis.call('DECR', KEYS[2]) <= 0 then redis.call('DEL', KEYS[2]) end
"""


class SlotTaken(Exception):  # noqa: N818
    """The task must let another end first."""


class Leases:
    def __init__(self, client: Redis, holder: str, seconds: float, memory_seconds: int) -> None:
        self._client = client
        self._holder = holder
        self._milliseconds = round(seconds * 1000)
        self._memory_seconds = memory_seconds
        self._take = client.register_script(_TAKE)
        self._end = client.register_script(_END)
        self._held_since: dict[Slot, float] = {}

    @contextmanager
    def holding(self, slot: Slot) -> Iterator[int]:
        """Gives the number of workers that died holding this slot."""
        keys = [_key(slot, "lease"), _key(slot, "starts")]
        with reaching_redis():
            starts = self._take(keys, [self._holder, self._milliseconds, self._memory_seconds])
        if not starts:
            raise SlotTaken
        self._held_since[slot] = time.monotonic()
        try:
            yield int(starts) - 1
        finally:
            self._held_since.pop(slot, None)
            with suppress(RedisError):
                self._end(keys, [self._holder])

    def held(self, for_seconds: float = 0) -> list[Slot]:
        before = time.monotonic() - for_seconds
        return [slot for slot, since in self._held_since.copy().items() if since <= before]

    def renew(self) -> None:
        with reaching_redis(), self._client.pipeline(transaction=False) as pipeline:
            for slot in self.held():
                pipeline.pexpire(_key(slot, "lease"), self._milliseconds)
            pipeline.execute()


def _key(slot: Slot, what: str) -> str:
    return f"sqlchord:{slot.question_id}:{part(slot)}:{what}"
