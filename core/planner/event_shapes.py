"""The shape of an answer about events: a list of them, of their parties, or figures by group."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Noun, SizeWord, Superlative, Term, Word
from sqlchord.core.packs.semantics import Event, Kind, Role, Verb
from sqlchord.core.planner.parties import is_noun
from sqlchord.core.planner.phrases import (
    RANKS,
    Bound,
    Currency,
    Limit,
    Where,
    the_limit,
    the_money,
)
from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    Compare,
    Filter,
    Has,
    Identity,
    Plan,
    Ranking,
    Size,
    Sized,
    TimeKey,
    Value,
    is_aggregate,
)
from sqlchord.core.planner.qualifiers import threshold
from sqlchord.core.planner.unread import UnreadError, require_read, says

_HARMLESS = (
    Sense.WHO, Sense.WHAT, Sense.BE, Sense.DO, Sense.HAVE, Sense.WITH, Sense.THAT, Sense.OF,
    Sense.IN, Sense.FOR, Sense.AND, Sense.COMMA, Sense.BREAK, Sense.POSSESSIVE, Sense.NAME,
    Sense.NOW, Sense.WHERE,
)  # fmt: skip
_DATE = TimeKey("day")


@dataclass
class Inquiry:
    """A question about events, with its participants and conditions in their places."""

    event: Event
    kind: Kind | None
    subject: str
    terms: Sequence[Term]
    verbs: dict[int, Verb]
    filters: list[Filter] = field(default_factory=list)
    # The place of the term that is listed or counted.
    focus_at: int | None = None
    # By the places of their terms: participants' roles, and attributes and units of time.
    playing: dict[int, Role] = field(default_factory=dict)
    values: dict[int, Value] = field(default_factory=dict)
    named: set[Role] = field(default_factory=set)
    # Roles that several may play in one event.
    many: set[Role] = field(default_factory=set)
    shown: list[Value] = field(default_factory=list)
    groups: list[Value] = field(default_factory=list)
    # Lists such as "A vs B", each with the value that tells its members apart.
    lists: list[tuple[Value, Sense, Term]] = field(default_factory=list)
    # The words about measures and ranks, still to be read.
    rest: dict[int, Term] = field(default_factory=dict)


def shape(inquiry: Inquiry) -> Plan:
    return _Shaper(inquiry).plan()


class _Shaper:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self.terms, self.rest, self.own = inquiry.terms, inquiry.rest, inquiry.event.own_role
        self.size = Size(the_money(self.terms))
        self.focus = self._value_at(inquiry.focus_at)
        self.filters = list(inquiry.filters)
        # By the places of the words that ask for them.
        self.measures: dict[int, Value] = {}
        self.sizes = {at: t for at, t in self.rest.items() if isinstance(t, SizeWord | Currency)}
        self.wants_size = bool(self.sizes)
        self.notes: tuple[str, ...] = ()
        for at in self.sizes:
            del self.rest[at]

    def plan(self) -> Plan:
        self._read_counts()
        self._read_bounds()
        self._read_sums()
        ranking = self._read_ranking()
        keys = self._read_lists()
        self._take(Sense.BY if ranking else Sense.FILLER)
        require_read(self.rest.values(), _HARMLESS)
        is_sized = self.inquiry.event.size and (
            self.inquiry.kind is None or self.inquiry.kind.sized
        )
        if self.wants_size and not is_sized:
            raise UnreadError(*self.sizes.values(), reason="Such events have no size.")
        self._count_by_default([*self.inquiry.groups, *keys], ranking)
        if self.measures or any(
            isinstance(f, Compare) and is_aggregate(f.value) for f in self.filters
        ):
            return self._summed(keys, ranking)
        return self._listed(keys, ranking)

    def _count_by_default(self, groups: list[Value], ranking: Ranking | None) -> None:
        """ "IPOs per year" and "Ohio vs Texas failures" ask how many."""
        focus = self._focus_term()
        if (
            groups
            and not (self.measures or ranking or self.wants_size or self.focus)
            and focus
            and focus.plural
        ):
            self._measure(0, Aggregate("count"))

    def _take(self, *senses: Sense) -> dict[int, Word]:
        found = {at: t for at, t in self.rest.items() if isinstance(t, Word) and t.sense in senses}
        for at in found:
            del self.rest[at]
        return found

    def _term(self, at: int) -> Term | None:
        return self.terms[at] if 0 <= at < len(self.terms) else None

    def _value_at(self, at: int | None) -> Value | None:
        """What the term at `at` lists or counts. None is the events themselves."""
        if at in self.inquiry.playing and at is not None:
            return Identity(self.inquiry.playing[at])
        return self.inquiry.values.get(at) if at is not None else None

    def _noun_after(self, at: int) -> int | None:
        """The place of the noun that a word like "most" or "3+" counts."""
        for place in range(at + 1, len(self.terms)):
            term, after = self.terms[place], self._term(place + 1)
            if (
                place in self.inquiry.playing
                and self.inquiry.playing[place] not in self.inquiry.named
            ):
                return place + 1 if is_noun(after) and not term.plural else place
            if place in self.inquiry.values or (
                is_noun(term) and place + 1 not in self.inquiry.playing
            ):
                return place
            if isinstance(term, Action | SizeWord | Currency) or says(
                term, Sense.BREAK, Sense.COMMA, Sense.IN, Sense.BY
            ):
                break
        return None

    def _count_of(self, at: int | None) -> Aggregate:
        value = self._value_at(at)
        if value in self.inquiry.shown:
            self.inquiry.shown.remove(value)
        return Aggregate("count", value)

    def _read_counts(self) -> None:
        for at, word in self._take(Sense.COUNT).items():
            is_suffix = word.words.lower() in ("count", "counts") and at > 0
            noun = (
                (at - 1 if at - 1 in self.inquiry.playing else None)
                if is_suffix
                else self._noun_after(at)
            )
            is_afterthought = noun is None and not is_suffix and not self._term(at + 1)
            if is_afterthought and self._is_ranked():
                # "Who bought the most, and how many": the ranking brings its own count.
                continue
            noun = self.inquiry.focus_at if is_afterthought else noun
            self._take(Sense.DISTINCT, *([] if self.sizes else [Sense.TOTAL]))
            self.measures[at] = self._count_of(noun)
            if says(self._term(at + 1), Sense.TIMES):
                del self.rest[at + 1]
                self.measures[at] = Aggregate("count")
            elif noun == self.inquiry.focus_at:
                self.focus = None

    def _read_bounds(self) -> None:
        for at, term in list(self.rest.items()):
            if says(term, Sense.OVER, Sense.AT_LEAST) and says(
                self._term(at + 1), Sense.ONCE, Sense.TWICE
            ):
                times = Amount(Decimal(1 if says(self.rest.pop(at + 1), Sense.ONCE) else 2))
                term = Bound(((">" if says(term, Sense.OVER) else ">=", times),), words=term.words)
                value: Value = Aggregate("count")
            elif isinstance(term, Bound):
                value = self._bounded(at, term)
            else:
                continue
            del self.rest[at]
            for operator, amount in term.limits:
                is_count = isinstance(value, Aggregate) and value.function == "count"
                number = amount.value if is_count else threshold(amount, "money", self.size.money)
                if number is None:
                    raise UnreadError(term, reason="Give the bound its unit, as in $5m.")
                self.filters.append(Compare(value, operator, number))

    def _bounded(self, at: int, bound: Bound) -> Value:
        """What a bound is a bound on: a number of events, their sum, or each one's size."""
        if all(amount.count is not None for _, amount in bound.limits):
            if says(self._term(at + 1), Sense.TIMES):
                del self.rest[at + 1]
                return Aggregate("count")
            if (noun := self._noun_after(at)) is None:
                raise UnreadError(bound, reason="Give the bound its unit, as in $5m.")
            return self._count_of(noun)
        self.wants_size = True
        is_per_party = self._per_party()
        if is_per_party and self._take(Sense.AVERAGE):
            return Aggregate("avg", self.size)
        is_one_event = any(
            is_noun(t) and not t.plural and not getattr(t, "sums", False) for t in self.terms
        )
        if is_per_party and (
            self._take(Sense.TOTAL, Sense.SUM) or (self._speaks_of_sums() and not is_one_event)
        ):
            self.sizes = {}
            return Aggregate("sum", self.size)
        # "Deals worth over $1bn" bounds the size; it does not ask for one to be summed.
        self.sizes = {p: t for p, t in self.sizes.items() if abs(p - at) > 2}
        return self.size

    def _per_party(self) -> bool:
        counted = [m.of for m in self.measures.values() if isinstance(m, Aggregate)]
        return any(isinstance(value, Identity | Attribute) for value in [self.focus, *counted])

    def _speaks_of_sums(self) -> bool:
        """As "funding", "raised" and "spent" do, and "sold for" and "paid for X" do not."""
        kind = self.inquiry.kind
        if any(isinstance(term, Noun) and term.sums for term in self.terms):
            return True
        verbs = [verb for verb in self.inquiry.verbs.values() if verb.money]
        is_spending = (
            any(verb.subject != self.own.name for verb in verbs)
            and self.own not in self.inquiry.named
        )
        return bool(verbs and kind and (kind.accrues or is_spending))

    def _read_sums(self) -> None:
        averages = self._take(Sense.AVERAGE)
        totals = self._take(Sense.TOTAL, Sense.SUM)
        amounts = self._take(Sense.HOW_MUCH) | self._asks_what_money()
        is_sized = self._take(Sense.HOW_BIG)
        trends = self._take(Sense.TREND)
        self.wants_size |= bool(amounts or is_sized)
        if averages:
            self._read_average(averages, totals)
            return
        if (
            any(isinstance(f, Compare) and is_aggregate(f.value) for f in self.filters)
            and not self.sizes
        ):
            self.rest |= totals
            return
        is_money = self.sizes or amounts or self._speaks_of_sums()
        has_mass_noun = any(isinstance(t, Noun) and t.sums for t in self.terms) and not any(
            map(self._is_countable, self.terms)
        )
        opens_with_money = 0 in self.sizes and (
            isinstance(self.sizes[0], Currency) or self._speaks_of_sums()
        )
        is_volume = any(
            " " in t.words and t.words.lower().startswith("dollar") for t in self.sizes.values()
        )
        is_one_sale = self.own in self.inquiry.named and not (
            self.inquiry.kind and self.inquiry.kind.accrues
        )
        is_implied = (
            (amounts or opens_with_money or is_volume)
            and not is_one_sale
            and not self._names_one_event()
        )
        is_implied = is_implied or (
            has_mass_noun and not trends and not self.measures and self._may_sum()
        )
        is_implied = is_implied or (
            self.inquiry.groups
            and (self.sizes or self._speaks_of_sums())
            and not self._is_ranked()
            and not self.measures
        )
        if totals and not is_money:
            raise UnreadError(*totals.values(), reason="Say 'number of' or 'total value of'.")
        is_added = any(says(self._term(at - 1), Sense.AND, Sense.COMMA) for at in self.sizes)
        if self.measures and self.sizes and not (totals or is_added):
            raise UnreadError(*self.sizes.values())
        if amounts and self._is_ranked() and self.focus and not self.measures:
            return
        if totals or is_implied or (self.measures and self.sizes):
            self._measure(
                min(totals or amounts or self.sizes or [len(self.terms)]),
                Aggregate("sum", self.size),
            )

    def _is_countable(self, term: Term) -> bool:
        return isinstance(term, Noun) and not term.sums

    def _may_sum(self) -> bool:
        """ "Companies with funding in 2012" lists them; "latest funding" is one event."""
        is_dated = (
            any(says(t, Sense.NEWEST, Sense.OLDEST) for t in self.terms) or self.focus == _DATE
        )
        return not is_dated and (self.focus is None or self._is_ranked())

    def _is_ranked(self) -> bool:
        return any(isinstance(t, Superlative) or says(t, *RANKS, Sense.SORT) for t in self.terms)

    def _names_one_event(self) -> bool:
        return (
            any(
                says(t, Sense.NEWEST, Sense.OLDEST, Sense.LARGEST, Sense.SMALLEST)
                for t in self.terms
            )
            and self.focus is None
        )

    def _asks_what_money(self) -> dict[int, Word]:
        """ "What did it sell for" asks how much."""
        has_money_verb = any(verb.money for verb in self.inquiry.verbs.values())
        is_opening = says(self._term(0), Sense.WHAT) and says(self._term(1), Sense.DO, Sense.HAVE)
        return self._take(Sense.WHAT) if has_money_verb and is_opening else {}

    def _read_average(self, averages: dict[int, Word], totals: dict[int, Word]) -> None:
        # "Average funding" may be for each round or for each company.
        is_per_event = (
            any(says(t, Sense.PER) for t in self.terms)
            or not self._speaks_of_sums()
            or bool(self.sizes)
            or any(map(self._is_countable, self.terms))
        )
        is_of_counts = any(at == min(averages) + 1 for at in self.measures) or (
            not self.sizes
            and isinstance(self._term(min(averages) + 1), Noun)
            and self.terms[min(averages) + 1].plural
        )
        if (
            totals
            or is_of_counts
            or not is_per_event
            or any(
                isinstance(key, Identity)
                for key in self.inquiry.groups
                if key == Identity(self.own)
            )
        ):
            raise UnreadError(*averages.values(), reason="It is not clear what is averaged.")
        for at in [
            at for at, t in self.rest.items() if says(t, Sense.PER) and is_noun(self._term(at + 1))
        ]:
            del self.rest[at]
        self._measure(min(averages), Aggregate("avg", self.size))

    def _measure(self, at: int, aggregate: Aggregate) -> Aggregate:
        self.wants_size |= isinstance(aggregate.of, Size)
        if aggregate not in self.measures.values():
            self.measures[at] = aggregate
        return aggregate

    def _read_ranking(self) -> Ranking | None:
        by_date = self._take(Sense.NEWEST, Sense.OLDEST)
        date_sorts = self._take(Sense.NEWEST_FIRST, Sense.OLDEST_FIRST)
        sorts = self._take(Sense.SORT, Sense.ASCENDING, Sense.DESCENDING)
        words: dict[int, Term] = {
            at: t for at, t in self.rest.items() if isinstance(t, Superlative) or says(t, *RANKS)
        }
        limits = [term for term in self.rest.values() if isinstance(term, Limit)]
        for at in [
            at
            for at, t in self.rest.items()
            if at in words or (isinstance(t, Limit) and (words or by_date))
        ]:
            del self.rest[at]
        # "Top" gives way to a word that says more.
        words = {at: t for at, t in words.items() if not says(t, Sense.TOP)} or (
            {} if by_date else words
        )
        found = {self._ranked(at, word) for at, word in words.items()}
        found |= {(_DATE, word.sense is Sense.NEWEST) for word in by_date.values()}
        is_limited = bool(found)
        found |= {(_DATE, word.sense is Sense.NEWEST_FIRST) for word in date_sorts.values()}
        ascending = any(word.sense is Sense.ASCENDING for word in sorts.values())
        if sorts and not found:
            by_day = any(
                self.inquiry.values.get(at + 1) == _DATE
                for at, t in enumerate(self.terms)
                if says(t, Sense.BY)
            )
            is_descending = any(word.sense is Sense.DESCENDING for word in sorts.values())
            found = {
                (_DATE, is_descending)
                if by_day
                else (self._ranked(min(sorts), sorts[min(sorts)])[0], not ascending)
            }
        if len(found) > 1 or (ascending and any(descending for _, descending in found)):
            raise UnreadError(
                *words.values(), *by_date.values(), *date_sorts.values(), *sorts.values()
            )
        if not found:
            return None
        (value, descending), focus = found.pop(), self._focus_term()
        # In "companies whose last round was in 2007", the word describes; it does not rank.
        if by_date and self.focus and focus and focus.plural and min(by_date) > (self.inquiry.focus_at or 0):
            raise UnreadError(*by_date.values())
        limit, self.notes = (
            the_limit(limits, bool(focus and focus.plural)) if is_limited else (None, ())
        )
        return Ranking(value, descending, limit)

    def _focus_term(self) -> Term | None:
        at = self.inquiry.focus_at
        while at is not None and is_noun(self._term(at)) and is_noun(self._term(at + 1)):
            at += 1
        return self._term(at) if at is not None else None

    def _ranked(self, at: int, word: Term) -> tuple[Value, bool]:
        descending = (
            word.descending
            if isinstance(word, Superlative)
            else not says(word, Sense.BOTTOM, Sense.LEAST, Sense.SMALLEST)
        )
        if says(word, Sense.FASTEST):
            raise UnreadError(word)
        by = next((p for p, t in enumerate(self.terms) if says(t, Sense.BY) and p in self.rest), -1)
        stated = [m for p, m in self.measures.items() if p > by] or list(self.measures.values())
        if isinstance(word, Superlative) and isinstance(word.by, Noun):
            implied = Aggregate("sum", self.size) if word.by.sums else Aggregate("count")
            return stated[0] if stated else self._measure(at, implied), descending
        if stated and (self.focus or self.inquiry.groups):
            return stated[0], descending
        if stated:
            raise UnreadError(word, reason="It cannot sum up a ranking.")
        if says(word, Sense.MOST, Sense.LEAST):
            return self._most(at, word), descending
        is_group = self.focus is not None and self.focus != Identity(self.own)
        names_event = (
            any(is_noun(t) and not t.plural for t in self.terms[at:])
            and by < 0
            and not says(word, Sense.TOP)
        )
        accrues = bool(self.inquiry.kind and self.inquiry.kind.accrues and self.focus)
        if (is_group or accrues) and not names_event:
            return self._group_measure(at, by, word), descending
        self.wants_size = True
        return self.size, descending

    def _most(self, at: int, word: Term) -> Value:
        noun = self._noun_after(at)
        term = self._term(noun) if noun is not None else None
        is_size_next = at + 1 in self.sizes
        is_of_one = self.focus is None and not self.inquiry.groups
        if word.words.lower() not in ("most", "least", "fewest") and self.sizes:
            if is_of_one or (is_size_next and not self._speaks_of_sums()):
                return self.size
        if is_of_one:
            raise UnreadError(word)
        if term and term.plural and not getattr(term, "sums", False):
            return self._measure(at, self._count_of(noun))
        if self._speaks_of_sums() or is_size_next:
            return self._measure(at, Aggregate("sum", self.size))
        # "Most funded" may be most often or most heavily.
        is_funded = (
            self.inquiry.kind and self.inquiry.kind.accrues and self.focus == Identity(self.own)
        )
        if (
            self.inquiry.verbs
            and not is_funded
            and not any(verb.money for verb in self.inquiry.verbs.values())
        ):
            return self._measure(at, Aggregate("count"))
        raise UnreadError(word, reason="It does not say by what measure.")

    def _group_measure(self, at: int, by: int, word: Term) -> Value:
        """What ranks buyers, states or years, where no word says count, total or average."""
        if self.sizes or self._speaks_of_sums():
            return self._measure(at, Aggregate("sum", self.size))
        noun = self._noun_after(by) if by >= 0 else None
        is_unsized = bool(self.inquiry.kind and not self.inquiry.kind.sized)
        if is_unsized or (noun is not None and self.terms[noun].plural):
            return self._measure(at, self._count_of(noun))
        raise UnreadError(word, reason="Say 'by number of …' or 'by total value'.")

    def _read_lists(self) -> list[Value]:
        """The keys that lists add: "A vs B" asks for a figure each."""
        is_each = bool(
            self._take(Sense.COMPARE) | (self._take(Sense.PER) if self.inquiry.lists else {})
        )
        is_combined = any(says(term, Sense.SUM) for term in self.terms)
        keys = []
        for value, link, term in self.inquiry.lists:
            is_counted = any(
                isinstance(m, Aggregate) and isinstance(m.of, Identity)
                for m in self.measures.values()
            )
            is_of_parties = isinstance(self.focus, Identity) or is_counted
            is_unclear = self.measures or (
                is_of_parties
                and (
                    isinstance(value, TimeKey) or (isinstance(term, Where) and term.dimension.kind)
                )
            )
            if link is Sense.VERSUS or is_each:
                keys.append(value)
            elif (
                link is not Sense.OR
                and is_unclear
                and not is_combined
                and value not in [self.focus, *self.inquiry.groups]
            ):
                raise UnreadError(
                    term, reason="Say 'vs' for a figure each, or 'or' for one in all."
                )
        return keys

    def _listed(self, keys: list[Value], ranking: Ranking | None) -> Plan:
        inquiry = self.inquiry
        groups = [*inquiry.groups, *keys]
        if groups and not (ranking and ranking.limit):
            raise UnreadError(reason="Say 'number of' or 'total value of'.")
        if self.focus is None and inquiry.focus_at is None and not inquiry.named:
            raise UnreadError(reason="It does not say what to show.")
        focus_term = self._focus_term()
        about_events = self.wants_size and (
            self.sizes or ranking or any(says(t, Sense.HOW_MUCH, Sense.HOW_BIG) for t in self.terms)
        )
        own_attributes = all(
            isinstance(v, Attribute) and Identity(v.role) == self.focus for v in inquiry.shown
        )
        is_plural = isinstance(self.focus, Identity) or bool(
            focus_term and focus_term.plural and self.focus != _DATE
        )
        if self.focus and is_plural and own_attributes and not (about_events or ranking):
            return self._plan([self.focus, *inquiry.shown], None, distinct=True)
        if self._is_of_many(self.focus) and self.sizes and not ranking:
            raise UnreadError(
                *self.sizes.values(), reason="An event's size is not any one party's share of it."
            )
        party = (
            inquiry.event.roles[inquiry.kind.party] if inquiry.kind and inquiry.kind.party else None
        )
        asked = [*groups, *([self.focus] if self.focus else []), *inquiry.shown]
        asked += [value for value, _, _ in inquiry.lists]
        if (
            ranking
            and ranking.limit
            and any(self._is_of_many(value) for value in asked if value not in groups)
            and ranking.limit > 1
        ):
            raise UnreadError(reason="It cannot rank events that each have several rows.")
        context: list[Value] = [Identity(self.own)]
        context += [Identity(party)] if party and party not in inquiry.many else []
        context += [
            Attribute(d)
            for d in inquiry.event.dimensions.values()
            if self._is_telling(d.kind, d.path)
        ]
        is_sized = inquiry.event.size and (inquiry.kind is None or inquiry.kind.sized)
        sizes = [self.size] if is_sized else []
        if (
            self.wants_size
            and self.own in inquiry.named
            and not ranking
            and not inquiry.shown
            and self.focus is None
        ):
            self.filters += (
                []
                if inquiry.kind and inquiry.kind.accrues and focus_term and focus_term.plural
                else [Sized(True)]
            )
        ranking = ranking and replace(ranking, per=tuple(groups))
        plan = self._plan(
            [*groups, *context, *(v for v in asked if v != _DATE), _DATE, *sizes], ranking
        )
        unasked = [*context[1:], *([] if self.wants_size else sizes)]
        return replace(plan, context=tuple(value for value in unasked if value not in asked))

    def _is_telling(self, kind: str | None, path: list[str]) -> bool:
        """Whether a list of events shows a dimension unasked: their kind, or one of that kind's."""
        event = self.inquiry.event
        if self.inquiry.kind is None:
            return path == [f"{event.table}.{event.kind}"]
        return kind == self.inquiry.kind.name

    def _is_of_many(self, value: Value | None) -> bool:
        return isinstance(value, Identity | Attribute) and value.role in self.inquiry.many

    def _summed(self, listed_keys: list[Value], ranking: Ranking | None) -> Plan:
        inquiry = self.inquiry
        groups = list(dict.fromkeys([*inquiry.groups, *listed_keys]))
        measures = [self.measures[at] for at in sorted(self.measures)]
        screens = [f for f in self.filters if isinstance(f, Compare) and is_aggregate(f.value)]
        keys = list(dict.fromkeys([*groups, *([self.focus] if self.focus else [])]))
        extras = [
            v
            for v in inquiry.shown
            if v not in keys
            and Identity(getattr(v, "role", None)) not in [Identity(r) for r in inquiry.named]
        ]
        if (
            any(not (isinstance(v, Attribute) and Identity(v.role) in keys) for v in extras)
            or self.focus == _DATE
        ):
            raise UnreadError(reason="It mixes totals with single events.")
        if ranking and not is_aggregate(ranking.value):
            raise UnreadError(reason="It cannot sum up a ranking.")
        values = [*measures, *(screen.value for screen in screens)]
        self._require_own_money(keys, values)
        if screens and not keys:
            return self._counted_parties(measures, screens)
        is_asked_for = inquiry.focus_at is not None and any(
            says(t, Sense.WHAT, Sense.WHO, Sense.AND, Sense.WITH, Sense.PER) for t in self.terms
        )
        if isinstance(self.focus, Identity) and not (
            ranking or screens or is_asked_for or self.focus in groups
        ):
            raise UnreadError(
                reason="Say 'total' first for one figure, or 'per company' for one each."
            )
        if ranking and self.focus:
            ranking = replace(ranking, per=tuple(key for key in groups if key != self.focus))
        return self._plan([*keys, *extras, *values], ranking)

    def _require_own_money(self, keys: list[Value], values: list[Value]) -> None:
        sums = [v for v in values if isinstance(v, Aggregate) and isinstance(v.of, Size)]
        if sums and self.size.money == "original":
            raise UnreadError(reason="Sizes in different currencies do not add up.")
        shared = [
            value
            for value in [*keys, *map(Identity, self.inquiry.named)]
            if self._is_of_many(value)
        ]
        says_size = any(
            isinstance(t, SizeWord) and t.words.lower() in ("size", "value", "sizes")
            for t in self.terms
        )
        if sums and shared and not (says_size and any(map(self._is_countable, self.terms))):
            raise UnreadError(reason="An event's size is not any one party's share of it.")
        if sums and any(isinstance(key, Attribute) for key in shared):
            raise UnreadError(
                reason="An event with several parties would be summed more than once."
            )

    def _counted_parties(self, measures: list[Value], screens: list[Compare]) -> Plan:
        """ "How many companies have raised over $10m" counts the groups."""
        match measures:
            case [Aggregate("count", Identity() as party)]:
                listing = self._plan([party], None)
                return Plan(self.inquiry.subject, (Aggregate("count"),), (Has(listing),))
        raise UnreadError(reason="It does not say whose total is meant.")

    def _plan(self, outputs: list[Value], ranking: Ranking | None, distinct: bool = False) -> Plan:
        return Plan(
            table=self.inquiry.event.table,
            outputs=tuple(dict.fromkeys(outputs)),
            filters=tuple(self.filters),
            ranking=ranking,
            distinct=distinct,
            notes=self.notes,
        )
