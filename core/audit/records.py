"""What the audit store keeps. These formats are stored: add fields, with defaults, and no more."""

from datetime import UTC, datetime
from typing import NamedTuple

from sqlchord.core.answers import Answer, Question, Record


def now() -> datetime:
    return datetime.now(UTC)


class Slot(NamedTuple):
    """The place of one artifact. It is written once."""

    question_id: str
    pass_number: int
    stage: str
    attempt: int


class Job(Record):
    """An accepted question as messages carry it: names and digests, and never a credential."""

    question: Question
    # Whose queues it belongs in. Only that fleet submits it again.
    fleet: str
    pack_version: str
    # The submitter's warehouse; None leaves the choice to the workers.
    warehouse: str | None = None
    batch_id: str | None = None
    position: int | None = None
    priority: int
    deadline: datetime
    outage_seconds: float
    # The first pass runs with the model halves off, and the second with them on.
    pass_number: int = 1
    # Each reflection is one more attempt at generation and execution.
    attempt: int = 1

    def slot(self, stage: str, attempt: int | None = None) -> Slot:
        # No model takes part in these two, so the second pass reuses the first's.
        pass_number = 1 if stage in ("spans", "retrieval") else self.pass_number
        reflected = stage in ("generation", "execution")
        return Slot(
            self.question.id, pass_number, stage, attempt or (self.attempt if reflected else 1)
        )


class Step(Record):
    """An artifact, with who made it, from what, and at what cost."""

    question_id: str
    pass_number: int
    stage: str
    attempt: int
    worker: str
    pack_version: str
    warehouse: str
    finished_at: datetime
    seconds: float
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    # JSON, with every prompt and reply under `calls`.
    artifact: str

    @property
    def slot(self) -> Slot:
        return Slot(self.question_id, self.pass_number, self.stage, self.attempt)


class Entry(Record):
    """All that is on record about one question."""

    job: Job
    accepted_at: datetime
    finished_at: datetime | None
    submissions: int
    last_error: str | None
    answer: Answer | None
    steps: list[Step]
