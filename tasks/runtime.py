"""What a process holds for one set of settings: its Celery app, its stores and its datasets."""

import hashlib
import logging
import os
import socket
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property

from sqlchord.broker.app import App, redis_address
from sqlchord.broker.leases import Leases
from sqlchord.broker.results import Results
from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer
from sqlchord.core.audit.batches import Batches
from sqlchord.core.audit.records import Job, now
from sqlchord.core.audit.store import AuditStore
from sqlchord.core.audit.trace import usage_of
from sqlchord.core.dataset import Dataset
from sqlchord.core.datasets import named_datasets, open_dataset
from sqlchord.core.errors import ConflictError, UnavailableError
from sqlchord.core.spending.ledger import Ledger
from sqlchord.tasks.canvas import Canvas

logger = logging.getLogger("sqlchord")


class Runtime:
    def __init__(self, settings: Settings, app: App) -> None:
        self.settings = settings
        self.app = app
        self.store = AuditStore(settings)
        self.batches = Batches(self.store.database)
        self.fleet = _fleet(settings)
        # Embedded clients share a backend, and two of them may choose one id for two questions.
        self.results = Results(app.backend, "sqlchord" if settings.broker_url else self.fleet)
        self.name = f"{os.getpid()}@{socket.gethostname()}"
        # In memory, no message arrives twice and no worker dies alone.
        self.leases = (
            Leases(app.backend.client, self.name, settings.lease_seconds, app.backend.expires)
            if settings.broker_url
            else None
        )
        # Told of each question that this process ends, unless it dies or Redis is away just then.
        self.on_finish: list[Callable[[Job], None]] = []
        self._datasets: dict[tuple[str, str | None], Dataset] = {}

    def serves(self, name: str) -> bool:
        return name in self._dataset_names

    @cached_property
    def _dataset_names(self) -> set[str]:
        return set(named_datasets(self.settings))

    def dataset(self, name: str, role: str | None) -> Dataset:
        """Fixed at first use, so that an edit of the pack cannot split a question in two."""
        if (name, role) not in self._datasets:
            self._datasets[name, role] = open_dataset(self.settings, name, role)
        return self._datasets[name, role]

    def deadline(self) -> datetime:
        return now() + timedelta(seconds=self.settings.deadline_seconds)

    def submit(self, job: Job) -> None:
        """Once it is on record, the question is accepted. Submitting it again changes nothing."""
        if self.store.accept(job):
            self.send([job])
        elif (earlier := self.store.job(job.question.id)) and earlier.request != job.request:
            raise ConflictError(
                f"The id {job.question.id} was given to another question. Choose a new one."
            )

    def send(self, jobs: list[Job]) -> None:
        """Start accepted questions. With Redis away, the reaper does as soon as it is back."""
        for sent, job in enumerate(jobs):
            try:
                Canvas(self.app, self._with_budget(job)).start()
            except UnavailableError:
                stalled = now() - timedelta(seconds=self.settings.stall_seconds)
                with suppress(UnavailableError):
                    self.store.note_alive([left.question.id for left in jobs[sent:]], stalled)
                return

    def _with_budget(self, job: Job) -> Job:
        """A stored batch may have been given another since its questions were put on record."""
        batch = self.batches.header(job.batch_id) if job.batch_id and job.window_size else None
        return job.model_copy(update={"budget": batch.budget}) if batch else job

    def feed(self, batch_id: str | None, window_size: int | None) -> None:
        """Fill the window, if this is a stored batch."""
        if batch_id and window_size:
            self.send(self.batches.admit(batch_id, window_size, self.fleet, self.deadline()))

    def finish(self, answer: Answer) -> Answer:
        """End a question unless it has ended, and pass on its place. Gives the answer on record."""
        job = self.store.end(answer)
        if job is None:
            answer = next(iter(self.store.answers([answer.id])), answer)
        else:
            facts = {"question_id": answer.id, "status": answer.status, "route": answer.route}
            logger.info("Question %s ended: %s", answer.id, answer.status, extra=facts)
        # Whoever waits also reads the audit store, and the reaper also feeds batches.
        with suppress(UnavailableError):
            if asked := job or self.store.job(answer.id):
                self.results.keep_answer(answer, asked)
            if job and job.fleet == self.fleet:
                self.feed(job.batch_id, job.window_size)
                for tell in self.on_finish:
                    tell(job)
        return answer

    def failure(self, job: Job, cause: str) -> Answer:
        usage = usage_of(self.store.steps(job.question.id))
        return job.failure(cause, Ledger(self.store.database, job).with_unfinished(usage))


def _fleet(settings: Settings) -> str:
    if settings.broker_url is None:
        return f"embedded-{uuid.uuid4().hex[:12]}"
    address = redis_address(settings.broker_url.get_secret_value())
    return f"redis-{hashlib.sha256(address.encode()).hexdigest()[:12]}"
