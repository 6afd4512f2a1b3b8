"""The shape of an answer about events: a list of them, of their parties, or figures by group."""

from collections.abc import Iterable
from dataclasses import replace

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import SizeWord
from sqlchord.core.planner.events.inquiry import Inquiry
from sqlchord.core.planner.events.kinds import is_noun
from sqlchord.core.planner.events.measures import is_ranked
from sqlchord.core.planner.events.ranking import DATE
from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    Has,
    Identity,
    Plan,
    Ranking,
    Size,
    Sized,
    TimeKey,
    Value,
    is_aggregate,
)
from sqlchord.core.planner.unread import UnreadError, says

_NOT_A_SHARE = "An event's size is not any one party's share of it."


def read_lists(inquiry: Inquiry) -> None:
    """ "A vs B" asks for a figure each, "A or B" for one in all, and "A and B" for either."""
    terms = inquiry.terms
    is_each = terms.take_words(Sense.COMPARE, *([Sense.PER] if inquiry.lists else []))
    if not (inquiry.measures or inquiry.screens or inquiry.groups or is_ranked(inquiry)):
        # "Every Acme acquisition" is a plain list.
        terms.take_if(0, Sense.PER)
    listed = [inquiry.focus, *(measure.of for measure in inquiry.measures.values())]
    is_of_parties = any(isinstance(value, Identity) for value in listed)
    for value, link, term in inquiry.lists:
        # "Companies with rounds in 2011 and 2012" may need one round, or two.
        needs_several = is_of_parties and (isinstance(value, TimeKey) or is_noun(term))
        is_plain = (
            link is Sense.OR or terms.has(Sense.SUM) or value in [inquiry.focus, *inquiry.groups]
        )
        if link is Sense.VERSUS or is_each:
            inquiry.groups.append(value)
        elif (inquiry.measures or needs_several) and not is_plain:
            raise UnreadError(term, reason="Say 'vs' for a figure each, or 'or' for one in all.")


def shape(inquiry: Inquiry, ranking: Ranking | None) -> Plan:
    if inquiry.needs_size and not inquiry.is_sized:
        raise UnreadError(*inquiry.size_words.values(), reason="Such events have no size.")
    has_figure = inquiry.measures or ranking or inquiry.needs_size
    if inquiry.groups and inquiry.is_plural and not (has_figure or inquiry.focus):
        # "IPOs per year" asks how many.
        inquiry.measure(0, Aggregate("count"))
    if inquiry.measures or inquiry.screens:
        return _summed(inquiry, ranking)
    if inquiry.groups and not (ranking and ranking.limit):
        raise UnreadError(reason="Say 'number of' or 'total value of'.")
    if inquiry.focus_at is None and not inquiry.named:
        raise UnreadError(reason="It does not say what to show.")
    if inquiry.focus and _lists_focus(inquiry) and not (inquiry.size_words or ranking):
        return replace(_plan(inquiry, [inquiry.focus, *inquiry.shown]), distinct=True)
    return _events(inquiry, ranking)


def _lists_focus(inquiry: Inquiry) -> bool:
    """Whether each party or attribute is wanted once, however many events it has."""
    focus = inquiry.focus
    is_only_focus = all(
        isinstance(v, Attribute) and Identity(v.role) == focus for v in inquiry.shown
    )
    return is_only_focus and (isinstance(focus, Identity) or (inquiry.is_plural and focus != DATE))


def _events(inquiry: Inquiry, ranking: Ranking | None) -> Plan:
    """A row for each event, with what tells one from another."""
    focus, keeps_several = inquiry.focus, bool(ranking and ranking.limit and ranking.limit > 1)
    asked = [*([focus] if focus else []), *inquiry.shown, *(value for value, *_ in inquiry.lists)]
    if inquiry.is_shared(focus) and inquiry.size_words and not ranking:
        raise UnreadError(*inquiry.size_words.values(), reason=_NOT_A_SHARE)
    if keeps_several and any(
        inquiry.is_shared(value) for value in asked if value not in inquiry.groups
    ):
        raise UnreadError(reason="It cannot rank events that each have several rows.")
    asks_one_size = (
        inquiry.size_words
        and inquiry.own in inquiry.named
        and not (focus or inquiry.shown or ranking)
    )
    if asks_one_size and not (inquiry.accrues and inquiry.is_plural):
        inquiry.filters.append(Sized(known=True))
    context = _context(inquiry)
    sizes: list[Value] = [inquiry.size] if inquiry.is_sized else []
    outputs = [
        *inquiry.groups,
        Identity(inquiry.own),
        *context,
        *(v for v in asked if v != DATE),
        DATE,
        *sizes,
    ]
    plan = _plan(inquiry, outputs, ranking and replace(ranking, per=tuple(inquiry.groups)))
    unasked = [*context, *([] if inquiry.needs_size else sizes)]
    return replace(plan, context=tuple(value for value in unasked if value not in asked))


