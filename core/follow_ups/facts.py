"""A plan as a set of facts, so that two plans can be told apart by what changed.

Whatever is not named here is a fact of `SHAPE`, which no edit may change.
"""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum, auto

from sqlchord.core.follow_ups.parts import Cut, Kind
from sqlchord.core.planner import plan as plans


class Facet(Enum):
    SUBJECT = auto()
    KIND = auto()
    NAME = auto()
    # The part that a name or a filter plays, and whether it is negated.
    ROLE = auto()
    IDENTITY = auto()
    MEASURE = auto()
    ATTRIBUTE = auto()
    TIME = auto()
    INTERVAL = auto()
    CURRENCY = auto()
    FILTER = auto()
    # What a filter is on, whatever its rows.
    DIMENSION = auto()
    BOUND = auto()
    RANKED = auto()
    ORDER = auto()
    LIMIT = auto()
    AGGREGATE = auto()
    CHANGE = auto()
    SHAPE = auto()


Fact = tuple[Facet, object]


def facts_of(cut: Cut) -> set[Fact]:
    return {fact for plan in cut.plans for fact in _facts(plan, cut)}


def facets_of(cut: Cut) -> set[Facet]:
    return {facet for facet, _ in facts_of(cut)}


def conditions_of(cut: Cut) -> set[Fact]:
    """The facts that say which rows a question is about."""
    tables: set[Fact] = {(Facet.SUBJECT, plan.table) for plan in cut.plans}
    facts = {fact for plan in cut.plans for fact in _facts(plan.filters, cut)}
    # Asking for a size implies that it is known.
    implied = set() if cut.of(Kind.CONDITION) else {(Facet.FILTER, plans.Sized(known=True))}
    return tables | facts - implied


def _facts(node: object, cut: Cut) -> Iterator[Fact]:
    match node:
        case None | False:
            return
        case tuple():
            for each in node:
                yield from _facts(each, cut)
        case plans.Plan():
            yield Facet.SUBJECT, node.table
            yield Facet.IDENTITY, node.distinct
            asked = tuple(value for value in node.outputs if value not in node.context)
            yield from _facts(asked, cut)
            yield from _other_fields(node, cut, "table", "distinct", "outputs", "context", "notes")
        case plans.Ranking():
            yield from ((Facet.ORDER, node.descending), (Facet.LIMIT, node.limit))
            yield from _about(Facet.RANKED, node.value, cut)
            yield from _other_fields(node, cut, "value", "descending", "limit")
        case plans.Named():
            yield Facet.ROLE, (Facet.NAME, node.role, node.negated)
            for mention in (cut.mentions[at] for at in node.mentions):
                yield Facet.NAME, (mention.text, mention.description, node.role, node.negated)
        case plans.Among():
            yield Facet.ROLE, (Facet.FILTER, node.attribute.role, node.negated)
            yield Facet.DIMENSION, (node.attribute, node.negated)
            yield from ((Facet.FILTER, (node.attribute, node.negated, row)) for row in node.rows)
        case plans.Compare():
            yield Facet.BOUND, (node.operator, node.number)
            yield from _about(Facet.BOUND, node.value, cut)
        case plans.Share(inner) | plans.Has(plans.Plan(filters=inner), negated=True):
            # One more condition is meant for the whole question, and not for the part of a share
            # or for what is denied, where the end of the text would put it.
            yield Facet.SHAPE, (type(node), len(inner))
            yield from _other_fields(node, cut)
        case _:
            yield from _value_facts(node, cut)


def _value_facts(node: object, cut: Cut) -> Iterator[Fact]:
    match node:
        case plans.Figure():
            yield from ((Facet.MEASURE, node.measure), (Facet.TIME, node.timing))
            yield Facet.CURRENCY, node.money
        case plans.Size():
            yield from ((Facet.MEASURE, "size"), (Facet.CURRENCY, node.money))
        case plans.Change():
            yield from ((Facet.CHANGE, node.style), (Facet.TIME, node.years))
            yield from _facts((node.start, node.end), cut)
        case plans.Aggregate():
            yield Facet.AGGREGATE, node.function
            yield from _other_fields(node, cut, "function")
        case plans.TimeKey():
            yield Facet.INTERVAL, node.unit
        case _ if facet := _WHOLE.get(type(node)):
            yield facet, node
        case _ if type(node).__module__ == plans.__name__:
            yield Facet.SHAPE, type(node)
            yield from _other_fields(node, cut)
        case _:
            yield Facet.SHAPE, repr(node)


_WHOLE: dict[type, Facet] = {
    plans.Identity: Facet.IDENTITY,
    plans.Attribute: Facet.ATTRIBUTE,
    plans.During: Facet.TIME,
    plans.OfKind: Facet.KIND,
    plans.Holds: Facet.FILTER,
    plans.Sized: Facet.FILTER,
}


def _about(facet: Facet, value: object, cut: Cut) -> Iterator[Fact]:
    """What is ranked or bounded. Its time and currency are the plan's, and may change with them."""
    for own, fact in _facts(value, cut):
        is_shared = own in (Facet.TIME, Facet.INTERVAL, Facet.CURRENCY)
        yield (own, fact) if is_shared else (facet, (own, fact))


def _other_fields(node: object, cut: Cut, *but: str) -> Iterator[Fact]:
    assert is_dataclass(node)
    for field in fields(node):
        if field.name not in but:
            yield from _facts(getattr(node, field.name), cut)
