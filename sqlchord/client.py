"""Asking from Python. The same calls run embedded, or on a fleet when a broker is set."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Self

from sqlchord.broker.app import redis_app
from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer, Key, Request, RouteChoice
from sqlchord.core.audit.records import Entry, Job
from sqlchord.core.audit.trace import trace_of
from sqlchord.core.errors import InputError, UnavailableError
from sqlchord.core.question_files import BadRecord, check_question
from sqlchord.core.settings import load_settings
from sqlchord.tasks.dispatch import Dispatcher, no_worker
from sqlchord.tasks.intake import Intake
from sqlchord.tasks.reaper import fail_overdue
from sqlchord.tasks.runtime import Runtime
from sqlchord.workers.embedded import embedded_worker

logger = logging.getLogger("sqlchord")


class Client:
    """Questions about one dataset. Safe to share between threads.

    An argument left out comes from its `SQLCHORD_*` variable, then from the settings file.
    `on_warning` hears why a wait is long, such as a fleet with no worker.
    """

    def __init__(
        self,
        dataset: str | Path | None = None,
        *,
        database_url: str | None = None,
        broker_url: str | None = None,
        audit_url: str | None = None,
        home: str | Path | None = None,
        settings: str | Path | Settings | None = None,
        on_warning: Callable[[str], None] = logger.warning,
    ) -> None:
        self._settings = load_settings(
            settings,
            dataset=dataset and str(dataset),
            database_url=database_url,
            broker_url=broker_url,
            audit_url=audit_url,
            home=home,
        )
        if url := self._settings.broker_url:
            app = redis_app(url.get_secret_value(), self._settings)
            self._runtime = Runtime(self._settings, app)
        else:
            self._runtime = embedded_worker().join(self._settings)
        self._dispatcher = Dispatcher(self._runtime, on_warning)
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(
        self,
        question: str,
        *,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        pins: Sequence[Key] = (),
        trace: bool = False,
        timeout: float | None = None,
    ) -> Answer:
        """The answer, whatever its status. `pins` are ids from an earlier answer's `choices`.

        The question fails after `timeout` seconds or, without one, after 30 with no worker.
        """
        check_question(question)
        job = self._intake(role, route, as_of).single(Request(question=question, pins=tuple(pins)))
        self._dispatcher.submit(job)
        answer = self._dispatcher.wait(job.question.id, timeout) or self._give_up(job)
        return self._traced(answer) if trace else answer

    def batch(
        self,
        questions: Iterable[str | Request | BadRecord],
        *,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        trace: bool = False,
    ) -> Iterator[Answer]:
        """One answer for each question, in the order that they finish.

        `questions` is read only as fast as answers are taken, so it may be of any length.
        """
        if isinstance(questions, str):
            raise InputError("batch takes a list of questions. For one question, call ask.")
        answers = self._dispatcher.run(self._intake(role, route, as_of).batch(questions))
        return map(self._traced, answers) if trace else answers

    def show(self, question_id: str, *, role: str | None = None) -> Answer:
        """An earlier answer with its trace, from the audit store alone.

        With `role`, a question asked under any other role, or none, is not found.
        """
        # An auditor's account may be able to read and no more.
        with suppress(UnavailableError):
            fail_overdue(self._runtime)
        entry = self._runtime.store.entry(question_id) if question_id.isalnum() else None
        if entry is None or role not in (None, entry.job.question.role):
            under = "" if role is None else f" under the role {role}"
            raise InputError(
                f"No question {question_id} was asked{under}. Check the id, and that "
                "SQLCHORD_HOME or SQLCHORD_AUDIT_URL is the one that it was asked with."
            )
        return _with_trace(entry)

    def close(self) -> None:
        """A fleet goes on with unfinished questions. Embedded, nothing will, so they fail."""
        runtime, self._closed = self._runtime, True
        if self._settings.broker_url:
            runtime.app.close()
        else:
            embedded_worker().leave(runtime)
            with suppress(UnavailableError):
                for job in runtime.store.unfinished(runtime.fleet):
                    cause = "The program that asked stopped before the answer came. Ask again."
                    runtime.store.finish(runtime.failure(job, cause))
        runtime.store.close()

    def _intake(self, role: str | None, route: RouteChoice, as_of: date | None) -> Intake:
        if self._closed:
            raise InputError("This client is closed. Make a new one.")
        intake = Intake(self._runtime, role, route, as_of)
        if self._settings.broker_url is None:
            embedded_worker().start(self._settings.concurrency)
        return intake

    def _give_up(self, job: Job) -> Answer:
        unserved = self._dispatcher.unserved
        cause = no_worker(unserved) if unserved else "Allow more time, and ask again."
        return self._runtime.store.finish(self._runtime.failure(job, f"Gave up waiting. {cause}"))

    def _traced(self, answer: Answer) -> Answer:
        entry = self._runtime.store.entry(answer.id)
        return _with_trace(entry) if entry else answer


def _with_trace(entry: Entry) -> Answer:
    if entry.answer is None:
        done = ", ".join(dict.fromkeys(step.stage for step in entry.steps)) or "none"
        raise UnavailableError(
            f"The question {entry.job.question.id} has no answer yet (steps done: {done}). "
            f"It will have one by {entry.job.deadline:%Y-%m-%d %H:%M:%S} UTC. Look again then."
        )
    return entry.answer.model_copy(update={"trace": trace_of(entry)})
