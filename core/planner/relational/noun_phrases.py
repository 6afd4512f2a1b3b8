"""The grammar of a noun with all that follows it, other nouns included."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.plan import Aggregate, Attribute, Either, Function, Plan, Related, Versus
from sqlchord.core.planner.relational.comparisons import THAN, Bound, bounds, times
from sqlchord.core.planner.relational.descriptions import Descriptions, columns
from sqlchord.core.planner.relational.figures import adds_up, is_a_rating, is_a_tally, is_an_extent
from sqlchord.core.planner.relational.heads import Found, Heads, ranks_of
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import RELATIVES, Lead, leads, stranded
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.links import backwards
from sqlchord.core.planner.relational.meanings import Column, Comparative, Deed, Name, Noun
from sqlchord.core.planner.relational.things import (
    Rank,
    Things,
    Total,
    branches,
    by_deeds,
    is_narrowed,
    reached,
    reached_by,
    reaches_below,
    related,
    route_between,
    settled,
)
from sqlchord.core.planner.relational.totals import having

Read = TypeVar("Read")

FUNCTIONS: dict[Plain, Function] = {
    Plain.SUM: "sum",
    Plain.AVERAGE: "avg",
    Plain.MAX: "max",
    Plain.HIGHEST: "max",
    Plain.LARGEST: "max",
    Plain.LATEST: "max",
    Plain.MIN: "min",
    Plain.LOWEST: "min",
    Plain.SMALLEST: "min",
    Plain.EARLIEST: "min",
}
_EXTREMES = {sense: f == "max" for sense, f in FUNCTIONS.items() if f in ("max", "min")}
_QUANTIFIERS = {Plain.MOST: True, Plain.LEAST: False}
# A phrase is about the nearest noun that it can be about. Passing one over costs this much.
FARTHER = 1


def cheapest(found: Iterable[tuple[Read, Cursor]]) -> list[tuple[Read, Cursor]]:
    """Each reading of each run of words once."""
    best: dict[tuple[Read, int], Cursor] = {}
    for read, end in found:
        if (read, end.at) not in best or end.cost < best[read, end.at].cost:
            best[read, end.at] = end
    return [(read, end) for (read, _), end in best.items()]


class NounPhrases:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._heads = lexicon, Heads(lexicon)
        self._found: dict[int, list[tuple[Things, Cursor]]] = {}

    def at(self, cursor: Cursor) -> Found:
        if cursor.at not in self._found:
            heads = cheapest(self._heads.at(cursor.paying(-cursor.cost)))
            self._found[cursor.at] = cheapest(f for head in heads for f in self._grown(*head))
        return ((things, end.paying(cursor.cost)) for things, end in self._found[cursor.at])

    def _grown(self, things: Things, cursor: Cursor) -> Found:
        yield things, cursor
        for longer, end in () if things.named else cheapest(self.narrowed(things, cursor)):
            yield from self._grown(longer, end)

    def narrowed(self, things: Things, cursor: Cursor, is_subject: bool = False) -> Found:
        """`things` with one more phrase. Only a sentence's subject takes its main verb."""
        last = things.last
        for lead, rest in (found for at in cursor.maybe(Plain.COMMA) for found in leads(at)):
            if is_subject or not lead.is_predicate:
                passed = FARTHER if last and last.has_noun else 0
                for new, end in self._phrase(things, lead, rest.paying(passed)):
                    # Two phrases about related rows may be about the same ones, or not.
                    added = branches(new.filters[len(things.filters) :])
                    if set(added).isdisjoint(branches(things.filters)):
                        yield replace(new, joiner=things.joiner), end
        if last is None:
            return
        for sense, start in cursor.senses(Plain.AND, Plain.BUT, Plain.OR):
            joiner = Plain.OR if sense is Plain.OR else Plain.AND
            for lead, rest in leads(start) if things.joiner in (None, joiner) else ():
                # A "not" before the first of two may reach the second.
                if not last.negated or (
                    lead.has(Plain.BE, Plain.HAVE, *RELATIVES) and joiner is Plain.AND
                ):
                    found = (
                        self._or(things, lead, rest)
                        if joiner is Plain.OR
                        else self._phrase(things, lead, rest)
                    )
                    yield from ((replace(new, joiner=joiner), end) for new, end in found)

    def _or(self, things: Things, lead: Lead, cursor: Cursor) -> Found:
        assert things.last is not None
        kept, first = things.filters[: things.last.start], things.last_filters
        for other, end in self._phrase(Things(things.table), lead, cursor.paying(1)):
            if first and other.filters and not other.rank and not things.last.follows_another:
                yield replace(things, filters=(*kept, Either((first, other.filters)))), end

    def _phrase(self, things: Things, lead: Lead, cursor: Cursor) -> Found:
        described = Descriptions(things.table, self._lexicon)
        own = [(things.meeting(*f), end) for f, end in described.after(lead, cursor) if f]
        # The "owner of" a shop owns that one, and is not just any owner who is related to it.
        if things.role and not things.role.is_loop and lead.senses == (Plain.OF,):
            own = []
        own += () if lead.negated or lead.role else self._compared(things, cursor)
        # After "who bought X", a period is when they did.
        if not any(reaches_below(each, self._lexicon) for each in things.filters):
            dated = replace(things, dated=True)
            said = things.last_filters
            own += [(dated.meeting(*f), end) for f, end in described.when(lead, cursor, said) if f]
        if not (lead.negated or lead.role):
            own += self._ranked(things, lead, cursor)
        others = list(
            self._done_by(things, cursor)
            if lead.is_empty
            else self._with_others(things, lead, cursor)
        )
        others += self._both(things, lead, cursor)
        for has_noun, found in ((False, own), (True, others)):
            for new, end in found:
                if new:
                    yield new.after_phrase(things, lead.negated, has_noun), end

    def _compared(self, things: Things, cursor: Cursor) -> Iterator[tuple[Things | None, Cursor]]:
        """As in "older than Ann" and "with more goals than Ann"."""
        found = [(w.field, w.greater, rest) for w, rest in cursor.take(Comparative)]
        for sense, start in cursor.senses(*THAN):
            found += [(f, sense is Plain.MORE, at) for c, at in columns(start) for f in c.options]
        for field, is_greater, rest in found:
            for other, end in rest.then(Plain.THAN, self.at) if field.measure else ():
                if other.named and other.table == things.table == field.dimension.table:
                    extreme = Aggregate("max" if is_greater else "min", field)
                    theirs = Plan(other.table, (extreme,), other.filters)
                    yield things.meeting(Versus(field, ">" if is_greater else "<", theirs)), end

    def _both(self, things: Things, lead: Lead, cursor: Cursor) -> Found:
        for start in () if lead.negated else cursor.after(Plain.BOTH):
            for one, rest in self._phrase(things, lead, start):
                for at in rest.after(Plain.AND):
                    yield from self._phrase(one, lead, at)

    def _with_others(
        self, things: Things, lead: Lead, cursor: Cursor
    ) -> Iterator[tuple[Things | None, Cursor]]:
        is_inverted = not set(lead.senses[-1:]).isdisjoint((Plain.BE, Plain.HAVE, *RELATIVES))
        # Whoever took all courses did more than take one.
        for other, rest in () if cursor.after(Plain.ALL) else self.at(cursor):
            for tail, end in stranded(rest) if is_inverted else [(Lead(), rest)]:
                # In "that X reports to", it is X who has the key.
                if tail.role and tail.role.is_loop:
                    continue
                # Two verbs are two relations: "who reviewed a book they borrowed".
                if lead.deed and tail.deed:
                    continue
                whole = Lead(
                    lead.senses + tail.senses, lead.role or tail.role, lead.deed or tail.deed
                )
                if whole.only_equates:
                    yield self._playing(things, other, whole.negated), end
                    continue
                for new, cost in related(things, other, whole, self._lexicon):
                    yield new, end.paying(cost)
            if lead.senses == (Plain.NOT,) and other.table == things.table:
                yield self._except(things, other), rest
        for deed, rest in () if lead.deed else cursor.take(Deed):
            # The verb stands for its noun: "who ordered in 2024" have orders in 2024.
            for other, end in self._grown(Things(deed.table), rest):
                yield from (
                    (new, end.paying(c)) for new, c in related(things, other, lead, self._lexicon)
                )
        yield from () if lead.negated else self._with_totals(things, lead, cursor)

    def _with_totals(
        self, things: Things, lead: Lead, cursor: Cursor
    ) -> Iterator[tuple[Things | None, Cursor]]:
        owner, tallies = replace(things, role=None), list(self.tallies(cursor))
        if lead.deed:
            tallies += [(Total("count", of=Things(lead.deed)), *each) for each in times(cursor)]
        for said, bound, end in tallies:
            if total := self._by_way_of(lead, owner, said):
                filters = having(owner, total, bound, self._lexicon)
                yield from ((things.meeting(each), end) for each in filters)

    def _done_by(self, things: Things, cursor: Cursor) -> Iterator[tuple[Things | None, Cursor]]:
        """With no "that", as in "the books Ann borrowed"."""
        for other, rest in self.at(cursor) if any(cursor.take(Name)) else ():
            for verb, end in stranded(rest) if other.named else ():
                if verb.has(Plain.LINK) or verb.deed:
                    found = related(things, other, verb, self._lexicon)
                    yield from ((new, end.paying(cost)) for new, cost in found)

    def _by_way_of(self, lead: Lead, things: Things, total: Total) -> Total | None:
        """A total of those that the verb leads to, if it leads to them at all."""
        if lead.role and total.of:
            return replace(total, of=replace(total.of, role=lead.role))
        if not (lead.deed and total.of):
            return total
        counted = reached_by(things, total.of, lead, self._lexicon)
        route = route_between(things, counted, self._lexicon)
        return replace(total, of=counted) if route and lead.passes(route, things.table) else None

    def _playing(self, things: Things, other: Things, negated: bool) -> Things | None:
        """Employees who "are managers" do not have one: they are someone's."""
        if other.table != things.table or not other.role or other.filters or other.rank:
            return None
        return things.meeting(*self._lexicon.links.carried(backwards((other.role,)), (), negated))

    def _except(self, things: Things, other: Things) -> Things | None:
        keys, filters = self._lexicon.tables[things.table].keys, settled(other, self._lexicon)
        if len(keys) != 1 or not filters or other.role:
            return None
        return things.meeting(Related(keys[0], Plan(things.table, (keys[0],), filters), True))

    def tallies(self, cursor: Cursor) -> Iterator[tuple[Total, Bound, Cursor]]:
        """As in "more than 2 orders", "total sales over 100"."""
        for bound, rest in bounds(cursor):
            for other, end in self.at(rest):
                yield from [] if other.named else [(Total("count", of=other), bound, end)]
        for total, rest in self.totals(cursor):
            for start in rest.past(Plain.BE, Plain.OF):
                yield from ((total, bound, end) for bound, end in bounds(start))

    def totals(self, cursor: Cursor) -> Iterator[tuple[Total, Cursor]]:
        for rest in cursor.after(Plain.COUNT):
            yield from (
                (Total("count", of=each), end) for each, end in self.at(rest) if not each.named
            )
        for noun, rest in cursor.take(Noun):
            counted = Things(noun.table, role=noun.role)
            yield from ((Total("count", of=counted), end) for end in rest.after(Plain.TALLY))
        for sense, rest in cursor.senses(Plain.SUM, Plain.AVERAGE, Plain.MAX, Plain.MIN):
            for column, end in (found for at in rest.maybe(Plain.OF) for found in columns(at)):
                total = Total(FUNCTIONS[sense], column)
                yield total, end
                for start in end.after(Plain.OF, Plain.IN):
                    yield from ((replace(total, of=each), last) for each, last in self.at(start))

    def ranks(self, cursor: Cursor) -> Iterator[tuple[Rank, Cursor]]:
        """As in "the highest price", "the most orders", "the lowest average price"."""
        for sense, rest in cursor.senses(*_EXTREMES, *_QUANTIFIERS):
            descending = (_EXTREMES | _QUANTIFIERS)[sense]
            is_of_time = sense in (Plain.LATEST, Plain.EARLIEST)
            for column, end in columns(rest):
                if may_take(sense, column):
                    is_first = sense in _QUANTIFIERS or not column.plural
                    yield Rank(column, descending, is_first, sense in _QUANTIFIERS), end
            for total, end in () if is_of_time else self.totals(rest):
                yield Rank(total, descending, True), end
            for each, end in self.at(rest) if sense in _QUANTIFIERS else ():
                if each.plural:
                    yield Rank(Total("count", of=each), descending, True), end

    def measures(self, cursor: Cursor) -> Iterator[tuple[Column | Total, Cursor]]:
        """What follows "by" in a ranking or an order."""
        yield from columns(cursor)
        yield from self.totals(cursor)
        yield from ((Total("count"), end.paying(1)) for end in cursor.after(Plain.TALLY))
        for noun, end in cursor.take(Noun):
            if noun.plural:
                yield Total("count", of=Things(noun.table, role=noun.role)), end.paying(2)

    def _ranked(
        self, things: Things, lead: Lead, cursor: Cursor
    ) -> list[tuple[Things | None, Cursor]]:
        if things.rank or lead.is_empty or (_ends_in_a_bare_noun(things) and not lead.is_predicate):
            return []
        found = []
        for rank, end in self.ranks(cursor):
            by = self._by_way_of(lead, things, rank.by) if isinstance(rank.by, Total) else rank.by
            found += [(replace(rank, by=by), end)] if by else []
        for sense, end in cursor.senses(*_QUANTIFIERS) if lead.deed and lead.has(Plain.BE) else ():
            done = by_deeds(things, lead.deed or "", _QUANTIFIERS[sense], self._lexicon)
            found += [(done, end.paying(1))] if done else []
        if lead.senses[-1:] == (Plain.BE,):
            found += ranks_of(self._lexicon.tables[things.table], cursor)
        for column, rest in columns(cursor):
            for sense, end in (f for at in rest.after(Plain.BE) for f in at.senses(*_EXTREMES)):
                found.append((Rank(column, _EXTREMES[sense], not column.plural), end))
        if things.limit and lead.senses == (Plain.BY,):
            found += [
                (Rank(self._summed(by, things), things.from_top), end)
                for by, end in self.measures(cursor)
            ]
        return [
            (replace(things, rank=rank), end)
            for rank, end in ((self._of_rows_below(rank, things), end) for rank, end in found)
            if isinstance(rank.by, Total) or self._is_ordered(rank.by, things)
        ]

    def _of_rows_below(self, rank: Rank, things: Things) -> Rank:
        """The pupil with the highest mark has the highest of any. Not so of amounts or areas."""
        by = rank.by
        if isinstance(by, Total) or any(reached(things.table, by, self._lexicon)):
            return rank
        is_pooled = _quantities(by) or any(is_a_rating(f) or is_an_extent(f) for f in by.options)
        if rank.is_of_a_quantity or is_pooled or by.plural or not by.qualified:
            return in_all(rank)
        return replace(rank, by=Total("max" if rank.descending else "min", by))

    def _is_ordered(self, column: Column, things: Things) -> bool:
        kinds = [field.dimension.type for field, _ in reached(things.table, column, self._lexicon)]
        return len(kinds) == 1 and kinds[0] in ("number", "year", "date")

    def _summed(self, by: Column | Total, things: Things) -> Column | Total:
        """The "top customers by amount" go by the sum of their orders' amounts."""
        if isinstance(by, Total) or any(reached(things.table, by, self._lexicon)):
            return by
        return Total("sum", replace(by, options=_quantities(by)))


def _ends_in_a_bare_noun(things: Things) -> bool:
    """In "orders of the shop with the highest total", the rest can only say which shop."""
    return any(
        isinstance(each, Related) and not (each.negated or is_narrowed(each.plan))
        for each in things.last_filters
    )


def in_all(rank: Rank) -> Rank:
    """Whoever has the most points has them in all. The highest may be those of one row."""
    if isinstance(rank.by, Column) and rank.is_of_a_quantity and (summed := _quantities(rank.by)):
        return replace(rank, by=Total("sum", replace(rank.by, options=summed)))
    return rank


def may_take(sense: Plain, column: Column) -> bool:
    """The "last price" is not the highest."""
    are_dates = all(field.dimension.type in ("date", "year") for field in column.options)
    return are_dates or sense not in (Plain.LATEST, Plain.EARLIEST)


def flows(column: Column) -> tuple[Attribute, ...]:
    """Those of a word's columns that add up."""
    return _quantities(column) if column.says_number else tuple(filter(adds_up, column.options))


def _quantities(column: Column) -> tuple[Attribute, ...]:
    return tuple(field for field in column.options if adds_up(field) or is_a_tally(field))
