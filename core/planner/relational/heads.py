"""The grammar of a noun and the words before it: "the 3 oldest French singers"."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.periods import Period
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.language.tokens import singular
from sqlchord.core.planner.plan import Among, Attribute, Equals, Holds, Matches, Named
from sqlchord.core.planner.relational.comparisons import conjoined, listed
from sqlchord.core.planner.relational.descriptions import Descriptions, one_column, stored_lists
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import Lead
from sqlchord.core.planner.relational.lexicon import Lexicon, Table
from sqlchord.core.planner.relational.links import Hop, backwards
from sqlchord.core.planner.relational.meanings import (
    Column,
    Deed,
    Flag,
    Name,
    Noun,
    Part,
    Stored,
    Superlative,
    Text,
)
from sqlchord.core.planner.relational.things import Rank, Things, by_deeds, related

Found = Iterator[tuple[Things, Cursor]]
# What a word before a noun makes of it, in each of its readings, and at what cost.
Adjective = Callable[[Things], Iterator[tuple[Things | None, int]]]

# The values of such a column are nouns for its rows: "dogs", "women".
_KINDS = (
    "type",
    "kind",
    "category",
    "sex",
    "gender",
    "species",
    "role",
    "position",
    "breed",
    "job",
)
_MOST_ADJECTIVES = 4
_BY_SIZE = {Plain.LARGEST: True, Plain.SMALLEST: False}
_BY_DATE = {Plain.LATEST: True, Plain.YOUNGEST: True, Plain.EARLIEST: False, Plain.OLDEST: False}
TEN = 10


def ranks_of(table: Table, cursor: Cursor) -> Iterator[tuple[Rank, Cursor]]:
    """A superlative that needs no word for what it ranks by."""
    for word, end in cursor.take(Superlative):
        if word.field.dimension.table == table.name:
            yield Rank(Column((word.field,)), word.descending), end
    for sense, end in cursor.senses(*_BY_SIZE):
        yield from [(Rank(Column((table.size,)), _BY_SIZE[sense]), end)] if table.size else []
    for sense, end in cursor.senses(*_BY_DATE):
        is_of_age = sense in (Plain.OLDEST, Plain.YOUNGEST)
        # The oldest employee is not the first that was hired.
        is_unborn = (
            is_of_age and table.labels and table.happened and not _is_founding(table.happened)
        )
        aged = table.birth or (None if is_unborn else table.date)
        date = aged if is_of_age else table.happened
        yield from [(Rank(Column((date,)), _BY_DATE[sense]), end.paying(1))] if date else []


def _is_founding(date: Attribute) -> bool:
    return not {"founded", "built", "opened", "released", "published"}.isdisjoint(
        date.dimension.cues
    )


def limits(cursor: Cursor) -> Iterator[tuple[int, bool, Cursor]]:
    """As in "top 3", "bottom" or a bare number: how many, and whether from the top."""
    for sense, rest in cursor.senses(Plain.TOP, Plain.BOTTOM):
        yield 0, sense is Plain.TOP, rest
        yield from ((n.count, sense is Plain.TOP, end) for n, end in rest.take(Amount) if n.count)
    yield from ((amount.count, True, end) for amount, end in cursor.take(Amount) if amount.count)


class Heads:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def at(self, cursor: Cursor) -> Found:
        yield from self._described(cursor, _MOST_ADJECTIVES)
        yield from self._named(cursor)
        for limit, from_top, rest in limits(cursor):
            for things, end in self._described(rest, _MOST_ADJECTIVES):
                count = limit or (TEN if things.plural else 1)
                if things.plural or count == 1:
                    yield replace(things, limit=count, from_top=from_top), end

    def _described(self, cursor: Cursor, room: int) -> Found:
        yield from self._nouns(cursor)
        for adjective, rest in self._adjectives(cursor) if room else ():
            for things, end in self._described(rest, room - 1):
                yield from ((new, end.paying(cost)) for new, cost in adjective(things) if new)

    def _nouns(self, cursor: Cursor) -> Found:
        for noun, end in cursor.take(Noun):
            yield (
                Things(noun.table, plural=noun.plural, role=noun.role),
                end.paying(bool(noun.role)),
            )
        for values, end in listed(lambda at: at.take(Stored), cursor):
            if things := self._of_a_kind(values):
                yield things, end.paying(2)

    def _of_a_kind(self, values: tuple[Stored, ...]) -> Things | None:
        """A stored value as a noun. A row of a table of kinds stands for those of that kind."""
        among, field, links = one_column(values), values[0].field, self._lexicon.links
        table = self._lexicon.tables[field.dimension.table]
        words = field.dimension.words if field.dimension.column else table.noun.split()[-1:]
        is_a_kind = values[0].plural or not set(_KINDS).isdisjoint(words)
        # A key's value is that of one row, and so is no word for several.
        if not (among and is_a_kind) or table.keys == [field]:
            return None
        is_plural = values[0].plural or len(values) > 1 or "sex" in words
        key = None if field.dimension.column else self._key_to(table)
        if key is None:
            return Things(table.name, (among,), is_plural)
        return Things(
            key.key.table, links.carried((key,), (among,)), is_plural or _is_plural(among)
        )

    def _key_to(self, kinds: Table) -> Hop | None:
        """The one key that leads to a table, unless it is in a table of mere links."""
        keys = self._lexicon.links.keys_to(kinds.name)
        holder = self._lexicon.tables.get(keys[0].key.table) if len(keys) == 1 else None
        return keys[0] if holder and len(holder.keys) == 1 else None

    def _named(self, cursor: Cursor) -> Found:
        for things, rest in self._names(cursor):
            yield things, rest
            yield from (
                (things, end) for noun, end in rest.take(Noun) if noun == Noun(things.table)
            )
        for noun, rest in cursor.take(Noun):
            for start in rest.maybe(Plain.NAMED, Plain.OF):
                for things, end in self._names(start):
                    if things.table == noun.table and (
                        start is rest or not (noun.role or noun.plural)
                    ):
                        yield replace(things, role=noun.role), end.paying(start is not rest)
            yield from self._numbered(noun, rest)

    def _names(self, cursor: Cursor) -> Found:
        for read in (listed, conjoined):
            for names, end in read(lambda at: at.take(Name), cursor):
                if len({name.table for name in names}) == 1:
                    named = (Named(tuple(name.place for name in names)),)
                    yield (
                        Things(names[0].table, named, named=True, conjoined=read is conjoined),
                        end,
                    )
        for among, end in stored_lists(cursor):
            field = among.attribute
            table = self._lexicon.tables[field.dimension.table]
            if not field.dimension.column or field in table.labels:
                yield Things(table.name, (among,), named=True), end

    def _numbered(self, noun: Noun, cursor: Cursor) -> Found:
        """As in "order 17", "order A-17"."""
        keys = self._lexicon.tables[noun.table].keys
        if len(keys) != 1 or noun.plural or self._has_other_numbers(noun.table):
            return
        (key,), things = keys, Things(noun.table, named=True, role=noun.role)
        for start in cursor.maybe(Plain.NUMBER):
            for amount, end in start.take(Amount) if key.dimension.type == "number" else ():
                if amount.count is not None:
                    yield replace(things, filters=(Equals(key, (amount.value,)),)), end.paying(1)
            for text, end in start.take(Text) if key.dimension.type == "text" else ():
                yield replace(things, filters=(Matches(key, "is", text.text),)), end.paying(2)

    def _has_other_numbers(self, name: str) -> bool:
        """Player 7 may have that id or that shirt, and other tables may know him by a third."""
        table = self._lexicon.tables[name]
        (key,) = (each.dimension for each in table.keys)
        known_by = {hop.key.target_column for hop in self._lexicon.links.keys_to(name)}
        return any(
            field.dimension != key
            and field.dimension.type == key.type
            and ("number" in field.dimension.words or field.dimension.column in known_by)
            for field in table.fields.values()
        )

    def _adjectives(self, cursor: Cursor) -> Iterator[tuple[Adjective, Cursor]]:
        for end in cursor.after(Plain.DISTINCT):
            yield lambda things: iter([(replace(things, distinct=True), 0)]), end
        for is_negated, start in [(False, cursor), *((True, at) for at in cursor.after(Plain.NON))]:
            for flag, end in start.take(Flag):
                yield (
                    partial(_flagged, Holds(flag.condition, negated=is_negated != flag.negated)),
                    end,
                )
            for among, end in stored_lists(start):
                yield partial(self._valued, among, is_negated), end
        for sense, rest in cursor.senses(Plain.MOST, Plain.LEAST):
            for deed, end in rest.take(Deed):
                yield partial(self._done, deed.table, sense is Plain.MOST), end
        for part, end in cursor.take(Part):
            yield partial(_in_role, part.role), end
        for _, end in cursor.take(Period):
            yield partial(self._dated, cursor, end), end
        for whose, rest in self._named(cursor):
            yield from ((partial(self._of, whose), end) for end in rest.maybe(Plain.POSSESSIVE))
        ends = [end for _, end in cursor.take(Superlative)] + cursor.after(*_BY_SIZE, *_BY_DATE)
        for end in {end.at: end for end in ends}.values():
            yield partial(self._ranked, cursor, end), end

    def _valued(
        self, among: Among, is_negated: bool, things: Things
    ) -> Iterator[tuple[Things | None, int]]:
        lead = Lead((Plain.NON,) if is_negated else ())
        for filters, cost in Descriptions(things.table, self._lexicon).of_value(among, lead):
            yield things.meeting(*filters), cost

    def _done(
        self, deed: str, is_most: bool, things: Things
    ) -> Iterator[tuple[Things | None, int]]:
        if not things.rank and (rank := by_deeds(things, deed, is_most, self._lexicon)):
            yield replace(things, rank=rank), 0

    def _dated(
        self, start: Cursor, end: Cursor, things: Things
    ) -> Iterator[tuple[Things | None, int]]:
        for filters, own_end in Descriptions(things.table, self._lexicon).when(Lead(), start):
            if own_end.at == end.at:
                yield replace(things, dated=True).meeting(*filters), own_end.cost - end.cost

    def _of(self, whose: Things, things: Things) -> Iterator[tuple[Things | None, int]]:
        return related(things, whose, Lead((Plain.OF,)), self._lexicon)

    def _ranked(
        self, start: Cursor, end: Cursor, things: Things
    ) -> Iterator[tuple[Things | None, int]]:
        for rank, own_end in ranks_of(self._lexicon.tables[things.table], start):
            if own_end.at == end.at and not things.rank:
                yield replace(things, rank=rank), max(own_end.cost - end.cost, 0)


def _is_plural(among: Among) -> bool:
    label = among.rows[0].label.lower()
    return singular(label) != label


def _flagged(holds: Holds, things: Things) -> Iterator[tuple[Things | None, int]]:
    if holds.condition.table == things.table:
        yield things.meeting(holds), 0


def _in_role(role: Hop, things: Things) -> Iterator[tuple[Things | None, int]]:
    """A "home port" is the port, and "departing flights" are the flights."""
    if things.role is None and things.table in (role.key.target, role.key.table):
        yield replace(things, role=role if things.table == role.table else backwards((role,))[0]), 0
