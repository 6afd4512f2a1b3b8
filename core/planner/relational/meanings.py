"""What the words of a plain question can mean, besides general English, amounts and periods."""

from dataclasses import dataclass

from sqlchord.core.grounding.catalog import Row
from sqlchord.core.packs.semantics import Condition
from sqlchord.core.planner.plan import Attribute
from sqlchord.core.planner.relational.links import Hop


@dataclass(frozen=True)
class Noun:
    """A word for a table's rows. With `role`, for those that a key leads to: "manager"."""

    table: str
    role: Hop | None = None
    plural: bool = False


@dataclass(frozen=True)
class Part:
    """A word that tells a key from another that leads to the same table: "from", "home"."""

    role: Hop
    # It ends in a preposition, as "reports to" does, and so is no name for anyone.
    is_verb: bool = False


@dataclass(frozen=True)
class Deed:
    """A verb for making a table's rows: "ordered"."""

    table: str


@dataclass(frozen=True)
class Column:
    """A word for any of some columns. With `role`, of the row that this key leads to."""

    options: tuple[Attribute, ...]
    plural: bool = False
    role: Hop | None = None
    # The words say whose it is: "song title".
    qualified: bool = False
    # Its name begins with "total", and so may ask for a sum as well.
    says_total: bool = False
    # It is called the "number of" something, which adds up.
    says_number: bool = False
    # Any table might have a column so called, and one that lacks it does not borrow another's.
    is_generic: bool = False
    # Those of which the word is only the last: "city", of `ship_city`.
    loose: tuple[Attribute, ...] = ()


@dataclass(frozen=True)
class Cue:
    """A word that says which column is tested: "born", "weighing"."""

    field: Attribute


@dataclass(frozen=True)
class InUnit:
    """A unit that some column's name ends in, by its first spelling: "kg", for "kilos"."""

    name: str


@dataclass(frozen=True)
class Superlative:
    field: Attribute
    descending: bool


@dataclass(frozen=True)
class Comparative:
    field: Attribute
    greater: bool


@dataclass(frozen=True)
class Stored:
    """A text column's value, in each of its spellings, or rows of a reference table."""

    field: Attribute
    rows: tuple[Row, ...]
    plural: bool = False
    # Just the first word of a label, as "Delta" is.
    partial: bool = False


@dataclass(frozen=True)
class Month:
    """A month of no particular year."""

    number: int


@dataclass(frozen=True)
class Name:
    """An entity, by its place among the names that the question may hold."""

    table: str
    place: int


@dataclass(frozen=True)
class Flag:
    condition: Condition
    negated: bool = False


@dataclass(frozen=True)
class Text:
    """Words to be compared as they were typed."""

    text: str
    quoted: bool
