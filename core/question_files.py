"""Reading a file of questions: JSON lines, CSV, or one question a line."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

from dateutil import parser as dates

from sqlchord.core.answers import MAX_QUESTION_CHARACTERS, Key, Record, Request
from sqlchord.core.errors import InputError
from sqlchord.core.tabular import TableError, read_table

YEARS = range(1900, 3000)

# Bytes that are not UTF-8 arrive as surrogates, and UTF-16 is half nulls.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_CSV_HEADER = re.compile(r'(^|[,;\t|])\s*"?question"?\s*([,;\t|]|$)', re.IGNORECASE)


class BadRecord(Record):
    """A record that cannot be asked. It gets a `failed` answer, and the rest go on."""

    problem: str
    question: str = ""
    ref: Key | None = None


def check_question(text: str) -> None:
    if not text.strip():
        raise InputError("The question is empty. Write one.")
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise InputError(
            f"The question has {len(text):,} characters, and the limit is "
            f"{MAX_QUESTION_CHARACTERS:,}. Shorten it."
        )
    if _NOT_TEXT.search(text):
        raise InputError("The question is not UTF-8 text. Save or type it as UTF-8.")


def check_day(as_of: date | None) -> None:
    """A spreadsheet's empty date often arrives as the year 1 or 1899."""
    if as_of and as_of.year not in YEARS:
        raise InputError(
            f"The as_of {as_of} is not in the years {YEARS[0]} to {YEARS[-1]}. "
            "Mend it, or leave it out for today."
        )


def bad_record(problem: str, question: str = "", ref: Key | None = None) -> BadRecord:
    shown = _NOT_TEXT.sub("\ufffd", question[:MAX_QUESTION_CHARACTERS])
    return BadRecord(problem=_NOT_TEXT.sub("\ufffd", problem), question=shown, ref=ref)


def read_questions(file: Path) -> Iterator[Request | BadRecord]:
    """Each record in turn. Only `question`, `id` and `as_of` are read from it."""
    first = next((text for _, text in _lines(file)), "")
    suffix = file.suffix.lower()
    if "\0" in first:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8 CSV, JSON lines or text.")
    if first == "{" or re.match(r"\[\s*([{\"\]]|$)", first):
        raise InputError(
            f"{file} is one JSON document. Write one object a line, as jq -c '.[]' does."
        )
    if first.startswith("{") or suffix in (".jsonl", ".ndjson"):
        return (_from_json(line, text) for line, text in _lines(file))
    if suffix in (".csv", ".tsv") or _CSV_HEADER.search(first):
        return _from_table(file)
    return (_from_fields(line, {"question": text}) for line, text in _lines(file))


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    try:
        with file.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
            yield from ((n, text.strip()) for n, text in enumerate(lines, 1) if text.strip())
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Check the path.") from None


def _from_table(file: Path) -> Iterator[Request | BadRecord]:
    errors: list[TableError] = []

    def skipped() -> Iterator[BadRecord]:
        while errors:
            error = errors.pop(0)
            yield bad_record(f"Line {error.line}: {error.problem}")

    for line, fields in read_table(file, ["question"], errors.append):
        yield from skipped()
        yield _from_fields(line, fields)
    yield from skipped()


def _from_json(line: int, text: str) -> Request | BadRecord:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        problem = 'This is not a JSON object. Write it as {"question": "..."} on one line.'
        # The line is not echoed: it may hold fields that must not reach an answer.
        return bad_record(f"Line {line}: {problem}")
    fields = {re.sub(r"[\s-]+", "_", name.strip().lower()): cell for name, cell in record.items()}
    return _from_fields(line, fields)


def _from_fields(line: int, fields: Mapping[str, Any]) -> Request | BadRecord:
    ref, text = None, fields.get("question")
    try:
        ref = _ref(fields.get("id"))
        if not isinstance(text, str):
            raise InputError('There is no text under "question". Add it.')
        check_question(text)
        as_of = fields.get("as_of")
        day = None if as_of in (None, "") else read_date(str(as_of))
        check_day(day)
        return Request(question=text.strip(), ref=ref, as_of=day)
    except InputError as error:
        return bad_record(f"Line {line}: {error}", text if isinstance(text, str) else "", ref)


def _ref(value: object) -> Key | None:
    if value is None or value == "":
        return None
    if type(value) is int or (isinstance(value, str) and not _NOT_TEXT.search(value)):
        return value
    raise InputError("The id is neither UTF-8 text nor a whole number. Make it one.")


def read_date(text: str) -> date:
    """A date in any common spelling that can mean only one day."""
    text = text.strip()
    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    try:
        # A part that the text leaves out comes from the default, and so shows as a difference.
        days = {
            dates.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
            for day_first in orders
        }
    except (ValueError, ArithmeticError):
        days = set()
    if len(days) == 1 and f"{min(days).year:04}" in text:
        return min(days)
    problem = "could mean more than one day" if days else "is not a date"
    raise InputError(f"The as_of '{text[:40]}' {problem}. Write it as YYYY-MM-DD.")
