"""The measures that a question asks about, each with the words that qualify it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Period
from sqlchord.core.language.terms import (
    Aside,
    Measured,
    Signed,
    Superlative,
    Term,
    When,
    Word,
)
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.semantics import Measure, MeasureUnit, Subject
from sqlchord.core.planner.phrases import Bound, Folded, fold
from sqlchord.core.planner.plan import Operator
from sqlchord.core.planner.unread import UnreadError, says

# "total" may only be part of an item's name, so it sums only where there is something to sum.
Summary = Literal["avg", "sum", "total"]

_SUMMARIES: dict[Sense, Summary] = {Sense.AVERAGE: "avg", Sense.SUM: "sum", Sense.TOTAL: "total"}
_DIRECTIONS = {Sense.GREW: 1, Sense.ROSE: 1, Sense.FELL: -1}
_CHANGES = (*_DIRECTIONS, Sense.GROWTH, Sense.CHANGE, Sense.CAGR, Sense.YEAR_ON_YEAR)
_PARTING = (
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


class Asks:
    """Reads the asks. `rest` is the terms that they do not account for, by their places."""

    def __init__(self, terms: Sequence[Term], subject: Subject) -> None:
        self.subject = subject
        self.terms = fold(terms, self._combination, _multiple, _higher_than_before, _latest_quarter)
        self.rest = dict(enumerate(self.terms))
        self.all: list[Ask] = []
        self._clause_of = _clauses(self.terms)
        self._read_measures()
        self._read_changes()
        self._read_bounds()
        self._read_summaries()
        self._read_verbs()

    def add(self, name: str | None, term: Term, at: int) -> Ask:
        """An ask that no word names: "largest" asks for size."""
        if name is None:
            raise UnreadError(term, reason="It does not say by what measure.")
        self.all.append(ask := Ask(self.subject.measures[name], term, at))
        return ask

    def in_clause(self, at: int) -> list[Ask]:
        """The asks in the same clause as the term at `at`, nearest first."""
        near = [ask for ask in self.all if self._clause_of[ask.at] == self._clause_of[at]]
        return sorted(near, key=lambda ask: abs(ask.at - at))

    def after_by(self, at: int) -> Ask | None:
        """The ask of the first "by …" after `at`."""
        bys = (place for place in range(at, len(self.terms)) if says(self.terms[place], Sense.BY))
        return next((ask for by in bys for ask in self.in_clause(by) if ask.at > by), None)

    def take(self, *senses: Sense) -> dict[int, Word]:
        found = {at: t for at, t in self.rest.items() if isinstance(t, Word) and t.sense in senses}
        self.rest = {at: term for at, term in self.rest.items() if at not in found}
        return found

    def _combination(self, terms: Sequence[Term]) -> Folded:
        """A measure that the question makes from two others."""
        match terms:
            case [Measured(a), Word(Sense.AS_SHARE_OF), Measured(b), *_]:
                return [Measured(self._combined(a, "%", b))], 3
            case [Measured(a), Word(Sense.MINUS), Measured(b), *_]:
                return [Measured(self._combined(a, "-", b))], 3
            case [
                Measured() as left,
                Word(Sense.BE),
                Word(Sense.OVER | Sense.UNDER) as more,
                Measured() as right,
                *_,
            ]:
                return [left, more, right], 4
            case [
                Measured(a),
                Word(Sense.OVER | Sense.UNDER as sense) as more,
                Measured(b),
                *_,
            ] if more.words.lower() != "over":
                return [Signed(self._combined(a, "-", b), positive=sense is Sense.OVER)], 3
            case [
                Measured(a),
                Word(Sense.SLASH | Sense.TO),
                Measured(b),
                Word(Sense.RATIO),
                Word(Sense.PERCENT),
                *_,
            ]:
                return [Measured(self._combined(a, "%", b))], 5
            case [Measured(a), Word(Sense.SLASH | Sense.TO), Measured(b), *_]:
                return [Measured(self._combined(a, "/", b))], 3
            case [Measured(a), Word(Sense.PLUS), Measured(b), *_]:
                return [Measured(self._combined(a, "+", b))], 3
            case [
                Word(Sense.SHARE_OF),
                Measured(b),
                Word(Sense.DO),
                who,
                Aside(),
                Word(Sense.IN),
                Measured(a) as part,
                *_,
            ]:
                return [who, replace(part, measure=self._combined(a, "%", b))], 7
            case [
                Aside(),
                Bound() as bound,
                Word(Sense.OF),
                Measured(b),
                Word(Sense.IN),
                Measured(a) as part,
                *_,
            ]:
                return [replace(part, measure=self._combined(a, "%", b)), bound], 6
        return None

    def _combined(self, left: Measure, sign: str, right: Measure) -> Measure:
        are_alike = (left.unit, left.scale) == (right.unit, right.scale)
        if not are_alike or left.unit not in ("money", "price") or left == right:
            raise UnreadError(reason=f"It cannot combine {left.title} with {right.title}.")
        if any(self.subject.measures.get(part.name) != part for part in (left, right)):
            raise UnreadError(reason="It combines more than two measures.")
        forms: dict[str, tuple[str, str, MeasureUnit | None]] = {
            "%": ("100.0 * {} / {}", "share_of", "percent"),
            "/": ("1.0 * {} / {}", "to", "ratio"),
            "+": ("{} + {}", "plus", left.unit),
            "-": ("{} - {}", "less", left.unit),
        }
        formula, link, unit = forms[sign]
        return Measure(
            name=f"{left.name}_{link}_{right.name}",
            table=left.table,
            formula=formula.format(left.name, right.name),
            unit=unit,
            scale=left.scale if unit == left.unit else 1,
            flow=unit == left.unit and left.flow and right.flow,
            verbs=[verb for verb in left.verbs if sign != "+" or verb in right.verbs],
        )

    def _read_measures(self) -> None:
        for at, term in enumerate(self.terms):
            match term:
                case Measured(measure) | Signed(measure):
                    ask = Ask(measure, self.rest.pop(at), at)
                    if isinstance(term, Signed):
                        ask.limits.append((">" if term.positive else "<", _ZERO))
                    elif term.words.lower().startswith("total ") and measure.flow:
                        ask.summary = "total"
                    self.all.append(ask)
        for ask in self.all:
            together = self.in_clause(ask.at)
            # "Inventory turnover" is not inventory and turnover, but "open high low" is a list.
            is_list = len(together) > 2 or all(self._is_daily(other) for other in together)
            if len(together) > 1 and not is_list:
                raise UnreadError(*(other.term for other in sorted(together, key=lambda a: a.at)))

    def _is_daily(self, ask: Ask) -> bool:
        series = series_of(ask.measure, self.subject)
        return bool(ask.measure.column and series and series[0].date and series[0].every == "day")

    def _read_changes(self) -> None:
        for at, term in list(self.rest.items()):
            for ask in self.in_clause(at):
                words = term.words.lower()
                if words in (*ask.measure.rises, *ask.measure.falls):
                    self.rest[at] = Word(
                        Sense.ROSE if words in ask.measure.rises else Sense.FELL, words=term.words
                    )
                    ask.in_money = True
        for at, word in self.take(*_CHANGES).items():
            ask = next(iter(self.in_clause(at)), None) or self.after_by(at)
            if ask is None and word.sense in (Sense.ROSE, Sense.FELL):
                ask = self.add(self.subject.moves, word, at)
            if ask is None and len(self.all) == 1:
                ask = self.all[0]
            if ask is None or isinstance(ask.term, Signed) or len(self.in_clause(ask.at)) > 1:
                raise UnreadError(word)
            if word.sense in _DIRECTIONS and ask.direction:
                raise UnreadError(word)
            ask.changes.add(word.sense)

    def _read_bounds(self) -> None:
        for at, term in list(self.rest.items()):
            if isinstance(term, Bound):
                limits = term.limits
            elif says(term, Sense.POSITIVE, Sense.NEGATIVE):
                limits = ((">" if says(term, Sense.POSITIVE) else "<", _ZERO),)
            else:
                continue
            # "Grew by more than 10%" puts the bound in a clause of its own.
            near = self.in_clause(at) or (
                self.in_clause(at - 2) if at > 1 and says(self.terms[at - 1], Sense.BY) else []
            )
            if len(near) != 1 or any(old == new for old, _ in near[0].limits for new, _ in limits):
                raise UnreadError(term)
            near[0].limits += limits
            del self.rest[at]

    def _read_summaries(self) -> None:
        for at, word in self.take(*_SUMMARIES).items():
            near = self.in_clause(at) or self.all[-1:]
            if not near:
                # "How many in total" sums nothing.
                self.rest[at] = word
                continue
            if len({ask.summary for ask in near} - {None, "total", _SUMMARIES[word.sense]}):
                raise UnreadError(word)
            # "Average revenue and net income" averages both.
            following = [a for a in self.all if a.at > at and not a.limits and not a.summary]
            for ask in [*near, *(following if at < near[0].at else [])]:
                ask.summary = _SUMMARIES[word.sense]

    def _read_verbs(self) -> None:
        for at, term in list(self.rest.items()):
            near = self.in_clause(at) or self.all
            if any(term.words.lower() in ask.measure.verbs for ask in near):
                del self.rest[at]

    def read_superlatives(self) -> dict[int, tuple[Ask, bool]]:
        """Words like "most profitable", with the ask that each ranks by and its direction."""
        found = {}
        for at, term in list(self.rest.items()):
            if isinstance(term, Superlative) and isinstance(term.by, Measure):
                # "Most profitable by net margin" says for itself what it means.
                ask = self.after_by(at) or self.add(term.by.name, term, at)
                found[at] = (ask, term.descending)
                del self.rest[at]
        return found


def _clauses(terms: Sequence[Term]) -> list[int]:
    """For each term, the number of its clause."""
    numbers, clause = [], 0
    for term in terms:
        clause += says(term, *_PARTING)
        numbers.append(clause)
    return numbers


def _multiple(terms: Sequence[Term]) -> Folded:
    """ "More than doubled" is a rise of over 100%."""
    factors = {Sense.DOUBLED: 100, Sense.TRIPLED: 200}
    match terms:
        case [Word(Sense.OVER | Sense.AT_LEAST as bound), Word(sense) as word, *_] if (
            sense in factors
        ):
            count = 2
        case [Word(sense) as word, *_] if sense in factors:
            bound, count = Sense.AT_LEAST, 1
        case _:
            return None
    operator: Operator = ">" if bound is Sense.OVER else ">="
    limit = Bound(((operator, Amount(Decimal(factors[sense]), "percent")),), words=word.words)
    return [Word(Sense.ROSE, words=word.words), limit], count


def _higher_than_before(terms: Sequence[Term]) -> Folded:
    """ "Higher in 2024 than in 2023" is a rise from one to the other."""
    match [term for term in terms[:5] if not says(term, Sense.BE)]:
        case [
            When((later,)) as when,
            Measured() as measure,
            Word(Sense.OVER | Sense.UNDER as sense) as more,
            When((earlier,)),
            *_,
        ]:
            if (
                later.start
                and earlier.start
                and earlier.start < later.start
                and "than" in more.words
            ):
                move = Word(Sense.ROSE if sense is Sense.OVER else Sense.FELL, words=more.words)
                both = replace(when, periods=(earlier, later), link=Sense.VERSUS)
                return [measure, move, both], terms.index(more) + 2
    return None


def _latest_quarter(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.NEWEST), Word(Sense.QUARTER | Sense.QUARTERLY, plural=False), *_]:
            return [When((Period(None, None, "quarter", fiscal=True, newest_quarters=1),))], 2
        case [Word(Sense.NEWEST) as newest, Word(Sense.YEAR | Sense.YEARLY, plural=False), *_]:
            return [newest], 2
    return None
