"""Folding neighbouring terms into phrases: lists, bounds, filters, limits and groupings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from sqlchord.core.grounding.catalog import Row
from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Period, Unit
from sqlchord.core.language.terms import (
    Action,
    Cue,
    Flag,
    Head,
    Names,
    Noun,
    Number,
    Original,
    Party,
    Rows,
    Superlative,
    Term,
    Topic,
    When,
    Word,
)
from sqlchord.core.language.vocabulary import dimensions_of
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Dimension
from sqlchord.core.planner.plan import Money, Operator
from sqlchord.core.planner.unread import UnreadError, says

# A rule looks at the start of some terms, and gives what replaces how many of them.
Folded = tuple[Sequence[Term], int] | None
Rule = Callable[[Sequence[Term]], Folded]
Listed = TypeVar("Listed", Names, Rows, When)

_BEFORE: dict[Sense, Operator] = {
    Sense.OVER: ">", Sense.AT_LEAST: ">=", Sense.UNDER: "<", Sense.AT_MOST: "<=",
}  # fmt: skip
_AFTER: dict[Sense, Operator] = {Sense.OR_MORE: ">=", Sense.PLUS: ">=", Sense.OR_LESS: "<="}
UNITS: dict[Sense, Unit] = {
    Sense.YEAR: "year", Sense.QUARTER: "quarter", Sense.MONTH: "month", Sense.DAY: "day",
}  # fmt: skip
RECURRING: dict[Sense, Unit] = {
    Sense.YEARLY: "year", Sense.QUARTERLY: "quarter", Sense.MONTHLY: "month", Sense.DAILY: "day",
}  # fmt: skip
# Whether each puts the greatest first.
RANKS = {
    Sense.TOP: True, Sense.MOST: True, Sense.LARGEST: True, Sense.FASTEST: True,
    Sense.BOTTOM: False, Sense.LEAST: False, Sense.SMALLEST: False,
}  # fmt: skip
DEFAULT_LIMIT = 10


@dataclass(frozen=True)
class Bound(Term):
    limits: tuple[tuple[Operator, Amount], ...]


@dataclass(frozen=True)
class Limit(Term):
    count: int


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
class Grouping(Term):
    """ "By" or "per" something."""

    key: Topic | Head | Party | Word
    # Whose dimension it is, in "by target country".
    owner: Party | None = None


def fold(terms: Sequence[Term], *rules: Rule) -> list[Term]:
    """Apply each rule in turn, from left to right, until it no longer fits."""
    folded = list(terms)
    for rule in rules:
        at = 0
        while at < len(folded):
            if (result := rule(folded[at:])) is None:
                at += 1
                continue
            new, count = result
            words = " ".join(term.words for term in folded[at : at + count])
            folded[at : at + count] = [replace(t, words=words) if len(new) == 1 else t for t in new]
    return folded


def read_phrases(terms: Sequence[Term], pack: Pack) -> list[Term]:
    dimensions = _Dimensions(pack)
    return fold(
        [term for term in terms if not says(term, Sense.ARTICLE)],
        dimensions.same_rows,
        _list,
        _filler,
        _run_of_names,
        _bound,
        _period_after_over,
        dimensions.cued,
        dimensions.uncued,
        _dated,
        _negation,
        _limit,
        _grouping,
    )


def _filler(terms: Sequence[Term]) -> Folded:
    match terms:
        case (
            [Word(Sense.FILLER), *_]
            | [Word(Sense.ONLY)]
            | [Word(Sense.ONLY), Word(Sense.COMMA | Sense.BREAK), *_]
        ):
            return [], 1
        case [Word(Sense.AND), Word(Sense.BY | Sense.TO), Word(Sense.WHO) as who, *_]:
            return [terms[0], who], 3
        case [Word(Sense.NEWEST | Sense.OLDEST as end), Noun() | Head(), Word(Sense.OLDEST), *_]:
            return [Word(Sense.NEWEST_FIRST if end is Sense.NEWEST else Sense.OLDEST_FIRST)], 3
    return None


def _list(terms: Sequence[Term]) -> Folded:
    links = (Sense.AND, Sense.OR, Sense.VERSUS, Sense.COMMA)
    match terms:
        case [Names() as first, Word(Sense.SLASH | Sense.PLUS), Names() as second, *_]:
            link, count = Sense.SLASH, 3
        case [Word(Sense.BOTH), Names() | Rows() as first, Word(Sense.AND), second, *_]:
            joined = _joined(first, second, Sense.BOTH)
            return ([joined], 4) if joined else None
        case [first, Word(Sense.COMMA), Word(Sense.AND | Sense.OR as link), second, *_]:
            count = 4
        case [Rows() as first, Word(link), Word(Sense.IN), second, *_] if link in links:
            count = 4
        case [first, Word(link), second, *_] if link in links:
            count = 3
        case _:
            return None
    joined = _joined(first, second, link)
    return ([joined], count) if joined else None


def _joined(first: Term, second: Term, link: Sense) -> Term | None:
    match first, second:
        case Names(), Names() if first.table == second.table:
            return replace(
                first, mentions=first.mentions + second.mentions, link=_link(first, link)
            )
        case Rows(), Rows() if first.rows[0].table == second.rows[0].table:
            return replace(
                first, rows=first.rows + second.rows, link=_link(first, link), plural=second.plural
            )
        case When(), When() if first.periods[0].unit == second.periods[0].unit:
            return replace(first, periods=first.periods + second.periods, link=_link(first, link))
    return None


def _link(so_far: Listed, link: Sense) -> Sense:
    if so_far.link not in (None, Sense.COMMA, link) and link is not Sense.COMMA:
        raise UnreadError(so_far, reason="It mixes 'and', 'or' and 'vs' in one list.")
    return so_far.link if so_far.link and link is Sense.COMMA else link


def _run_of_names(terms: Sequence[Term]) -> Folded:
    """Three names or more need no commas. Two may be a company and one of its brands."""
    names: list[Names] = []
    for term in terms:
        if not isinstance(term, Names):
            break
        names.append(term)
    mentions = tuple(mention for each in names for mention in each.mentions)
    if len(names) < 2 or len(mentions) < 3:
        return None
    return [Names(names[0].table, mentions, names[-1].link or Sense.COMMA)], len(names)


def _bound(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.BETWEEN), Number(low), Word(Sense.AND), Number(high), *_]:
            return [_between(low, high)], 4
        case [Bound((_, _)) as bound, Word(Sense.RANGE), *_] | [
            Word(Sense.FROM),
            Bound((_, _)) as bound,
            *_,
        ]:
            return [bound], 2
        case [Number(low), Word(Sense.TO), Number(high), *_] if high.unit != "plain":
            return [_between(low, high)], 3
        case [Number(low), Number(high) as second, *_] if second.hyphened and high.unit != "plain":
            return [_between(low, high)], 2
        case [Word(sense), Number(amount), *_] if sense in _BEFORE:
            return [Bound(((_BEFORE[sense], amount),))], 2
        case [Number(amount), Word(sense), *_] if sense in _AFTER:
            return [Bound(((_AFTER[sense], amount),))], 2
        case [Bound(first), Word(Sense.AND | Sense.BUT), Word(sense), Number(amount), *_] if (
            sense in _BEFORE
        ):
            return [Bound((*first, (_BEFORE[sense], amount)))], 4
    return None


def _between(low: Amount, high: Amount) -> Bound:
    """ "Between 100 and 200 billion" lends its magnitude to the first number."""
    value = low.value
    if (
        high.unit in ("dollars", "large")
        and low.unit != "large"
        and value < 1000
        and high.value >= 10**6
    ):
        value *= 1000 ** (high.value.adjusted() // 3)
    if value >= high.value:
        raise UnreadError(reason="The ends of its range are out of order.")
    unit = "dollars" if low.unit == "dollars" else high.unit
    return Bound(((">=", Amount(value, unit)), ("<=", Amount(high.value, unit))))


def _period_after_over(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.OVER) as over, When() as when, *_] if over.words.lower() == "over":
            return [when], 2
    return None


class _Dimensions:
    """Tells which dimension some rows are values of."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def same_rows(self, terms: Sequence[Term]) -> Folded:
        """Two names for one thing, as in "seed/angel" or "dollars (USD)"."""
        match terms:
            case [Rows() as first, Word(Sense.SLASH), Rows() as second, *_] if first == second:
                return [first], 3
            case [Rows() as first, Word(Sense.BREAK), Rows() as second, Word(Sense.BREAK), *_] if (
                first == second
            ):
                return [first], 4
        return None

    def cued(self, terms: Sequence[Term]) -> Folded:
        linking = (Sense.IN, Sense.OF, Sense.FOR, Sense.FROM)
        match terms:
            case [Cue() | Topic() as cue, Word(sense), Rows() as rows, *_] if sense in linking:
                # "Industries in tech" and "states in the US" ask for the topic.
                count = 3 if isinstance(cue, Cue) or not cue.plural else 0
            case [Cue() as cue, Word(Sense.NOT), Rows() as rows, *_]:
                where = self._where(rows, cue)
                return ([replace(where, negated=True)], 3) if where else None
            case [Cue() | Topic() as cue, Rows() as rows, *_]:
                count = 2
            case [Rows() as rows, Cue() as cue, *_]:
                count = 2
            case [Rows() as rows, Topic(plural=False) as topic, *_]:
                return self._with_topic(rows, topic)
            case _:
                return None
        where = self._where(rows, cue) if count else None
        return ([where], count) if where else None

    def _with_topic(self, rows: Rows, topic: Topic) -> Folded:
        """Such as "the tech sector", which may be a set of another dimension's rows."""
        where = self._where(rows, topic)
        if where is None and topic.words.lower() in ("space", "industry", "sector"):
            where = self._where(rows, None)
            shares_path = where and where.dimension.path[:1] == topic.dimensions[0].path[:1]
            where = where if shares_path else None
        return ([replace(where, cued=False, plural=True)], 2) if where else None

    def uncued(self, terms: Sequence[Term]) -> Folded:
        currencies = self._pack.semantics.currencies
        match terms:
            case [Original(), *_]:
                return [Currency("original")], 1
            case [Rows((row,)), *_] if currencies and row.table == currencies.table:
                return [Currency(None if row.label == currencies.default else row)], 1
            case [Rows() as rows, *_] if where := self._where(rows, None):
                return [where], 1
        return None

    def _where(self, rows: Rows, cue: Cue | Topic | None) -> Where | None:
        row = rows.rows[0]
        for dimension in cue.dimensions if cue else dimensions_of(self._pack):
            holds_rows = end_of(dimension, self._pack.schema) == row.table
            if (
                holds_rows
                and dimension.column in (None, row.column)
                and (cue or not dimension.cued)
            ):
                return Where(dimension, rows.rows, rows.link, cued=bool(cue), plural=rows.plural)
        return None


