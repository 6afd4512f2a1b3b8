"""The grammar of what follows a noun and narrows it by its own columns, with no other noun."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.plan import Among, Attribute, Equals, Filter, Holds, Known, Matches
from sqlchord.core.planner.relational.comparisons import (
    THAN,
    Filters,
    Said,
    bounded,
    bounds,
    conjoined,
    listed,
    negated,
    numbers_of,
    operators,
    past_unit,
    periods_of,
    tests_of,
    texts_of,
)
from sqlchord.core.planner.relational.figures import unit_of
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import PREPOSITIONS, Lead
from sqlchord.core.planner.relational.lexicon import Lexicon, key_of
from sqlchord.core.planner.relational.links import Hop, Route, is_upward
from sqlchord.core.planner.relational.meanings import (
    Column,
    Comparative,
    Cue,
    Flag,
    Month,
    Noun,
    Part,
    Stored,
    Text,
)
from sqlchord.core.planner.relational.things import HOP, MOST_UNSAID_HOPS, reached

_MONEY = ("price", "cost", "amount", "total", "salary", "fee", "balance")
_PARTICIPLES = ("ed", "paid", "sold", "sent", "won", "lost", "done")
_DIRECTIONS = frozenset({"from", "to"})


def columns(cursor: Cursor) -> Iterator[tuple[Column, Cursor]]:
    """A column's name, which may say whose it is: "city", "customer's city", "home city"."""
    yield from cursor.take(Column)
    whose = [(noun.table, noun.role, end) for noun, end in cursor.take(Noun)]
    whose += [(part.role.table, part.role, end) for part, end in cursor.take(Part)]
    for table, role, rest in whose:
        for column, end in (f for at in rest.maybe(Plain.POSSESSIVE) for f in at.take(Column)):
            if options := tuple(f for f in column.options if f.dimension.table == table):
                yield Column(options, column.plural, role, qualified=True), end


def stored_lists(cursor: Cursor) -> Iterator[tuple[Among, Cursor]]:
    """Values of one column, which may be named after them: "gold or silver tier"."""
    for values, rest in listed(lambda at: at.take(Stored), cursor):
        if among := one_column(values):
            yield among, rest.paying(1)
            named = (end for word, end in rest.take(Column) if among.attribute in word.options)
            yield from ((among, end) for end in named)


def one_column(values: tuple[Stored, ...]) -> Among | None:
    if len({each.field for each in values}) > 1:
        return None
    return Among(values[0].field, tuple(row for each in values for row in each.rows))


def _contains_a_text(cursor: Cursor) -> bool:
    """Dishes that "contain Salt", or people who "like Jazz", do not have it in their names."""
    return any(
        rest.after(Plain.TEXT) or any(text.quoted for text, _ in rest.take(Text))
        for rest in cursor.after(Plain.CONTAINS)
    )


def _is_a_change(said: Filter) -> bool:
    if isinstance(said, Among):
        return said.rows[0].label.lower().endswith(_PARTICIPLES)
    return isinstance(said, Holds) and said.condition.words[0].endswith(_PARTICIPLES)


