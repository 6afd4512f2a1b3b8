"""What a process holds for one set of settings: its Celery app, its stores and its datasets."""

import hashlib
import os
import socket
import uuid

from sqlchord.broker.app import App, redis_address
from sqlchord.broker.results import Results
from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer, Status
from sqlchord.core.audit.records import Job
from sqlchord.core.audit.store import AuditStore
from sqlchord.core.audit.trace import usage_of
from sqlchord.core.dataset import Dataset
from sqlchord.core.datasets import open_dataset


class Runtime:
    def __init__(self, settings: Settings, app: App) -> None:
        self.settings = settings
        self.app = app
        self.store = AuditStore(settings)
        self.results = Results(app.backend)
        self.fleet = _fleet(settings)
        self.name = f"{os.getpid()}@{socket.gethostname()}"
        self._datasets: dict[tuple[str, str | None], Dataset] = {}

    def dataset(self, name: str, role: str | None) -> Dataset:
        """Fixed at first use, so that an edit of the pack cannot split a question in two."""
        if (name, role) not in self._datasets:
            self._datasets[name, role] = open_dataset(self.settings, name, role)
        return self._datasets[name, role]

    def finish(self, answer: Answer) -> None:
        """End a question, unless it has ended already, and tell whoever waits for it."""
        self.results.keep_answer(self.store.finish(answer))

    def failure(self, job: Job, cause: str) -> Answer:
        question = job.question
        return Answer(
            id=question.id,
            ref=question.ref,
            question=question.text,
            status=Status.FAILED,
            message=cause,
            usage=usage_of(self.store.steps(question.id)),
        )


def _fleet(settings: Settings) -> str:
    if settings.broker_url is None:
        return f"embedded-{uuid.uuid4().hex[:12]}"
    address = redis_address(settings.broker_url.get_secret_value())
    return f"redis-{hashlib.sha256(address.encode()).hexdigest()[:12]}"
