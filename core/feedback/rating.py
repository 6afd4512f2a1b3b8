"""Taking a caller's rating of an answer."""

from collections.abc import Callable, Iterator
from typing import get_args

from sqlchord.core.answers import Answer
from sqlchord.core.artifacts import Artifact
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import Entry
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import InputError, QueryError, RefusalError
from sqlchord.core.feedback.store import MAX_COMMENT_CHARACTERS, Feedback, Rating, Ratings
from sqlchord.core.guard.check import check_query
from sqlchord.core.spending.precedents import forget_answer
from sqlchord.core.stages.execution import complete_query


def rate(
    database: Database,
    entry: Entry,
    rating: Rating,
    sql: str | None,
    comment: str | None,
    dataset: Callable[[], Dataset],
) -> Feedback:
    """A correction is checked and kept, but not run. Only it needs `dataset`."""
    answer = answer_of(entry)
    if rating not in get_args(Rating):
        raise InputError(f"A rating is good or bad, not {str(rating)[:40]!r}.")
    if len(comment or "") > MAX_COMMENT_CHARACTERS:
        raise InputError(f"A comment has at most {MAX_COMMENT_CHARACTERS:,} characters. Cut it.")
    if not all(map(_is_storable, (sql or "", comment or ""))):
        raise InputError("The text holds a NUL or bytes that are not UTF-8. Take them out.")
    if sql is not None:
        if rating == "good":
            raise InputError("A good answer needs no correction. Rate it bad, or give no SQL.")
        _check_correction(sql, entry, dataset())
    if rating == "bad":
        forget_answer(database, {answer.id, *_reused_from(entry)})
    return Ratings(database).add(answer.id, rating, sql, comment)


def answer_of(entry: Entry) -> Answer:
    asked = entry.job.question.id
    if not entry.is_a_question:
        raise InputError(f"{asked} is not the answer to a question. Give the id of one that is.")
    if entry.answer is None:
        raise InputError(f"The question {asked} has no answer yet. Wait for it.")
    return entry.answer


def _check_correction(sql: str, entry: Entry, dataset: Dataset) -> None:
    try:
        query = complete_query(sql, entry.job.question, dataset)
        check_query(query, dataset.entitlement, dataset.warehouse.dialect)
    except (RefusalError, QueryError) as error:
        raise InputError(f"The corrected SQL was not taken. {error}") from None


def _reused_from(entry: Entry) -> Iterator[str]:
    for step in entry.steps:
        calls = Artifact.model_validate_json(step.artifact).calls
        yield from (call.reused_from for call in calls if call.reused_from)


def _is_storable(text: str) -> bool:
    return "\0" not in text and text.encode(errors="replace").decode() == text
