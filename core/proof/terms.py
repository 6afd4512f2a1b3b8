"""A query as the proof sees it: blocks of sources and conditions, with every name resolved.

Terms compare by identity, but for constants. Equal expressions are made one object on reading.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from sqlchord.core.packs.schema import Table

Value = Decimal | str | None
# A table's name and a column's, as the pack spells them.
Place = tuple[str, str]

# CTEs that each use the one before twice double the work at every step, so there are limits.
MAX_BLOCKS = 500
MAX_SOURCES = 100
MAX_TERM_SIZE = 20_000

ORDERINGS = frozenset({"gt", "gte", "lt", "lte"})
PATTERNS = frozenset({"like", "ilike"})
COMPARISONS = frozenset({"eq", "in", *ORDERINGS, *PATTERNS})
PREDICATES = frozenset({"and", "or", "not", "is", "exists", *COMPARISONS})

# Functions that give back one of their arguments, or their first, at most respelt.
_ANY_ARGUMENT = frozenset({"coalesce", "array", "greatest", "least"})
_FIRST_ARGUMENT = frozenset(
    {"cast", "lower", "upper", "trim", "collate", "nullif", "min", "max", "anyvalue", "window"}
    | {"argmin", "argmax", "firstvalue", "lastvalue", "lag", "lead"}
)


class TooIntricateError(Exception):
    """The query unfolds into more than the proof will read."""


class Origin(NamedTuple):
    """Where a value may come from, and the functions that it passes through."""

    term: "Term"
    via: frozenset[str] = frozenset()


class Term:
    # The fields that the term reads, in order of writing.
    fields: tuple["Field", ...] = ()
    origins: tuple[Origin, ...] = ()
    kind = ""
    args: tuple["Term", ...] = ()
    # False when it holds an aggregate or a window, and so depends on other rows.
    row_wise = True
    size = 1

    @property
    def sources(self) -> set["Source"]:
        return {read.source for read in self.fields}


class Constant(Term):
    def __init__(self, value: Value) -> None:
        self.value = value
        self.origins = (Origin(self),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __str__(self) -> str:
        return written(self.value)


class Field(Term):
    """A column of one source. That of a derived table has a definition in each branch."""

    def __init__(self, source: "Source", name: str, definitions: Iterable[Term] = ()) -> None:
        self.source = source
        self.name = name
        self.place: Place | None = (source.table.name, name) if source.table else None
        self.definitions = tuple(definitions)
        self.fields = (self,)
        self.origins = _origins_of(self.definitions) or (Origin(self),)

    def __str__(self) -> str:
        return ".".join(self.place or (self.source.alias, self.name))


class Call(Term):
    """An operator or a function. A `case` holds tests and results in turn, then its default."""

    def __init__(self, kind: str, args: tuple[Term, ...]) -> None:
        self.kind = kind
        self.args = args
        self.size = 1 + sum(arg.size for arg in args)
        if self.size > MAX_TERM_SIZE:
            raise TooIntricateError
        self.fields = tuple(dict.fromkeys(read for arg in args for read in arg.fields))
        self.row_wise = all(arg.row_wise for arg in args)
        passed = _origins_of(_passed_on(kind, args))
        self.origins = tuple(Origin(term, via | {kind}) for term, via in passed) or (Origin(self),)


class Aggregate(Call):
    def __init__(
        self, kind: str, args: tuple[Term, ...], distinct: bool, only: Term | None
    ) -> None:
        super().__init__(kind, args)
        self.row_wise = False
        self.distinct = distinct
        # Its FILTER clause.
        self.only = only
        self.fields += only.fields if only else ()


class Window(Call):
    """A function over the rows of `block`."""

    def __init__(
        self, function: Term, partition: tuple[Term, ...], order: Iterable[Term], block: "Block"
    ) -> None:
        super().__init__("window", (function, *partition, *order))
        self.row_wise = False
        self.function = function
        self.partition = partition
        self.block = block


class Subquery(Term):
    """One column of a query inside an expression. Its fields are those it takes from outside."""

    def __init__(self, relation: "Relation", position: int, outer: Iterable[Field]) -> None:
        self.relation = relation
        self.fields = tuple(dict.fromkeys(outer))
        self.origins = _origins_of(relation.column(position)) or (Origin(self),)


@dataclass(eq=False)
class Source:
    """One use of a table or of a derived table. With neither, nothing is known of its rows."""

    alias: str
    # The block whose FROM clause names it.
    owner: "Block"
    table: Table | None = None
    relation: "Relation | None" = None
    columns: dict[str, Field] = field(default_factory=dict)
    # The fields of earlier sources that a lateral one reads.
    takes: list[Field] = field(default_factory=list)

    def __str__(self) -> str:
        return self.table.name if self.table else self.alias or "a subquery"


class Condition(NamedTuple):
    term: Term
    # The sources that an outer join fills with NULLs where the term is false.
    optional: frozenset[Source] = frozenset()


@dataclass(eq=False)
class Block:
    """One SELECT, with the plain derived tables of its FROM clause merged into it."""

    sources: list[Source] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    outputs: list[tuple[str, Term]] = field(default_factory=list)
    # What is fixed within each group; None when the block does not aggregate.
    group: tuple[Term, ...] | None = None
    # What tells its result's rows apart; None when they are simply the rows of the join.
    grain: tuple[Term, ...] | None = None
    having: list[Term] = field(default_factory=list)
    # Terms that stand anywhere else, as in ORDER BY.
    others: list[Term] = field(default_factory=list)
    aggregates: list[Aggregate] = field(default_factory=list)
    windows: list[Window] = field(default_factory=list)
    # Sources joined in a way that never repeats a row, such as a SEMI or ASOF join.
    at_most_one: set[Source] = field(default_factory=set)
    merged: bool = False

    def results(self) -> list[Term]:
        """Every term but the conditions on rows."""
        return [
            *(term for _, term in self.outputs),
            *(self.group or ()),
            *self.having,
            *self.others,
        ]


@dataclass(eq=False)
class Relation:
    """A query: one block, or the branches of set operations."""

    branches: list[Block]
    distinct: bool = False

    def column(self, position: int) -> list[Term]:
        return [b.outputs[position][1] for b in self.branches if position < len(b.outputs)]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.branches[0].outputs] if self.branches else []


def conjuncts(term: Term) -> Iterator[Term]:
    if term.kind == "and":
        for arg in term.args:
            yield from conjuncts(arg)
    else:
        yield term


def stored_fields(term: Term) -> list[Field]:
    """The columns of tables whose value `term` may be."""
    return [read for read, _ in term.origins if isinstance(read, Field) and read.place]


def places(term: Term) -> list[Place]:
    return [read.place for read in stored_fields(term) if read.place]


def written(value: Value | int) -> str:
    """A value as SQL spells it."""
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(value)


def _origins_of(terms: Iterable[Term]) -> tuple[Origin, ...]:
    return tuple(dict.fromkeys(origin for term in terms for origin in term.origins))


def _passed_on(kind: str, args: tuple[Term, ...]) -> tuple[Term, ...]:
    if kind == "case":
        return (*args[1::2], args[-1])
    if kind in _ANY_ARGUMENT:
        return args
    return args[:1] if kind in _FIRST_ARGUMENT else ()
