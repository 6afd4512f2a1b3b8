"""The grammar of a whole question: items, their owners, groups and an order, in any sequence."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.relational.figures import unit_of
from sqlchord.core.planner.relational.groups import Groups
from sqlchord.core.planner.relational.items import Items
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.leads import leads
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.meanings import InUnit
from sqlchord.core.planner.relational.noun_phrases import NounPhrases, cheapest
from sqlchord.core.planner.relational.orders import orders
from sqlchord.core.planner.relational.owners import Owners
from sqlchord.core.planner.relational.requests import Request, Requests

_BREAKS = (Plain.AND, Plain.COMMA, Plain.STOP, Plain.ASK, Plain.BREAKDOWN, Plain.WHAT)
_OPENERS = (Plain.WHICH, Plain.WHO, Plain.BE)
_MOST_ITEMS = 10


class _State(NamedTuple):
    request: Request
    # A sentence or a member of a list may begin here.
    is_open: bool


class Questions:
    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases = phrases = NounPhrases(lexicon)
        self._items, self._groups = Items(phrases, lexicon), Groups(phrases, lexicon)
        self._owners = Owners(phrases, lexicon)

    def read(self, start: Cursor) -> Iterator[tuple[Request, int]]:
        """Each way to read all the words, and its cost."""
        pending = {0: [(_State(Request(), True), start)]}
        while pending:
            for state, cursor in cheapest(pending.pop(min(pending))):
                if state.request.items:
                    yield from ((state.request, end.cost) for end in cursor.ends())
                steps = [(_State(new, True), end) for new, end in _breaks(state, cursor)]
                steps += [(_State(new, False), end) for new, end in self._parts(state, cursor)]
                for later, end in steps:
                    if end.at > cursor.at and len(later.request.items) <= _MOST_ITEMS:
                        pending.setdefault(end.at, []).append((later, end))

    def _parts(self, state: _State, cursor: Cursor) -> Requests:
        request = state.request
        yield from self._groups.after(request, cursor)
        # After other items, "how many" is a question of its own, unless it is of each of them.
        is_of_each = not request.items or cursor.lattice.holds(Plain.EACH, Plain.PER)
        may_count = is_of_each and (state.is_open or request.items[-1].grouped)
        if may_count if cursor.after(Plain.HOW_MANY) else state.is_open:
            yield from self._items.after(request, cursor)
        if request.items and not request.order:
            found = orders(cursor, self._phrases, request.sorts)
            yield from ((replace(request, order=order), end) for order, end in found)
        if not state.is_open:
            yield from self._owners.after(request, cursor)
            yield from self._groups.screened(request, cursor)
            yield from ((request, end) for end in _closings(request, cursor))


def _breaks(state: _State, cursor: Cursor) -> Requests:
    ends = cursor.after(*_BREAKS, *(_OPENERS if state.is_open else ()))
    ends += (end for at in cursor.after(Plain.WITH) for end in at.after(Plain.THEIR))
    yield from ((state.request, end) for end in ends)
    for end in () if state.request.items else cursor.after(Plain.SORT):
        yield replace(state.request, sorts=True), end


def _closings(request: Request, cursor: Cursor) -> Iterator[Cursor]:
    """Last words that only repeat a relation which is already there."""
    yield from (end for at in cursor.maybe(Plain.HAVE) for end in at.after(Plain.BE))
    # "What is its weight, in kg?"
    shown = [field for item in request.items if item.column for field in item.column.options]
    units = {unit_of(field) for field in shown if field.measure}
    for start in cursor.maybe(Plain.COMMA):
        said = start.then(Plain.IN, lambda at: at.take(InUnit))
        yield from (end for unit, end in said if units == {unit.name})
    # "For each shop, how many people work in it".
    if any(item.grouped or (item.owner and item.owner.rank) for item in request.items):
        for lead, rest in leads(cursor):
            yield from () if lead.negated or lead.role else rest.after(Plain.THEM)
    # "Teachers and the courses they teach", "grades and the number of pupils in each".
    if len(request.items) > 1:
        for rest in cursor.after(Plain.THEY):
            yield from rest.after(Plain.HAVE, Plain.LINK)
        for end in (end for at in cursor.after(Plain.IN, Plain.OF) for end in at.after(Plain.EACH)):
            yield from [end] if end.ends() or end.after(Plain.STOP) else []
