"""One reading of a question's words, before its columns have been given to tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from sqlchord.core.language.periods import Unit
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.plan import Filter, Function
from sqlchord.core.planner.relational.comparisons import Bound
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.meanings import Column
from sqlchord.core.planner.relational.things import Rank, Things, Total

_UNITS: dict[Plain, Unit] = {
    Plain.YEAR: "year",
    Plain.QUARTER: "quarter",
    Plain.MONTH: "month",
    Plain.DAY: "day",
}


class Order(NamedTuple):
    # With none, by something that is shown.
    by: Column | Total | None
    descending: bool
    # What the words say that it sorts, as "alphabetically" does.
    kind: Literal["text", "number", "date"] | None = None


@dataclass(frozen=True)
class Item:
    """One thing to show: a column, an aggregate of one, a count, or else `owner` itself."""

    column: Column | None = None
    function: Function | None = None
    owner: Things | None = None
    unit: Unit | None = None
    # It follows "each" or "by".
    grouped: bool = False
    everything: bool = False
    # It follows "different".
    distinct: bool = False
    # With a count, it is the percentage of them that meet these.
    share: tuple[Filter, ...] = ()

    @property
    def is_waiting(self) -> bool:
        """For words that say whose it is."""
        return self.owner is None and not self.grouped and not self.unit


@dataclass(frozen=True)
class Request:
    items: tuple[Item, ...] = ()
    distinct: bool = False
    order: Order | None = None
    # These three are of a column's values: "the 3 cities with the most shops".
    rank: Rank | None = None
    limit: int | None = None
    having: tuple[Total, Bound] | None = None
    from_top: bool = True
    # It opens with "sort", so "by" gives an order.
    sorts: bool = False

    @property
    def has_total(self) -> bool:
        return any(item.function for item in self.items)

    def with_items(self, *items: Item) -> "Request":
        return replace(self, items=(*self.items, *items))

    def owned_by(self, owner: Things) -> "Request":
        items = tuple(replace(i, owner=owner) if i.is_waiting else i for i in self.items)
        return replace(self, items=items)


Requests = Iterator[tuple[Request, Cursor]]


def units(cursor: Cursor) -> Iterator[tuple[Unit, Cursor]]:
    """A column that is called "year" is likelier than the year of a date."""
    return ((_UNITS[sense], end.paying(3)) for sense, end in cursor.senses(*_UNITS))
