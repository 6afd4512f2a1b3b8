"""`semantics.yaml`: what the planner knows of a warehouse, and reusable CTEs."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from sqlchord.core.packs.files import PackModel, Sql

MeasureUnit = Literal["money", "price", "quantity", "percent", "ratio"]


class Concept(PackModel):
    """An entry that takes its `name` from its key in the file, and its `table` from its owner."""

    name: str
    table: str

    def __hash__(self) -> int:
        return hash((self.table, self.name))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and hash(other) == hash(self)

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")

    @model_validator(mode="before")
    @classmethod
    def _name_parts(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        return entry | {
            field: _named(entry[field], entry.get("table"))
            for field in ("dimensions", "conditions", "series", "measures", "roles", "kinds")
            if isinstance(entry.get(field), dict)
        }


def _named(entries: dict[str, Any], table: str | None) -> dict[str, Any]:
    return {
        name: entry | {"name": name, "table": table or name} if isinstance(entry, dict) else entry
        for name, entry in entries.items()
    }


class Reached(Concept):
    """Something at the end of a path of foreign keys, each written `table.column`."""

    path: list[str] = []
    # Narrows the rows along the path. Its columns carry their tables' names.
    where: Sql | None = None


class Dimension(Reached):
    """Something to filter, group or show by: the reference table at the path's end, or a column."""

    words: list[str] = []
    column: str | None = None
    # An opaque column can be shown, but its order means nothing: dates written as "3 May 2020".
    type: Literal["text", "number", "year", "date", "opaque"] = "text"
    # Words that point to this dimension, as "incorporated" does in "incorporated in Ireland".
    cues: list[str] = []
    # Its rows are read only beside one of its cues.
    cued: bool = False
    # If given, the only rows that questions may name.
    rows: list[str] = []
    # Holds for rows that have no value but are known to have none of the others.
    elsewhere: Sql | None = None
    # The only kind of event that has it, and whether its rows name such events, as "Series A" does.
    kind: str | None = None
    noun: bool = False


class Condition(Concept):
    """A fixed condition that has a name, such as "undisclosed"."""

    words: list[str] = Field(min_length=1)
    sql: Sql


class Items(PackModel):
    """Where a series keeps one row for each line item."""

    # The foreign keys from that table to the series, and to the reference table of items.
    path: str
    item: str
    value: str
    # For items that no measure declares: the foreign key to their unit, and when they are money.
    unit: str | None = None
    is_money: Sql | None = None


class Fiscal(PackModel):
    year: str
    quarter: str
    end_date: str
    annual: Sql
    quarterly: Sql
    latest: Sql


class Variants(PackModel):
    """How a code picks one of a subject's several series, as a ticker picks a share class."""

    # As `table.column`, along the series' path.
    code: str
    # Takes the place of the series' own `where`.
    where: Sql


class Series(Reached):
    """A subject's figures over time: by fiscal period, or by date."""

    fiscal: Fiscal | None = None
    date: str | None = None
    every: Literal["day", "month"] = "day"
    # The column that holds each row's currency; without one, it is the default currency.
    currency: str | None = None
    items: Items | None = None
    variants: Variants | None = None

    @model_validator(mode="after")
    def _has_one_calendar(self) -> Self:
        if (self.fiscal is None) == (self.date is None):
            raise ValueError("a series needs either `fiscal` or `date`; give exactly one")
        return self


class Measure(Concept):
    words: list[str] = []
    unit: MeasureUnit | None
    # What one stored unit is worth: 1000000 for figures kept in millions.
    scale: int = Field(default=1, gt=0)
    series: str | None = None
    # What it is: a column, a line item's label, a formula over other measures, or the percent
    # change of another measure over a period.
    column: str | None = None
    item: str | None = None
    formula: Sql | None = None
    change_of: str | None = None
    # Or one unit of its series' currency, whose worth in another is an exchange rate.
    one: bool = False
    # A condition over other measures, without which the formula means nothing.
    only_if: Sql | None = None
    # It accrues over time, so that periods add up. A balance or a price does not.
    flow: bool = False
    # How a period is summed up when the question does not say.
    over_time: Literal["max", "min", "sum"] | None = None
    # Words that go with it and add nothing, as "spend" does with research.
    verbs: list[str] = []
    # Words for its being above or below zero.
    positive: list[str] = []
    negative: list[str] = []
    # Words for a gain or a loss of it in money, such as "added".
    rises: list[str] = []
    falls: list[str] = []
    # Words for ranking by it, such as "most valuable".
    most: list[str] = []
    least: list[str] = []

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(map(bool, (self.column, self.item, self.formula, self.change_of, self.one))) != 1:
            raise ValueError(
                "give exactly one of `column`, `item`, `formula`, `change_of` and `one`"
            )
        return self


class Role(Reached):
    """A part that a subject plays in an event, or for another subject."""

    words: list[str] = []
    # Dimensions that, said of this role, describe the event's own subject: "biotech investors".
    borrows: list[str] = []
    # Of several roles that lead to one table, the one through which its rows "have" the subject.
    owner: bool = False


