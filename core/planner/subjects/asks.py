"""The measures that a question asks about, each with the words that qualify it."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Literal

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Head, Measured, Names, Signed, Term, When, Word
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.semantics import Measure, Subject
from sqlchord.core.planner.phrases import Bound
from sqlchord.core.planner.plan import MIRRORED, Operator
from sqlchord.core.planner.unread import Terms, UnreadError, says

# "Total" may only be part of an item's name, so it sums only where there is something to sum.
Summary = Literal["avg", "sum", "total"]

_SUMMARIES: dict[Sense, Summary] = {Sense.AVERAGE: "avg", Sense.SUM: "sum", Sense.TOTAL: "total"}
_DIRECTIONS = {Sense.GREW: 1, Sense.ROSE: 1, Sense.FELL: -1}
_CHANGES = (*_DIRECTIONS, Sense.GROWTH, Sense.CHANGE, Sense.CAGR, Sense.YEAR_ON_YEAR)
_OPENS_A_CLAUSE = (
    Sense.AND, Sense.COMMA, Sense.BUT, Sense.WITH, Sense.THAT, Sense.BREAK, Sense.BY, Sense.VERSUS,
)  # fmt: skip
_ZERO = Amount(Decimal(0))


@dataclass(eq=False)
class Ask:
    measure: Measure
    term: Term
    # Its place among the question's terms.
    at: int
    changes: set[Sense] = field(default_factory=set)
    summary: Summary | None = None
    limits: list[tuple[Operator, Amount]] = field(default_factory=list)
    when: When | None = None
    # "Latest" or "current" was said of it.
    newest: bool = False
    # Its change is meant in money, not in percent.
    in_money: bool = False

    @property
    def direction(self) -> int:
        """1 for a rise, -1 for a fall, 0 for neither."""
        return sum(_DIRECTIONS.get(sense, 0) for sense in self.changes)

    @property
    def is_change(self) -> bool:
        return bool(self.changes or self.measure.change_of)

    @property
    def is_named_total(self) -> bool:
        """As "total revenue" is, which may or may not ask for a sum."""
        return self.term.words.lower().startswith("total ")


class Asks(list[Ask]):
    """Reads the asks, and takes the terms that qualify them."""

    def __init__(self, terms: Terms, subject: Subject) -> None:
        self._terms, self._subject = terms, subject
        self._clause_of = list(accumulate(int(says(term, *_OPENS_A_CLAUSE)) for term in terms))
        self._read_measures()
        self._read_gains()
        self._read_changes()
        self._read_bounds()
        self._require_plain_lists()
        self._read_summaries()
        self._read_verbs()

    def imply(self, name: str | None, term: Term, at: int) -> Ask:
        """An ask that no word names: "largest" asks for size."""
        if name is None:
            raise UnreadError(term, reason="It does not say by what measure.")
        self.append(ask := Ask(self._subject.measures[name], term, at))
        return ask

    def in_clause(self, at: int) -> list[Ask]:
        """The asks in the same clause as the term at `at`, nearest first."""
        near = [ask for ask in self if self._clause_of[ask.at] == self._clause_of[at]]
        return sorted(near, key=lambda ask: abs(ask.at - at))

    def after_by(self, at: int) -> Ask | None:
        """The ask of the first "by …" after `at`."""
        bys = (by for by, term in enumerate(self._terms) if by >= at and says(term, Sense.BY))
        return next((ask for by in bys for ask in self.in_clause(by)), None)

    def _read_measures(self) -> None:
        for at, measured in self._terms.take(Measured).items():
            self.append(ask := Ask(measured.measure, measured, at))
            ask.summary = "total" if ask.is_named_total and ask.measure.flow else None
        for at, signed in self._terms.take(Signed).items():
            self.append(
                Ask(signed.measure, signed, at, limits=[(">" if signed.positive else "<", _ZERO)])
            )
        self.sort(key=lambda ask: ask.at)
        for ask in self:
            together = self.in_clause(ask.at)
            # "Inventory turnover" is not inventory and turnover, but "open high low" is a list.
            if len(together) == 2 and not all(map(self._is_daily, together)):
                raise UnreadError(*(other.term for other in together))

    def _is_daily(self, ask: Ask) -> bool:
        series = series_of(ask.measure, self._subject)
        return bool(ask.measure.column and series and series[0].date and series[0].every == "day")

    def _read_gains(self) -> None:
        """A measure's own words for a change in money, such as "added"."""
        for at, term in list(self._terms.unread.items()):
            for ask in self.in_clause(at):
                if (words := term.words.lower()) in (*ask.measure.rises, *ask.measure.falls):
                    ask.changes.add(Sense.ROSE if words in ask.measure.rises else Sense.FELL)
                    ask.in_money = True
                    self._terms.take_at(at)

    def _read_changes(self) -> None:
        opening = self._terms[0]
        if not self and opening and says(opening, Sense.HOW) and says(self._last_word(), Sense.DO):
            # "How did it do in 2024".
            self.imply(self._subject.moves, opening, 0).changes.add(Sense.CHANGE)
        for at, word in self._terms.take_words(*_CHANGES).items():
            ask = next(iter(self.in_clause(at)), None) or self.after_by(at)
            if ask is None and word.sense in (Sense.ROSE, Sense.FELL):
                ask = self.imply(self._subject.moves, word, at)
            ask = ask or (self[0] if len(self) == 1 else None)
            if ask is None or isinstance(ask.term, Signed) or len(self.in_clause(ask.at)) > 1:
                raise UnreadError(word)
            if word.sense in _DIRECTIONS and ask.direction:
                raise UnreadError(word)
            ask.changes.add(word.sense)

    def _require_plain_lists(self) -> None:
        for first, second in pairwise(self):
            link = self._terms.all[first.at + 1 : second.at]
            is_listed = len(link) == 1 and not (first.limits or second.limits)
            # "Growth in sales and profit" may be of both, and a dash may be a minus sign.
            is_uneven = (
                bool(first.changes) != bool(second.changes) and first.measure != second.measure
            )
            is_unshared = not (first.measure.change_of or second.measure.change_of)
            if is_listed and ((is_uneven and is_unshared) or link[0].words == "-"):
                raise UnreadError(
                    first.term, second.term, reason="It may mean one of them or both."
                )

    def _last_word(self) -> Term | None:
        words = [word for word in self._terms.of(Word)[2:] if word.sense is not Sense.IN]
        return words[-1] if words else None

    def _read_bounds(self) -> None:
        bounds = self._terms.take(Bound)
        for at, word in self._terms.take_words(Sense.POSITIVE, Sense.NEGATIVE).items():
            operator: Operator = ">" if word.sense is Sense.POSITIVE else "<"
            bounds[at] = Bound(((operator, _ZERO),), words=word.words)
        for at, bound in bounds.items():
            # "Grew by more than 10%" puts the bound in a clause of its own.
            follows_by = at > 1 and says(self._terms[at - 1], Sense.BY)
            near = self.in_clause(at) or (self.in_clause(at - 2) if follows_by else [])
            if len(near) == 1 and isinstance(loss := near[0].term, Signed) and not loss.positive:
                # A loss of over $1bn is a figure under minus that.
                near[0].limits += [
                    (MIRRORED[op], replace(by, value=-abs(by.value))) for op, by in bound.limits
                ]
                continue
            if len(near) != 1 or any(
                old == new for old, _ in near[0].limits for new, _ in bound.limits
            ):
                raise UnreadError(bound)
            near[0].limits += bound.limits

    def _read_summaries(self) -> None:
        # With no measure, "how many in total" sums nothing.
        for at, word in self._terms.take_words(*(_SUMMARIES if self else ())).items():
            near, summary = self.in_clause(at) or self[-1:], _SUMMARIES[word.sense]
            if {ask.summary for ask in near} - {None, "total", summary}:
                raise UnreadError(word)
            # "Average revenue and net income" averages both.
            following = [
                ask for ask in self if at < near[0].at < ask.at and not (ask.limits or ask.summary)
            ]
            for ask in [*near, *following]:
                ask.summary = summary

    def _read_verbs(self) -> None:
        for at, term in list(self._terms.unread.items()):
            # "Stock" adds nothing to a name, but with none it is what is asked for.
            if isinstance(term, Head) and not self._terms.of(Names):
                continue
            if any(term.words.lower() in ask.measure.verbs for ask in self.in_clause(at) or self):
                self._terms.take_at(at)
