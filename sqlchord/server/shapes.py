"""The bodies and parameters of the API, with their limits."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from fastapi import Header, Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sqlchord.core.answers import Answer, Budget, Status, Usage
from sqlchord.core.audit.records import Batch
from sqlchord.core.feedback.store import MAX_COMMENT_CHARACTERS, Rating
from sqlchord.core.submissions import SentQuestion, Terms

MAX_BODY_BYTES = 5_000_000
MAX_BATCH_QUESTIONS = 10_000
MAX_PAGE_ANSWERS = 500
MAX_WAIT_SECONDS = 60

Wait = Annotated[
    float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait for the answer.")
]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Sent again with the same body, it queues nothing new.",
    ),
]


def is_id(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text))


def _spelt_out(question: object) -> object:
    if not isinstance(question, str | dict):
        raise ValueError('Give text, or an object such as {"question": "..."}.')
    return {"question": question} if isinstance(question, str) else question


class BatchBudget(Budget):
    # A misspelt limit would be no limit.
    model_config = ConfigDict(extra="forbid")


class BatchSubmission(Terms):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"questions": ["top 5 banks by market cap", {"id": 7, "question": "QLFS eps 2025"}]}
            ]
        }
    )

    questions: list[
        Annotated[
            SentQuestion, BeforeValidator(_spelt_out, json_schema_input_type=str | SentQuestion)
        ]
    ] = Field(min_length=1, max_length=MAX_BATCH_QUESTIONS, fail_fast=True)
    budget: BatchBudget | None = None


class SentFeedback(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"rating": "good"}]})

    rating: Rating
    sql: str | None = Field(None, description="With `bad`: the query that should have run.")
    comment: str | None = Field(None, max_length=MAX_COMMENT_CHARACTERS)


class Pending(BaseModel):
    """A question that is accepted, and has no answer yet."""

    id: str
    status: Literal["pending"] = "pending"


class BatchProgress(BaseModel):
    id: str
    dataset: str
    created_at: datetime
    size: int
    unfinished: int
    counts: dict[Status, int]
    usage: Usage
    budget: Budget | None

    @classmethod
    def of(cls, batch: Batch) -> Self:
        return cls.model_validate(batch, from_attributes=True)


class AnswerPage(BaseModel):
    answers: list[Answer]
    next: int | None = Field(description="The `after` of the next call; null at the batch's end.")


class Access(BaseModel):
    datasets: list[str]
    default: str | None
    role: str | None


class Problem(BaseModel):
    detail: str = Field(description="The cause, and the remedy.")


_MEANINGS = {
    401: "The API key is missing or unknown.",
    403: "The key does not allow it.",
    404: "You have nothing with this id.",
    409: "The Idempotency-Key was used for another request.",
    413: f"The body is over {MAX_BODY_BYTES:,} bytes.",
    422: "A field or parameter is wrong.",
    429: "The queue is full. Nothing was accepted.",
    503: "Something that the server needs is away.",
}


def problems(*codes: int) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": Problem, "description": _MEANINGS[code]} for code in codes}
