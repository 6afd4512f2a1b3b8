"""Reading test questions with their gold SQL."""

import json
from datetime import date
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from sqlchord.core.answers import Key, Request
from sqlchord.core.errors import InputError
from sqlchord.core.guard.statements import find_dialect
from sqlchord.core.question_files import BadRecord, request_of
from sqlchord.core.records.files import read_records, rereadable
from sqlchord.core.records.record import RawRecord

Dialect = Annotated[str, AfterValidator(find_dialect)]
# A table's cell holds these as JSON.
_NESTED = ("alternatives", "entities", "lookups", "trace", "usage")


class Fields(BaseModel):
    """A record of someone's file. Unknown fields are ignored."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class NeededRows(Fields):
    table: str
    ids: list[Key]


class NeededEntity(Fields):
    table: str
    id: Key


class Case(Fields):
    id: Key
    question: str
    # None: the right thing is to decline.
    sql: str | None = None
    alternatives: list[str] = []
    dialect: Dialect | None = None
    db: str | None = None
    # None: order counts if the gold SQL sorts its result.
    ordered: bool | None = None
    as_of: date | None = None
    evidence: str | None = None
    category: str | None = None
    difficulty: str | None = None
    # None where the file does not say.
    lookups: list[NeededRows] | None = None
    entities: list[NeededEntity] = []

    @property
    def lookup_keys(self) -> list[tuple[str, Key]]:
        return [(rows.table, key) for rows in self.lookups or () for key in rows.ids]

    @property
    def entity_keys(self) -> list[tuple[str, Key]]:
        return [(entity.table, entity.id) for entity in self.entities]


Shape = TypeVar("Shape", bound=Fields)


def read_cases(file: Path) -> list[Case]:
    """Any bad record is an error, as a figure over part of a test set would mislead."""
    cases: dict[str, Case] = {}
    with rereadable(file) as source:
        for number, record in enumerate(read_records(source, ("question", "sql")), 1):
            request = request_of(record)
            if isinstance(request, BadRecord):
                raise InputError(f"{file}: {request.problem}")
            try:
                case = _case(record, request, number)
                if cases.setdefault(str(case.id), case) is not case:
                    raise InputError(f"the id {case.id} is used twice. Give each its own.")
            except InputError as error:
                raise InputError(f"{file}: {record.place}: {error}") from None
    if not cases:
        raise InputError(f"{file} holds no question. Check the path.")
    return list(cases.values())


def validated(shape: type[Shape], record: RawRecord, **settled: object) -> Shape:
    fields = {name: readable(name, value) for name, value in record.fields.items()}
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    try:
        return shape.model_validate(given | settled)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]}: {fault['msg']}. Mend it.") from None


def _case(record: RawRecord, request: Request, number: int) -> Case:
    if "sql" not in record.fields:
        raise InputError(
            'there is no "sql". Add the gold query, or null if the question has no answer.'
        )
    ref = number if request.ref is None else request.ref
    return validated(Case, record, id=ref, question=request.question, as_of=request.as_of)


def readable(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = value.strip().encode(errors="replace").decode()
    try:
        return json.loads(text) if name in _NESTED else text
    except ValueError:
        return text
