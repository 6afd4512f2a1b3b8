"""The submitter's side: sending questions, and waiting for their answers."""

import itertools
import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from sqlchord.core.answers import Answer
from sqlchord.core.audit.records import Job
from sqlchord.core.audit.trace import STAGES
from sqlchord.core.errors import UnavailableError
from sqlchord.tasks.canvas import Canvas
from sqlchord.tasks.reaper import reap
from sqlchord.tasks.runtime import Runtime

POLL_SECONDS = 0.01
# How often a waiting submitter looks past the result backend: at the audit store and the workers.
CHECK_SECONDS = 1.0
REPEAT_WARNING_SECONDS = 120
# With the wait for the first look at the workers, this makes 30 seconds.
NO_WORKER_SECONDS = 30 - CHECK_SECONDS


class Dispatcher:
    def __init__(self, runtime: Runtime, warn: Callable[[str], None]) -> None:
        self._runtime = runtime
        self._warn = warn
        self._warned_at: dict[str, float] = {}
        self._checked_at = time.monotonic()
        # The stages that no worker served at the last look.
        self.unserved: list[str] = []

    def submit(self, job: Job) -> None:
        """Once it is on record, the question is accepted: the reaper makes up for a lost send."""
        self._runtime.store.accept(job)
        with self._riding_out():
            Canvas(self._runtime.app, job).start()

    def poll(self, question_ids: Collection[str]) -> list[Answer]:
        """The answers that are ready, after a short wait if there are none."""
        answers: list[Answer] = []
        with self._riding_out():
            answers = [self._on_record(one) for one in self._runtime.results.answers(question_ids)]
        if time.monotonic() - self._checked_at > CHECK_SECONDS:
            self._checked_at = time.monotonic()
            with self._riding_out():
                answers = self._runtime.store.answers(question_ids) or answers
                reap(self._runtime)
            with self._riding_out():
                self._look_for_workers()
        if not answers:
            time.sleep(POLL_SECONDS)
        return answers

    def wait(self, question_id: str, timeout: float | None) -> Answer | None:
        """None after `timeout`. With none given, only a lack of workers ends the wait early."""
        since = time.monotonic()
        while not (answers := self.poll([question_id])):
            if timeout is None and not self.unserved:
                since = time.monotonic()
            if time.monotonic() - since >= (NO_WORKER_SECONDS if timeout is None else timeout):
                return None
        return answers[0]

    def run(self, jobs: Iterable[Job | Answer]) -> Iterator[Answer]:
        """Answers as they come, with a bounded number of questions in the queues at once.

        An `Answer` among the jobs is a record that needs no work, and is passed on in its turn.
        """
        waiting: set[str] = set()
        for job in jobs:
            if isinstance(job, Answer):
                yield job
                continue
            self.submit(job)
            waiting.add(job.question.id)
            yield from self._drain(waiting, self._runtime.settings.batch_window - 1)
        yield from self._drain(waiting, 0)

    def _drain(self, waiting: set[str], down_to: int) -> Iterator[Answer]:
        while len(waiting) > down_to:
            for answer in self.poll(waiting):
                waiting.remove(answer.id)
                yield answer

    def _on_record(self, answer: Answer) -> Answer:
        """A submitter that does not share the workers' audit store copies their record."""
        store = self._runtime.store
        if recorded := store.answers([answer.id]):
            return recorded[0]
        for stage, pass_number in itertools.product(("spans", *STAGES), (1, 2)):
            for step in self._runtime.results.attempts(answer.id, pass_number, stage):
                store.add_step(step)
        return store.finish(answer)

    def _look_for_workers(self) -> None:
        if self._runtime.settings.broker_url is None:
            return
        self.unserved = self._runtime.results.unserved_stages()
        if self.unserved:
            self._warn_seldom(no_worker(self.unserved))

    @contextmanager
    def _riding_out(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            self._warn_seldom(f"{error} Waiting for it.")

    def _warn_seldom(self, warning: str) -> None:
        if time.monotonic() - self._warned_at.get(warning, -math.inf) > REPEAT_WARNING_SECONDS:
            self._warned_at[warning] = time.monotonic()
            self._warn(warning)


def no_worker(stages: list[str]) -> str:
    if len(stages) == len(STAGES):
        return "No worker is running. Start one with: sqlchord worker"
    return (
        f"No worker serves {', '.join(stages)}. "
        f"Start one with: sqlchord worker --stages {','.join(stages)}"
    )
