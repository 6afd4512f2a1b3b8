"""What a column's name tells of its numbers: whether they add up, and in what money they are."""

import re

from sqlchord.core.planner.plan import Attribute
from sqlchord.core.planner.relational.lexicon import Lexicon

QUANTITIES = ("quantity", "units")
_RATES = frozenset("unit per rate ratio average avg mean median percent percentage".split())
_MONEYS = frozenset("cents cent pence pennies eur euro euros gbp jpy yen cny inr chf".split())


def adds_up(field: Attribute) -> bool:
    measure = field.measure
    return measure is not None and (measure.flow or _name(field)[:1] == ["total"])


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
    return re.findall(r"[^\W_]+", field.dimension.name.lower())
