"""The grammar of the things that a question asks to be shown."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from sqlchord.core.language.plain_english import PEOPLE, Plain
from sqlchord.core.planner.plan import Among
from sqlchord.core.planner.relational.descriptions import columns
from sqlchord.core.planner.relational.figures import adds_up, is_a_tally
from sqlchord.core.planner.relational.heads import TEN, limits
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import RELATIVES, Lead
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.links import Hop
from sqlchord.core.planner.relational.meanings import Column, Cue, Deed, Noun, Part
from sqlchord.core.planner.relational.noun_phrases import FUNCTIONS, NounPhrases, flows, may_take
from sqlchord.core.planner.relational.requests import Item, Request, Requests, units
from sqlchord.core.planner.relational.things import Rank, Things, Total, related

Member = TypeVar("Member")
Found = Iterator[tuple[tuple[Item, ...], Cursor]]

# The cost of "who". However near each table of people is, none is the likelier for it.
_ANYONE = 6


class Items:
    def __init__(self, phrases: NounPhrases, lexicon: Lexicon) -> None:
        self._phrases, self._lexicon, self._tables = phrases, lexicon, lexicon.tables

    def after(self, request: Request, cursor: Cursor) -> Requests:
        yield from _columns(request, cursor)
        found = [*self._things(cursor), *self._counts(cursor), *self._shares(cursor)]
        found += [*_aggregates(cursor), *_counts_of_columns(cursor), *self._average_sizes(cursor)]
        found += [((Item(everything=True),), e.paying(1)) for e in cursor.after(Plain.EVERYTHING)]
        found += [((Item(unit=unit),), end) for unit, end in units(cursor)]
        if request.items:
            found += [((Item(function="count"),), e.paying(1)) for e in cursor.after(Plain.TALLY)]
        else:
            found += [*self._inverted(cursor), *self._people(cursor), *self._players(cursor)]
            yield from _ranked_values(request, cursor)
        yield from ((request.with_items(*items), end) for items, end in found)

    def _things(self, cursor: Cursor) -> Found:
        for things, rest in self._phrases.at(cursor):
            # Whoever asks for "toys" wants more than the one category of that name.
            yield (Item(owner=things),), rest.paying(2 * _is_a_kind(things))
            # In "Acme's city and phone", the phone finds its owner by itself.
            for start in rest.after(Plain.POSSESSIVE):
                plain = [((Item(column),), end) for column, end in start.take(Column)]
                for items, end in [*plain, *_aggregates(start)]:
                    yield tuple(replace(item, owner=things) for item in items), end

    def _counts(self, cursor: Cursor) -> Found:
        for total, end in self._phrases.totals(cursor):
            if total.function == "count":
                yield (Item(function="count", owner=total.of),), end
        for start in (
            at for rest in cursor.after(Plain.HOW_MANY) for at in rest.after(Plain.TIMES)
        ):
            yield from self._times(start)

    def _times(self, cursor: Cursor) -> Found:
        """As in "how many times was X borrowed"."""
        for verb in cursor.after(Plain.BE, Plain.HAVE):
            for things, rest in self._phrases.at(verb):
                for deed, end in (f for at in rest.maybe(Plain.BE) for f in at.take(Deed)):
                    for deeds, cost in related(Things(deed.table), things, Lead(), self._lexicon):
                        if deeds and things.named:
                            yield (Item(function="count", owner=deeds),), end.paying(cost)

    def _average_sizes(self, cursor: Cursor) -> Found:
        """The "average payment" is that of its amount. "Average payments" may be their number."""
        for things, end in cursor.then(Plain.AVERAGE, self._phrases.at):
            table = self._tables[things.table]
            if table.size and adds_up(table.size) and not (things.plural or table.labels):
                yield (Item(Column((table.size,)), "avg", things),), end.paying(2)

    def _shares(self, cursor: Cursor) -> Found:
        """The main verb parts the whole from the share: "of the orders in 2024 | were late"."""
        for whole, rest in cursor.then(Plain.SHARE, self._phrases.at):
            # With no main verb, the noun's one phrase does: "of orders | that were late".
            is_relative = not whole.last and rest.after(*RELATIVES, Plain.WITH)
            if not (is_relative or rest.after(Plain.BE, Plain.HAVE, Plain.LIES, Plain.LINK)):
                continue
            start = rest.paying(2 * bool(is_relative))
            for some, end in self._phrases.narrowed(replace(whole, last=None), start, True):
                if share := some.filters[len(whole.filters) :]:
                    owner = replace(whole, named=True)
                    yield (Item(function="count", owner=owner, share=share),), end

    def _inverted(self, cursor: Cursor) -> Found:
        """As in "when was X hired" and "how much does X weigh"."""
        for sense, rest in cursor.senses(Plain.WHEN, Plain.HOW_MUCH):
            kinds = ("date", "year") if sense is Plain.WHEN else ("number",)
            for things, last in rest.then(Plain.BE, self._phrases.at):
                table = self._tables[things.table]
                fields = [(cue.field, end) for cue, end in last.take(Cue)]
                if table.happened:
                    bare = [] if table.labels else [last]
                    fields += [(table.happened, end) for end in [*bare, *last.after(Plain.HAPPENS)]]
                for field, end in fields:
                    if field.dimension.type in kinds and field.dimension.table == things.table:
                        yield (Item(Column((field,)), owner=things),), end

    def _people(self, cursor: Cursor) -> Found:
        """As in "who bought X", where one table of people can have done so."""
        tables = [each for each in self._tables.values() if each.noun in PEOPLE and each.labels]
        for start in cursor.after(Plain.WHO):
            for table in () if start.after(Plain.BE) else tables:
                people = Things(table.name, plural=True)
                for things, end in self._phrases.narrowed(people, start, True):
                    yield (Item(owner=things),), replace(end, cost=start.cost + _ANYONE)

    def _players(self, cursor: Cursor) -> Found:
        """As in "who reports to X" and "who does X report to", within one table."""
        for start in (at for who in cursor.after(Plain.WHO) for at in who.maybe(Plain.BE)):
            for role, rest in _loops(start):
                for other, end in self._phrases.at(rest):
                    yield from self._related(Things(role.table), other, Lead(role=role), end)
            for other, rest in self._phrases.at(start):
                for role, end in _loops(rest):
                    player = Things(role.table, role=role)
                    yield from self._related(player, other, Lead((Plain.OF,)), end)

    def _related(self, own: Things, other: Things, lead: Lead, end: Cursor) -> Found:
        for things, cost in related(own, other, lead, self._lexicon):
            if things and not things.role and other.table == own.table:
                yield (Item(owner=things),), end.paying(cost)


def _is_a_kind(things: Things) -> bool:
    rows = (each for each in things.filters if isinstance(each, Among))
    return things.named and any(not each.attribute.dimension.column for each in rows)


def _loops(cursor: Cursor) -> Iterator[tuple[Hop, Cursor]]:
    return (
        (part.role, end) for part, end in cursor.take(Part) if part.is_verb and part.role.is_loop
    )


def _columns(request: Request, cursor: Cursor) -> Requests:
    is_first = all(item.grouped for item in request.items)
    for start in cursor.maybe(Plain.DISTINCT):
        new = replace(request, distinct=request.distinct or start is not cursor)
        for column, end in columns(start):
            if column.says_total and flows(column) and is_first:
                yield new.with_items(Item(column, "sum")), end
                end = end.paying(1)
            yield new.with_items(Item(column, distinct=start is not cursor)), end


def _counts_of_columns(cursor: Cursor) -> Found:
    """The number of different cities, or the sum of a column of numbers of seats."""
    may_add = cursor.after(Plain.HOW_MANY, Plain.SUM)
    starts = ((rest, at) for rest in cursor.after(Plain.COUNT) for at in rest.maybe(Plain.DISTINCT))
    for rest, start in starts:
        # With a table of comments, their number is not that of the texts in some other's column.
        nouns = {end.at for _, end in start.take(Noun)}
        for column, end in columns(start.paying(1)):
            values = tuple(field for field in column.options if not field.measure)
            if values and (start is not rest or end.at not in nouns):
                counted = replace(column, options=values)
                yield (Item(counted, "count", distinct=start is not rest),), end
            if may_add and (tallies := tuple(filter(is_a_tally, column.options))):
                yield (Item(replace(column, options=tallies), "sum"),), end


def _aggregates(cursor: Cursor) -> Found:
    """Each function of each column, as in "the lowest and highest price and weight"."""

    def functions(at: Cursor) -> Iterator[tuple[Plain, Cursor]]:
        return at.senses(*FUNCTIONS)

    def more_columns(at: Cursor) -> Iterator[tuple[Column, Cursor]]:
        # With "the", it is a thing of its own.
        return iter(()) if at.after(Plain.ARTICLE) else columns(at)

    def are_alike(listed: tuple[Column, ...]) -> bool:
        # In "the highest price and year", the year may be that of the price.
        return len({all(field.measure for field in each.options) for each in listed}) == 1

    for named, rest in _series(functions, functions, cursor):
        for start in rest.maybe(Plain.OF):
            for listed, end in _series(columns, more_columns, start):
                pairs = [(column, sense) for column in listed for sense in named]
                if are_alike(listed) and all(may_take(sense, column) for column, sense in pairs):
                    yield tuple(Item(column, FUNCTIONS[sense]) for column, sense in pairs), end


def _series(
    first: Callable[[Cursor], Iterator[tuple[Member, Cursor]]],
    later: Callable[[Cursor], Iterator[tuple[Member, Cursor]]],
    cursor: Cursor,
) -> Iterator[tuple[tuple[Member, ...], Cursor]]:
    for member, rest in first(cursor):
        yield (member,), rest
        for start in rest.past(Plain.COMMA, Plain.AND, most=2)[1:]:
            yield from (((member, *more), end) for more, end in _series(later, later, start))


def _ranked_values(request: Request, cursor: Cursor) -> Requests:
    """As in "the most common colour" and "top 3 cities"."""
    for limit, from_top, start in [(None, True, cursor), *limits(cursor)]:
        for sense, rest in start.senses(Plain.COMMONEST, Plain.RAREST):
            for column, end in columns(rest):
                rank = Rank(Total("count"), sense is Plain.COMMONEST, not column.plural)
                ranked = replace(request, rank=rank, limit=limit or None)
                yield ranked.with_items(Item(column)), end
        for column, end in () if limit is None else columns(start):
            count = limit or (TEN if column.plural else 1)
            yield replace(request, limit=count, from_top=from_top).with_items(Item(column)), end
