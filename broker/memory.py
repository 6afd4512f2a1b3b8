"""The broker and result backend of an embedded worker.

Celery's own in-memory pair is shared with any other Celery app in the process, polls while idle,
knows no priorities, and flips a global flag to join a chord. These do none of that.
"""

import itertools
import math
import threading
import time
from collections.abc import Sequence
from queue import Empty, PriorityQueue
from typing import Any

from celery.backends.base import DisabledBackend
from celery.canvas import maybe_signature
from celery.utils.functional import LRUCache
from kombu.transport import memory, virtual

from sqlchord.broker.queues import QUEUES

# What falls out of memory is read from the audit store.
KEPT_VALUES = 2_000
# A failed question leaves its chord open, so the oldest must go some time.
OPEN_CHORDS = 100_000

_arrival = threading.Event()
_order = itertools.count()


class Channel(memory.Channel):
    waiting: dict[str, PriorityQueue[Any]] = {}

    def _queue_for(self, queue: str) -> PriorityQueue[Any]:
        return self.waiting.get(queue) or self.waiting.setdefault(queue, PriorityQueue())

    def _new_queue(self, queue: str, **_: object) -> None:
        self._queue_for(queue)

    def _has_queue(self, queue: str, **_: object) -> bool:
        return queue in self.waiting

    def _put(self, queue: str, message: Any, **_: object) -> None:
        priority = message["properties"].get("priority") or 0
        self._queue_for(queue).put((priority, next(_order), message))
        _arrival.set()

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        return self._queue_for(queue).get_nowait()[-1]

    def basic_ack(self, delivery_tag: str, multiple: bool = False) -> None:
        super().basic_ack(delivery_tag, multiple)  # type: ignore[no-untyped-call]
        _arrival.set()


class Transport(memory.Transport):
    Channel = Channel
    global_state = virtual.BrokerState()
    cycle: Any

    def drain_events(self, connection: object, timeout: float | None = None, **_: object) -> None:
        """Deliver one message, or sleep until one arrives or a slot is freed."""
        _arrival.clear()
        try:
            self.cycle.get(self._deliver)
        except Empty:
            _arrival.wait(timeout)


class MemoryBackend(DisabledBackend):  # type: ignore[misc]
    def __init__(self, *arguments: object, **options: object) -> None:
        super().__init__(*arguments, **options)
        self._values = LRUCache(KEPT_VALUES)
        self._returned = LRUCache(OPEN_CHORDS)
        self._lock = threading.Lock()

    def keep(self, key: str, value: str, seconds: float | None = None) -> None:
        self._values[key] = (value, time.monotonic() + (seconds or math.inf))

    def fetch(self, keys: Sequence[str]) -> list[str | None]:
        # Once a question is pruned, its id may be given to another.
        kept = (self._values.data.get(key, (None, 0)) for key in keys)
        return [value if time.monotonic() < until else None for value, until in kept]

    def keep_part(self, key: str, part: str, value: str) -> None:
        with self._lock:
            self._values[key] = self.fetch_parts(key) | {part: value}

    def fetch_parts(self, key: str) -> dict[str, str]:
        return dict(self._values.data.get(key, {}))

    def let_go(self, key: str, seconds: float) -> None:
        with self._values.mutex:
            self._values.data.pop(key, None)

    def queue_depths(self) -> dict[str, int]:
        waiting = Channel.waiting
        return {queue: waiting[queue].qsize() if queue in waiting else 0 for queue in QUEUES}

    def ensure_chords_allowed(self) -> None:
        pass

    def apply_chord(self, header: tuple[str, list[Any]], *_: object, **__: object) -> None:
        # `set_chord_size` would be too late: it is called when some members are already running.
        group_id, members = header
        self._returned[group_id] = (len(members), set())

    def on_chord_part_return(self, request: Any, state: str, result: object, **_: object) -> None:
        """Send a chord's body when the last of its header succeeds. Each member counts once."""
        with self._lock:
            if state != "SUCCESS" or request.group not in self._returned.data:
                return
            size, returned = self._returned[request.group]
            returned.add(request.id)
            if len(returned) < size:
                return
            self._returned.data.pop(request.group)
        maybe_signature(request.chord, app=self.app).delay([])


def forget_messages() -> None:
    """For a forked child, which must not run its parent's questions too."""
    Channel.waiting.clear()
