"""Telling which dimension some rows are values of, and which rows are currencies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlchord.core.grounding.catalog import Row
from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Period
from sqlchord.core.language.terms import (
    Cue,
    Measured,
    Number,
    Original,
    Rows,
    Term,
    Topic,
    When,
    Word,
)
from sqlchord.core.language.vocabulary import dimensions_of
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Dimension
from sqlchord.core.planner.folding import Folded, Rule
from sqlchord.core.planner.plan import Money
from sqlchord.core.planner.unread import UnreadError

_LINKING = (Sense.IN, Sense.OF, Sense.FOR, Sense.FROM)


@dataclass(frozen=True)
class Where(Term):
    """Rows, now known to be values of one dimension."""

    dimension: Dimension
    rows: tuple[Row, ...]
    link: Sense | None = None
    negated: bool = False
    # A cue tied it to its dimension, as in "based in Texas".
    cued: bool = False


@dataclass(frozen=True)
class Dated(Term):
    """A period for a dimension that holds dates or years: "founded after 2009"."""

    dimension: Dimension
    periods: tuple[Period, ...]


@dataclass(frozen=True)
class Currency(Term):
    money: Money


@dataclass(frozen=True)
class Pair(Term):
    """What one unit of `base` is worth in `quote`."""

    base: Row
    quote: Row


class FilterRules:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._currencies = pack.semantics.currencies

    @property
    def rules(self) -> list[Rule]:
        return [self._pair, self._with_topic, self._cued, self._uncued, _dated]

    def require_own_currency(self, terms: Sequence[Term]) -> None:
        """Bounds are in the default currency, so an amount in dollars needs that to be them."""
        if self._currencies:
            synonyms = self._pack.references.references[self._currencies.table].synonyms
            dollars = [t for t in terms if isinstance(t, Number) and t.amount.unit == "dollars"]
            if dollars and "$" not in synonyms.get(self._currencies.default, []):
                raise UnreadError(*dollars, reason=f"Give it in {self._currencies.default}.")

    def _is_currency(self, row: Row) -> bool:
        return bool(self._currencies and row.table == self._currencies.table)

    def _currency(self, row: Row, words: str = "") -> Currency:
        is_default = self._currencies and row.label == self._currencies.default
        return Currency(None if is_default else row, words=words, plural=words.endswith("s"))

    def _pair(self, terms: Sequence[Term]) -> Folded:
        match terms:
            # "Rupees to the dollar" is the other way round from "INR to USD".
            case [Rows((quote,), plural=True), Word(Sense.TO), Rows((base,), plural=False), *_]:
                pass
            case [Rows((base,)), Word(Sense.SLASH | Sense.TO), Rows((quote,)), *_]:
                pass
            case [Rows((quote,)), Word(Sense.PER), Rows((base,)), *_]:
                pass
            case [Rows((base, quote), Sense.SLASH), *_]:
                return [Pair(base, quote)], 1
            case _:
                return None
        is_pair = self._is_currency(base) and self._is_currency(quote)
        return ([Pair(base, quote)], 3) if is_pair else None

    def with_rate(self, terms: Sequence[Term]) -> list[Term]:
        """A pair of currencies asks for the base's figure, in the quote."""
        pairs = [term for term in terms if isinstance(term, Pair)]
        subject = self._currencies and self._pack.semantics.subjects.get(self._currencies.table)
        if not (pairs and subject):
            return list(terms)
        if len(set(pairs)) > 1:
            raise UnreadError(*pairs, reason="It gives the rate both ways round.")
        pair, rate = pairs[0], next(m for m in subject.measures.values() if m.one)
        base = Where(Dimension(name="base", table=subject.table), (pair.base,), words=pair.words)
        asked = [base, Measured(rate, words=pair.words), self._currency(pair.quote, pair.words)]
        others = [term for term in terms if term not in (pair, Measured(rate), Word(Sense.COUNT))]
        at = sum(term in others for term in terms[: terms.index(pair)])
        return [*others[:at], *asked, *others[at:]]

    def _with_topic(self, terms: Sequence[Term]) -> Folded:
        """Such as "Washington state", or "the software sector", though that is an industry."""
        match terms:
            case [Rows() as rows, Topic(plural=False) as topic, *_]:
                dimension = self._dimension(rows, topic) or self._dimension(rows, None)
            case _:
                return None
        if dimension is None or dimension.path[:1] != topic.dimensions[0].path[:1]:
            return None
        if dimension.cued:
            return [Where(dimension, rows.rows, rows.link)], 2
        is_place = bool(dimension.cues)
        return (
            ([replace(rows, plural=False)], 2)
            if dimension in topic.dimensions or not is_place
            else None
        )

    def _cued(self, terms: Sequence[Term]) -> Folded:
        match terms:
            # But "industries in tech" and "states in the US" ask for the topic.
            case [Cue() | Topic(plural=False) as cue, Word(sense), Rows() as rows, *_] if (
                sense in _LINKING
            ):
                count = 3
            case [Cue() as cue, Word(Sense.NOT), Rows() as rows, *_]:
                count = 3
            case [Cue() | Topic() as cue, Rows() as rows, *_] | [Rows() as rows, Cue() as cue, *_]:
                count = 2
            case _:
                return None
        if (dimension := self._dimension(rows, cue)) is None:
            return None
        negated = terms[1] == Word(Sense.NOT)
        return [
            Where(dimension, rows.rows, rows.link, negated, cued=True, plural=rows.plural)
        ], count

    def _uncued(self, terms: Sequence[Term]) -> Folded:
        match terms:
            case [Original(), *_]:
                return [Currency("original")], 1
            case [Rows((row,)), *_] if self._is_currency(row):
                return [self._currency(row, terms[0].words)], 1
            case [Rows() as rows, *_] if dimension := self._dimension(rows, None):
                return [Where(dimension, rows.rows, rows.link, plural=rows.plural)], 1
        return None

    def _dimension(self, rows: Rows, cue: Cue | Topic | None) -> Dimension | None:
        fitting = dimensions_holding(rows, cue, self._pack)
        return next((dimension for dimension in fitting if cue or not dimension.cued), None)


def dimensions_holding(rows: Rows, cue: Cue | Topic | None, pack: Pack) -> list[Dimension]:
    """Those of the cue's dimensions, or of all, that the rows are values of."""
    row = rows.rows[0]
    return [
        dimension
        for dimension in (cue.dimensions if cue else dimensions_of(pack))
        if end_of(dimension, pack.schema) == row.table and dimension.column in (None, row.column)
    ]


def _dated(terms: Sequence[Term]) -> Folded:
    """Such as "founded in 2009", or "added to the index in 2024"."""
    cue, rest = terms[0], terms[1:]
    if not (isinstance(cue, Cue) and cue.dimensions[0].type != "text"):
        return None
    between = list(rest[:1]) if rest and isinstance(rest[0], Where) else []
    match rest[len(between) :]:
        case [Word(Sense.IN), When() as when, *_]:
            count = 3
        case [When() as when, *_]:
            count = 2
        case _:
            return None
    if when.link is Sense.VERSUS:
        raise UnreadError(cue, when, reason="Ask for each period apart.")
    dated = Dated(cue.dimensions[0], when.periods, words=f"{cue.words} {when.words}")
    return [*between, dated], count + len(between)


def the_money(terms: Sequence[Term]) -> Money:
    currencies = [term for term in terms if isinstance(term, Currency)]
    if len({currency.money for currency in currencies}) > 1:
        raise UnreadError(*currencies, reason="It names more than one currency.")
    return currencies[0].money if currencies else None
