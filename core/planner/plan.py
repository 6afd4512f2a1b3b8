"""A plan: what a question asks for, in the pack's terms and with no SQL."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, TypeVar

from sqlchord.core.grounding.catalog import Row
from sqlchord.core.language.periods import Period, Unit
from sqlchord.core.packs.semantics import Condition, Dimension, Kind, Measure, Role

Operator = Literal[">", ">=", "<", "<="]
MIRRORED: dict[Operator, Operator] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
OPPOSITE: dict[Operator, Operator] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
Function = Literal["count", "sum", "avg", "max", "min"]
FUNCTION_WORDS = {"sum": "total", "avg": "average", "max": "highest", "min": "lowest"}
SCALE_NAMES = {10**3: "thousands", 10**6: "millions", 10**9: "billions"}
# The currency to answer in: a named one, the one that figures are stored in, or the default.
Money = Row | Literal["original"] | None


@dataclass(frozen=True)
class Fiscal:
    """Fiscal years or quarters: those of `periods`, the newest few, or with neither, all."""

    periods: tuple[Period, ...] = ()
    quarterly: bool = False
    newest: int | None = None
    # Each one's counterpart in the year before.
    year_before: bool = False

    @property
    def is_single(self) -> bool:
        if len(self.periods) != 1:
            return self.newest == 1
        (period,) = self.periods
        return period.is_single and (period.unit == "quarter") == self.quarterly


@dataclass(frozen=True)
class Moment:
    """The newest date with data between two days, either of which may be open."""

    earliest: date | None = None
    latest: date | None = None
    is_single = True


@dataclass(frozen=True)
class Days:
    """Every date in `periods`, or only the last one of each month, quarter or year."""

    periods: tuple[Period, ...] = ()
    ends: Unit | None = None
    is_single = False


Timing = Fiscal | Moment | Days


@dataclass(frozen=True)
class Figure:
    """A measure at a time. With no timing, each of its parts is the newest."""

    measure: Measure
    timing: Timing | None = None
    money: Money = None


@dataclass(frozen=True)
class Change:
    start: Figure
    end: Figure
    style: Literal["percent", "difference"]
    # If given, the percent is the compound yearly rate over this many years.
    years: int | None = None


@dataclass(frozen=True)
class Identity:
    """The plan's subject, or the one that plays `role` in its event."""

    role: Role | None = None


@dataclass(frozen=True)
class Attribute:
    dimension: Dimension
    role: Role | None = None
    # For a measure that is read as a plain column, its unit and scale.
    measure: Measure | None = None


@dataclass(frozen=True)
class TimeKey:
    """The year, quarter, month or day of a figure, of a date, or of the plan's event."""

    unit: Unit
    of: Figure | Attribute | None = None


@dataclass(frozen=True)
class Size:
    """The size of the plan's event."""

    money: Money = None


@dataclass(frozen=True)
class Aggregate:
    """With nothing to be `of`, the number of the plan's own rows."""

    function: Function
    of: "Value | None" = None


@dataclass(frozen=True)
class Share:
    """The percentage of the plan's rows that meet some conditions."""

    meeting: tuple["Filter", ...]


Value = Figure | Change | Identity | Attribute | TimeKey | Size | Aggregate | Share


@dataclass(frozen=True)
class Named:
    """The subject is one of the question's mentions, given by their places."""

    mentions: tuple[int, ...]
    role: Role | None = None
    negated: bool = False


@dataclass(frozen=True)
class Among:
    attribute: Attribute
    rows: tuple[Row, ...]
    negated: bool = False


@dataclass(frozen=True)
class Holds:
    condition: Condition
    role: Role | None = None
    negated: bool = False


@dataclass(frozen=True)
class During:
    """A date or a year lies in one of `periods`: an attribute's, or else the event's."""

    periods: tuple[Period, ...]
    attribute: Attribute | None = None


@dataclass(frozen=True)
class Compare:
    """`number` is in whole units, whatever scale the value is stored in."""

    value: Value
    operator: Operator
    number: Decimal
    # It was said as "not" the opposite, which a row with no value does not meet either.
    is_denial: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class OfKind:
    kind: Kind


@dataclass(frozen=True)
class Sized:
    known: bool


