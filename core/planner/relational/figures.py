"""What a column's name tells of its numbers: whether they add up, and in what money they are."""

import re

from sqlchord.core.language.plain_english import split_unit
from sqlchord.core.language.tokens import singular
from sqlchord.core.planner.plan import Attribute
from sqlchord.core.planner.relational.lexicon import Lexicon, Table

QUANTITIES = ("quantity", "units")
_COUNTS = ("count", "number")
_RATES = frozenset("unit per rate ratio average avg mean median percent percentage".split())
_MONEYS = frozenset("cents cent pence pennies eur euro euros gbp jpy yen cny inr chf".split())
# Figures that stand at some level on each day, so that those of two days do not add up.
_LEVELS = frozenset(
    "population members users employees staff head subscribers followers students enrolment "
    "enrollment balance stock inventory capacity level hand storage assets mrr".split()
)
_PLACES = ("rank", "ranking", "position", "place", "seed", "standing", "priority", "severity")
_CLASSES = frozenset(
    "type kind category class status species breed genre brand colour color nationality "
    "city town county state province region country continent department team".split()
)
_GRADES = ("priority", "severity", "level", "tier", "size")


def adds_up(field: Attribute) -> bool:
    measure = field.measure
    return measure is not None and (measure.flow or _name(field)[:1] == ["total"])


def is_a_tally(field: Attribute) -> bool:
    """Whether it is a number of some things, as `seats` is."""
    words = field.measure.words if field.measure else []
    is_plural = any(word.startswith("number of ") or singular(word) != word for word in words)
    return is_plural and _RATES.isdisjoint(_name(field)) and not is_a_rating(field)


def counts_of(things: Table, holder: Table) -> list[Attribute]:
    """The columns in which `holder` keeps its number of such things, as `seat_count` does."""

    def counted(field: Attribute) -> str:
        rest = " ".join(word for word in _name(field) if word not in (*_COUNTS, "of", "total"))
        is_a_count = singular(rest) != rest or not set(_COUNTS).isdisjoint(_name(field))
        return singular(rest) if is_a_count else ""

    return [field for field in holder.figures if counted(field) in things.subject.words]


def is_an_extent(field: Attribute) -> bool:
    """Whether that of a whole is the sum of its parts', as a region's area is."""
    return not {"area", "population", "capacity"}.isdisjoint(_name(field)) or is_a_level(field)


def is_a_rating(field: Attribute) -> bool:
    return _name(field)[-1] in ("rating", "stars")


def is_a_summary(field: Attribute) -> bool:
    return _name(field)[0] in ("max", "maximum", "min", "minimum", "average", "mean", "total")


def is_a_level(field: Attribute) -> bool:
    return not _LEVELS.isdisjoint(_name(field)) and _name(field)[0] not in ("new", "lost")


def is_a_place(field: Attribute) -> bool:
    """Whether its least number may be its highest, as of a rank."""
    return field.dimension.type == "number" and _name(field)[-1] in _PLACES


def is_a_grade(field: Attribute) -> bool:
    """Whether its words have an order other than the alphabet's, as "low" and "high" do."""
    return field.dimension.type == "text" and _name(field)[-1] in _GRADES


def is_a_class(field: Attribute) -> bool:
    """Whether rows share its values as a matter of course, so that each counts just once."""
    return any(singular(word.split()[-1]) in _CLASSES for word in field.dimension.words)


def unit_of(field: Attribute) -> str | None:
    return next(iter(split_unit(_name(field))[1]), None) if field.measure else None


def is_a_rate(field: Attribute, has_quantity: bool) -> bool:
    """Beside a quantity, a price is that of one piece."""
    words = set(_name(field))
    is_of_one = not words.isdisjoint(_RATES) or (has_quantity and "price" in words)
    return is_of_one and not adds_up(field)


def money_in(field: Attribute) -> str | None:
    """What the name says that it is counted in, other than dollars."""
    return next((word for word in _name(field) if word in _MONEYS), None)


def currency_of(field: Attribute, lexicon: Lexicon) -> Attribute | None:
    """The column that gives each figure's currency, in its own table or one that it refers to."""
    own = field.dimension.table
    if not field.measure or not set(QUANTITIES).isdisjoint(field.dimension.words):
        return None
    found = (
        (len(route), each)
        for table in lexicon.tables.values()
        for each in table.fields.values()
        if "currency" in _name(each) and not each.measure
        if (route := lexicon.links.upward(own, table.name)) is not None and len(route) <= 1
    )
    return min(found, key=lambda each: each[0], default=(0, None))[1]


def _name(field: Attribute) -> list[str]:
    return re.findall(r"[^\W_]+", field.dimension.name.lower()) or [""]
