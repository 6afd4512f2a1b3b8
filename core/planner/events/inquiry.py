"""A question about events, as its words find their places."""

from dataclasses import dataclass, field

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Noun, Term
from sqlchord.core.packs.paths import end_of, fans_out, path_to
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import Event, Kind, Role
from sqlchord.core.planner.events.kinds import is_noun
from sqlchord.core.planner.events.roles import verbs_of
from sqlchord.core.planner.filters import the_money
from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    Compare,
    Filter,
    Identity,
    Size,
    Value,
    is_aggregate,
)
from sqlchord.core.planner.unread import Terms, says

_OPENS_A_CLAUSE = (Sense.AND, Sense.COMMA, Sense.BREAK, Sense.WITH)


@dataclass
class Inquiry:
    event: Event
    kind: Kind | None
    schema: Schema
    terms: Terms
    # The place of the term that is listed, ranked or counted.
    focus_at: int | None
    filters: list[Filter] = field(default_factory=list)
    # By the places of their terms: the participants, attributes and units of time.
    values: dict[int, Value] = field(default_factory=dict)
    # The roles that named entities play.
    named: set[Role] = field(default_factory=set)
    shown: list[Value] = field(default_factory=list)
    groups: list[Value] = field(default_factory=list)
    # Lists such as "A vs B", each with the value that tells its members apart.
    lists: list[tuple[Value, Sense, Term]] = field(default_factory=list)
    # By the places of the words that ask for them.
    measures: dict[int, Aggregate] = field(default_factory=dict)
    # Words for the size that no bound accounts for.
    size_words: dict[int, Term] = field(default_factory=dict)
    needs_size: bool = False
    is_focus_counted: bool = False
    notes: tuple[str, ...] = ()

    @property
    def own(self) -> Role:
        return self.event.own_role

    @property
    def subject_table(self) -> str:
        return end_of(self.own, self.schema)

    @property
    def focus(self) -> Value | None:
        """What the answer has a row for. None is each event, or with a measure, all of them."""
        if self.is_focus_counted or self.focus_at is None:
            return None
        return self.values.get(self.focus_at)

    @property
    def is_plural(self) -> bool:
        at = self.focus_at
        # In "M&A deals", the last noun has the number.
        while at is not None and is_noun(self.terms[at]) and is_noun(self.terms[at + 1]):
            at += 1
        return bool((term := self.terms[at]) and term.plural)

    @property
    def size(self) -> Size:
        return Size(the_money(self.terms.all))

    @property
    def is_sized(self) -> bool:
        return bool(self.event.size and (self.kind is None or self.kind.sized))

    @property
    def accrues(self) -> bool:
        return bool(self.kind and self.kind.accrues)

    @property
    def screens(self) -> list[Compare]:
        """The conditions on groups."""
        return [f for f in self.filters if isinstance(f, Compare) and is_aggregate(f.value)]

    @property
    def has_money_verb(self) -> bool:
        return any(verb.money for verb in verbs_of(self.terms, self.kind).values())

    @property
    def is_spending(self) -> bool:
        """As "spent on acquisitions" is, and "paid for Acme" is not."""
        verbs = verbs_of(self.terms, self.kind).values()
        by_party = any(verb.money and verb.subject != self.own.name for verb in verbs)
        return by_party and self.own not in self.named

    @property
    def speaks_of_sums(self) -> bool:
        """As "funding", "raised" and "spent" do, and "sold for" does not."""
        has_sum_noun = any(noun.sums for noun in self.terms.of(Noun))
        return has_sum_noun or self.is_spending or (self.has_money_verb and self.accrues)

    def is_shared(self, value: Value | None) -> bool:
        """Whether it is of a role that several may play in one event."""
        role = value.role if isinstance(value, Identity | Attribute) else None
        return role is not None and fans_out(path_to(role, self.schema))

    def in_one_clause(self, first: int, second: int) -> bool:
        between = self.terms.all[min(first, second) + 1 : max(first, second)]
        return not any(says(term, *_OPENS_A_CLAUSE) for term in between)

    def measure(self, at: int, aggregate: Aggregate) -> Aggregate:
        self.needs_size |= isinstance(aggregate.of, Size)
        if aggregate not in self.measures.values():
            self.measures[at] = aggregate
        return aggregate
