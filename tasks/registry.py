"""Giving the tasks to an app, with what each does when it fails."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from celery import Task
from celery.exceptions import Ignore
from celery.utils.log import get_logger

from sqlchord.broker.app import App
from sqlchord.broker.queues import task_name
from sqlchord.broker.redis_backend import BROKER_ERRORS
from sqlchord.core.audit.records import Job
from sqlchord.core.errors import SqlchordError, UnavailableError
from sqlchord.tasks.runtime import Runtime
from sqlchord.tasks.stages import TASKS
from sqlchord.tasks.work import QuestionEnded, Work

LONGEST_RETRY_WAIT_SECONDS = 8

logger = get_logger("sqlchord")

# Which runtime serves a job. None: its submitter, in this process, has closed.
FindRuntime = Callable[[Job], Runtime | None]


def register_tasks(app: App, find_runtime: FindRuntime) -> None:
    for perform in TASKS:
        app.register_task(QuestionTask.performing(perform)(find_runtime))


class QuestionTask(Task):  # type: ignore[misc]
    """Whatever a task raises, its question goes on later or ends with the cause."""

    perform: Callable[[Work], None]
    max_retries = None

    def __init__(self, find_runtime: FindRuntime) -> None:
        self._find_runtime = find_runtime

    @classmethod
    def performing(cls, perform: Callable[[Work], None]) -> type["QuestionTask"]:
        members = {"name": task_name(perform.__name__), "perform": staticmethod(perform)}
        return type(perform.__name__, (cls,), members)

    def run(self, message: dict[str, Any]) -> None:
        if work := self._work(message):
            try:
                return self.perform(work)
            except QuestionEnded:
                # Its submitter may have missed the answer, if Redis lost it.
                with suppress(UnavailableError):
                    for answer in work.runtime.store.answers([work.question.id]):
                        work.runtime.results.keep_answer(answer)
            except UnavailableError as error:
                self._retry_or_fail(work, error)
            except SqlchordError as error:
                _fail(work, str(error))
        # Stops the canvas here: neither a chord's body nor its error handling runs.
        raise Ignore

    def on_failure(self, error: Exception, _: str, arguments: list[Any], *__: object) -> None:
        # Celery could not count a chord's member. That is no fault of the question, which stays
        # open for the reaper.
        if isinstance(error, BROKER_ERRORS):
            return
        if work := self._work(*arguments):
            with suppress(UnavailableError):
                report = "".join(traceback.format_exception(error))
                work.runtime.store.note_error(work.question.id, report)
            _fail(
                work,
                f"A fault in sqlchord stopped the task {self.name} ({type(error).__name__}). "
                f"Please report it, with the output of: sqlchord show {work.question.id} --json",
            )

    def _work(self, message: dict[str, Any]) -> Work | None:
        job = Job.model_validate(message)
        runtime = self._find_runtime(job)
        return Work(runtime, job) if runtime else None

    def _retry_or_fail(self, work: Work, error: UnavailableError) -> None:
        waits = [min(2**n, LONGEST_RETRY_WAIT_SECONDS) for n in range(self.request.retries + 1)]
        if sum(waits) > work.job.outage_seconds:
            return _fail(work, str(error))
        logger.warning("Question %s waits %d s: %s", work.question.id, waits[-1], error)
        with suppress(UnavailableError):
            work.runtime.store.note_error(work.question.id, str(error))
        raise self.retry(countdown=waits[-1])


def _fail(work: Work, cause: str) -> None:
    logger.warning("Question %s failed: %s", work.question.id, cause)
    # With a store away, the question stays open, and the reaper comes back to it.
    with suppress(UnavailableError):
        work.runtime.finish(work.runtime.failure(work.job, cause))