def _dated(terms: Sequence[Term]) -> Folded:
    """Such as "founded in 2009", or "added to the index in 2024"."""
    cue, rest = terms[0], terms[1:]
    if not (isinstance(cue, Cue) and cue.dimensions[0].type != "text"):
        return None
    between = list(rest[:1]) if rest and isinstance(rest[0], Where) else []
    match rest[len(between) :]:
        case [Word(Sense.IN), When(periods) as when, *_]:
            count = 3
        case [When(periods) as when, *_]:
            count = 2
        case _:
            return None
    dated = Dated(cue.dimensions[0], periods, words=f"{cue.words} {when.words}")
    return [*between, dated], count + len(between)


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


def is_ranking(term: Term | None) -> bool:
    return isinstance(term, Superlative) or says(term, *RANKS, Sense.NEWEST, Sense.OLDEST)


def _limit(terms: Sequence[Term]) -> Folded:
    match terms:
        case [rank, Number(Amount(count=int(count))) as number, *_] if is_ranking(rank) or says(
            rank, Sense.WHAT
        ):
            return [rank, Limit(count, words=number.words)], 2
        case [Number(Amount(count=int(count))), rank, *_] if is_ranking(rank):
            return [Limit(count)], 1
    return None


def opening_limit(terms: Sequence[Term]) -> list[Term]:
    """Reads the number in "5 banks with the most cash"."""
    match terms:
        case [Number(Amount(count=int(count))) as number, *rest]:
            return [Limit(count, words=number.words), *rest]
    return list(terms)


