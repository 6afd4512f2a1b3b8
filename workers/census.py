"""Asking a fleet's workers who they are, over Celery's remote control."""

import socket

from sqlchord.broker.app import App
from sqlchord.broker.redis_backend import reaching_redis
from sqlchord.core.answers import Record
from sqlchord.core.audit.trace import STAGES

# Nothing says how many workers there are, so a roll call always takes this long.
REPLY_SECONDS = 1.0
PREFIX = "sqlchord-"


class Worker(Record):
    name: str
    stages: list[str]
    # None when the worker answered one roll call and missed another.
    slots: int | None
    busy: int | None


def workers(app: App) -> list[Worker]:
    # Another system's workers may share the Redis database.
    inspect = app.control.inspect(timeout=REPLY_SECONDS, pattern=f"{PREFIX}*", matcher="glob")
    with reaching_redis():
        queues = inspect.active_queues() or {}
        if not queues:
            return []
        inspect.limit = len(queues)
        stats, active = inspect.stats() or {}, inspect.active(safe=True) or {}
    return [
        Worker(
            name=name.removeprefix(PREFIX),
            stages=[stage for stage in STAGES if any(queue["name"] == stage for queue in served)],
            slots=stats[name]["pool"]["max-concurrency"] if name in stats else None,
            busy=len(active[name]) if name in active else None,
        )
        for name, served in sorted(queues.items())
    ]


def has_local_worker(app: App) -> bool:
    pattern = f"{PREFIX}*@{socket.gethostname()}"
    with reaching_redis():
        return bool(
            app.control.inspect(timeout=10, limit=1, pattern=pattern, matcher="glob").ping()
        )
