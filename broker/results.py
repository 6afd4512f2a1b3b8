"""What lives in the result backend: artifacts, answers, and the state of the queues."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from sqlchord.core.answers import Answer
from sqlchord.core.audit.records import Job, Slot, Step
from sqlchord.core.audit.trace import STAGES

# A worker that has not announced itself for this long is taken to be gone.
PRESENCE_SECONDS = 10
# How long a finished question stays. A submitter that misses it reads the audit store.
LINGER_SECONDS = 10
# For a submitter that has another audit store, and must copy the record.
HANDOVER_SECONDS = 60


class Backend(Protocol):
    def keep(self, key: str, value: str, seconds: float | None = None) -> None: ...
    def fetch(self, keys: Sequence[str]) -> list[str | None]: ...
    def keep_part(self, key: str, part: str, value: str) -> None: ...
    def fetch_parts(self, key: str) -> dict[str, str]: ...
    def let_go(self, key: str, seconds: float) -> None: ...
    def queue_depths(self) -> dict[str, int]: ...


class Results:
    """A fast copy of what the audit store holds. Anything here may expire or be wiped."""

    def __init__(self, backend: Backend, prefix: str = "sqlchord") -> None:
        self._backend = backend
        self._prefix = prefix

    def keep_step(self, step: Step) -> None:
        self._backend.keep_part(
            self._steps_key(step.question_id), part(step.slot), step.model_dump_json()
        )

    def steps(self, question_id: str) -> dict[str, str]:
        """Each step as JSON, under the `part` of its slot."""
        return self._backend.fetch_parts(self._steps_key(question_id))

    def keep_answer(self, answer: Answer, job: Job) -> None:
        seconds = HANDOVER_SECONDS if job.from_elsewhere else LINGER_SECONDS
        self._backend.keep(
            self._answer_key(answer.id), f"{job.request} {answer.to_json()}", seconds
        )
        self._backend.let_go(self._steps_key(answer.id), seconds)

    def answers(self, question_ids: Collection[str]) -> list[tuple[Answer, str]]:
        """Each with the digest of the request that it answers, since callers may choose ids."""
        found = self._backend.fetch([self._answer_key(asked) for asked in question_ids])
        pairs = (text.split(" ", 1) for text in found if text)
        return [(Answer.model_validate_json(answer), request) for request, answer in pairs]

    def announce(self, stages: Iterable[str], worker: str) -> None:
        for stage in stages:
            self._backend.keep(f"sqlchord:served:{stage}", worker, PRESENCE_SECONDS)

    def unserved_stages(self) -> list[str]:
        workers = self._backend.fetch([f"sqlchord:served:{stage}" for stage in STAGES])
        return [stage for stage, worker in zip(STAGES, workers, strict=True) if not worker]

    def queue_depths(self) -> dict[str, int]:
        """The messages that no worker has taken yet."""
        return self._backend.queue_depths()

    def _answer_key(self, question_id: str) -> str:
        return f"{self._prefix}:{question_id}:answer"

    def _steps_key(self, question_id: str) -> str:
        return f"{self._prefix}:{question_id}:steps"


def part(slot: Slot) -> str:
    return f"{slot.pass_number}:{slot.stage}:{slot.attempt}"
