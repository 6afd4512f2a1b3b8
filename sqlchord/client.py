"""Asking from Python. The same calls run embedded, or on a fleet when a broker is set."""

import logging
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Self

from sqlchord.broker.app import redis_app
from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer, Budget, Key, Request, RouteChoice
from sqlchord.core.audit.batches import Header
from sqlchord.core.audit.records import Batch, Entry, Job, Page
from sqlchord.core.audit.trace import trace_of
from sqlchord.core.datasets import dataset_name
from sqlchord.core.errors import InputError, UnavailableError
from sqlchord.core.feedback.rating import rate
from sqlchord.core.feedback.store import Feedback, Rating
from sqlchord.core.question_files import check_question
from sqlchord.core.settings import load_settings
from sqlchord.tasks import steering, waiting
from sqlchord.tasks.dispatch import Dispatcher
from sqlchord.tasks.follow_ups import follow_up_job
from sqlchord.tasks.intake import ID, Intake, Records, find_entry, not_found
from sqlchord.tasks.reaper import fail_overdue
from sqlchord.tasks.runtime import Runtime
from sqlchord.tasks.waiting import Wait, blocking
from sqlchord.workers.embedded import embedded_worker

# Someone is waiting for `ask`, so it reports an outage sooner than a batch does.
ASK_OUTAGE_SECONDS = 15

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
        # Only a dataset that is named here outranks that of a question which is followed up.
        self._named_dataset = dataset_name(self._settings) if dataset else None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def runtime(self) -> Runtime:
        """For sqlchord's own commands and server. It may change in any release."""
        return self._runtime

    def ask(
        self,
        question: str,
        *,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        pins: Sequence[Key] = (),
        follow_up: str | None = None,
        trace: bool = False,
        timeout: float | None = None,
    ) -> Answer:
        """The answer, whatever its status. `pins` are ids from an earlier answer's `choices`.

        `follow_up` is an earlier answer's id. Its dataset, role, `as_of` and pins carry over.
        The question fails after `timeout` seconds or, without one, after 30 with no worker.
        """
        terms = (question, as_of, role, route, pins, follow_up, trace, timeout)
        return next(blocking(self._asking(*terms)))

    def submit(
        self,
        question: str,
        *,
        id: str | None = None,
        ref: Key | None = None,
        owner: str | None = None,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        pins: Sequence[Key] = (),
        follow_up: str | None = None,
    ) -> str:
        """Queue a question, and return its id. Given the same `id` twice, it is asked once."""
        check_question(question)
        request = Request(question=question, ref=ref, pins=tuple(pins))
        job = self._job(request, as_of, role, route, follow_up, owner, id)
        self._runtime.submit(job)
        return job.question.id

    def result(
        self, question_id: str, *, timeout: float | None = None, trace: bool = False
    ) -> Answer:
        """Wait for an answer. After `timeout` this raises `PendingError`; the question goes on."""
        return next(blocking(self._awaiting(question_id, timeout, trace)))

    def batch(
        self,
        questions: Records,
        *,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        budget: Budget | None = None,
        trace: bool = False,
    ) -> Iterator[Answer]:
        """One answer for each question, in the order that they finish.

        `questions` is read only as fast as answers are taken, so it may be of any length.
        """
        return blocking(self._streaming(questions, as_of, role, route, budget, trace))

    def submit_batch(
        self,
        questions: Records,
        *,
        id: str | None = None,
        owner: str | None = None,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        budget: Budget | None = None,
    ) -> Batch:
        """Store a whole batch, which a fleet then runs with nobody attached.

        Given the same `id` twice, it runs once.
        """
        intake = self._intake(role, route, as_of, owner, budget)
        header = intake.stored(_several(questions), id, self._dispatcher.patiently)
        if header.fleet == self._runtime.fleet:
            self._runtime.feed(header.id, header.window_size)
        return self.progress(header.id)

    def progress(self, batch_id: str) -> Batch:
        batch = self._runtime.batches.get(batch_id) if ID.fullmatch(batch_id) else None
        if batch is None:
            raise not_found(f"No batch {batch_id} was submitted")
        return batch

    def watch(
        self, batch_id: str, *, trace: bool = False, skip: Container[int] = ()
    ) -> Iterator[Answer]:
        """A batch's answers as they come, but for the positions in `skip`, which count from 1."""
        return blocking(self._watching(batch_id, trace, skip))

    def page(self, batch_id: str, *, after: int = 0, limit: int = 100) -> Page:
        """A batch's answers in the order of its questions, up to the first that has none yet."""
        if limit < 1 or not 0 <= after < 2**31:
            raise InputError("limit is at least 1, and after is 0 or an earlier page's next.")
        places = self._runtime.batches.places(self._header(batch_id).id, after, limit + 1)
        ready = list(takewhile(lambda place: place.answer, places[:limit]))
        last = ready[-1].position if ready else after
        answers = [place.answer for place in ready if place.answer]
        return Page(answers=answers, next=last if len(ready) < len(places) else None)

    def resume(self, batch_id: str) -> None:
        """Take over a stored batch, such as one whose embedded worker stopped with its program."""
        self._start_worker()
        steering.resume(self._runtime, self._header(batch_id))

    def cancel(self, id: str) -> int:
        """End a question, or all that a batch has left, as `failed`. Returns how many it ended."""
        if self._is_batch(id):
            return steering.cancel_batch(self._runtime, id)
        return steering.cancel_question(self._runtime, self._entry(id).job)

    def retry(self, id: str, *, budget: Budget | None = None) -> str:
        """Ask a failed question again, and return its new id; or a batch's failures, and its own.

        `budget` replaces the batch's, and what it has spent still counts.
        """
        self._start_worker()
        if self._is_batch(id):
            steering.retry_batch(self._runtime, self._header(id), budget)
            return id
        if budget:
            raise InputError("Only a batch has a budget. Retry the batch, or leave it out.")
        return steering.retry_question(self._runtime, self._entry(id))

    def failures(self, batch_id: str | None = None, *, limit: int = 100) -> list[Answer]:
        """The latest failures that have not been retried, newest first."""
        return self._runtime.store.failures(limit, batch_id and self._header(batch_id).id)

    def show(self, question_id: str, *, role: str | None = None) -> Answer:
        """An earlier answer with its trace, from the audit store alone.

        With `role`, a question asked under any other role, or none, is not found.
        """
        # An auditor's account may be able to read and no more.
        with suppress(UnavailableError):
            fail_overdue(self._runtime)
        return _with_trace(self._entry(question_id, role))

    def rate(
        self,
        question_id: str,
        rating: Rating,
        *,
        sql: str | None = None,
        comment: str | None = None,
    ) -> Feedback:
        """Say that an answer is `good` or `bad`. A model's SQL for a bad one is not reused.

        `sql` is the query that should have run. It changes no answer until an owner promotes it.
        """
        runtime, entry = self._runtime, self._entry(question_id)
        dataset = partial(runtime.dataset, entry.job.question.dataset, entry.job.question.role)
        return rate(runtime.store.database, entry, rating, sql, comment, dataset)

    def close(self) -> None:
        """A fleet goes on. Embedded, open questions fail, and a stored batch waits for `resume`."""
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

    def _asking(
        self,
        question: str,
        as_of: date | None,
        role: str | None,
        route: RouteChoice,
        pins: Sequence[Key],
        follow_up: str | None,
        trace: bool,
        timeout: float | None,
    ) -> Wait:
        check_question(question)
        job = self._job(Request(question=question, pins=tuple(pins)), as_of, role, route, follow_up)
        job = job.model_copy(update={"outage_seconds": min(job.outage_seconds, ASK_OUTAGE_SECONDS)})
        return self._traced(waiting.for_answer(self._dispatcher, job, timeout), trace)

    def _job(
        self,
        request: Request,
        as_of: date | None,
        role: str | None,
        route: RouteChoice,
        follow_up: str | None,
        owner: str | None = None,
        id: str | None = None,
    ) -> Job:
        if follow_up is None:
            return self._intake(role, route, as_of, owner).single(request, id)
        self._start_worker()
        runtime, request = self._runtime, request.model_copy(update={"as_of": as_of})
        entry = find_entry(runtime, follow_up, role, owner)
        return follow_up_job(
            runtime, entry, request, id, route=route, dataset=self._named_dataset, owner=owner
        )

    def _awaiting(self, question_id: str, timeout: float | None, trace: bool) -> Wait:
        if not (ID.fullmatch(question_id) and self._runtime.store.job(question_id)):
            raise not_found(f"No question {question_id} was asked")
        return self._traced(waiting.for_result(self._dispatcher, question_id, timeout), trace)

    def _streaming(
        self,
        questions: Records,
        as_of: date | None,
        role: str | None,
        route: RouteChoice,
        budget: Budget | None,
        trace: bool,
    ) -> Wait:
        entries = self._intake(role, route, as_of, None, budget).streamed(_several(questions))
        return self._traced(waiting.for_stream(self._dispatcher, entries), trace)

    def _watching(self, batch_id: str, trace: bool, skip: Container[int]) -> Wait:
        return self._traced(
            waiting.for_batch(self._dispatcher, self._header(batch_id), skip), trace
        )

    def _intake(
        self,
        role: str | None,
        route: RouteChoice,
        as_of: date | None,
        owner: str | None = None,
        budget: Budget | None = None,
    ) -> Intake:
        intake = Intake(self._runtime, role, route, as_of, owner=owner, budget=budget)
        self._start_worker()
        return intake

    def _start_worker(self) -> None:
        if self._closed:
            raise InputError("This client is closed. Make a new one.")
        if self._settings.broker_url is None:
            embedded_worker().start(self._settings.concurrency)

    def _is_batch(self, id: str) -> bool:
        return bool(ID.fullmatch(id) and self._runtime.batches.header(id))

    def _header(self, batch_id: str) -> Header:
        header = self._runtime.batches.header(batch_id) if ID.fullmatch(batch_id) else None
        if header is None:
            raise not_found(f"No batch {batch_id} was submitted")
        return header

    def _entry(self, question_id: str, role: str | None = None) -> Entry:
        return find_entry(self._runtime, question_id, role)

    def _traced(self, wait: Wait, trace: bool) -> Wait:
        def traced(event: Answer | float) -> Answer | float:
            if not isinstance(event, Answer):
                return event
            return _with_trace(self._dispatcher.patiently(lambda: self._entry(event.id)))

        return map(traced, wait) if trace else wait


def _several(questions: Records) -> Records:
    if isinstance(questions, str):
        raise InputError("A batch takes a list of questions. For one question, call ask.")
    return questions


def _with_trace(entry: Entry) -> Answer:
    if entry.answer is None:
        done = ", ".join(dict.fromkeys(step.stage for step in entry.steps)) or "none"
        when = f"It will have one by {entry.job.deadline:%Y-%m-%d %H:%M:%S} UTC"
        raise UnavailableError(
            f"The question {entry.job.question.id} has no answer yet (steps done: {done}). "
            f"{when if entry.submissions else 'It waits for its turn in its batch'}. "
            "Look again then."
        )
    return entry.answer.model_copy(update={"trace": trace_of(entry)})
