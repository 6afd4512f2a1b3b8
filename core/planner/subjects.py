"""Planning a question about subjects: their attributes, and their figures over time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Unit
from sqlchord.core.language.terms import Cue, Flag, Head, Names, Signed, Term, Topic, When, Word
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.paths import fans_out, path_to
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import Dimension, Subject
from sqlchord.core.planner.asks import Ask, Asks
from sqlchord.core.planner.phrases import (
    RANKS,
    RECURRING,
    UNITS,
    Currency,
    Dated,
    Grouping,
    Limit,
    Where,
    the_limit,
    the_money,
)
from sqlchord.core.planner.plan import Attribute, Filter, Named, Plan, Ranking
from sqlchord.core.planner.qualifiers import Qualifier, Related, filters_of, owner_of
from sqlchord.core.planner.shapes import Order, Request, shape
from sqlchord.core.planner.timing import Clock
from sqlchord.core.planner.unread import UnreadError, require_read, says

Sort = TypeVar("Sort", bound=Term)

_HARMLESS = (
    Sense.WHO, Sense.WHAT, Sense.HOW, Sense.HOW_MUCH, Sense.HOW_BIG, Sense.BE, Sense.DO, Sense.HAVE,
    Sense.WITH, Sense.THAT, Sense.OF, Sense.IN, Sense.FOR, Sense.BY, Sense.AND, Sense.BUT,
    Sense.ALSO, Sense.COMMA, Sense.BREAK, Sense.POSSESSIVE, Sense.COMPARE, Sense.NAME, Sense.NOW,
)  # fmt: skip
_ENDS: dict[Sense, Unit] = {Sense.MONTH_END: "month", Sense.YEAR_END: "year"}
_MONTH_END = (Sense.MONTH_END, Sense.YEAR_END)


def plan_subjects(terms: Sequence[Term], subject: Subject, schema: Schema, today: date) -> Plan:
    return _Reader(terms, subject, schema, today).plan()


class _Reader:
    """Takes terms out of the question as it finds their places, and declines if any remain."""

    def __init__(
        self, terms: Sequence[Term], subject: Subject, schema: Schema, today: date
    ) -> None:
        self.subject, self.schema, self.today = subject, schema, today
        self.asks = Asks(terms, subject)
        self.terms = self.asks.terms
        self.request = Request(subject)

    def plan(self) -> Plan:
        request = self.request
        self._read_focus()
        by_age = self._read_age()
        self._read_ranking()
        self._read_members()
        self._read_groupings()
        self._read_attributes()
        self._read_periods()
        clock = self._read_clock()
        require_read(self.asks.rest.values(), _HARMLESS)
        request.values = {
            ask: clock.value(ask) for ask in sorted(self.asks.all, key=lambda a: a.at)
        }
        plan = shape(request)
        if by_age and (plan.ranking or plan.is_grouped or plan.distinct):
            raise UnreadError(reason="It ranks in two ways.")
        return (
            replace(plan, outputs=(*plan.outputs, by_age.value), ranking=by_age) if by_age else plan
        )

    def _read_age(self) -> Ranking | None:
        """ "The 5 oldest banks"."""
        for at, word in self.asks.rest.items():
            noun = next((t for t in self.terms[at + 1 :] if not isinstance(t, Limit)), None)
            if says(word, Sense.OLDEST, Sense.NEWEST) and word.words.lower().endswith(
                ("oldest", "youngest")
            ):
                if self.subject.age and isinstance(noun, Head | Where):
                    del self.asks.rest[at]
                    limit, notes = the_limit(
                        list(self._take(Limit).values()),
                        self.request.plural or (noun.plural and not self.request.has_members),
                    )
                    self.request.notes += notes
                    return Ranking(
                        Attribute(self.subject.dimensions[self.subject.age]),
                        says(word, Sense.NEWEST),
                        limit,
                    )
        return None

    def _take(self, sort: type[Sort]) -> dict[int, Sort]:
        found = {at: term for at, term in self.asks.rest.items() if isinstance(term, sort)}
        self.asks.rest = {at: term for at, term in self.asks.rest.items() if at not in found}
        return found

    def _term(self, at: int) -> Term | None:
        return self.terms[at] if 0 <= at < len(self.terms) else None

    def _read_focus(self) -> None:
        """What the question counts or lists: subjects, an attribute's values, or periods."""
        request = self.request
        counts = self.asks.take(Sense.COUNT)
        request.counts = bool(counts)
        if counts:
            self.asks.take(Sense.DISTINCT, Sense.TOTAL)
        nouns = {
            at: term
            for at, term in self.asks.rest.items()
            if isinstance(term, Head | Topic)
            or says(term, *UNITS)
            or (says(term, Sense.WHEN) and self.asks.all)
        }
        first = next(iter(nouns.values()), None)
        request.plural = bool(first and first.plural)
        counted = next((term for at, term in nouns.items() if counts and at > min(counts)), first)
        if isinstance(first, Word) or isinstance(counted, Word):
            at, word = next((at, t) for at, t in nouns.items() if isinstance(t, Word))
            request.time_focus = UNITS.get(word.sense) or self._natural_grain(word)
            del self.asks.rest[at]
        is_listed = not any(isinstance(term, Names) and not term.negated for term in self.terms)
        has_one = any(isinstance(term, Head) and not term.plural for term in nouns.values())
        is_asked_first = bool(nouns) and all(min(nouns) < ask.at for ask in self.asks.all)
        if (
            isinstance(first, Topic)
            and is_listed
            and is_asked_first
            and not has_one
            and not self._leads_outputs(nouns)
        ):
            request.focus = self._attribute(first)
            request.counts_focus = counted is first and min(counts, default=len(self.terms)) < min(
                nouns
            )
            del self.asks.rest[min(nouns)]
        elif counts and isinstance(counted, Topic):
            raise UnreadError(counted)

    def _leads_outputs(self, nouns: dict[int, Term]) -> bool:
        """ "Tickers of the banks" lists banks."""
        first, after = nouns[min(nouns)], self._term(min(nouns) + 1)
        is_column = (
            isinstance(first, Topic)
            and bool(first.dimensions[0].column)
            and not first.dimensions[0].cues
        )
        return is_column or says(after, Sense.OF, Sense.FOR, Sense.AND, Sense.COMMA)

    def _natural_grain(self, word: Word) -> Unit:
        series = series_of(self.asks.all[0].measure, self.subject)
        if len(series) != 1:
            raise UnreadError(word)
        return "year" if series[0].fiscal else series[0].every

    def _read_ranking(self) -> None:
        ranked = self.asks.read_superlatives()
        words = self.asks.take(*RANKS)
        sorts = self.asks.take(Sense.SORT, Sense.ASCENDING, Sense.DESCENDING)
        # "Top 5 by revenue growth, fastest first" ranks once; "top" gives way to the other word.
        plain = {at: word for at, word in words.items() if word.words.lower() != "top"}
        for at, word in (plain or ({} if ranked else words)).items():
            ranked[at] = (self._ranked_ask(at, word), RANKS[word.sense])
        if len(set(ranked.values())) > 1:
            raise UnreadError(*(self.terms[at] for at in ranked))
        ascending = any(word.sense is Sense.ASCENDING for word in sorts.values())
        if ranked:
            ask, descending = next(iter(ranked.values()))
            if any(
                says(w, Sense.ASCENDING if descending else Sense.DESCENDING) for w in sorts.values()
            ):
                raise UnreadError(*sorts.values())
            is_plural = self.request.plural or self._is_of_plural(min(ranked))
            limit, notes = the_limit(list(self._take(Limit).values()), is_plural)
            self.request.order = Order(ask, descending, limit, self.terms[min(ranked)])
            self.request.notes += notes
        elif sorts:
            at, word = next(iter(sorts.items()))
            self.request.order = Order(self._ranked_ask(at, word), not ascending, None, word)

    def _is_of_plural(self, at: int) -> bool:
        if any(isinstance(term, Head | Topic) or says(term, *UNITS) for term in self.terms):
            return False
        after = self._term(at + 1)
        is_named = any(isinstance(term, Names) for term in self.terms)
        is_people = bool(after and after.words.lower().endswith("ers"))
        return not is_named and (
            is_people or any(isinstance(t, Where) and t.plural for t in self.terms)
        )

    def _ranked_ask(self, at: int, word: Word) -> Ask:
        """The ask that a ranking word ranks by. A count of subjects stands as `COUNT`."""
        following = [t for t in self.terms[at + 1 :] if not isinstance(t, Limit)]
        noun = next((t for t in following if not isinstance(t, Where | Flag)), None)
        by = self.asks.after_by(at) or self.asks.after_by(0)
        if (
            self.request.focus
            and not by
            and (
                self.request.counts
                or (says(word, Sense.MOST, Sense.LEAST) and self._opens_plural(following))
            )
        ):
            self.request.counts, self.request.counts_focus = True, False
            return Request.COUNT
        near = [ask for ask in self.asks.in_clause(at) if not isinstance(ask.term, Signed)]
        names_members = isinstance(noun, Head) or (
            bool(following) and isinstance(following[0], Where)
        )
        if by and not by.limits:
            return by
        if (
            says(word, Sense.LARGEST, Sense.SMALLEST)
            and names_members
            and not any(a.is_change for a in near)
        ):
            return self.asks.add(self.subject.size, word, at)
        free = [ask for ask in near or self.asks.all if not ask.limits]
        if len(free) == 1:
            return free[0]
        if isinstance(noun, Signed) and says(word, Sense.LARGEST):
            return self.asks.in_clause(at)[0]
        if not self.asks.all and word.words.lower() in ("top", "largest", "biggest", "smallest"):
            return self.asks.add(self.subject.size, word, at)
        if len(self.asks.all) == 1 and says(word, Sense.SORT, Sense.ASCENDING, Sense.DESCENDING):
            return self.asks.all[0]
        raise UnreadError(word, reason="It does not say by what measure.")

    def _opens_plural(self, terms: Sequence[Term]) -> bool:
        return (
            bool(terms)
            and isinstance(terms[0], Head | Where)
            and not self.asks.in_clause(self.terms.index(terms[0]))
        )

    def _read_members(self) -> None:
        """Which subjects: named ones, or those that meet the qualifiers."""
        request = self.request
        names = self._take(Names)
        chosen = [each for each in names.values() if not each.negated]
        heads = self._take(Head)
        qualifiers: dict[int, Qualifier] = {
            **self._take(Where), **self._take(Dated), **self._take(Flag), **self._take(Related),
        }  # fmt: skip
        strangers = [
            q for q in qualifiers.values() if owner_of(q) not in (None, self.subject.table)
        ]
        strangers_named = [each for each in names.values() if each.table != self.subject.table]
        if strangers or strangers_named or any(head.kind for head in heads.values()):
            raise UnreadError(*strangers, *strangers_named, *heads.values())
        if len(chosen) > 1:
            raise UnreadError(*chosen, reason="Put 'and' or a comma between names.")
        if chosen:
            self._require_only_named(chosen[0], heads, qualifiers)
            request.named = len(chosen[0].mentions)
            self.asks.take(
                Sense.PER
                if not any(isinstance(t, Grouping) for t in self.terms) and request.named > 1
                else Sense.FILLER
            )
        self._read_links(qualifiers)
        request.has_members = (
            bool(heads)
            or says(self._term(0), Sense.WHO)
            or any(q.plural for q in qualifiers.values())
        )
        filters: list[Filter] = [
            Named(each.mentions, None, each.negated) for each in names.values()
        ]
        request.filters = filters + filters_of(list(qualifiers.values()), None, self.schema)

    def _require_only_named(
        self, names: Names, heads: dict[int, Head], qualifiers: dict[int, Qualifier]
    ) -> None:
        """ "Apple revenue in China" and "Google companies" are not about Apple or Google whole."""
        others = [
            head
            for at, head in heads.items()
            if not (
                isinstance(self._term(at - 1), Names)
                or says(self._term(at - 1), Sense.WHAT, Sense.POSSESSIVE, Sense.IN)
            )
            or (head.plural and len(names.mentions) == 1)
        ]
        for at, qualifier in qualifiers.items():
            is_predicate = says(self._term(at - 1), Sense.IN, Sense.BE) or isinstance(
                self._term(at - 1), Cue
            )
            if self.asks.all or not (
                is_predicate or (isinstance(qualifier, Where) and qualifier.cued)
            ):
                raise UnreadError(qualifier)
        if others or (self.request.counts and not self.request.time_focus):
            raise UnreadError(names, *others)

    def _read_links(self, qualifiers: dict[int, Qualifier]) -> None:
        for at, qualifier in qualifiers.items():
            if says(self._term(at - 1), Sense.FROM) and isinstance(
                self._term(at - 2), Head | Where
            ):
                self.asks.rest.pop(at - 1, None)
            # "Banks and utilities" is a union of two dimensions, which one filter cannot say.
            is_listed = says(self._term(at + 1), Sense.AND, Sense.COMMA)
            other = qualifiers.get(at + 2)
            if is_listed and isinstance(qualifier, Where) and isinstance(other, Where):
                is_address = says(self._term(at + 1), Sense.COMMA) and qualifier.dimension.column
                if not (other.cued or other.negated or is_address):
                    raise UnreadError(qualifier, other)
            if isinstance(qualifier, Where) and qualifier.link and not qualifier.negated:
                if qualifier.link is not Sense.VERSUS and fans_out(
                    path_to(qualifier.dimension, self.schema)
                ):
                    continue
                self.request.compared.append((Attribute(qualifier.dimension), qualifier))

    def _read_groupings(self) -> None:
        for grouping in self._take(Grouping).values():
            match grouping.key:
                case Topic() as topic if not grouping.owner:
                    self.request.groups.append(self._attribute(topic))
                case Word(sense) if self.request.by_time is None:
                    self.request.by_time = UNITS[sense]
                case Head():
                    self.request.has_members = self.request.each = True
                case _:
                    raise UnreadError(grouping)

    def _attribute(self, topic: Topic) -> Attribute:
        """The topic's dimension. A cue elsewhere may choose it: "what state is it incorporated in"."""
        dimensions = [d for d in topic.dimensions if d.table == self.subject.table]
        cued = [
            d for t in self.terms if isinstance(t, Cue) for d in t.dimensions if d in dimensions
        ]
        if not dimensions:
            raise UnreadError(topic)
        return Attribute((cued or dimensions)[0])

    def _read_attributes(self) -> None:
        request = self.request
        request.attributes = [self._attribute(topic) for topic in self._take(Topic).values()]
        shown = {a.dimension for a in [*request.attributes, *request.groups, request.focus] if a}
        for cue in self._take(Cue).values():
            if shown.isdisjoint(cue.dimensions):
                if not request.named or self.asks.all:
                    raise UnreadError(cue)
                request.attributes += [Attribute(dimension) for dimension in cue.dimensions]
            self._take_question_word(cue.dimensions[0])
        if any(attribute.dimension.type != "text" for attribute in request.attributes):
            self.asks.take(Sense.WHEN)
        # "Companies where revenue fell" asks for no place.
        self.asks.rest = {
            at: t for at, t in self.asks.rest.items() if not (at and says(t, Sense.WHERE))
        }

    def _take_question_word(self, dimension: Dimension) -> None:
        self.asks.take(Sense.WHERE if dimension.type == "text" else Sense.WHEN)
        if dimension.type == "year" and self.request.time_focus == "year" and not self.asks.all:
            self.request.time_focus = None

    def _read_periods(self) -> None:
        asks = self.asks
        for at, word in asks.take(Sense.NEWEST, Sense.NOW).items():
            near = asks.in_clause(at) or asks.all
            if word.sense is Sense.NEWEST and (not near or self.request.time_focus):
                raise UnreadError(word)
            for ask in near:
                ask.newest = True
        whens = self._take(When)
        for at, when in whens.items():
            # "For each of the last 4 years".
            if says(asks.rest.get(at - 1), Sense.PER) and (unit := when.periods[0].unit):
                self.request.by_time = "quarter" if when.periods[0].newest_quarters else unit
                del asks.rest[at - 1]
        for at, when in whens.items():
            for ask in asks.in_clause(at):
                if ask.when or (ask.newest and when.periods[0].start):
                    raise UnreadError(when)
                ask.when = when
            if says(self._term(at - 1), Sense.FROM):
                raise UnreadError(when, reason="Say 'in' or 'since'.")
        for ask in asks.all:
            if whens and not ask.when and not ask.newest:
                ask.when = self._shared_period(ask, whens)
        if unused := [w for w in whens.values() if not any(ask.when is w for ask in asks.all)]:
            raise UnreadError(*unused)

    def _shared_period(self, ask: Ask, whens: dict[int, When]) -> When | None:
        """The period for an ask whose own clause has none."""
        (at, when), *others = whens.items()
        series = series_of(ask.measure, self.subject)
        is_fiscal = all(each.fiscal for each in series)
        fiscal_others = [
            a
            for a in self.asks.all
            if a is not ask and all(s.fiscal for s in series_of(a.measure, self.subject))
        ]
        if is_fiscal or ask.is_change or not (fiscal_others or self._has_change(ask)):
            if others:
                raise UnreadError(*whens.values())
            return when
        # Beside a fiscal figure, a market figure is the newest, unless the period may cover both.
        closes_question = at > max(other.at for other in self.asks.all)
        if closes_question and not when.periods[0].fiscal and len(series) == 1:
            raise UnreadError(when, reason=f"Say whether it holds for the {ask.measure.title} too.")
        return None

    def _has_change(self, but: Ask) -> bool:
        return any(ask.is_change for ask in self.asks.all if ask is not but)

    def _read_clock(self) -> Clock:
        request, asks = self.request, self.asks
        currencies = list(self._take(Currency).values())
        recurring = asks.take(*RECURRING, *_MONTH_END)
        grains = {(RECURRING | _ENDS)[word.sense] for word in recurring.values()}
        grains |= {grain for grain in (request.by_time, request.time_focus) if grain}
        trends = asks.take(Sense.TREND)
        percents = asks.take(Sense.PERCENT)
        if any(ask.measure.unit == "ratio" for ask in asks.all):
            asks.take(Sense.RATIO)
        if len(asks.all) > 1:
            asks.take(Sense.VERSUS)
        about_figures = [*recurring.values(), *trends.values(), *percents.values(), *currencies]
        if len(grains) > 1 or (not asks.all and (about_figures or grains)):
            raise UnreadError(
                *about_figures, reason="It does not fit one measure and one unit of time."
            )
        if percents and not any(ask.is_change or ask.measure.unit == "percent" for ask in asks.all):
            raise UnreadError(*percents.values())
        if currencies and not any(a.measure.unit in ("money", "price", None) for a in asks.all):
            raise UnreadError(*currencies)
        request.recurs = next(iter(grains)) if recurring else None
        request.in_percent = bool(percents)
        return Clock(
            self.subject,
            self.today,
            money=the_money(currencies),
            grain=next(iter(grains), None),
            runs=bool(
                trends
                or request.by_time
                or request.time_focus
                or (request.named == 1 and request.order)
            ),
            one_subject=request.named == 1,
            in_money=bool(currencies),
            in_percent=bool(percents),
        )
