"""The result backend of a fleet."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from celery.backends import redis as celery_redis
from kombu.exceptions import OperationalError
from redis import RedisError

from sqlchord.core.errors import UnavailableError

BROKER_ERRORS = (RedisError, OperationalError)


class RedisBackend(celery_redis.RedisBackend):  # type: ignore[misc]
    def keep(self, key: str, value: str, seconds: float | None = None) -> None:
        with reaching_redis():
            self.client.set(key, value, ex=math.ceil(seconds or self.expires))

    def fetch(self, keys: Sequence[str]) -> list[str | None]:
        with reaching_redis():
            return [value and value.decode() for value in self.client.mget(keys)]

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
