"""The grammar of groups: "for each shop", "by month", "cities with the most shops"."""

from collections.abc import Iterator
from dataclasses import replace

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.relational.descriptions import columns
from sqlchord.core.planner.relational.items import Found
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import PREPOSITIONS, RELATIVES, Lead, leads, stranded
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.meanings import Column, Cue, Noun
from sqlchord.core.planner.relational.noun_phrases import NounPhrases, flows, in_all
from sqlchord.core.planner.relational.requests import Item, Request, Requests, units
from sqlchord.core.planner.relational.things import Rank, Things, Total

# Of "the city of the shop with the most staff", it is the shop that has them.
_OF_THE_COLUMN = 4


class Groups:
    def __init__(self, phrases: NounPhrases, lexicon: Lexicon) -> None:
        self._phrases, self._tables = phrases, lexicon.tables

    def after(self, request: Request, cursor: Cursor) -> Requests:
        for asked, start, is_inverted in self._openings(request, cursor):
            for items, rest in self._keys(start):
                ends = stranded(rest) if is_inverted else [(Lead(), rest)]
                yield from ((asked.with_items(*items), end) for tail, end in ends if not tail.role)
        yield from ((request.with_items(item), end) for item, end in _of_a_cued_date(cursor))
        is_ranked = request.limit or any(item.owner and item.owner.limit for item in request.items)
        if request.items and not (request.sorts or is_ranked):
            # With nothing to aggregate, "songs by French singers" are theirs.
            for keys, end in cursor.paying(not request.has_total).then(Plain.BY, self._keys):
                is_a_count = self._is_a_count(request, keys, cursor)
                yield (_counted(request) if is_a_count else request).with_items(*keys), end

    def _openings(self, request: Request, cursor: Cursor) -> Iterator[tuple[Request, Cursor, bool]]:
        """Where the keys begin, and whether a verb may follow them: "does each shop have"."""
        yield from ((_counted(request), at, False) for at in cursor.after(Plain.PER))
        for lead, rest in leads(cursor):
            if not (lead.negated or lead.role or lead.has(*RELATIVES)):
                for start in rest.after(*_words_for_each(lead, request)):
                    yield request, start, lead.has(Plain.BE, Plain.HAVE)

    def _is_a_count(self, request: Request, keys: tuple[Item, ...], cursor: Cursor) -> bool:
        """It is for "shops by city", but not for "list shops by city" or "shops by size"."""
        things = request.items[0].owner
        if things is None:
            return False
        table = self._tables[things.table]
        fields = [field for key in keys if key.column for field in key.column.options]
        if any(field.measure or field in (*table.labels, *table.keys) for field in fields):
            return False
        is_a_list = (
            cursor.lattice.holds(Plain.ASK, Plain.WHAT, Plain.WHICH, Plain.ALL)
            or any(field.dimension.type == "date" for field in fields)
            or any(key.owner and key.owner.filters for key in keys)
        )
        return not (table.labels and is_a_list)

    def _keys(self, cursor: Cursor) -> Found:
        found = [(Item(unit=unit), end) for unit, end in units(cursor)]
        found += [(Item(owner=own), end) for own, end in self._phrases.at(cursor) if not own.named]
        for column, rest in (f for at in cursor.maybe(Plain.DISTINCT) for f in columns(at)):
            found.append((Item(column), rest))
            for noun, end in rest.then(Plain.OF, lambda at: at.take(Noun)):
                found.append((Item(column, owner=Things(noun.table, role=noun.role)), end))
        for item, end in found:
            key = replace(item, grouped=True)
            yield (key,), end
            yield from (((key, *more), last) for more, last in end.then(Plain.AND, self._keys))

    def screened(self, request: Request, cursor: Cursor) -> Requests:
        """A column's values as groups: "cities with the most shops", "with over 2 shops"."""
        if not _may_be_groups(request):
            return
        for lead, rest in leads(cursor.paying(_OF_THE_COLUMN if request.items[-1].owner else 0)):
            if lead.is_empty or lead.negated or lead.role:
                continue
            found = [(replace(request, rank=r), end) for r, end in self._ranks(request, lead, rest)]
            # "Names of 3 shops" are not the names that 3 shops share.
            for total, bound, end in (
                () if lead.senses == (Plain.OF,) else self._phrases.tallies(rest)
            ):
                found.append((replace(request, having=(total, bound)), end))
            for new, end in found:
                tails = stranded(end) if lead.has(Plain.BE) else [(Lead(), end)]
                yield from ((new, last) for tail, last in tails if not tail.role)

    def _names_a_row(self, item: Item) -> bool:
        fields = item.column.options if item.column else ()
        return any(field in self._tables[field.dimension.table].labels for field in fields)

    def _ranks(self, request: Request, lead: Lead, cursor: Cursor) -> Iterator[tuple[Rank, Cursor]]:
        is_a_row = request.items[-1].owner is not None or self._names_a_row(request.items[-1])
        for said, end in self._phrases.ranks(cursor):
            if isinstance((rank := said if is_a_row else in_all(said)).by, Total):
                yield rank, end
        for sense, end in cursor.senses(Plain.COMMONEST, Plain.RAREST):
            if lead.senses[-1:] == (Plain.BE,):
                yield Rank(Total("count"), sense is Plain.COMMONEST, True), end
        if request.limit and lead.senses == (Plain.BY,):
            for by, end in self._phrases.measures(cursor):
                total = (
                    by if isinstance(by, Total) else Total("sum", replace(by, options=flows(by)))
                )
                yield Rank(total, request.from_top), end


def _counted(request: Request) -> Request:
    """A bare noun before its groups asks for a count: "orders per month"."""
    things = request.items[0].owner if request.items else None
    if not things or request.items != (Item(owner=things),) or things.rank or not things.plural:
        return request
    return replace(request, items=(Item(None, "count", things),))


def _words_for_each(lead: Lead, request: Request) -> list[Plain]:
    """After a verb they may ask for no groups: "who took every course"."""
    if set(lead.senses) <= set(PREPOSITIONS) and not lead.deed:
        return [Plain.EACH, Plain.EVERY]
    return [Plain.EACH] if request.has_total or lead.senses == (Plain.BE,) else []


def _of_a_cued_date(cursor: Cursor) -> Iterator[tuple[Item, Cursor]]:
    """As in "were hired each year"."""
    for cue, rest in (f for at in cursor.past(Plain.BE, Plain.HAVE) for f in at.take(Cue)):
        starts = rest.after(Plain.PER, Plain.BY)
        starts += (end for at in rest.maybe(Plain.IN) for end in at.after(Plain.EACH))
        for unit, end in (found for start in starts for found in units(start)):
            if cue.field.dimension.type == "date":
                yield Item(Column((cue.field,)), unit=unit, grouped=True), end


def _may_be_groups(request: Request) -> bool:
    last = request.items[-1]
    is_taken = request.rank or request.having or any(i.function or i.grouped for i in request.items)
    has_own_rows = last.owner and (last.owner.filters or last.owner.plural)
    return bool(last.column or last.unit) and not (is_taken or has_own_rows)