def _grouping(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.BY | Sense.PER), Party() as owner, Topic() as topic, *_]:
            return [Grouping(topic, owner)], 3
        case [Word(Sense.BY | Sense.PER), Topic() as key, *_]:
            return [Grouping(key)], 2
        case [Word(Sense.BY | Sense.PER), Head(plural=False) | Party(plural=False) as key, *_]:
            # "Bought by a company" is no grouping, but its article is gone; the verb tells.
            return [Grouping(key)], 2
        case [Word(Sense.BY | Sense.PER), Word(sense) as key, *_] if sense in UNITS:
            return [Grouping(key)], 2
        case [Grouping() as first, Word(Sense.AND), Topic() | Word() as key, *_]:
            if isinstance(key, Topic) or key.sense in UNITS:
                return [first, Grouping(key, words=key.words)], 3
        case [Word(Sense.PER), Where() as where, Topic() as topic, *_]:
            return [Grouping(topic, words=topic.words), replace(where, plural=True)], 3
    return None


def the_limit(terms: Sequence[Term], plural: bool) -> tuple[int, tuple[str, ...]]:
    """How many places a ranking keeps, and a note if the question left that open."""
    limits = [term for term in terms if isinstance(term, Limit)]
    if len({limit.count for limit in limits}) > 1 or any(limit.count == 0 for limit in limits):
        raise UnreadError(*limits)
    if limits or not plural:
        return limits[0].count if limits else 1, ()
    return DEFAULT_LIMIT, (f"The first {DEFAULT_LIMIT} are shown, as no number is given.",)


def the_money(terms: Sequence[Term]) -> Money:
    currencies = [term for term in terms if isinstance(term, Currency)]
    if len({currency.money for currency in currencies}) > 1:
        raise UnreadError(*currencies, reason="It names more than one currency.")
    return currencies[0].money if currencies else None