class Descriptions:
    """What can be said of the rows of one table."""

    def __init__(self, table: str, lexicon: Lexicon) -> None:
        self._table, self._lexicon, self._links = lexicon.tables[table], lexicon, lexicon.links

    def after(self, lead: Lead, cursor: Cursor) -> Said:
        for filters, end in self._plain(lead, cursor):
            if filters := negated(filters) if lead.negated else filters:
                yield filters, end
        for among, end in stored_lists(cursor) if not lead.is_empty else ():
            yield from ((f, end.paying(cost)) for f, cost in self.of_value(among, lead))
        yield from self._of_rows_below(lead, cursor)
        yield from self._of_conjoined(cursor, lead) if lead.has(Plain.IN) else ()

    def _of_conjoined(self, cursor: Cursor, lead: Lead) -> Said:
        """Nobody is in both France and Spain, so those in either are meant."""
        for values, end in conjoined(lambda at: at.take(Stored), cursor):
            among, table = one_column(values), values[0].field.dimension.table
            if among and self._links.upward(self._table.name, table) is not None:
                yield from ((f, end.paying(cost)) for f, cost in self.of_value(among, lead))

    def _plain(self, lead: Lead, cursor: Cursor) -> Said:
        yield from self._of_columns(lead, cursor)
        if lead.role or lead.deed:
            return
        for cue, rest in cursor.take(Cue):
            yield from self._cued(cue, rest)
        if lead.has(Plain.LINK):
            return
        for word, _ in cursor.take(Comparative):
            if word.field.dimension.table == self._table.name:
                yield from numbers_of(word.field, cursor)
        yield from self._of_flags(cursor)
        yield from self._of_names(lead, cursor)
        is_money = any(bound[0][1].unit == "dollars" for bound, _ in bounds(cursor))
        unsaid: Sequence[Attribute | None] = (
            self._table.called(*_MONEY)
            if is_money
            else self._table.called("age") or [self._table.size]
        )
        if len(unsaid) == 1 and unsaid[0] and unsaid[0].measure:
            yield from self._of_unsaid(unsaid[0], cursor)
        yield from self._of_units(cursor)
        yield from self._against_average(cursor)

    def _cued(self, cue: Cue, cursor: Cursor) -> Said:
        for field, cost in reached(self._table.name, Column((cue.field,)), self._lexicon):
            yield from tests_of(field, cursor.paying(cost))

    def _fields(self, lead: Lead, cursor: Cursor) -> Iterator[tuple[Attribute, Cursor]]:
        for column, rest in columns(cursor):
            if lead.role and column.role:
                continue
            column = replace(column, role=column.role or lead.role)
            for field, cost in reached(self._table.name, column, self._lexicon):
                yield field, rest.paying(cost)

    def _of_columns(self, lead: Lead, cursor: Cursor) -> Said:
        for field, rest in self._fields(lead, cursor):
            yield from tests_of(field, rest)
            is_had = lead.has(Plain.HAVE) or (lead.negated and not lead.has(Plain.BE))
            is_had = is_had or (lead.has(Plain.WITH) and bool(cursor.after(Plain.SOME)))
            if is_had and not self._may_share_a_test(field, rest):
                # A fine of 0 is no fine.
                nonzero = [Equals(field, (Decimal(0),), negated=True)] if field.measure else []
                had: Filters = (Known(field), *nonzero)
                yield from ((had, end.paying(3)) for end in rest.maybe(Plain.FILLED))
        yield from self._bound_first(lead, cursor)
        yield from self._text_first(lead, cursor)

    def _may_share_a_test(self, field: Attribute, cursor: Cursor) -> bool:
        """In "with a width and a height over 5", it may not be enough to have a width."""
        return any(
            other.dimension.type == field.dimension.type and any(tests_of(field, rest))
            for start in cursor.after(Plain.AND, Plain.OR)
            for other, rest in self._fields(Lead(), start)
        )

    def _bound_first(self, lead: Lead, cursor: Cursor) -> Said:
        """As in "more than 3 rooms", "above age 20" and "a greater weight than 10"."""
        for bound, rest in bounds(cursor):
            for field, end in self._fields(lead, rest):
                yield from [(bounded(field, bound), end)] if field.measure else []
        signs = [(sign, rest, False) for sign, rest in operators(cursor)]
        signs += [(THAN[sense], rest, True) for sense, rest in cursor.senses(*THAN)]
        for sign, start, needs_than in signs:
            for field, rest in self._fields(lead, start):
                for at in rest.after(Plain.THAN) if needs_than else rest.maybe(Plain.OF):
                    for amount, end in at.take(Amount) if field.measure else ():
                        yield bounded(field, ((sign, amount),)), end

    def _text_first(self, lead: Lead, cursor: Cursor) -> Said:
        """As in "with 'x' in its name" and "that mention x in their name"."""
        starts = cursor.past(Plain.CONTAINS, Plain.TEXT, most=2)
        for text, rest, is_led in ((*f, at is not cursor) for at in starts for f in at.take(Text)):
            for start in rest.after(Plain.IN) if text.quoted or is_led else ():
                for field, end in self._fields(lead, start):
                    if field.dimension.type == "text":
                        yield (Matches(field, "contains", text.text),), end

    def _of_unsaid(self, field: Attribute, cursor: Cursor) -> Said:
        """An age in "customers over 30", and a size in "orders over 100"."""
        is_bound = any(bound[0][0] for bound, _ in bounds(cursor, field))
        is_age = any(rest.after(Plain.YEARS_OLD) for _, rest in cursor.take(Amount))
        is_average = any(rest.after(Plain.AVERAGE) for _, rest in operators(cursor))
        if is_bound or is_age or is_average:
            yield from numbers_of(field, cursor.paying(2))

    def _of_units(self, cursor: Cursor) -> Said:
        """The unit says which column it is: "parcels over 5 kg"."""
        for bound, rest in bounds(cursor):
            for field in filter(unit_of, self._table.figures):
                yield from ((bounded(field, bound), end) for end in past_unit(field, rest))

    def _against_average(self, cursor: Cursor) -> Said:
        """As in "above the average age"."""
        for _, rest in operators(cursor):
            for column, _ in (f for at in rest.after(Plain.AVERAGE) for f in at.take(Column)):
                for named, cost in reached(self._table.name, column, self._lexicon):
                    yield from numbers_of(named, cursor.paying(cost)) if named.measure else ()

    def _of_flags(self, cursor: Cursor) -> Said:
        for flag, end in cursor.take(Flag):
            if flag.condition.table == self._table.name:
                yield (Holds(flag.condition, negated=flag.negated),), end

    def _of_names(self, lead: Lead, cursor: Cursor) -> Said:
        labels = [field for field in self._table.labels if field.dimension.type == "text"]
        for label in labels:
            for rest in cursor.after(Plain.NAMED):
                yield from texts_of(label, rest)
            if cursor.after(Plain.STARTS, Plain.ENDS) or _contains_a_text(cursor):
                yield from tests_of(label, cursor)
        for among, end in stored_lists(cursor) if lead.is_empty else ():
            if among.attribute.dimension.table == self._table.name:
                yield (among,), end

    def when(self, lead: Lead, cursor: Cursor, after: Filters = ()) -> Said:
        """A period with no word for the date. That of a happening is likelier than a thing's."""
        for field in self._table.called("month") if lead.has(Plain.IN) else ():
            for months, end in listed(lambda at: at.take(Month), cursor):
                if field.dimension.type == "number" and not lead.role:
                    numbers = tuple(Decimal(month.number) for month in months)
                    yield (Equals(field, numbers, lead.negated),), end
        # Tickets "closed in 2025" were not all raised then, though "closed" is just a status.
        is_of_a_change = len(self._table.dates) > 1 and any(map(_is_a_change, after))
        date = self._table.unclear_date if is_of_a_change else self._table.unsaid_date
        is_own_deed = lead.deed in (None, self._table.name)
        if date and is_own_deed and not (lead.role or lead.has(Plain.LINK, Plain.LIES)):
            for filters, end in periods_of(date, cursor.paying(3 if self._table.labels else 1)):
                yield negated(filters) if lead.negated else filters, end

    def of_value(self, among: Among, lead: Lead) -> Iterator[tuple[Filters, int]]:
        """A stored value with no word for its column, which may be another table's."""
        field = among.attribute
        route = self._links.route(self._table.name, field.dimension.table, lead.role)
        if route is None or len(route) > MOST_UNSAID_HOPS + bool(lead.deed or lead.has(Plain.LINK)):
            return
        if (not route and lead.needs_another_table) or not lead.passes(route, self._table.name):
            return
        table = field.dimension.table
        if is_upward(route) and self._links.upward(self._table.name, table, lead.role) is None:
            return
        is_had = lead.has(Plain.HAVE, Plain.WITH, Plain.LINK, Plain.NOT, *PREPOSITIONS) or lead.deed
        if self._has_rival(field, route, lead.role) or not (is_had or is_upward(route)):
            return
        if not route and self._is_held_above(among):
            return
        if route and not is_upward(route):
            yield self._links.carried(route, (among,), lead.negated), HOP * len(route)
        else:
            own = replace(among, negated=lead.negated)
            # A key's value is better read as the name of the row that it leads to.
            yield (
                self._links.carried(route, (own,)),
                HOP * (len(route) + self._lexicon.refers(field)),
            )

    def _is_held_above(self, among: Among) -> bool:
        """Orders "from Leeds" may have that `ship_city`, or a customer with that `city`."""
        *qualifier, kind = (among.attribute.dimension.words or [""])[0].split() or [""]
        holders = (
            v.field.dimension for v in self._lexicon.values.get(key_of(among.rows[0].label), [])
        )
        return bool(qualifier) and any(
            other.words[:1] == [kind] and self._links.upward(self._table.name, other.table)
            for other in holders
        )

    def _has_rival(self, field: Attribute, route: Route, role: Hop | None) -> bool:
        """Whether a column as near could be meant, in which no row happens to hold the value."""
        if not _DIRECTIONS.isdisjoint(field.dimension.cues):
            return True
        kinds = {word.split()[-1] for word in field.dimension.words[:1]} - {"name", "code", "type"}
        passed = [self._table.name, *(hop.table for hop in route)][bool(role) :]
        return any(
            other != field and other.dimension.type == "text" and not self._is_key(other, route)
            for table in passed
            if table in self._lexicon.tables
            for other in self._lexicon.tables[table].fields.values()
            if any(word.split()[-1] in kinds for word in other.dimension.words[:1])
        )

    @staticmethod
    def _is_key(field: Attribute, route: Route) -> bool:
        place = (field.dimension.table, field.dimension.column)
        return any((hop.key.table, hop.key.column) == place for hop in route)

    def _of_rows_below(self, lead: Lead, cursor: Cursor) -> Said:
        """Countries "whose language is X" have a row with that value, among others."""
        for column, rest in () if lead.negated or lead.role else columns(cursor):
            if any(reached(self._table.name, column, self._lexicon)):
                continue
            for field in (each for each in column.options if each.dimension.type == "text"):
                route = self._links.route(self._table.name, field.dimension.table)
                if route and len(route) <= MOST_UNSAID_HOPS and column.qualified:
                    for filters, end in tests_of(field, rest.paying(HOP * len(route))):
                        if not getattr(filters[0], "negated", False):
                            yield self._links.carried(route, filters), end
