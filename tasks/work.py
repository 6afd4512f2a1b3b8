"""One task's view of its question: what it may read, and the one artifact that it writes."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TypeVar, cast

from sqlchord.broker.results import part
from sqlchord.core.answers import Record
from sqlchord.core.artifacts import Artifact, Lookup
from sqlchord.core.audit.batches import Header
from sqlchord.core.audit.records import Job, Slot, Step, now
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import SettingsError, UnavailableError
from sqlchord.core.models.chat import ChatModel, chat_model
from sqlchord.core.usage import usage_of
from sqlchord.tasks.crashes import sole_runner
from sqlchord.tasks.runtime import Runtime

AnyRecord = TypeVar("AnyRecord", bound=Record)


class QuestionEnded(Exception):  # noqa: N818
    """The question has its answer, so the rest of its canvas has nothing to do."""


class Work:
    def __init__(self, runtime: Runtime, job: Job) -> None:
        self.runtime = runtime
        self.job = job
        self.question = job.question
        self._steps: dict[Slot, Step] = {}

    @cached_property
    def dataset(self) -> Dataset:
        """This worker's dataset of that name, provided that it is the one the submitter meant."""
        name = self.question.dataset
        if not self.runtime.serves(name):
            # Its other datasets are not named: whoever reads the answer may not know of them.
            raise SettingsError(
                f"The worker {self.runtime.name} has no dataset '{name}'. Add it to the workers' "
                "settings, or choose another."
            )
        dataset = self.runtime.dataset(name, self.question.role)
        if dataset.pack.version != self.job.pack_version:
            raise SettingsError(
                f"The pack of '{name}' is version {self.job.pack_version} for the submitter, and "
                f"{dataset.pack.version} for the worker {self.runtime.name}. Give both the same "
                "files, and restart workers after an edit."
            )
        if self.job.warehouse not in (None, dataset.warehouse.fingerprint):
            raise SettingsError(
                f"The submitter's database is not the one that the worker {self.runtime.name} has "
                f"for '{name}'. Start the workers with that database, or leave it unset here to "
                "use theirs."
            )
        return dataset

    @property
    def model(self) -> ChatModel | None:
        if self.job.pass_number == 1:
            return None
        if model := chat_model():
            return model
        raise SettingsError(
            f"The worker {self.runtime.name} has no model, and another has. "
            "Set SQLCHORD_MODEL alike on every worker."
        )

    def read(self, stage: str, shape: type[AnyRecord], attempt: int | None = None) -> AnyRecord:
        slot = self.job.slot(stage, attempt)
        step = self._copy_of(slot) or self.runtime.store.step(slot)
        if step is None:
            raise self._stores_differ()
        # Keys grounded in one warehouse mean other rows in another.
        if step.warehouse != self.dataset.warehouse.fingerprint:
            raise SettingsError(
                f"The workers {step.worker} and {self.runtime.name} have different databases for "
                f"'{self.question.dataset}'. Start every worker with the same one."
            )
        if shape is Lookup:
            return cast(AnyRecord, _lookup_of(step.question_id, step.artifact))
        return shape.model_validate_json(step.artifact)

    def enrol(self) -> None:
        """Put the question on record, for a submitter that keeps an audit store of its own."""
        store = self.runtime.store
        recorded = store.job(self.question.id)
        if recorded is None:
            # Its spending is added up in the batch's row.
            if self.job.batch_id:
                self.runtime.batches.open(Header.around(self.job, self.job.batch_id))
            store.accept(self.job.model_copy(update={"from_elsewhere": True}))
            recorded = store.job(self.question.id)
        # Its id is another question's, whose artifacts it must neither read nor write.
        if recorded and recorded.request != self.job.request:
            raise QuestionEnded

    def once(self, stage: str, produce: Callable[[], Record]) -> None:
        """Fill the stage's slot, unless an earlier delivery of this task already has."""
        slot = self.job.slot(stage)
        with sole_runner(self.runtime, slot):
            progress = self.runtime.store.progress(slot)
            if progress is None:
                raise self._stores_differ()
            if progress.has_answer:
                raise QuestionEnded
            if not progress.has_step:
                self._record(self._copy_of(slot) or self._make(slot, produce))

    def _make(self, slot: Slot, produce: Callable[[], Record]) -> Step:
        started = time.perf_counter()
        artifact = produce()
        return self._step(slot, artifact, time.perf_counter() - started)

    def _record(self, step: Step) -> None:
        try:
            is_first = self.runtime.store.add_step(step, self.job.batch_id)
        except UnavailableError:
            # The next try finds it there, and need not pay for it again.
            self.runtime.results.keep_step(step)
            raise
        standing = step if is_first else self.runtime.store.step(step.slot) or step
        self._steps[step.slot] = standing
        with suppress(UnavailableError):
            self.runtime.results.keep_step(standing)

    @cached_property
    def _copies(self) -> dict[str, str]:
        return self.runtime.results.steps(self.question.id)

    def _copy_of(self, slot: Slot) -> Step | None:
        if slot not in self._steps and (copy := self._copies.get(part(slot))):
            self._steps[slot] = Step.model_validate_json(copy)
        return self._steps.get(slot)

    def _step(self, slot: Slot, artifact: Record, seconds: float) -> Step:
        usage = usage_of(artifact.calls if isinstance(artifact, Artifact) else [])
        return Step(
            **slot._asdict(),
            **dict(usage),
            worker=self.runtime.name,
            pack_version=self.dataset.pack.version,
            warehouse=self.dataset.warehouse.fingerprint,
            finished_at=now(),
            seconds=round(seconds, 6),
            artifact=artifact.model_dump_json(),
        )

    def _stores_differ(self) -> SettingsError:
        return SettingsError(
            f"The worker {self.runtime.name} does not share the others' audit store. Give every "
            "worker the same SQLCHORD_AUDIT_URL or, on one machine, the same SQLCHORD_HOME."
        )


@lru_cache(maxsize=32)
def _lookup_of(question_id: str, artifact: str) -> Lookup:
    """Four of a question's tasks read it, and it holds hundreds of rows."""
    return Lookup.model_validate_json(artifact)
