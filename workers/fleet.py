"""A worker process of a fleet on Redis."""

import gc
from collections.abc import Callable, Sequence

from sqlchord.broker.app import redis_app
from sqlchord.broker.queues import ASK, GLUE
from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import named_datasets, open_dataset, open_pack
from sqlchord.core.errors import SettingsError
from sqlchord.core.models.chat import chat_model
from sqlchord.tasks.ask import register_ask
from sqlchord.tasks.reaper import reap
from sqlchord.tasks.registry import register_tasks
from sqlchord.tasks.runtime import Runtime
from sqlchord.workers.chores import CHORE_SECONDS, pruning, repeating
from sqlchord.workers.heartbeat import hold_on, vouch_for_slow_stages
from sqlchord.workers.logs import log_to_stderr

# Objects made between two collections: those of a few questions. Python's own number is 700.
YOUNG_OBJECTS = 20_000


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
    log_to_stderr(settings, log_level)
    register_tasks(app, lambda job: runtime)
    ask = register_ask(runtime)

    def ready(_: object) -> None:
        # Called again after each reconnection.
        if chores[0].ident is None:
            for chore in chores:
                chore.start()
            on_ready()

    chores = [
        repeating(lambda: runtime.results.announce(stages, runtime.name)),
        repeating(lambda: reap(runtime)),
        repeating(ask.send_answers),
        pruning(runtime),
        # Apart from the chores that may wait on the audit store.
        repeating(lambda: hold_on(runtime, worker), min(CHORE_SECONDS, settings.lease_seconds / 4)),
        repeating(lambda: vouch_for_slow_stages(runtime), settings.lease_seconds),
    ]
    worker = app.Worker(
        hostname=f"sqlchord-{runtime.name}",
        queues=[*stages, GLUE, ASK],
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
    _collect_seldom()
    worker.start()
    return int(worker.exitcode or 0)


def _collect_seldom() -> None:
    """Syntax trees are all cycles, and Python's defaults would sweep the whole heap for them often.

    The embedded worker leaves this to its host.
    """
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


def _check_settings(settings: Settings) -> None:
    """A worker that would fail every question should not start."""
    chat_model()
    for name, source in named_datasets(settings).items():
        if source.database_url:
            open_dataset(settings, name)
        else:
            open_pack(source)
