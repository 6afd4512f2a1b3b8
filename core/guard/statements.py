"""A person's own SQL, from a file's line to an answer."""

import os
import secrets
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from sqlglot import Dialects

from sqlchord.core.answers import Answer, Key, Question, Status
from sqlchord.core.artifacts import Execution, Grounding, Verdict
from sqlchord.core.audit.records import SQL_FLEET, Job, Slot, Step, now
from sqlchord.core.audit.store import AuditStore
from sqlchord.core.dataset import Dataset
from sqlchord.core.entitlements.entitlement import Entitlement
from sqlchord.core.errors import InputError, RefusalError, SqlchordError
from sqlchord.core.guard.check import check_query
from sqlchord.core.guard.parse import MAX_SQL_CHARACTERS, parse_query, too_deep
from sqlchord.core.guard.run import GuardedRows, run_guarded
from sqlchord.core.guard.text import check_text
from sqlchord.core.insight.describe import describe
from sqlchord.core.proof.prove import read_sql
from sqlchord.core.question_files import read_id
from sqlchord.core.records.files import read_records, rereadable
from sqlchord.core.records.record import RawRecord

_DIALECTS = {dialect.value: dialect.value for dialect in Dialects if dialect.value} | {
    "postgresql": "postgres"
}
# If this process dies, the audit store fails the statement this long after its time limit.
_GRACE = timedelta(minutes=10)
_TOLD = ("sql", "columns", "rows", "truncated", "readings", "summary", "chart")


@dataclass(frozen=True)
class Statement:
    sql: str
    dialect: str | None = None
    ref: Key | None = None
    # Why its line of the file could not be read.
    problem: str | None = None


def find_dialect(name: str) -> str:
    if (dialect := _DIALECTS.get(name.strip().lower())) is None:
        raise InputError(
            f"There is no dialect {name[:40]!r}. Use sqlite, postgres, duckdb or snowflake."
        )
    return dialect


def read_statements(file: Path, dialect: str | None) -> Iterator[Statement]:
    """Each `{id, sql, dialect}` record of `file`. `dialect` is for those that name none."""
    with rereadable(file) as source:
        for record in read_records(source, ("sql",), ("id", "dialect")):
            yield _statement_of(record, dialect)


def check_statement(statement: Statement, entitlement: Entitlement, dialect: str) -> Answer | None:
    """The refusal of `statement`, if any. `dialect` is for one that names none."""
    dialect = statement.dialect or dialect
    try:
        if statement.problem:
            raise RefusalError("syntax", statement.problem)
        check_text(check_query(statement.sql, entitlement, dialect).query, dialect)
    except RecursionError:
        return blank_answer(statement, Status.REFUSED, str(too_deep()))
    except RefusalError as refusal:
        return blank_answer(statement, Status.REFUSED, str(refusal))
    return None


def run_statement(statement: Statement, dataset: Dataset, name: str, store: AuditStore) -> Answer:
    """Run `statement` on the dataset called `name`. It is on record before it runs."""
    answer = blank_answer(statement, Status.FAILED, statement.problem)
    if statement.problem:
        return answer
    store.accept(_job(answer, dataset, name))
    started = time.perf_counter()
    try:
        rows = run_guarded(statement.sql, dataset, tag=answer.id, dialect=statement.dialect)
        execution = _described(rows, statement, dataset)
        outcome = {name: getattr(execution, name) for name in _TOLD} | {"status": Status.ANSWERED}
    except SqlchordError as error:
        status = Status.REFUSED if isinstance(error, RefusalError) else Status.FAILED
        execution = Execution(verdict=Verdict(status=status, message=_printable(str(error))))
        outcome = {"status": status, "message": _printable(str(error))}
    store.add_step(_step(answer.id, execution, dataset, time.perf_counter() - started))
    return store.finish(answer.model_copy(update=outcome))


def _described(rows: GuardedRows, statement: Statement, dataset: Dataset) -> Execution:
    # The rows stand even where the pack's reference tables cannot be read.
    with suppress(SqlchordError):
        query = parse_query(statement.sql, statement.dialect or dataset.warehouse.dialect)
        return describe(rows, query, read_sql(query, dataset), dataset, Grounding())
    return Execution(**vars(rows))


def _step(question_id: str, execution: Execution, dataset: Dataset, seconds: float) -> Step:
    return Step(
        **Slot(question_id, 1, "execution", 1)._asdict(),
        worker=f"{os.getpid()}@{socket.gethostname()}",
        pack_version=dataset.pack.version,
        warehouse=dataset.warehouse.fingerprint,
        finished_at=now(),
        seconds=round(seconds, 6),
        artifact=execution.model_dump_json(),
    )


def blank_answer(statement: Statement, status: Status, message: str | None = None) -> Answer:
    return Answer(
        id=secrets.token_hex(8),
        ref=statement.ref,
        question=_printable(statement.sql[:MAX_SQL_CHARACTERS]),
        status=status,
        message=message and _printable(message),
    )


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _job(answer: Answer, dataset: Dataset, name: str) -> Job:
    return Job(
        question=Question(
            id=answer.id,
            text=answer.question,
            as_of=date.today(),
            dataset=name,
            ref=answer.ref,
            role=dataset.role,
        ),
        # No worker serves this fleet, so none will take the SQL for a question.
        fleet=SQL_FLEET,
        pack_version=dataset.pack.version,
        warehouse=dataset.warehouse.fingerprint,
        priority=0,
        deadline=now() + timedelta(seconds=dataset.pack.policy.timeout_seconds) + _GRACE,
        outage_seconds=0,
    )


def _statement_of(record: RawRecord, dialect: str | None) -> Statement:
    ref, sql, named = None, record.fields.get("sql"), record.fields.get("dialect")
    try:
        ref = read_id(record.fields.get("id"))
        if record.problem or not isinstance(sql, str):
            raise InputError(record.problem or 'There is no text under "sql". Add it.')
        return Statement(sql, find_dialect(str(named)) if named else dialect, ref)
    except InputError as error:
        text = sql if isinstance(sql, str) else ""
        return Statement(text, ref=ref, problem=f"{record.place}: {error}")
