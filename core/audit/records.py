"""What the audit store keeps. These formats are stored: add fields, with defaults, and no more."""

import hashlib
from datetime import UTC, date, datetime
from typing import NamedTuple

from sqlchord.core.answers import Answer, Budget, Question, Reading, Record, Status, Usage

# The fleet under which `sqlchord sql` records its statements.
SQL_FLEET = "sql"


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
    owner: str | None = None
    # Whether the caller chose the question's `as_of`.
    dated: bool = False
    pack_version: str
    # The submitter's warehouse; None leaves the choice to the workers.
    warehouse: str | None = None
    batch_id: str | None = None
    position: int | None = None
    # Set in a stored batch, where each question that ends lets in the next.
    window_size: int | None = None
    budget: Budget | None = None
    # False for a batch's bad record, which is on file only for its `failed` answer.
    askable: bool = True
    # Whether its submitter keeps another audit store, and needs a copy of this one's record.
    from_elsewhere: bool = False
    # The submitter's own limit on reusing earlier work.
    cache_seconds: float | None = None
    priority: int
    deadline: datetime
    outage_seconds: float
    # The first pass runs with the model halves off, and the second with them on.
    pass_number: int = 1
    # Each reflection is one more attempt at generation and execution.
    attempt: int = 1
    # Set from `start` on, when `question` is the standalone form of these words.
    follow_up: Reading | None = None

    def slot(self, stage: str, attempt: int | None = None) -> Slot:
        # No model takes part in these two, so the second pass reuses the first's.
        pass_number = 1 if stage in ("spans", "retrieval") else self.pass_number
        reflected = stage in ("generation", "execution")
        return Slot(
            self.question.id, pass_number, stage, attempt or (self.attempt if reflected else 1)
        )

    def failure(self, cause: str, usage: Usage | None = None) -> Answer:
        answer = Answer(
            id=self.question.id,
            ref=self.question.ref,
            question=self.question.text,
            status=Status.FAILED,
            message=cause,
            usage=usage or Usage(),
        )
        return self.as_asked(answer)

    def as_asked(self, answer: Answer) -> Answer:
        """A follow-up's answer gives the words as they were typed, beside their standalone form."""
        if self.question.follows is None:
            return answer
        changes: dict[str, object] = {"follows": self.question.follows.id}
        if reading := self.follow_up:
            changes |= {"question": reading.words, "standalone": self.question.text}
            changes |= {"readings": [reading, *answer.readings]}
        return answer.model_copy(update=changes)

    @property
    def request(self) -> str:
        """A digest of what was asked. With no day named, it is the same after midnight."""
        asked = self.question.model_dump_json(exclude=None if self.dated else {"as_of"})
        return hashlib.sha256(f"{asked}{self.owner!r}".encode()).hexdigest()[:16]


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
    retried_as: str | None = None
    answer: Answer | None
    steps: list[Step]

    @property
    def is_a_question(self) -> bool:
        """Not a person's own SQL, nor a batch's bad record."""
        return self.job.askable and self.job.fleet != SQL_FLEET

    @property
    def warehouse(self) -> str | None:
        """The fingerprint of the warehouse whose keys its steps hold."""
        return self.steps[0].warehouse if self.steps else self.job.warehouse


class Batch(Record):
    """How far a batch has come."""

    id: str
    owner: str | None
    dataset: str
    role: str | None
    as_of: date
    created_at: datetime
    size: int
    # The questions that have ended, by status.
    counts: dict[Status, int]
    unfinished: int
    usage: Usage
    budget: Budget | None


class Page(Record):
    """Some of a batch's answers. `next` is the following page's `after`, or None at the end."""

    answers: list[Answer]
    next: int | None
