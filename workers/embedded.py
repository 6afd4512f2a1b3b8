"""The worker inside someone else's program: one a process, started on first use.

It installs no signal handler, sets up no logging, and leaves the host's Celery app the current one.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

from celery.concurrency.thread import TaskPool
from celery.result import task_join_will_block
from celery.worker import WorkController

from sqlchord.broker.app import App, memory_app
from sqlchord.broker.memory import forget_messages
from sqlchord.configs.settings import Settings
from sqlchord.tasks.runtime import Runtime


class GuestPool(TaskPool):  # type: ignore[misc]
    def __init__(self, *arguments: object, **options: object) -> None:
        super().__init__(*arguments, **options)
        # Celery finds a task through the current app, which is a thread's own.
        self.executor = ThreadPoolExecutor(self.limit, "sqlchord", self.app.set_current)
        # A worker copies this to a global, and True would forbid the host's own `result.get()`.
        self.task_join_will_block = task_join_will_block()


class EmbeddedWorker:
    def __init__(self) -> None:
        self._app: App = memory_app()
        # Clients with different settings share the worker. A job names its client, not its URLs.
        self._runtimes: dict[str, Runtime] = {}
        self._starting = threading.Lock()
        self._started = False

    def join(self, settings: Settings) -> Runtime:
        runtime = Runtime(settings, self._app)
        self._runtimes[runtime.fleet] = runtime
        return runtime

    def leave(self, runtime: Runtime) -> None:
        self._runtimes.pop(runtime.fleet, None)

    def start(self, concurrency: int) -> None:
        # The stages are slow to import, and a client that only reads the record needs none.
        from sqlchord.tasks.registry import register_tasks

        with self._starting:
            if self._started:
                return
            register_tasks(self._app, lambda job: self._runtimes.get(job.fleet))
            worker = WorkController(
                app=self._app,
                hostname="sqlchord@embedded",
                pool=GuestPool,
                concurrency=concurrency,
                without_heartbeat=True,
                without_mingle=True,
                without_gossip=True,
            )
            threading.Thread(target=self._run, args=[worker], name="sqlchord", daemon=True).start()
            self._started = True

    def _run(self, worker: WorkController) -> None:
        self._app.set_current()
        worker.start()


_worker = EmbeddedWorker()


def embedded_worker() -> EmbeddedWorker:
    return _worker


def _start_afresh() -> None:
    """Threads do not survive a fork, so a child needs a worker of its own."""
    global _worker
    forget_messages()
    _worker = EmbeddedWorker()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
