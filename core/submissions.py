"""A question as another system sends it, over HTTP or through its own Celery."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator

from sqlchord.core.answers import MAX_QUESTION_CHARACTERS, Key, Request, RouteChoice
from sqlchord.core.errors import InputError
from sqlchord.core.question_files import YEARS, check_question, read_date

MAX_NAME_CHARACTERS = 200
MAX_PINS = 20


def _question(text: str) -> str:
    try:
        check_question(text)
    except InputError as error:
        raise ValueError(error) from None
    return text


def _day(value: object) -> date:
    # Left to itself, pydantic reads a number as seconds since 1970.
    try:
        day = read_date(str(value)[:MAX_NAME_CHARACTERS].encode(errors="replace").decode())
    except InputError as error:
        raise ValueError(error) from None
    # Such as 0001-01-01, which some languages send for a date that was never set.
    if day.year not in YEARS:
        raise ValueError(f"Give a day from {YEARS[0]} to {YEARS[-1]}, or leave it out for today.")
    return day


def _key(value: object) -> Key:
    is_text = isinstance(value, str) and value.isprintable()
    if not (is_text or type(value) is int) or len(str(value)) > MAX_NAME_CHARACTERS:
        raise ValueError(
            f"Give a whole number, or printable text of at most {MAX_NAME_CHARACTERS} characters."
        )
    return value if isinstance(value, int) else str(value)


Day = Annotated[date, BeforeValidator(_day)]
GivenKey = Annotated[Key, PlainValidator(_key, json_schema_input_type=Key)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARACTERS)]


class Sent(BaseModel):
    # A misspelt `as_of` that went unnoticed would give the answer for another day.
    model_config = ConfigDict(frozen=True, extra="forbid")

    as_of: Day | None = Field(None, description="The day that 'today' means; today by default.")


class Terms(Sent):
    """What the questions of one call share."""

    dataset: Name | None = None
    role: Name | None = None
    route: RouteChoice = "auto"


class SentQuestion(Sent):
    question: Annotated[str, AfterValidator(_question)] = Field(
        description=f"At most {MAX_QUESTION_CHARACTERS:,} characters."
    )
    id: GivenKey | None = Field(None, description="Your own id. It comes back as `ref`.")
    pins: list[GivenKey] = Field(
        [], max_length=MAX_PINS, description="Ids from an earlier answer's `choices`."
    )

    def request(self) -> Request:
        return Request(question=self.question, ref=self.id, as_of=self.as_of, pins=tuple(self.pins))


class Submission(Terms, SentQuestion):
    """One question, with its terms."""

    follow_up: Name | None = Field(
        None,
        description="An earlier answer's id. Its dataset, role, `as_of` and pins carry over.",
    )

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"question": "BRWK revenue last year", "as_of": "2026-07-01"}]
        }
    )


def explain(fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors as a sentence that names the field."""
    place = ".".join(map(str, fault["loc"]))[:MAX_NAME_CHARACTERS]
    if fault["type"] == "extra_forbidden":
        return f"There is no field {place}. Mend or remove it."
    return f"{place}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
