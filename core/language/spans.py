"""A question cut into spans, once, so that stages that run side by side read it alike."""

from datetime import date
from decimal import Decimal

from sqlchord.core.answers import Key, Record


class Mention(Record):
    """Words that name an entity."""

    text: str
    table: str
    # What the question says of it, as in "Toro, the lawn mower maker".
    description: str = ""
    # The question's tokens that it takes up, description included. None if a model named it.
    tokens: tuple[int, int] | None = None


class NamedRow(Record):
    """A reference row, or a value of a plain text column, that some words name outright."""

    words: str
    table: str
    column: str
    id: Key
    label: str


class ResolvedDates(Record):
    """Words about time, resolved against the question's date. Both ends are included."""

    words: str
    meaning: str
    start: date | None = None
    end: date | None = None


class ResolvedNumber(Record):
    words: str
    value: Decimal


class Spans(Record):
    mentions: list[Mention] = []
    rows: list[NamedRow] = []
    dates: list[ResolvedDates] = []
    numbers: list[ResolvedNumber] = []