@dataclass(frozen=True)
class Lacks:
    """Nobody plays `role` in the event."""

    role: Role


@dataclass(frozen=True)
class Has:
    """The subject is one of those that another plan lists."""

    plan: "Plan"
    role: Role | None = None
    negated: bool = False


@dataclass(frozen=True)
class Related:
    """A column holds one of the values that another plan lists. An empty one holds none."""

    attribute: Attribute
    plan: "Plan"
    negated: bool = False
    # What the key is called, where several lead to one table.
    role: str = ""


@dataclass(frozen=True)
class Equals:
    value: Value
    numbers: tuple[Decimal, ...]
    negated: bool = False


Matching = Literal["is", "contains", "starts with", "ends with"]


@dataclass(frozen=True)
class Matches:
    """Text as the asker typed it, compared in any letter case."""

    attribute: Attribute
    how: Matching
    text: str
    negated: bool = False


@dataclass(frozen=True)
class Known:
    attribute: Attribute
    negated: bool = False


@dataclass(frozen=True)
class Versus:
    """A value against the one number that another plan gives, such as an average."""

    value: Value
    operator: Operator
    plan: "Plan"
    # The question takes it that just one row comes up to that number: "the largest shop".
    is_single: bool = False
    is_denial: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Either:
    """All the filters of at least one option hold."""

    options: tuple[tuple["Filter", ...], ...]


Filter = (
    Named | Among | Holds | During | Compare | OfKind | Sized | Lacks | Has
    | Related | Equals | Matches | Known | Versus | Either
)  # fmt: skip


@dataclass(frozen=True)
class Ranking:
    value: Value
    descending: bool = True
    # Rows that tie for the last place are all kept.
    limit: int | None = None
    # Rank within each of these.
    per: tuple[Value, ...] = ()


@dataclass(frozen=True)
class Plan:
    """Rows of `table`. If any value is an aggregate, they are grouped by the other outputs."""

    table: str
    outputs: tuple[Value, ...]
    filters: tuple[Filter, ...] = ()
    ranking: Ranking | None = None
    distinct: bool = False
    # Outputs that nobody asked for. They are dropped for a role that may not read them.
    context: tuple[Value, ...] = ()
    # Choices made where the question was silent, to be said with the answer.
    notes: tuple[str, ...] = ()
    # Rows that lack a value make a group of their own, so that the groups add up to the whole.
    keeps_unknown: bool = False

    @property
    def named(self) -> list[Named]:
        """Its own filters that pick entities by name, and not those that exclude any."""
        return [each for each in self.filters if isinstance(each, Named) and not each.negated]

    @property
    def row_filters(self) -> tuple[Filter, ...]:
        """Those that pick rows, and not groups."""
        return tuple(each for each in self.filters if not is_on_groups(each))

    @property
    def figures(self) -> list[Figure | Change]:
        """Those that it shows or sums up."""
        inner = (value.of if isinstance(value, Aggregate) else value for value in self.outputs)
        return [value for value in inner if isinstance(value, Figure | Change)]

    @property
    def further_figures(self) -> list[Value]:
        """Figures that are only shown, beside a ranking or a bound that picks the rows."""
        picking = [each.value for each in self.filters if isinstance(each, Compare)]
        picking += [self.ranking.value] if self.ranking else []
        figures = (value for value in self.outputs if isinstance(value, Figure | Change))
        return [each for each in figures if picking and not self.is_grouped and each not in picking]

    @property
    def is_grouped(self) -> bool:
        return any(map(is_aggregate, self.outputs)) or any(map(is_on_groups, self.filters))


def is_aggregate(value: Value) -> bool:
    return isinstance(value, Aggregate | Share)


def is_on_groups(condition: Filter) -> bool:
    return isinstance(condition, Compare | Equals) and is_aggregate(condition.value)


Part = TypeVar("Part")


def parts_of(whole: object, sort: type[Part]) -> Iterator[Part]:
    """Every part of a plan, at any depth, that is of the given sort."""
    if isinstance(whole, sort):
        yield whole
    if isinstance(whole, tuple):
        for part in whole:
            yield from parts_of(part, sort)
    elif is_dataclass(whole) and type(whole).__module__ == __name__:
        for each in fields(whole):
            yield from parts_of(getattr(whole, each.name), sort)
