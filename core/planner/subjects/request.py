"""A question about subjects, as its words find their places."""

from dataclasses import dataclass, field

from sqlchord.core.language.periods import Unit
from sqlchord.core.language.terms import Term
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import Subject
from sqlchord.core.planner.filters import Where
from sqlchord.core.planner.plan import Attribute, Change, Figure, Filter
from sqlchord.core.planner.subjects.asks import Ask, Asks
from sqlchord.core.planner.unread import Terms


@dataclass
class Order:
    # An ask's figure, an attribute, or with None, the number of subjects.
    by: Ask | Attribute | None
    descending: bool
    term: Term
    limit: int | None = None


@dataclass
class Request:
    subject: Subject
    schema: Schema
    terms: Terms
    asks: Asks
    values: dict[Ask, Figure | Change] = field(default_factory=dict)
    filters: list[Filter] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    order: Order | None = None
    notes: tuple[str, ...] = ()
    # How many subjects it names. With none, it is about all that pass the filters.
    named: int = 0
    # "A vs B": the named are never summed together.
    compares_names: bool = False
    # It speaks of members ("companies", "banks"), not of a set as one thing ("the Dow").
    has_members: bool = False
    # "By company".
    each: bool = False
    plural: bool = False
    counts: bool = False
    # What is listed, ranked or counted instead of subjects: "which sector", "how many days".
    focus: Attribute | None = None
    counts_focus: bool = False
    time_focus: Unit | None = None
    groups: list[Attribute] = field(default_factory=list)
    # Lists of rows, such as "banks vs insurers", that may ask for a figure each.
    compared: list[Where] = field(default_factory=list)
    # "By month", and "monthly".
    by_time: Unit | None = None
    recurs: Unit | None = None
    in_percent: bool = False
