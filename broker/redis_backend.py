"""The result backend of a fleet."""

import json
import math
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from traceback import walk_tb
from typing import Any

from celery.backends import redis as celery_redis
from kombu.exceptions import OperationalError
from kombu.transport.redis import PRIORITY_STEPS, Channel
from redis import RedisError

from sqlchord.broker.queues import QUEUES, SENT_AT
from sqlchord.core.errors import UnavailableError

BROKER_ERRORS = (RedisError, OperationalError)
# When each message that a worker holds was last known to be in live hands.
UNACKED_INDEX = "sqlchord:unacked_index"
CHORD_MARK_SECONDS = 5
# A queue is a list for each priority.
_LISTS = {
    f"{queue}{Channel.sep}{priority}" if priority else queue: queue
    for queue in QUEUES
    for priority in PRIORITY_STEPS
}


class RedisBackend(celery_redis.RedisBackend):  # type: ignore[misc]
    def keep(self, key: str, value: str, seconds: float | None = None) -> None:
        with reaching_redis():
            self.client.set(key, value, ex=math.ceil(seconds or self.expires))

    def fetch(self, keys: Sequence[str]) -> list[str | None]:
        with reaching_redis():
            return [value and value.decode() for value in self.client.mget(keys)]

    def keep_part(self, key: str, part: str, value: str) -> None:
        with reaching_redis(), self.client.pipeline(transaction=False) as pipeline:
            pipeline.hset(key, part, value).expire(key, self.expires).execute()

    def fetch_parts(self, key: str) -> dict[str, str]:
        with reaching_redis():
            return {part.decode(): text.decode() for part, text in self.client.hgetall(key).items()}

    def let_go(self, key: str, seconds: float) -> None:
        with reaching_redis():
            self.client.expire(key, math.ceil(seconds))

    def queue_depths(self) -> dict[str, int]:
        depths = dict.fromkeys(QUEUES, 0)
        for queue, length in zip(_LISTS.values(), self._on_lists("LLEN"), strict=True):
            depths[queue] += length
        return depths

    def oldest_message(self) -> datetime | None:
        """When the message of ours that has waited longest was sent."""
        firsts = (json.loads(message) for message in self._on_lists("LINDEX", -1) if message)
        sent = [at for message in firsts if (at := message["headers"].get(SENT_AT))]
        return datetime.fromtimestamp(min(sent), UTC) if sent else None

    def keep_holding(self, delivery_tags: Collection[str]) -> None:
        """Put off the redelivery of those among these messages that are still unacknowledged."""
        with reaching_redis():
            if delivery_tags:
                self.client.zadd(UNACKED_INDEX, dict.fromkeys(delivery_tags, time.time()), xx=True)

    def on_chord_part_return(self, request: Any, *arguments: object, **options: object) -> None:
        super().on_chord_part_return(request, *arguments, **options)
        # Celery marks a finished chord for five minutes, against a member that returns twice.
        # Our tasks bear that, and the marks would outgrow all else in Redis.
        if request.group:
            self.client.expire(self.get_key_for_group(request.group, ".c"), CHORD_MARK_SECONDS)

    def _on_lists(self, command: str, *arguments: object) -> list[Any]:
        with reaching_redis(), self.client.pipeline(transaction=False) as pipeline:
            for name in _LISTS:
                pipeline.execute_command(command, name, *arguments)
            return list(pipeline.execute())

    # Nothing waits on a task's result, and the subscriptions made for that are never dropped.
    def on_task_call(self, producer: object, task_id: str) -> None:
        pass

    def add_pending_result(self, result: object, *_: object, **__: object) -> object:
        return result

    def remove_pending_result(self, result: object) -> object:
        return result


@contextmanager
def reaching_redis() -> Iterator[None]:
    try:
        yield
    except BROKER_ERRORS as error:
        raise UnavailableError(
            f"Redis cannot be used: {str(error).rstrip('.')}. "
            "Check that it is up, and check SQLCHORD_BROKER_URL."
        ) from error


def is_broker_error(error: BaseException) -> bool:
    """Whether `error` comes of a lost connection to Redis.

    Kombu raises AttributeError when a thread sends on a channel that another has just closed.
    """
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    is_in_kombu = bool(modules) and modules[-1].startswith("kombu.")
    return isinstance(error, BROKER_ERRORS) or (isinstance(error, AttributeError) and is_in_kombu)
