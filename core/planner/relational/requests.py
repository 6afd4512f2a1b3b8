"""The grammar of a whole question: what to show, of what, by which groups and in which order."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlchord.core.language.periods import Unit
from sqlchord.core.language.plain_english import PEOPLE, Plain
from sqlchord.core.planner.plan import Among, During, Filter, Function, Holds, Named
from sqlchord.core.planner.relational.comparisons import Bound
from sqlchord.core.planner.relational.descriptions import columns
from sqlchord.core.planner.relational.heads import TEN, limits
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import Lead, leads, stranded
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.meanings import Column, Cue, Noun
from sqlchord.core.planner.relational.noun_phrases import (
    FARTHER,
    FUNCTIONS,
    NounPhrases,
    cheapest,
    flows,
)
from sqlchord.core.planner.relational.orders import Order, orders
from sqlchord.core.planner.relational.things import UNSAID, Rank, Things, Total, reaches_below

_UNITS: dict[Plain, Unit] = {
    Plain.YEAR: "year",
    Plain.QUARTER: "quarter",
    Plain.MONTH: "month",
    Plain.DAY: "day",
}
_OPENERS = (Plain.ASK, Plain.WHAT, Plain.WHICH, Plain.WHO, Plain.BE)
_SEPARATORS = (Plain.AND, Plain.COMMA, Plain.STOP)
_MOST_ITEMS = 10
_ANYONE = 6


@dataclass(frozen=True)
class Item:
    """One thing to show: a column, an aggregate of one, a count, or else `owner` itself."""

    column: Column | None = None
    function: Function | None = None
    owner: Things | None = None
    unit: Unit | None = None
    # It follows "each" or "by".
    grouped: bool = False
    everything: bool = False
    # With a count, it is the percentage of them that meet these.
    share: tuple[Filter, ...] = ()

    @property
    def is_waiting(self) -> bool:
        """For words that say whose it is."""
        return self.owner is None and not self.grouped and not self.unit


@dataclass(frozen=True)
class Request:
    items: tuple[Item, ...] = ()
    distinct: bool = False
    order: Order | None = None
    # These three are of a column's values: "the 3 cities with the most shops".
    rank: Rank | None = None
    limit: int | None = None
    having: tuple[Total, Bound] | None = None
    from_top: bool = True
    # It opens with "sort", so "by" gives an order.
    sorts: bool = False

    def with_items(self, *items: Item) -> "Request":
        return replace(self, items=(*self.items, *items))

    def owned_by(self, owner: Things) -> "Request":
        items = tuple(replace(i, owner=owner) if i.is_waiting else i for i in self.items)
        return replace(self, items=items)


class State(NamedTuple):
    request: Request
    # A sentence or a member of a list may begin here.
    is_open: bool


Requests = Iterator[tuple[Request, Cursor]]


class Questions:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._phrases = lexicon, NounPhrases(lexicon)

    def read(self, start: Cursor) -> Iterator[tuple[Request, int]]:
        """Each way to read all the words, and its cost."""
        pending = {0: [(State(Request(), True), start)]}
        while pending:
            for state, cursor in cheapest(pending.pop(min(pending))):
                if state.request.items:
                    yield from ((state.request, end.cost) for end in cursor.ends())
                for later, end in self._steps(state, cursor):
                    if end.at > cursor.at and len(later.request.items) <= _MOST_ITEMS:
                        pending.setdefault(end.at, []).append((later, end))

    def _steps(self, state: State, cursor: Cursor) -> Iterator[tuple[State, Cursor]]:
        request = state.request
        breaks = cursor.after(*_SEPARATORS, *(_OPENERS if state.is_open else ()))
        breaks += [end for at in cursor.after(Plain.WITH) for end in at.after(Plain.THEIR)]
        # "For each shop list its staff", and a new sentence, whose full stop is no token.
        breaks += cursor.after(Plain.ASK, Plain.WHAT)
        yield from ((State(request, True), end) for end in breaks)
        if not request.items:
            yield from (
                (State(replace(request, sorts=True), True), e) for e in cursor.after(Plain.SORT)
            )
        found = [*self._groups(request, cursor), *self._cued_groups(request, cursor)]
        if state.is_open or (
            request.items and request.items[-1].grouped and cursor.after(Plain.HOW_MANY)
        ):
            found += self._items(request, cursor)
        if request.items and not request.order:
            found += [
                (replace(request, order=order), end)
                for order, end in orders(cursor, self._phrases, request.sorts)
            ]
        if request.items and not state.is_open:
            found += [*self._owners(request, cursor), *self._of_values(request, cursor)]
            found += self._late(request, cursor)
            found += [(request, end) for end in _closings(request, cursor)]
        yield from ((State(new, False), end) for new, end in found)

    def _items(self, request: Request, cursor: Cursor) -> Requests:
        for start in cursor.maybe(Plain.DISTINCT):
            new = replace(request, distinct=request.distinct or start is not cursor)
            for column, end in columns(start):
                is_a_sum = (
                    column.says_total and flows(column) and all(i.grouped for i in request.items)
                )
                yield new.with_items(Item(column)), end.paying(bool(is_a_sum))
                yield from [(new.with_items(Item(column, "sum")), end)] if is_a_sum else []
        for things, rest in self._phrases.at(cursor):
            yield request.with_items(Item(owner=things)), rest
            for start in rest.after(Plain.POSSESSIVE):
                yield from self._possessed(request, things, start)
        for end in cursor.after(Plain.EVERYTHING):
            yield request.with_items(Item(everything=True)), end.paying(1)
        for sense, end in cursor.senses(*_UNITS):
            yield request.with_items(Item(unit=_UNITS[sense])), end.paying(3)
        yield from self._counts(request, cursor)
        yield from self._shares(request, cursor)
        yield from ((request.with_items(*items), end) for items, end in self._aggregates(cursor))
        if not request.items:
            yield from self._ranked_values(request, cursor)
            yield from self._inverted(request, cursor)
            yield from self._people(request, cursor)

    def _possessed(self, request: Request, owner: Things, cursor: Cursor) -> Requests:
        """ "Acme's city and phone". Any later columns find their owner by themselves."""
        found = [((Item(column),), end) for column, end in cursor.take(Column)]
        for items, end in [*found, *self._aggregates(cursor)]:
            yield request.with_items(*(replace(item, owner=owner) for item in items)), end

    def _counts(self, request: Request, cursor: Cursor) -> Requests:
        for total, end in self._phrases.totals(cursor):
            if total.function == "count":
                yield request.with_items(Item(function="count", owner=total.of)), end
        for start in (
            at for rest in cursor.after(Plain.COUNT) for at in rest.maybe(Plain.DISTINCT)
        ):
            for column, end in columns(start):
                if values := tuple(field for field in column.options if not field.measure):
                    counted = Item(replace(column, options=values), "count")
                    yield request.with_items(counted), end.paying(1)
                # "How many seats" is answered by a column of numbers of seats.
                tallies = tuple(
                    f for f in column.options if f.measure and _is_a_tally(f.measure.words)
                )
                if tallies and cursor.after(Plain.HOW_MANY):
                    yield (
                        request.with_items(Item(replace(column, options=tallies), "sum")),
                        end.paying(1),
                    )
        for end in cursor.after(Plain.TALLY) if request.items else ():
            yield request.with_items(Item(function="count")), end.paying(1)

    def _shares(self, request: Request, cursor: Cursor) -> Requests:
        """The main verb parts the whole from the share: "of the orders in 2024 | were late"."""
        for whole, rest in (f for at in cursor.after(Plain.SHARE) for f in self._phrases.at(at)):
            is_split = rest.after(Plain.BE, Plain.HAVE, Plain.LIES, Plain.LINK)
            part = replace(whole, last=None)
            for some, end in self._phrases.narrowed(part, rest, True) if is_split else ():
                if share := some.filters[len(whole.filters) :]:
                    counted = Item(function="count", owner=replace(whole, named=True), share=share)
                    yield request.with_items(counted), end

    def _aggregates(self, cursor: Cursor) -> Iterator[tuple[tuple[Item, ...], Cursor]]:
        """ "The lowest and highest price and weight": each function of each column."""

        def functions(at: Cursor) -> Iterator[tuple[tuple[Function, ...], Cursor]]:
            for sense, rest in at.senses(*FUNCTIONS):
                yield (FUNCTIONS[sense],), rest
                for start in rest.past(Plain.COMMA, Plain.AND, most=2)[1:]:
                    yield from (((FUNCTIONS[sense], *more), end) for more, end in functions(start))

        def measures(at: Cursor) -> Iterator[tuple[tuple[Column, ...], Cursor]]:
            for column, rest in columns(at):
                yield (column,), rest
                for start in rest.past(Plain.COMMA, Plain.AND, most=2)[1:]:
                    # With "the", it is a thing of its own.
                    found = () if start.after(Plain.ARTICLE) else measures(start)
                    yield from (((column, *more), end) for more, end in found)

        for named, rest in functions(cursor):
            for listed, end in (found for at in rest.maybe(Plain.OF) for found in measures(at)):
                yield tuple(Item(column, function) for column in listed for function in named), end

    def _ranked_values(self, request: Request, cursor: Cursor) -> Requests:
        """ "The most common colour", "top 3 cities"."""
        starts = [(None, True, cursor), *limits(cursor)]
        for limit, from_top, start in starts:
            for sense, rest in start.senses(Plain.COMMONEST, Plain.RAREST):
                for column, end in columns(rest):
                    rank = Rank(Total("count"), sense is Plain.COMMONEST, not column.plural)
                    yield (
                        replace(request, rank=rank, limit=limit or None).with_items(Item(column)),
                        end,
                    )
            for column, end in () if limit is None else columns(start):
                count = limit or (TEN if column.plural else 1)
                yield replace(request, limit=count, from_top=from_top).with_items(Item(column)), end

    def _inverted(self, request: Request, cursor: Cursor) -> Requests:
        """ "When was X hired", "how much does X weigh"."""
        for sense, rest in cursor.senses(Plain.WHEN, Plain.HOW_MUCH):
            kinds = ("date", "year") if sense is Plain.WHEN else ("number",)
            for things, last in (f for at in rest.after(Plain.BE) for f in self._phrases.at(at)):
                table = self._lexicon.tables[things.table]
                fields = [(cue.field, end) for cue, end in last.take(Cue)]
                if sense is Plain.WHEN and table.happened:
                    bare = [] if table.labels else [last]
                    fields += [(table.happened, end) for end in [*bare, *last.after(Plain.HAPPENS)]]
                for field, end in fields:
                    if field.dimension.type in kinds and field.dimension.table == things.table:
                        yield request.with_items(Item(Column((field,)), owner=things)), end

    def _people(self, request: Request, cursor: Cursor) -> Requests:
        """ "Who bought X", where one table of people can have done so."""
        tables = [t for t in self._lexicon.tables.values() if t.noun in PEOPLE and t.labels]
        for start in cursor.after(Plain.WHO):
            for table in () if start.after(Plain.BE) else tables:
                for things, end in self._phrases.narrowed(
                    Things(table.name, plural=True), start, True
                ):
                    # However far each table is, none is the likelier for being nearer.
                    yield (
                        request.with_items(Item(owner=things)),
                        replace(end, cost=start.cost + _ANYONE),
                    )

    def _owners(self, request: Request, cursor: Cursor) -> Requests:
        """Whose the columns are: "of the shops", and "does Acme have" or "with shops"."""
        waiting = [item for item in request.items if item.is_waiting]
        for lead, rest in leads(cursor) if waiting else ():
            if lead.is_empty or lead.negated or lead.role or lead.deed:
                continue
            is_of = lead.senses in ((Plain.OF,), (Plain.IN,), (Plain.BY,))
            is_plain = all(item.function is None for item in waiting)
            # "Average price by shop" is a group.
            is_by = lead.senses == (Plain.BY,)
            new = replace(request, distinct=request.distinct or (is_plain and not is_of))
            for things, last in self._phrases.at(rest.paying(2 * (is_by and not is_plain))):
                if (is_by and not (things.filters or things.rank)) or (
                    things.conjoined and not is_plain
                ):
                    continue
                for tail, end in [(Lead(), last)] if is_of else stranded(last):
                    if not (tail.role or tail.deed or (tail.has(Plain.LINK) and is_plain)):
                        yield new.owned_by(things), end.paying(not is_of)

    def _groups(self, request: Request, cursor: Cursor) -> Requests:
        is_ranked = request.limit or any(item.owner and item.owner.limit for item in request.items)
        starts = [(self._counted(request, Plain.PER), at, False) for at in cursor.after(Plain.PER)]
        if request.items and not (request.sorts or is_ranked):
            # With nothing to aggregate, "songs by French singers" are theirs.
            doubt = not any(item.function for item in request.items)
            by = cursor.paying(doubt).after(Plain.BY)
            starts += [(self._counted(request, Plain.BY), at, False) for at in by]
        for lead, rest in leads(cursor):
            if not (lead.negated or lead.role):
                is_inverted = lead.has(Plain.BE, Plain.HAVE)
                starts += [(request, at, is_inverted) for at in rest.after(Plain.EACH)]
        for asked, start, is_inverted in starts:
            for items, rest in self._keys(start):
                ends = stranded(rest) if is_inverted else [(Lead(), rest)]
                yield from ((asked.with_items(*items), end) for tail, end in ends if not tail.role)

    def _cued_groups(self, request: Request, cursor: Cursor) -> Requests:
        """ "Were hired each year" says which date's years."""
        for cue, rest in (
            found for at in cursor.past(Plain.BE, Plain.HAVE) for found in at.take(Cue)
        ):
            starts = [
                *rest.after(Plain.PER, Plain.BY),
                *(e for at in rest.maybe(Plain.IN) for e in at.after(Plain.EACH)),
            ]
            for sense, end in (found for start in starts for found in start.senses(*_UNITS)):
                if cue.field.dimension.type == "date":
                    yield (
                        request.with_items(
                            Item(Column((cue.field,)), unit=_UNITS[sense], grouped=True)
                        ),
                        end,
                    )

    def _counted(self, request: Request, sense: Plain) -> Request:
        """ "Orders per month" and "orders by status" are counts. "Shops by city" is a list."""
        things = request.items[0].owner if len(request.items) == 1 else None
        if not things or request.items[0] != Item(owner=things) or things.rank or not things.plural:
            return request
        if sense is Plain.BY and self._lexicon.tables[things.table].labels:
            return request
        return replace(request, items=(Item(function="count", owner=things),))

    def _keys(self, cursor: Cursor) -> Iterator[tuple[tuple[Item, ...], Cursor]]:
        found = [(Item(unit=_UNITS[sense]), end.paying(3)) for sense, end in cursor.senses(*_UNITS)]
        found += [
            (Item(owner=each), end) for each, end in self._phrases.at(cursor) if not each.named
        ]
        for column, rest in (f for at in cursor.maybe(Plain.DISTINCT) for f in columns(at)):
            found.append((Item(column), rest))
            for noun, end in (f for at in rest.after(Plain.OF) for f in at.take(Noun)):
                found.append((Item(column, owner=Things(noun.table, role=noun.role)), end))
        for item, end in found:
            key = replace(item, grouped=True)
            yield (key,), end
            for start in end.after(Plain.AND):
                yield from (((key, *more), last) for more, last in self._keys(start))

    def _of_values(self, request: Request, cursor: Cursor) -> Requests:
        """What is said of a column's values: "cities with the most shops", "with over 2 shops"."""
        last = request.items[-1]
        is_plain = all(item.function is None and not item.grouped for item in request.items)
        has_own_rows = last.owner and last.owner.filters
        if (
            request.rank
            or request.having
            or not is_plain
            or has_own_rows
            or not (last.column or last.unit)
        ):
            return
        if last.owner and last.owner.plural:
            return
        for lead, rest in leads(cursor):
            if lead.is_empty or lead.negated or lead.role:
                continue
            # Of "the city of the shop with the most staff", the shop is meant.
            rest = rest.paying(4 if last.owner else 0)
            ranks = [found for found in self._phrases.ranks(rest) if isinstance(found[0].by, Total)]
            if request.limit and lead.senses == (Plain.BY,):
                for by, end in self._phrases.measures(rest):
                    total = (
                        by
                        if isinstance(by, Total)
                        else Total("sum", replace(by, options=flows(by)))
                    )
                    ranks.append((Rank(total, request.from_top), end))
            found = [(replace(request, rank=rank), end) for rank, end in ranks]
            found += [
                (replace(request, having=(t, b)), end) for t, b, end in self._phrases.tallies(rest)
            ]
            for new, end in found:
                tails = stranded(end) if lead.has(Plain.BE) else [(Lead(), end)]
                yield from ((new, last_end) for tail, last_end in tails if not tail.role)

    def _late(self, request: Request, cursor: Cursor) -> Requests:
        """A phrase about the question's subject, which may have gone unsaid: "sales in 2024"."""
        asked = [item for item in request.items if not item.grouped]
        main = next(
            (item for item in reversed(asked) if item.function), asked[0] if asked else None
        )
        if main is None or request.rank or request.having:
            return
        if owner := main.owner:
            for new, end in () if owner.named else self._phrases.narrowed(owner, cursor, True):
                items = tuple(
                    replace(i, owner=new) if i.owner == owner else i for i in request.items
                )
                yield (
                    replace(request, items=items),
                    end.paying(FARTHER * (main is not request.items[-1])),
                )
            return
        for field in main.column.options if main.column else ():
            table = self._lexicon.tables[field.dimension.table]
            is_its_name = (
                field in (*table.labels, *table.keys) and main.column and main.column.qualified
            )
            unsaid = Things(
                table.name, plural=bool(main.column and main.column.plural), unsaid=True
            )
            for new, end in self._phrases.narrowed(unsaid, cursor.paying(UNSAID), True):
                is_simple = not field.measure and not new.rank and all(map(_is_simple, new.filters))
                # "Total price of orders" is not that of each product that was ever ordered.
                is_its_own = not any(reaches_below(each, self._lexicon) for each in new.filters)
                if (
                    (main.function and not new.rank and is_its_own)
                    or is_its_name
                    or (is_simple and field not in table.labels)
                ):
                    is_distinct = request.distinct or not (main.function or is_its_name)
                    yield replace(request, distinct=is_distinct).owned_by(new), end


def _closings(request: Request, cursor: Cursor) -> list[Cursor]:
    """ "Are there", and after each shop or the one with most staff, "who work in it"."""
    owners = [item.owner for item in request.items if item.owner]
    is_related = any(i.grouped for i in request.items) or any(each.rank for each in owners)
    tails = [end for lead, end in leads(cursor) if is_related and not (lead.negated or lead.role)]
    return [*cursor.after(Plain.BE), *(end for at in tails for end in at.after(Plain.THEM))]


def _is_simple(said: object) -> bool:
    """True of a column's value if true of any of its rows, as "cities in France" is."""
    return isinstance(said, Among | During | Named | Holds) and not getattr(said, "negated", False)


def _is_a_tally(words: list[str]) -> bool:
    return any(word.startswith("number of ") or word.endswith("s") for word in words)
