"""What a system made of a question: a line of a predictions file, or one of our own answers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pydantic import AliasChoices, Field

from sqlchord.core.answers import Key, Status, Usage
from sqlchord.core.errors import InputError
from sqlchord.core.guard.parse import MAX_SQL_CHARACTERS
from sqlchord.core.models.replies import ReplyError, fenced_blocks, without_thinking
from sqlchord.core.models.sql_text import bare_sql
from sqlchord.core.question_files import read_id
from sqlchord.core.records.files import read_records, rereadable
from sqlchord.core.records.record import RawRecord
from sqlchord.core.scoring.cases import Case, Dialect, Fields, NeededEntity, readable, validated

# Only the first SELECT is tried, which keeps the search linear.
_READS_A_TABLE = re.compile(r"\A(?>.*?\b(?:SELECT|select)\b).*\b(?:FROM|from)\b", re.DOTALL)
_KEYWORD = re.compile(r"\b(?:SELECT|FROM|WHERE)\b|\w\(\*\)")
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


class _Effort(Fields):
    """What a prediction took. It has no bearing on whether its SQL is right."""

    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)
    usage: Usage | None = None


class Prediction(_Effort):
    id: Key
    system: str | None = None
    sql: str | None = None
    # A model's raw reply, in place of `sql`.
    output: str | None = None
    dialect: Dialect | None = None
    # These come with our own answers, whose SQL is in the warehouse's dialect.
    status: Status | None = None
    route: str | None = None
    message: str | None = None
    truncated: bool = False
    trace: Trace | None = None
    # Why its record cannot be used.
    fault: str | None = None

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
        # EHRSQL, and files that went through a table, spell out a null.
        if self.sql and not self.sql.startswith("```") and self.sql.lower() != "null":
            return self.sql
        return _sql_in(without_thinking(self.sql or self.output or ""), dialect)


def read_predictions(file: Path, cases: Sequence[Case]) -> tuple[list[Prediction], list[str]]:
    """The predictions, and what is wrong with each record or figure that is passed over.

    A broken record can only lower the figures, so it does not stop the rest from being scored.
    """
    ids = {case.question: case.id for case in cases}
    predictions, unread, dropped = [], [], []
    with rereadable(file) as source:
        for record in read_records(source, ("id",)):
            try:
                ref = _question_id(record, ids)
            except InputError as error:
                unread.append(f"{file}: {record.place}: {error}")
                continue
            unusable = dict(_unusable_effort(record))
            predictions.append(_prediction(record, ref, unusable))
            dropped += [f"a figure in {file}: {record.place}: {why}" for why in unusable.values()]
    if all(prediction.fault for prediction in predictions):
        faults = [*unread, *(f"{file}: {prediction.fault}" for prediction in predictions)]
        raise InputError(faults[0] if faults else f"{file} holds no prediction. Check the path.")
    known = {str(case.id) for case in cases}
    if not any(str(prediction.id) in known for prediction in predictions):
        raise InputError(
            f"No id in {file} is a question's: its first is {predictions[0].id}, and the first "
            f"question's is {cases[0].id}. Check that the two files belong together."
        )
    return predictions, unread + dropped


def _is_answer(record: RawRecord) -> bool:
    """Whether we wrote it. Its `id` is then ours, and `ref` is the question's."""
    return {"ref", "status"} <= record.fields.keys()


def _question_id(record: RawRecord, ids: dict[str, Key]) -> Key:
    if record.problem:
        raise InputError(record.problem)
    fields = record.fields
    ref = read_id(fields.get("ref" if _is_answer(record) else "id"))
    if ref is None:
        ref = ids.get(str(fields.get("question")).strip(), read_id(fields.get("id")))
    if ref is None:
        raise InputError('there is no "id". Add the id of the question that it answers.')
    return ref


def _unusable_effort(record: RawRecord) -> Iterator[tuple[str, InputError]]:
    """Such as the NaN that a data frame writes for a time that was not taken."""
    for name in _Effort.model_fields:
        try:
            validated(_Effort, RawRecord(record.place, {name: record.fields.get(name)}))
        except InputError as error:
            yield name, error


def _prediction(record: RawRecord, ref: Key, left_out: Iterable[str]) -> Prediction:
    # Another system's `status` or `trace` means something else.
    foreign = () if _is_answer(record) else ("status", "trace")
    ignored = dict.fromkeys([*foreign, *left_out])
    try:
        if not {"sql", "output", "status"} & record.fields.keys():
            raise InputError('there is no "sql" or "output". Add one; null declines the question.')
        return validated(Prediction, record, id=ref, fault=None, **ignored)
    except InputError as error:
        system = readable("system", str(record.fields.get("system") or "")) or None
        return Prediction(id=ref, system=system, fault=f"{record.place}: {error}")


def _sql_in(reply: str, dialect: str) -> str | None:
    if len(reply) > MAX_SQL_CHARACTERS:
        # The guard refuses it at once, and names the limit.
        return reply
    try:
        return bare_sql(reply, dialect)
    except ReplyError:
        first, *rest = _BLANK_LINE.split(reply, maxsplit=1)
    if rest and not _READS_A_TABLE.search(rest[0]):
        # A query, and then its explanation.
        return _sql_in(first, dialect)
    # Several queries, or a botched one, are no refusal. The guard will say what is wrong.
    text = "\n".join(fenced_blocks(reply)) or reply
    return text if _READS_A_TABLE.search(text) or _KEYWORD.search(text) else None
