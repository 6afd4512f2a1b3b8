"""The Celery app: the same queues and settings in memory and on Redis."""

import math
from typing import Any

from celery import Celery
from celery.loaders.app import AppLoader
from kombu.entity import Queue
from redis.connection import parse_url

from sqlchord.broker.memory import MemoryBackend
from sqlchord.broker.queues import GLUE, QUEUES
from sqlchord.broker.redis_backend import UNACKED_INDEX, RedisBackend
from sqlchord.configs.settings import Settings
from sqlchord.core.errors import SettingsError


class Loader(AppLoader):  # type: ignore[misc]
    def read_configuration(self, env: str = "") -> None:
        """CELERY_CONFIG_MODULE belongs to the host program's app."""


class App(Celery):  # type: ignore[misc]
    """An app that leaves the host program's alone, and takes no `CELERY_*` variable for its own."""

    def __init__(self, url: str, backend: type) -> None:
        super().__init__("sqlchord", broker=url, loader=Loader, fixups=[], set_as_current=False)
        self._url = url
        self._backend_type = backend
        self.conf.update(
            task_queues=[Queue(name, routing_key=name) for name in QUEUES],
            task_default_queue=GLUE,
            task_acks_late=True,
            task_reject_on_worker_lost=True,
            # Artifacts are stored under their question and stage, not under a task's id.
            task_ignore_result=True,
            result_backend_thread_safe=True,
            worker_prefetch_multiplier=1,
        )

    def _connection(self, url: str, *arguments: object, **options: object) -> Any:
        return super()._connection(self._url, *arguments, **options)

    def _get_backend(self) -> Any:
        return self._backend_type(app=self, url=self._url)


def memory_app() -> App:
    app = App("memory://sqlchord/", MemoryBackend)
    app.conf.update(
        broker_transport="sqlchord.broker.memory:Transport", worker_enable_remote_control=False
    )
    return app


def redis_app(url: str, settings: Settings) -> App:
    redis_address(url)
    app = App(url, RedisBackend)
    app.conf.update(
        broker_transport_options={
            # A live worker renews its hold on its messages, so this can be short.
            "visibility_timeout": settings.lease_seconds,
            # Under the usual names, that timeout would also redeliver another app's messages.
            "unacked_key": "sqlchord:unacked",
            "unacked_index_key": UNACKED_INDEX,
            "unacked_mutex_key": "sqlchord:unacked_mutex",
            # A worker can die holding the lock under which messages are handed on.
            "unacked_mutex_expire": math.ceil(settings.lease_seconds),
            "unacked_restore_interval": min(2, settings.lease_seconds / 2),
            "unacked_restore_throttle": 1,
            "socket_connect_timeout": 5,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        redis_socket_connect_timeout=5,
        redis_socket_timeout=30,
        # A chord's bookkeeping must outlast its question.
        result_expires=int(settings.deadline_seconds) + 60,
    )
    return app


def redis_address(url: str) -> str:
    """Host, port and database: what tells one fleet from another, without a password."""
    try:
        parts = parse_url(url) if url.startswith(("redis://", "rediss://")) else None
    except ValueError:
        parts = None
    if parts is None:
        raise SettingsError(
            "SQLCHORD_BROKER_URL is not a Redis URL. Write it as redis://host:6379/0 "
            "(rediss:// for TLS), or unset it to run embedded."
        )
    return f"{parts.get('host', 'localhost')}:{parts.get('port', 6379)}/{parts.get('db', 0)}"
