"""Reading the records of a file of questions as requests."""

import math
import re
import unicodedata
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path

from dateutil import parser as dates

from sqlchord.core.answers import MAX_QUESTION_CHARACTERS, Key, Record, Request
from sqlchord.core.errors import InputError
from sqlchord.core.records.files import read_records
from sqlchord.core.records.record import EXACT_BELOW, RawRecord

YEARS = range(1900, 3000)

# Bytes that are not UTF-8 arrive as surrogates, and UTF-16 is half nulls.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_YEAR_MONTH_DAY = re.compile(r"(\d{4})\s*[年년.]\s*(\d+)\s*[月월.]\s*(\d+)\s*[日일.]?")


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
        raise InputError("The question is not UTF-8 text, or has a NUL. Save or type it as UTF-8.")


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
    return map(request_of, read_records(file, ("question",), ("id", "as_of")))


def request_of(record: RawRecord) -> Request | BadRecord:
    ref, text = None, record.fields.get("question")
    try:
        ref = read_id(record.fields.get("id"))
        if record.problem:
            raise InputError(record.problem)
        if not isinstance(text, str):
            raise InputError('There is no text under "question". Add it.')
        check_question(text)
        as_of = record.fields.get("as_of")
        day = None if _is_empty(as_of) else read_date(str(as_of))
        check_day(day)
        return Request(question=text.strip(), ref=ref, as_of=day)
    except InputError as error:
        return bad_record(f"{record.place}: {error}", text if isinstance(text, str) else "", ref)


def read_id(value: object) -> Key | None:
    if _is_empty(value):
        return None
    if _is_rounded(value):
        raise InputError(
            f"The id {value} is a long number that a spreadsheet has rounded. "
            "Format the column as text, and enter the ids again."
        )
    if type(value) is int or (isinstance(value, str) and not _NOT_TEXT.search(value)):
        return value
    if isinstance(value, float):
        # A data frame turns 7 into 7.0, and a spreadsheet takes the id 1.2 for a number.
        return int(value) if value.is_integer() else str(value)
    raise InputError("The id is neither UTF-8 text nor a number. Make it one.")


def _is_rounded(value: object) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch(r"\d[.,]\d+E\+\d\d", value))
    return isinstance(value, float) and abs(value) >= EXACT_BELOW


def _is_empty(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))


def read_date(text: str) -> date:
    """A date in any common spelling that can mean only one day."""
    given = text = unicodedata.normalize("NFKC", text).strip()
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        raise InputError(
            f"The as_of '{text[:40]}' looks like a spreadsheet's number for a day. "
            "Format the column as dates, or write it as YYYY-MM-DD."
        )
    if parts := _YEAR_MONTH_DAY.fullmatch(text):
        text = "-".join(parts.groups())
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
    raise InputError(f"The as_of '{given[:40]}' {problem}. Write it as YYYY-MM-DD.")
