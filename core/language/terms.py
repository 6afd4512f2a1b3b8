"""What the spans of a question can mean."""

from dataclasses import dataclass, field

from sqlchord.core.grounding.catalog import Row
from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Period
from sqlchord.core.packs.semantics import (
    Condition,
    Dimension,
    Event,
    Kind,
    Measure,
    Role,
    Subject,
    Verb,
)


@dataclass(frozen=True, kw_only=True)
class Term:
    # As the question has them.
    words: str = field(default="", compare=False)
    plural: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Unknown(Term):
    pass


@dataclass(frozen=True)
class Denied(Term):
    """A pack's word for a row of a table that the role may not read."""

    table: str


@dataclass(frozen=True)
class Word(Term):
    sense: Sense


@dataclass(frozen=True)
class Number(Term):
    amount: Amount
    # A hyphen ties it to what comes before, as in "$5-10bn".
    hyphened: bool = False


@dataclass(frozen=True)
class When(Term):
    periods: tuple[Period, ...]
    # The word that links them, if they are several.
    link: Sense | None = None


@dataclass(frozen=True)
class Names(Term):
    """Entities, by their places in the question's mentions."""

    table: str
    mentions: tuple[int, ...]
    link: Sense | None = None
    negated: bool = False


@dataclass(frozen=True)
class Rows(Term):
    """Rows of one reference table, or values of one text column."""

    rows: tuple[Row, ...]
    link: Sense | None = None


@dataclass(frozen=True)
class Original(Term):
    """The currency that figures are stored in."""


@dataclass(frozen=True)
class Head(Term):
    """A word for a subject, such as "companies"."""

    subject: Subject
    kind: Kind | None = None


@dataclass(frozen=True)
class Topic(Term):
    """A word for any of some dimensions, such as "state"."""

    dimensions: tuple[Dimension, ...]


@dataclass(frozen=True)
class Cue(Term):
    """A word that points to some dimensions, such as "headquartered"."""

    dimensions: tuple[Dimension, ...]


@dataclass(frozen=True)
class Flag(Term):
    condition: Condition
    negated: bool = False


@dataclass(frozen=True)
class Measured(Term):
    measure: Measure


@dataclass(frozen=True)
class Signed(Term):
    """A measure being above or below zero, such as "lost money"."""

    measure: Measure
    positive: bool


@dataclass(frozen=True)
class Aside(Term):
    """A pack's word that adds nothing where it belongs."""


@dataclass(frozen=True)
class Superlative(Term):
    """A word that ranks by a measure, or by events' size or number."""

    by: "Measure | SizeWord | Noun"
    descending: bool


@dataclass(frozen=True)
class Noun(Term):
    """A word for an event, of one kind or of any."""

    event: Event
    kind: Kind | None = None
    # It means the sum of their sizes, as "funding" does.
    sums: bool = False
    # Whoever makes it is the other party, as with "investment".
    by_party: bool = False


@dataclass(frozen=True)
class Action(Term):
    """A verb, with what it means in each kind of event that has it."""

    event: Event
    senses: tuple[tuple[Kind, Verb], ...]


@dataclass(frozen=True)
class Party(Term):
    """A word for a role, with the role that it means in each kind of event that has it."""

    event: Event
    senses: tuple[tuple[Kind, Role], ...]


@dataclass(frozen=True)
class SizeWord(Term):
    event: Event
    kind: Kind | None = None


@dataclass(frozen=True)
class Disclosed(Term):
    event: Event
    known: bool
