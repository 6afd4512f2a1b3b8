"""What lives in the result backend: artifacts, answers, and which stages are being served."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Protocol

from sqlchord.core.answers import Answer
from sqlchord.core.audit.records import Slot, Step
from sqlchord.core.audit.trace import STAGES

# A worker that has not announced itself for this long is taken to be gone.
PRESENCE_SECONDS = 10


class Backend(Protocol):
    def keep(self, key: str, value: str, seconds: float | None = None) -> None: ...
    def fetch(self, keys: Sequence[str]) -> list[str | None]: ...


class Results:
    """A fast copy of what the audit store holds. Anything here may expire or be wiped."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def keep_step(self, step: Step) -> None:
        self._backend.keep(_step_key(step.slot), step.model_dump_json())

    def step(self, slot: Slot) -> Step | None:
        (found,) = self._backend.fetch([_step_key(slot)])
        return Step.model_validate_json(found) if found else None

    def attempts(self, question_id: str, pass_number: int, stage: str) -> Iterator[Step]:
        attempt = 1
        while step := self.step(Slot(question_id, pass_number, stage, attempt)):
            yield step
            attempt += 1

    def keep_answer(self, answer: Answer) -> None:
        self._backend.keep(f"sqlchord:{answer.id}:answer", answer.to_json())

    def answers(self, question_ids: Collection[str]) -> list[Answer]:
        found = self._backend.fetch([f"sqlchord:{asked}:answer" for asked in question_ids])
        return [Answer.model_validate_json(answer) for answer in found if answer]

    def announce(self, stages: Iterable[str], worker: str) -> None:
        for stage in stages:
            self._backend.keep(f"sqlchord:served:{stage}", worker, PRESENCE_SECONDS)

    def unserved_stages(self) -> list[str]:
        workers = self._backend.fetch([f"sqlchord:served:{stage}" for stage in STAGES])
        return [stage for stage, worker in zip(STAGES, workers, strict=True) if not worker]


def _step_key(slot: Slot) -> str:
    return "sqlchord:" + ":".join(map(str, slot))