def _context(inquiry: Inquiry) -> list[Value]:
    """The other party, if there is one only, and the event's kind or that kind's dimensions."""
    event, kind = inquiry.event, inquiry.kind
    dimensions = event.dimensions.values()
    if kind is None:
        return [Attribute(each) for each in dimensions if event.tells_kind(each)]
    parties = [Identity(event.roles[kind.party])] if kind.party else []
    attributes = [Attribute(each) for each in dimensions if each.kind == kind.name]
    return [*(party for party in parties if not inquiry.is_shared(party)), *attributes]


def _summed(inquiry: Inquiry, ranking: Ranking | None) -> Plan:
    """A row for each group."""
    focus, groups = inquiry.focus, list(dict.fromkeys(inquiry.groups))
    keys = [*groups, *([focus] if focus else [])]
    measures = [inquiry.measures[at] for at in sorted(inquiry.measures)]
    figures = [*measures, *(screen.value for screen in inquiry.screens)]
    extras = [
        value for value in inquiry.shown if value not in [*keys, *map(Identity, inquiry.named)]
    ]
    if focus == DATE or not all(
        isinstance(v, Attribute) and Identity(v.role) in keys for v in extras
    ):
        raise UnreadError(reason="It mixes totals with single events.")
    if ranking and not is_aggregate(ranking.value):
        raise UnreadError(reason="It cannot sum up a ranking.")
    if any(isinstance(each, Aggregate) and isinstance(each.of, Size) for each in figures):
        _require_summable(inquiry, keys)
    elif inquiry.size_words:
        raise UnreadError(*inquiry.size_words.values(), reason="Say 'total' or 'average'.")
    if inquiry.screens and not keys:
        _require_countable(inquiry, keys, [screen.value for screen in inquiry.screens])
        return _number_of_parties(inquiry, measures)
    _require_countable(inquiry, keys, figures)
    is_each = (
        inquiry.terms.has(Sense.WHAT, Sense.WHO, Sense.AND, Sense.WITH, Sense.PER)
        or focus in groups
    )
    if isinstance(focus, Identity) and not (ranking or inquiry.screens or is_each):
        raise UnreadError(reason="Say 'total' first for one figure, or 'which' for one each.")
    if ranking and focus:
        ranking = replace(ranking, per=tuple(key for key in groups if key != focus))
    return _plan(inquiry, [*keys, *extras, *figures], ranking)


def _require_summable(inquiry: Inquiry, keys: list[Value]) -> None:
    if inquiry.size.money == "original":
        raise UnreadError(reason="Sizes in different currencies do not add up.")
    terms = inquiry.terms
    shared = [each for each in [*keys, *map(Identity, inquiry.named)] if inquiry.is_shared(each)]
    # "The size of its rounds" is plain; "the amount that it invested" is not held.
    is_size_of_events = any(
        isinstance(term, SizeWord) and (is_noun(terms[at - 1]) or says(terms[at + 1], Sense.OF))
        for at, term in enumerate(terms)
    )
    if shared and not is_size_of_events:
        raise UnreadError(reason=_NOT_A_SHARE)
    if any(isinstance(key, Attribute) for key in shared):
        raise UnreadError(reason="An event with several parties would be summed more than once.")


def _require_countable(inquiry: Inquiry, keys: list[Value], figures: list[Value]) -> None:
    counted = [each.of for each in figures if isinstance(each, Aggregate) and each.of not in keys]
    # In "how many buyers made over 3 deals, by year", the bound is not on each year's deals.
    is_party_counted = inquiry.is_focus_counted and any(isinstance(v, Identity) for v in counted)
    if is_party_counted and inquiry.screens and keys:
        raise UnreadError(reason="It cannot count, for each group, those that pass a bound.")
    # Joining the parties would repeat an event that has several, and lose one that has none.
    if len(set(figures)) > 1 and any(map(inquiry.is_shared, counted)):
        raise UnreadError(reason="Ask for the number of parties apart from other figures.")


def _number_of_parties(inquiry: Inquiry, measures: list[Aggregate]) -> Plan:
    """ "How many companies have raised over $10m" counts the groups."""
    match measures:
        case [Aggregate("count", Identity() as party)]:
            return Plan(
                inquiry.subject_table, (Aggregate("count"),), (Has(_plan(inquiry, [party])),)
            )
    raise UnreadError(reason="It does not say whose total is meant.")


def _plan(inquiry: Inquiry, outputs: Iterable[Value], ranking: Ranking | None = None) -> Plan:
    outputs = tuple(dict.fromkeys(outputs))
    return Plan(inquiry.event.table, outputs, tuple(inquiry.filters), ranking, notes=inquiry.notes)
