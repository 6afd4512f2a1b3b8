"""The submitter's side: sending questions, and waiting for their answers."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlchord.core.answers import Answer
from sqlchord.core.audit.records import Step
from sqlchord.core.audit.trace import STAGES
from sqlchord.core.errors import UnavailableError
from sqlchord.tasks.reaper import reap
from sqlchord.tasks.runtime import Runtime

# How often a waiting submitter looks past the result backend: at the audit store and the workers.
CHECK_SECONDS = 1.0
REPEAT_WARNING_SECONDS = 120

Result = TypeVar("Result")


class Dispatcher:
    def __init__(self, runtime: Runtime, warn: Callable[[str], None]) -> None:
        self.runtime = runtime
        self._warn = warn
        self._warned_at: dict[str, float] = {}
        self._reaped_at = time.monotonic()
        # The stages that no worker served at the last look.
        self.unserved: list[str] = []

    def patiently(self, use_store: Callable[[], Result]) -> Result:
        """Do what is safe to repeat, waiting up to `outage_seconds` for the audit store."""
        give_up = time.monotonic() + self.runtime.settings.outage_seconds
        while True:
            try:
                return use_store()
            except UnavailableError as error:
                if time.monotonic() >= give_up:
                    raise
                self._warn_seldom(f"{error} Waiting for it.")
                time.sleep(CHECK_SECONDS)

    def glance(self, question_ids: Collection[str]) -> list[Answer]:
        """The answers that the result backend has."""
        with self._riding_out():
            found = self.runtime.results.answers(question_ids)
            recorded = self.runtime.store.answers([one.id for one, _ in found]) if found else []
            known = {answer.id for answer in recorded}
            return recorded + [self._copy(*one) for one in found if one[0].id not in known]
        return []

    def check(self, question_ids: Collection[str]) -> list[Answer]:
        """The answers that the audit store has, after seeing to whatever holds them up."""
        if time.monotonic() - self._reaped_at >= CHECK_SECONDS:
            self._reaped_at = time.monotonic()
            with self._riding_out():
                self._look_for_workers()
            with self._riding_out():
                reap(self.runtime)
        with self._riding_out():
            for error in self.runtime.store.last_errors(question_ids):
                self._warn_seldom(f"A question waits to try again. {error}", topic="retry")
            return self.runtime.store.answers(question_ids)
        return []

    def _copy(self, answer: Answer, request: str) -> Answer:
        """A submitter that does not share the workers' audit store copies their record."""
        job = self.runtime.store.job(answer.id)
        if job and job.request != request:
            cause = f"The fleet has another question with the id {answer.id}. Choose a new one."
            return self.runtime.store.finish(job.failure(cause))
        for step in self.runtime.results.steps(answer.id).values():
            self.runtime.store.add_step(
                Step.model_validate_json(step), job.batch_id if job else None
            )
        return self.runtime.finish(answer)

    def _look_for_workers(self) -> None:
        if self.runtime.settings.broker_url is None:
            return
        self.unserved = self.runtime.results.unserved_stages()
        if self.unserved:
            self._warn_seldom(no_worker(self.unserved))

    @contextmanager
    def _riding_out(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            self._warn_seldom(f"{error} Waiting for it.")

    def _warn_seldom(self, warning: str, topic: str | None = None) -> None:
        moment, topic = time.monotonic(), topic or warning
        if moment - self._warned_at.get(topic, -math.inf) > REPEAT_WARNING_SECONDS:
            self._warned_at[topic] = moment
            self._warn(warning)


def no_worker(stages: list[str]) -> str:
    if len(stages) == len(STAGES):
        return "No worker is running. Start one with: sqlchord worker"
    return (
        f"No worker serves {', '.join(stages)}. "
        f"Start one with: sqlchord worker --stages {','.join(stages)}"
    )
