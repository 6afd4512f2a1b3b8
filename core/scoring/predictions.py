"""What a system made of a question: a line of a predictions file, or one of our own answers."""

import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import AliasChoices, Field

from sqlchord.core.answers import Key, Status, Usage
from sqlchord.core.errors import InputError
from sqlchord.core.models.replies import ReplyError, without_thinking
from sqlchord.core.models.sql_text import bare_sql
from sqlchord.core.question_files import read_id
from sqlchord.core.records.files import read_records, rereadable
from sqlchord.core.records.record import RawRecord
from sqlchord.core.scoring.cases import Case, Dialect, Fields, NeededEntity, validated

_READS_A_TABLE = re.compile(r"\b(?:SELECT|select)\b.*\b(?:FROM|from)\b", re.DOTALL)
_BLANK_LINE = re.compile(r"(?<=;)[ \t]*\n\s*\n")


class _Found(Fields):
    rows: list[NeededEntity] = Field([], validation_alias=AliasChoices("candidates", "links"))

    def holds(self, keys: list[tuple[str, Key]]) -> bool:
        found = {(row.table, str(row.id)) for row in self.rows}
        return all((table, str(key)) in found for table, key in keys)


class _Step(Fields):
    seconds: float = 0


class Trace(Fields):
    lookup: _Found | None = None
    entities: _Found | None = None
    steps: list[_Step] = []


class Prediction(Fields):
    id: Key
    system: str | None = None
    sql: str | None = None
    # A model's raw reply, in place of `sql`.
    output: str | None = None
    dialect: Dialect | None = None
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)
    usage: Usage | None = None
    # These come with our own answers, whose SQL is in the warehouse's dialect.
    status: Status | None = None
    route: str | None = None
    message: str | None = None
    truncated: bool = False
    trace: Trace | None = None

    @property
    def latency(self) -> float | None:
        """For our answers, the time in the stages. The wait for a turn in a batch is left out."""
        if self.seconds is None and self.trace:
            return sum(step.seconds for step in self.trace.steps)
        return self.seconds

    def statement(self, dialect: str, max_rows: int) -> str | None:
        """The SQL to score, or None if the system gave none."""
        if self.status and self.sql and not self.truncated:
            # The guard added this, and it cut nothing.
            return self.sql.removesuffix(f" LIMIT {max_rows + 1}")
        if self.sql and not self.sql.startswith("```"):
            return self.sql
        return _sql_in(without_thinking(self.sql or self.output or ""), dialect)


def read_predictions(file: Path, cases: Sequence[Case]) -> list[Prediction]:
    ids = {case.question: case.id for case in cases}
    with rereadable(file) as source:
        predictions = [_prediction(record, ids, file) for record in read_records(source, ("id",))]
    if not predictions:
        raise InputError(f"{file} holds no prediction. Check the path.")
    known = {str(case.id) for case in cases}
    if not any(str(prediction.id) in known for prediction in predictions):
        raise InputError(
            f"No id in {file} is a question's: its first is {predictions[0].id}, and the first "
            f"question's is {cases[0].id}. Check that the two files belong together."
        )
    return predictions


def _prediction(record: RawRecord, ids: dict[str, Key], file: Path) -> Prediction:
    fields = record.fields
    try:
        if record.problem:
            raise InputError(record.problem)
        if not {"sql", "output", "status"} & fields.keys():
            raise InputError('there is no "sql" or "output". Add one; null is a refusal to answer.')
        # In an answer, `id` is ours and `ref` is the question's.
        is_answer = {"ref", "status"} <= fields.keys()
        ref = read_id(fields.get("ref" if is_answer else "id"))
        if ref is None:
            ref = ids.get(str(fields.get("question")).strip(), read_id(fields.get("id")))
        if ref is None:
            raise InputError('there is no "id". Add the id of the question that it answers.')
    except InputError as error:
        raise InputError(f"{file}: {record.place}: {error}") from None
    # Another system's `status` or `trace` means something else.
    foreign = {} if is_answer else {"status": None, "trace": None}
    return validated(Prediction, record, file, id=ref, **foreign)


def _sql_in(reply: str, dialect: str) -> str | None:
    try:
        return bare_sql(reply, dialect)
    except ReplyError:
        first, *rest = _BLANK_LINE.split(reply, maxsplit=1)
    if rest and not _READS_A_TABLE.search(rest[0]):
        # A query, and then its explanation.
        return _sql_in(first, dialect)
    # Several queries are no refusal, and the guard will say what is wrong with them.
    return reply if _READS_A_TABLE.search(reply) else None
