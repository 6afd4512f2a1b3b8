"""The grammar of whose a question's columns are, and of what it then says of those things."""

from dataclasses import replace

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.plan import Among, Attribute, During, Filter, Holds, Named
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import Lead, leads, stranded
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.meanings import Column
from sqlchord.core.planner.relational.noun_phrases import FARTHER, NounPhrases
from sqlchord.core.planner.relational.requests import Item, Request, Requests
from sqlchord.core.planner.relational.things import UNSAID, Things, reaches_below


class Owners:
    def __init__(self, phrases: NounPhrases, lexicon: Lexicon) -> None:
        self._phrases, self._lexicon = phrases, lexicon

    def after(self, request: Request, cursor: Cursor) -> Requests:
        if waiting := [item for item in request.items if item.is_waiting]:
            is_plain = not any(item.function for item in waiting)
            for lead, rest in leads(cursor):
                if not (lead.is_empty or lead.negated or lead.role or lead.deed):
                    yield from self._named(request, lead, rest, is_plain)
        asked = [item for item in request.items if not item.grouped]
        main = next((item for item in reversed(asked) if item.function), next(iter(asked), None))
        if main is None or request.rank or request.having:
            return
        if main.owner:
            passed = 0 if main is request.items[-1] else FARTHER
            yield from self._narrowed(request, main.owner, cursor.paying(passed))
        elif main.column:
            yield from self._unsaid(request, main, main.column, cursor.paying(UNSAID))

    def _named(self, request: Request, lead: Lead, cursor: Cursor, is_plain: bool) -> Requests:
        """As in "of the shops", and for the different values, "with shops" or "do shops have"."""
        is_by = lead.senses == (Plain.BY,)
        is_of = is_by or lead.senses in ((Plain.OF,), (Plain.IN,))
        request = replace(request, distinct=request.distinct or (is_plain and not is_of))
        # "Average price by shop" asks for groups.
        for things, last in self._phrases.at(cursor.paying(2 * (is_by and not is_plain))):
            is_a_group = is_by and not (things.filters or things.rank)
            if is_a_group or (things.conjoined and not is_plain):
                continue
            for tail, end in [(Lead(), last)] if is_of else stranded(last.paying(1)):
                if not (tail.role or tail.deed or (tail.has(Plain.LINK) and is_plain)):
                    yield request.owned_by(things), end

    def _narrowed(self, request: Request, subject: Things, cursor: Cursor) -> Requests:
        """The main verb, or a phrase after the groups: "per customer in 2024"."""
        for new, end in () if subject.named else self._phrases.narrowed(subject, cursor, True):
            items = (replace(i, owner=new) if i.owner == subject else i for i in request.items)
            yield replace(request, items=tuple(items)), end

    def _unsaid(self, request: Request, main: Item, column: Column, cursor: Cursor) -> Requests:
        """With no noun, as in "total sales in 2024", a phrase is about the column's own table."""
        owners = [things for things, _ in cursor.then(Plain.OF, self._phrases.at)]
        said = {things.table for things in owners}
        is_said = any(field.dimension.table in said for field in column.options)
        # An average "of shops" is theirs, whichever table holds the column.
        is_said |= main.function == "avg" and any(things.plural for things in owners)
        for field in () if is_said else column.options:
            table = self._lexicon.tables[field.dimension.table]
            is_its_name = table.is_named_by(field) and column.qualified
            distinct = request.distinct or not (main.function or is_its_name)
            unsaid = Things(table.name, plural=column.plural, unsaid=True)
            start = cursor.paying(2 * self._lexicon.refers(field))
            for new, end in self._phrases.narrowed(unsaid, start, True):
                if is_its_name or self._is_of_each_row(main, field, new):
                    yield replace(request, distinct=distinct).owned_by(new), end

    def _is_of_each_row(self, main: Item, field: Attribute, things: Things) -> bool:
        """Not so in "continents with a population over 500", nor in "total price of orders"."""
        if things.rank:
            return False
        if main.function not in (None, "count"):
            return not any(reaches_below(each, self._lexicon) for each in things.filters)
        table = self._lexicon.tables[things.table]
        is_a_value = not field.measure and not (field in table.labels and table.is_named_by(field))
        return is_a_value and all(map(_is_simple, things.filters))


def _is_simple(said: Filter) -> bool:
    """True of a column's value if true of any of its rows, as "cities in France" is."""
    return isinstance(said, During) or (
        isinstance(said, Among | Named | Holds) and not said.negated
    )
