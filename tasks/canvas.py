"""The canvas.

           ┌ lookup ────┐        ┌ entities ┐
    start ─┤            ├─ link ─┤          ├─ generation ── execution ── answer
           └ retrieval ─┘        └ schema ──┘      ▲  reflection │
           ▲                                       └─────────────┤
           └──────────────────── second pass ────────────────────┘

Each part is sent by the task before it. One static chain would carry the whole remaining canvas
in every message, and could not turn back.
"""

import time

from celery import chord
from celery.canvas import Signature

from sqlchord.broker.app import App
from sqlchord.broker.queues import SENT_AT, queue_of, task_name
from sqlchord.broker.redis_backend import reaching_redis
from sqlchord.core.audit.records import Job


class Canvas:
    def __init__(self, app: App, job: Job) -> None:
        self._app = app
        self._job = job
        self._message = job.model_dump(mode="json")

    def start(self) -> None:
        self._send(self._task("start"))

    def ground(self) -> None:
        self._send(self._chord("lookup", "retrieval", then="link"))

    def link(self) -> None:
        self._send(self._chord("entities", "schema", then="generation"))

    def generate(self) -> None:
        self._send(self._task("generation"))

    def execute(self) -> None:
        self._send(self._task("execution"))

    def _chord(self, *header: str, then: str) -> Signature:
        return chord([self._task(name) for name in header], self._task(then), app=self._app)

    def _task(self, name: str) -> Signature:
        return Signature(
            task_name(name),
            args=(self._message,),
            app=self._app,
            immutable=True,
            queue=queue_of(name),
            priority=self._job.priority,
            ignore_result=True,
            headers={SENT_AT: time.time()},
            # Logs and Flower show the id, not the words of the question.
            argsrepr=f"({self._job.question.id})",
        )

    @staticmethod
    def _send(signature: Signature) -> None:
        with reaching_redis():
            signature.apply_async()
