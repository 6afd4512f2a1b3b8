"""Giving the tasks to an app, with what each does when it fails."""

import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery import Task
from celery.exceptions import Ignore
from celery.utils.log import get_logger

from sqlchord.broker.app import App
from sqlchord.broker.leases import SlotTaken
from sqlchord.broker.queues import task_name
from sqlchord.broker.redis_backend import is_broker_error
from sqlchord.core.audit.records import Job, now
from sqlchord.core.errors import BusyError, SqlchordError, UnavailableError
from sqlchord.tasks.right_of_way import right_of_way
from sqlchord.tasks.runtime import Runtime
from sqlchord.tasks.stages import TASKS
from sqlchord.tasks.work import QuestionEnded, Work

LONGEST_RETRY_WAIT_SECONDS = 8
LOOK_AGAIN_SECONDS = 1

logger = get_logger("sqlchord")

# Which runtime serves a job. None: its submitter, in this process, has closed.
FindRuntime = Callable[[Job], Runtime | None]
# Since when a service has been away, and how often the task has tried it.
Outage = tuple[float, int]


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

    def run(self, message: dict[str, Any], outage: Outage | None = None) -> None:
        if work := self._work(message):
            started = time.time()
            try:
                with right_of_way(work.job):
                    return self.perform(work)
            except QuestionEnded:
                # Its submitter may have missed the answer, if Redis lost it.
                with suppress(UnavailableError):
                    for answer in work.runtime.store.answers([work.question.id]):
                        work.runtime.finish(answer)
            except SlotTaken:
                raise self.retry(countdown=LOOK_AGAIN_SECONDS) from None
            except BusyError as error:
                self._wait_as_told(work, error)
            except UnavailableError as error:
                self._ride_out(work, error, outage or (started, 0))
            except SqlchordError as error:
                self._fail(work, str(error))
        # Stops the canvas here: neither a chord's body nor its error handling runs.
        raise Ignore

    def on_failure(self, error: Exception, _: str, arguments: list[Any], *__: object) -> None:
        # Celery could not count a chord's member, or send the next task. That is no fault of the
        # question, which stays open for the reaper.
        if is_broker_error(error):
            return
        if work := self._work(arguments[0]):
            with suppress(UnavailableError):
                report = "".join(traceback.format_exception(error))
                work.runtime.store.note_error(work.question.id, report)
            _failed(
                work,
                f"A fault in sqlchord stopped the task {self.name} ({type(error).__name__}). "
                f"Please report it, with the output of: sqlchord show {work.question.id} --json",
            )

    def _work(self, message: dict[str, Any]) -> Work | None:
        job = Job.model_validate(message)
        runtime = self._find_runtime(job)
        return Work(runtime, job) if runtime else None

    def _wait_as_told(self, work: Work, error: BusyError) -> None:
        store, wait = work.runtime.store, timedelta(seconds=error.seconds)
        deadline = work.job.deadline
        with suppress(UnavailableError):
            deadline = (store.job(work.question.id) or work.job).deadline
            # Under a low limit, a whole window would otherwise run out of time in the queue.
            if error.own_limit and work.job.batch_id:
                deadline += wait
                store.postpone(work.question.id, deadline)
        if now() + wait > deadline:
            self._fail(work, str(error))
            return
        logger.info("Question %s waits %.1f s: %s", work.question.id, error.seconds, error)
        self._later(work, error, error.seconds, None)

    def _ride_out(self, work: Work, error: UnavailableError, outage: Outage) -> None:
        since, tries = outage
        left = work.job.outage_seconds - (time.time() - since)
        if left <= 0:
            self._fail(work, str(error))
            return
        wait = min(2**tries, LONGEST_RETRY_WAIT_SECONDS, left)
        logger.warning("Question %s waits %.1f s: %s", work.question.id, wait, error)
        self._later(work, error, wait, (since, tries + 1))

    def _later(self, work: Work, error: Exception, seconds: float, outage: Outage | None) -> None:
        """The worker keeps the message until then, and its slot goes to another task."""
        with suppress(UnavailableError):
            work.runtime.store.note_error(work.question.id, str(error))
            work.runtime.store.note_alive([work.question.id], now() + timedelta(seconds=seconds))
        raise self.retry(countdown=seconds, kwargs={"outage": outage})

    def _fail(self, work: Work, cause: str) -> None:
        # With the audit store away nothing can end, so the question may as well wait for it.
        if not _failed(work, cause) and now() < work.job.deadline:
            raise self.retry(countdown=LONGEST_RETRY_WAIT_SECONDS, kwargs={"outage": None})


def _failed(work: Work, cause: str) -> bool:
    """Whether the question's end is on record."""
    with suppress(UnavailableError):
        work.runtime.finish(work.runtime.failure(work.job, cause))
        logger.warning("Question %s failed: %s", work.question.id, cause)
        return True
    return False
