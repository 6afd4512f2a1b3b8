"""Planning a question about subjects."""

from collections.abc import Sequence
from datetime import date

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Term
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import Subject
from sqlchord.core.planner.folding import fold
from sqlchord.core.planner.plan import Plan
from sqlchord.core.planner.subjects.asks import Asks
from sqlchord.core.planner.subjects.changes import change_of
from sqlchord.core.planner.subjects.combinations import Combinations
from sqlchord.core.planner.subjects.members import (
    read_attributes,
    read_focus,
    read_groupings,
    read_members,
)
from sqlchord.core.planner.subjects.memberships import require_plain_memberships
from sqlchord.core.planner.subjects.periods import read_clock, read_periods
from sqlchord.core.planner.subjects.ranking import read_ranking
from sqlchord.core.planner.subjects.request import Request
from sqlchord.core.planner.subjects.shapes import shape
from sqlchord.core.planner.unread import Terms

_HARMLESS = (
    Sense.WHO, Sense.WHAT, Sense.HOW, Sense.HOW_MUCH, Sense.HOW_BIG, Sense.BE, Sense.DO, Sense.HAVE,
    Sense.WITH, Sense.THAT, Sense.OF, Sense.IN, Sense.FOR, Sense.BY, Sense.AND, Sense.BUT,
    Sense.ALSO, Sense.COMMA, Sense.BREAK, Sense.POSSESSIVE, Sense.COMPARE, Sense.NAME,
)  # fmt: skip


def plan_subjects(words: Sequence[Term], subject: Subject, schema: Schema, today: date) -> Plan:
    terms = Terms(fold(words, *Combinations(subject).rules))
    request = Request(subject, schema, terms, Asks(terms, subject))
    read_focus(request)
    read_ranking(request)
    read_members(request)
    read_groupings(request)
    read_attributes(request)
    read_periods(request)
    clock = read_clock(request, today)
    terms.require_read(*_HARMLESS)
    request.values = {
        ask: change_of(ask, clock) if ask.is_change else clock.figure(ask)
        for ask in sorted(request.asks, key=lambda ask: ask.at)
    }
    plan = shape(request)
    require_plain_memberships(plan, schema)
    return plan
