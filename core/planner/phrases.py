"""Folding neighbouring terms into phrases: lists, bounds, negations, limits and groupings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import takewhile

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Unit, overlap
from sqlchord.core.language.terms import (
    Action,
    Flag,
    Head,
    Names,
    Noun,
    Number,
    Party,
    Rows,
    Superlative,
    Term,
    Topic,
    When,
    Word,
)
from sqlchord.core.packs.pack import Pack
from sqlchord.core.planner.filters import Currency, FilterRules, Where
from sqlchord.core.planner.folding import Folded, fold
from sqlchord.core.planner.plan import Operator
from sqlchord.core.planner.unread import UnreadError, says

UNITS: dict[Sense, Unit] = {
    Sense.YEAR: "year",
    Sense.QUARTER: "quarter",
    Sense.MONTH: "month",
    Sense.DAY: "day",
}
RECURRING: dict[Sense, Unit] = {
    Sense.YEARLY: "year",
    Sense.QUARTERLY: "quarter",
    Sense.MONTHLY: "month",
    Sense.DAILY: "day",
}
GREATEST_FIRST = (Sense.TOP, Sense.BEST, Sense.MOST, Sense.HIGHEST, Sense.LARGEST, Sense.FASTEST)
RANKS = (*GREATEST_FIRST, Sense.WORST, Sense.LEAST, Sense.LOWEST, Sense.SMALLEST)
BY_DATE = (Sense.NEWEST, Sense.FIRST, Sense.OLDEST, Sense.YOUNGEST)
SORTS = (Sense.SORT, Sense.ASCENDING, Sense.DESCENDING)
LINKS = (Sense.AND, Sense.OR, Sense.VERSUS, Sense.COMMA)
DEFAULT_LIMIT = 10

_BEFORE_AMOUNT: dict[Sense, Operator] = {
    Sense.OVER: ">",
    Sense.MORE_THAN: ">",
    Sense.AT_LEAST: ">=",
    Sense.UNDER: "<",
    Sense.AT_MOST: "<=",
}
_AFTER_AMOUNT: dict[Sense, Operator] = {Sense.OR_MORE: ">=", Sense.PLUS: ">=", Sense.OR_LESS: "<="}


@dataclass(frozen=True)
class Bound(Term):
    limits: tuple[tuple[Operator, Amount], ...]


@dataclass(frozen=True)
class Limit(Term):
    count: int


@dataclass(frozen=True)
class Grouping(Term):
    """What follows "by" or "per"."""

    key: Topic | Head | Party | Word
    # Whose dimension it is, in "by target country".
    owner: Party | None = None


def read_phrases(terms: Sequence[Term], pack: Pack) -> list[Term]:
    filters = FilterRules(pack)
    filters.require_own_currency(terms)
    plain = [term for term in terms if not says(term, Sense.ARTICLE)]
    # Lists come before fillers go: "in euros, show dollars" is no list.
    plain = fold(plain, _restated, _list, _filler, _run_of_names, _bound, _range, *filters.rules)
    return _opening_limit(fold(filters.with_rate(plain), _negation, _limit, _grouping))


def is_ranking(term: Term | None) -> bool:
    return isinstance(term, Superlative) or says(term, *RANKS, *BY_DATE)


def the_limit(limits: Iterable[Limit], plural: bool) -> tuple[int, tuple[str, ...]]:
    """How many places a ranking keeps, and a note if the question left that open."""
    given = set(limits)
    if len(given) > 1 or Limit(0) in given:
        raise UnreadError(*given)
    if given or not plural:
        return given.pop().count if given else 1, ()
    return DEFAULT_LIMIT, (f"The first {DEFAULT_LIMIT} are shown, as no number is given.",)


def _restated(terms: Sequence[Term]) -> Folded:
    """Two names for one thing, as in "seed/angel" or "dollars (USD)"."""
    match terms:
        case [Rows() as first, Word(Sense.SLASH), second, *_] if first == second:
            return [first], 3
        case [Rows() as first, Word(Sense.BREAK), second, Word(Sense.BREAK), *_] if first == second:
            return [first], 4
    return None


def _list(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.BOTH), Names() | Rows() as first, Word(Sense.AND), second, *_]:
            link, count = Sense.BOTH, 4
        case [Names() as first, Word(Sense.SLASH | Sense.PLUS as link), Names() as second, *_]:
            count = 3
        case [first, Word(Sense.COMMA), Word(Sense.AND | Sense.OR as link), second, *_]:
            count = 4
        case [Rows() as first, Word(link), Word(Sense.IN), second, *_] if link in LINKS:
            count = 4
        case [first, Word(link), second, *_] if link in LINKS:
            count = 3
        case _:
            return None
    joined = _joined(first, second, link)
    return ([joined], count) if joined else None


def _joined(first: Term, second: Term, link: Sense) -> Term | None:
    match first, second:
        case Names(table, mentions) as names, Names(other, more) if table == other:
            return replace(names, mentions=mentions + more, link=_link(names, link))
        case Rows(rows) as listed, Rows(others) if rows[0].table == others[0].table:
            return replace(
                listed, rows=rows + others, link=_link(listed, link), plural=second.plural
            )
        case When((one,)), When((other,)) if link is Sense.AND and (both := overlap(one, other)):
            return When((both,))
        case When(periods) as when, When(later) if periods[0].unit == later[0].unit and all(
            p.start and p.end for p in periods + later
        ):
            return replace(when, periods=periods + later, link=_link(when, link))
    return None


def _link(so_far: Names | Rows | When, link: Sense) -> Sense:
    if so_far.link not in (None, Sense.COMMA, link) and link is not Sense.COMMA:
        raise UnreadError(so_far, reason="It mixes 'and', 'or' and 'vs' in one list.")
    return so_far.link if so_far.link and link is Sense.COMMA else link


def _filler(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.FILLER, words="it"), Head() | Noun() | Topic(), *_]:
            return None
        case [Word(Sense.FILLER), *_]:
            return [], 1
        # At the end it stresses; before a word, as in "only raised seed", it narrows.
        case [Word(Sense.ONLY)] | [
            Word(Sense.ONLY),
            Word(Sense.COMMA | Sense.BREAK | Sense.TALLY),
            *_,
        ]:
            return [], 1
        case [Word(Sense.AND), Word(Sense.BY | Sense.TO), Word(Sense.WHO) as who, *_]:
            return [terms[0], who], 3
        case [rank, Word(Sense.SINGLE), *_] if is_ranking(rank):
            return [rank], 2
        # "Over 2000 deals" is no year.
        case [
            Word(Sense.OVER) as over,
            When(words=digits),
            Noun() | Head() | Party() as noun,
            *_,
        ] if digits.isdecimal() and noun.plural:
            return [
                replace(over, sense=Sense.MORE_THAN),
                Number(Amount(Decimal(digits)), words=digits),
            ], 2
        case [Word(Sense.OVER), When() as when, *_]:
            return [when], 2
        case [Word(Sense.NEWEST | Sense.OLDEST as end), Noun() | Head(), Word(Sense.FIRST), *_]:
            return [Word(Sense.NEWEST_FIRST if end is Sense.NEWEST else Sense.OLDEST_FIRST)], 3
    return None


def _run_of_names(terms: Sequence[Term]) -> Folded:
    """Three names or more need no commas. Two may be a company and one of its brands."""
    run = takewhile(lambda term: isinstance(term, Names), terms)
    names = [term for term in run if isinstance(term, Names)]
    mentions = tuple(mention for each in names for mention in each.mentions)
    if len(names) < 2 or len(mentions) < 3:
        return None
    return [Names(names[0].table, mentions, names[-1].link or Sense.COMMA)], len(names)


def _bound(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(sense), Number(amount), *_] if sense in _BEFORE_AMOUNT:
            return [Bound(((_BEFORE_AMOUNT[sense], amount),))], 2
        case [Number(amount), Word(sense), *_] if sense in _AFTER_AMOUNT:
            return [Bound(((_AFTER_AMOUNT[sense], amount),))], 2
        case [Bound(first), Word(Sense.AND | Sense.BUT), Word(sense), Number(amount), *_] if (
            sense in _BEFORE_AMOUNT
        ):
            return [Bound((*first, (_BEFORE_AMOUNT[sense], amount)))], 4
    return None


def _range(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.BETWEEN), Number(low), Word(Sense.AND), Number(high), *_]:
            return [_between(low, high)], 4
        case [Word(Sense.FROM), Number(low), Word(Sense.TO), Number(high), *_]:
            return [_between(low, high)], 4
        case [Number(low), Word(Sense.TO), Number(high), *_] if high.unit != "plain":
            return [_between(low, high)], 3
        case [Number(low), Number(high, hyphened=True), *_] if high.unit != "plain":
            return [_between(low, high)], 2
        case [Bound((_, _)) as bound, Word(Sense.RANGE), *_]:
            return [bound], 2
    return None


def _between(low: Amount, high: Amount) -> Bound:
    value = low.value
    # In "between 100 and 200 billion", the first number borrows the second's magnitude.
    # In "between $500,000 and $2m" it cannot.
    if low.magnitude == 1 and (abs(value) < 1000 or abs(value * high.magnitude) <= abs(high.value)):
        value *= high.magnitude
    if value >= high.value:
        raise UnreadError(reason="The ends of its range are out of order.")
    unit = "dollars" if low.unit == "dollars" else high.unit
    return Bound(((">=", Amount(value, unit)), ("<=", Amount(high.value, unit))))


def _negation(terms: Sequence[Term]) -> Folded:
    if not says(terms[0], Sense.NOT):
        return None
    skipped = 1 if len(terms) > 1 and says(terms[1], Sense.IN, Sense.FROM) else 0
    match terms[1 + skipped :]:
        case [Names(), Action() | Word(Sense.POSSESSIVE), *_]:
            return None
        case [Where(negated=False) | Names(negated=False) | Flag(negated=False) as term, *_]:
            return [replace(term, negated=True)], 2 + skipped
    return None


def _limit(terms: Sequence[Term]) -> Folded:
    match terms:
        case [lead, Number(Amount(count=int(count))) as number, *_] if is_ranking(lead) or says(
            lead, Sense.WHAT
        ):
            return [lead, Limit(count, words=number.words)], 2
        case [Number(Amount(count=int(count))), rank, *_] if is_ranking(rank):
            return [Limit(count)], 1
    return None


def _opening_limit(terms: list[Term]) -> list[Term]:
    """Reads the number in "5 banks with the most cash"."""
    match terms:
        case [Number(Amount(count=int(count))) as number, *rest]:
            return [Limit(count, words=number.words), *rest]
    return terms


def _grouping(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.BY | Sense.PER), Party() as owner, Topic() as topic, *_]:
            return [Grouping(topic, owner)], 3
        case [
            Word(Sense.BY | Sense.PER),
            Topic() | Head(plural=False) | Party(plural=False) as key,
            *_,
        ]:
            return [Grouping(key)], 2
        case [Word(Sense.BY | Sense.PER), Word(sense) as unit, *_] if sense in UNITS:
            return [Grouping(unit)], 2
        case [Grouping() as first, Word(Sense.AND), Topic() | Word() as other, *_] if isinstance(
            other, Topic
        ) or says(other, *UNITS):
            return [first, Grouping(other, words=other.words)], 3
        case [Word(Sense.PER), Where() as where, Topic() | Head() as noun, *_]:
            return [Grouping(noun, words=noun.words), replace(where, plural=True)], 3
        # "How many dollars" asks how much.
        case [Word(Sense.COUNT), Currency(plural=True) as currency, *_]:
            return [Word(Sense.HOW_MUCH), currency], 2
    return None