class Subject(Concept):
    """A table whose rows questions list, count, screen and rank."""

    words: list[str] = Field(min_length=1)
    # The measures meant by "largest", and by a bare "rose" or "fell".
    size: str | None = None
    moves: str | None = None
    # The dimension meant by "oldest" and "newest".
    age: str | None = None
    # The dimensions that say which row is which, where a question asks for no column.
    shown: list[str] = []
    roles: dict[str, Role] = {}
    dimensions: dict[str, Dimension] = {}
    conditions: dict[str, Condition] = {}
    series: dict[str, Series] = {}
    measures: dict[str, Measure] = {}


class Verb(PackModel):
    words: list[str] = Field(min_length=1)
    # The roles of what comes before it, after it, and after "to" or "from".
    subject: str
    object: str | None = None
    other: str | None = None
    # It speaks of the event's size, as "pay" and "raise" do.
    money: bool = False
    # It means this kind only beside another word for the kind: "raised in its IPO".
    needs_noun: bool = False


class Kind(Concept):
    """A kind of event."""

    # Its label in the reference table of kinds.
    row: str
    words: list[str] = Field(min_length=1)
    # Nouns that see it from the other party's side, as "investment" does a round.
    party_words: list[str] = []
    # Words for the sum of its sizes, such as "funding".
    sums: list[str] = []
    # The role of the other party, and of whoever "makes" or "has" such an event.
    party: str | None = None
    doer: str
    # Other words for a role in this kind alone.
    role_words: dict[str, list[str]] = {}
    # Words for a subject in any role, that imply this kind: "bank" for bank failures.
    heads: list[str] = []
    verbs: list[Verb] = []
    # Words for the size that fit this kind alone, such as "proceeds".
    size_words: list[str] = []
    # Words for ranking its doers by how many they have, and by the sum of their sizes.
    most: list[str] = []
    richest: list[str] = []
    sized: bool = True
    # Whether one subject's sizes add up, as funding does and sale prices do not.
    accrues: bool = False


class EventDate(PackModel):
    """One date column, or three columns of numbers."""

    column: str | None = None
    parts: tuple[str, str, str] | None = None

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.column is None) == (self.parts is None):
            raise ValueError("give either `column` or `parts` (year, month, day)")
        return self


class EventSize(PackModel):
    words: list[str] = Field(min_length=1)
    column: str
    currency: str | None = None
    scale: int = Field(default=1, gt=0)
    # Words for the sum of sizes, for ranking by size, and for its being known or not.
    sums: list[str] = []
    most: list[str] = []
    least: list[str] = []
    known: list[str] = []
    unknown: list[str] = []


class Event(Concept):
    """A table of dated happenings between subjects."""

    words: list[str] = Field(min_length=1)
    date: EventDate
    size: EventSize | None = None
    # The foreign key to the reference table of kinds.
    kind: str | None = None
    kinds: dict[str, Kind] = {}
    # The first is the event's own subject, whose dimensions are also the event's.
    roles: dict[str, Role] = Field(min_length=1)
    dimensions: dict[str, Dimension] = {}
    conditions: dict[str, Condition] = {}
    # Words that add nothing, and words for ranking by the number of events.
    fillers: list[str] = []
    most: list[str] = []

    # Every event that happened is held, so a subject with none has had none.
    complete: bool = False

    @model_validator(mode="after")
    def _has_kind_column(self) -> Self:
        if self.kinds and self.kind is None:
            raise ValueError("`kinds` need `kind`, the column that refers to their table; add it")
        return self

    @property
    def own_role(self) -> Role:
        return next(iter(self.roles.values()))

    def tells_kind(self, dimension: Dimension) -> bool:
        """Whether the dimension's values are this event's kinds."""
        return dimension.path == [f"{self.table}.{self.kind}"]


class Rates(PackModel):
    """A table of how much of each currency one unit of the default currency buys, by day."""

    table: str
    currency: str
    date: str
    rate: str


class Currencies(PackModel):
    table: str
    default: str
    rates: Rates
    # Words that ask for figures as they are stored.
    original: list[str] = []


class Calendar(PackModel):
    # Units in which "last 3 years" means whole calendar ones. Others count back from the date.
    whole_units: list[Literal["week", "month", "quarter", "year"]] = []
    # Whether a year counted back from 1 July begins on 1 July, rather than on the 2nd.
    same_day_start: bool = False


class Cte(PackModel):
    """A query that generated SQL may select from by name. `:as_of` is the question's date."""

    description: str
    sql: Sql


class Semantics(PackModel):
    # Questions are about the subjects' own rows and columns, unless they name a series' figure, a
    # formula or an event. Without it, they are read that way only as a last resort.
    relational: bool = False
    subjects: dict[str, Subject] = {}
    events: dict[str, Event] = {}
    # Short forms of single words, read inside any phrase: {mgn: margin}.
    abbreviations: dict[str, str] = {}
    currencies: Currencies | None = None
    calendar: Calendar = Calendar()
    ctes: dict[str, Cte] = {}

    @property
    def owners(self) -> list[Subject | Event]:
        """All that have dimensions and conditions."""
        return [*self.subjects.values(), *self.events.values()]

    @model_validator(mode="before")
    @classmethod
    def _name_tables(cls, file: Any) -> Any:
        if not isinstance(file, dict):
            return file
        sections = (name for name in ("subjects", "events") if isinstance(file.get(name), dict))
        return file | {name: _named(file[name], None) for name in sections}
