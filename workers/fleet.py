"""A worker process of a fleet on Redis."""

import threading
import time
from collections.abc import Callable, Sequence

from celery.utils.log import get_logger

from sqlchord.broker.app import redis_app
from sqlchord.broker.queues import GLUE
from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import named_datasets, open_dataset, open_pack
from sqlchord.core.errors import SettingsError, UnavailableError
from sqlchord.core.models.chat import chat_model
from sqlchord.tasks.reaper import reap
from sqlchord.tasks.registry import register_tasks
from sqlchord.tasks.runtime import Runtime
from sqlchord.workers.heartbeat import hold_on, vouch_for_slow_stages

CHORE_SECONDS = 2

logger = get_logger("sqlchord")


def run_worker(
    settings: Settings, stages: Sequence[str], log_level: str, on_ready: Callable[[], None]
) -> int:
    """Serve `stages` until a signal stops the process, and return its exit code."""
    if settings.broker_url is None:
        raise SettingsError(
            "A worker needs Redis. Set SQLCHORD_BROKER_URL to redis://host:6379/0. "
            "Without it, ask and batch run a worker of their own."
        )
    _check_settings(settings)
    app = redis_app(settings.broker_url.get_secret_value(), settings)
    runtime = Runtime(settings, app)
    register_tasks(app, lambda job: runtime)

    def ready(_: object) -> None:
        # Called again after each reconnection.
        if chores[0].ident is None:
            for chore in chores:
                chore.start()
            on_ready()

    chores = [
        _repeating(lambda: runtime.results.announce(stages, runtime.name)),
        _repeating(lambda: reap(runtime)),
        # Apart from the chores that may wait on the audit store.
        _repeating(
            lambda: hold_on(runtime, worker), min(CHORE_SECONDS, settings.lease_seconds / 4)
        ),
        _repeating(lambda: vouch_for_slow_stages(runtime), settings.lease_seconds),
    ]
    worker = app.Worker(
        hostname=f"sqlchord-{runtime.name}",
        queues=[*stages, GLUE],
        # Stages mostly wait on a model or a warehouse, and threads share one name index.
        pool="threads",
        concurrency=settings.concurrency,
        loglevel=log_level,
        ready_callback=ready,
        quiet=True,
        redirect_stdouts=False,
        without_mingle=True,
        without_gossip=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def _check_settings(settings: Settings) -> None:
    """A worker that would fail every question should not start."""
    chat_model()
    for name, source in named_datasets(settings).items():
        if source.database_url:
            open_dataset(settings, name)
        else:
            open_pack(source)


def _repeating(chore: Callable[[], None], seconds: float = CHORE_SECONDS) -> threading.Thread:
    def repeat() -> None:
        while True:
            try:
                chore()
            except UnavailableError as error:
                logger.warning("%s", error)
            except Exception:
                logger.exception("A chore failed, and will be tried again.")
            time.sleep(seconds)

    return threading.Thread(target=repeat, daemon=True)
