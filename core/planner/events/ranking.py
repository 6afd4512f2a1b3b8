"""What a question about events ranks by: size, date, or a group's count or sum."""

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Noun, Superlative, Term, Word
from sqlchord.core.planner.events.inquiry import Inquiry
from sqlchord.core.planner.events.kinds import is_noun, is_sum
from sqlchord.core.planner.events.measures import count_of, noun_after
from sqlchord.core.planner.phrases import BY_DATE, GREATEST_FIRST, RANKS, SORTS, Limit, the_limit
from sqlchord.core.planner.plan import Aggregate, Identity, Ranking, TimeKey, Value
from sqlchord.core.planner.unread import UnreadError, says

DATE = TimeKey("day")
_DATE_SORTS = (Sense.NEWEST_FIRST, Sense.OLDEST_FIRST)


def read_ranking(inquiry: Inquiry) -> Ranking | None:
    terms = inquiry.terms
    words: dict[int, Term] = {**terms.take(Superlative), **terms.take_words(*RANKS)}
    by_date = terms.take_words(*BY_DATE)
    sorts = terms.take_words(*SORTS, *_DATE_SORTS)
    if not (words or by_date or sorts):
        return None
    _require_about_events(inquiry, by_date)
    # "Top" gives way to a word that says more.
    telling = {at: word for at, word in words.items() if not says(word, Sense.TOP)}
    orders = {
        (_ranked_value(inquiry, at, word), _is_descending(word))
        for at, word in (telling if telling or by_date else words).items()
    }
    orders |= {(DATE, word.sense is Sense.NEWEST) for word in by_date.values()}
    orders |= _sort_orders(inquiry, sorts, [value for value, _ in orders])
    if len(orders) > 1:
        raise UnreadError(*words.values(), *by_date.values(), *sorts.values())
    for at in terms.take_words(Sense.BY):
        # What follows "by" must be what it ranks by.
        key = inquiry.values.get(at + 1)
        if says(terms[at + 1], Sense.NAME) or (key in inquiry.shown and key not in dict(orders)):
            raise UnreadError(terms[at + 1])
    limit = None
    if words or by_date:
        limit, inquiry.notes = the_limit(terms.take(Limit).values(), inquiry.is_plural)
    return Ranking(*orders.pop(), limit)


def _is_descending(word: Term) -> bool:
    return word.descending if isinstance(word, Superlative) else says(word, *GREATEST_FIRST)


def _require_about_events(inquiry: Inquiry, by_date: dict[int, Word]) -> None:
    for at, word in by_date.items():
        noun = next(
            (term for term in inquiry.terms.all[at + 1 :] if not isinstance(term, Limit)), None
        )
        # "The oldest company" is not of the oldest event.
        is_of_subject = word.sense in (Sense.OLDEST, Sense.YOUNGEST) and not is_noun(noun)
        # In "companies whose last round was in 2007", the word describes; it does not rank.
        describes = inquiry.focus and inquiry.is_plural and at > (inquiry.focus_at or 0)
        if is_of_subject or describes or word.sense is Sense.YOUNGEST:
            raise UnreadError(word)


def _sort_orders(
    inquiry: Inquiry, sorts: dict[int, Word], ranked: list[Value]
) -> set[tuple[Value, bool]]:
    senses = {word.sense for word in sorts.values()}
    if dated := senses.intersection(_DATE_SORTS):
        return {(DATE, sense is Sense.NEWEST_FIRST) for sense in dated}
    if not sorts or (ranked and senses == {Sense.SORT}):
        return set()
    at = min(sorts)
    if any(inquiry.values.get(by + 1) == DATE for by in _bys(inquiry)):
        return {(DATE, Sense.DESCENDING in senses)}
    value = ranked[0] if ranked else _ranked_value(inquiry, at, sorts[at])
    return {(value, Sense.ASCENDING not in senses)}


def _bys(inquiry: Inquiry) -> list[int]:
    return [at for at, term in inquiry.terms.unread.items() if says(term, Sense.BY)]


def _ranked_value(inquiry: Inquiry, at: int, word: Term) -> Value:
    by = min(_bys(inquiry), default=None)
    stated = _stated_measure(inquiry, at, word, by)
    # The worst year for failures has the most of them, and the worst for listings the fewest.
    if says(word, Sense.FASTEST, Sense.BEST, Sense.WORST):
        raise UnreadError(word)
    if inquiry.measures and not (inquiry.focus or inquiry.groups):
        raise UnreadError(word, reason="It cannot sum up a ranking.")
    if stated:
        return stated
    if isinstance(word, Superlative) and isinstance(word.by, Noun):
        return inquiry.measure(at, _sum(inquiry) if word.by.sums else Aggregate("count"))
    if says(word, Sense.MOST, Sense.LEAST):
        return inquiry.measure(at, _most(inquiry, at, word))
    if _ranks_groups(inquiry, at, word, by):
        return inquiry.measure(at, _group_measure(inquiry, by, word))
    if says(word, Sense.HIGHEST, Sense.LOWEST) and not inquiry.size_words:
        raise UnreadError(word, reason="It does not say by what measure.")
    inquiry.needs_size = True
    return inquiry.size


def _stated_measure(inquiry: Inquiry, at: int, word: Term, by: int | None) -> Aggregate | None:
    """Of the figures that are asked for, the one that the ranking word speaks of.

    In "the most deals, and their total value", that is none: the total is only shown.
    """
    places = sorted(inquiry.measures)
    after_by = [place for place in places if by is not None and place > by]
    beside = [place for place in places if place > at and inquiry.in_one_clause(at, place)]
    elsewhere = [place for place in places if place < at or says(word, Sense.TOP, *SORTS)]
    has_own_measure = isinstance(word, Superlative) or says(word, Sense.MOST, Sense.LEAST)
    fitting = after_by or beside or ([] if has_own_measure else elsewhere)
    return inquiry.measures[fitting[0]] if fitting else None


def _sum(inquiry: Inquiry) -> Aggregate:
    return Aggregate("sum", inquiry.size)


def _ranks_groups(inquiry: Inquiry, at: int, word: Term, by: int | None) -> bool:
    """ "Top states" ranks groups, but "the state with the largest round" ranks events."""
    if inquiry.focus is None or (inquiry.focus == Identity(inquiry.own) and not inquiry.accrues):
        return False
    later = inquiry.terms.all[at:]
    names_one = (
        any(is_noun(term) and not term.plural for term in later) or at + 1 in inquiry.size_words
    )
    return (
        not names_one
        or by is not None
        or says(word, Sense.TOP)
        or (inquiry.speaks_of_sums and at + 1 in inquiry.size_words)
    )


def _most(inquiry: Inquiry, at: int, word: Term) -> Aggregate:
    if not (inquiry.focus or inquiry.groups):
        raise UnreadError(word)
    noun = noun_after(inquiry, at)
    term = inquiry.terms[noun] if noun and inquiry.in_one_clause(at, noun) else None
    if term and term.plural and not is_sum(term):
        return count_of(inquiry, noun)
    if inquiry.speaks_of_sums or at + 1 in inquiry.size_words:
        return _sum(inquiry)
    # "Most funded" may be most often or most heavily.
    is_funded = inquiry.accrues and inquiry.focus == Identity(inquiry.own)
    if inquiry.terms.of(Action) and not (is_funded or inquiry.has_money_verb):
        return Aggregate("count")
    raise UnreadError(word, reason="It does not say by what measure.")


def _group_measure(inquiry: Inquiry, by: int | None, word: Term) -> Aggregate:
    """What ranks buyers, states or years, where no word says count, total or average."""
    if inquiry.size_words or inquiry.speaks_of_sums:
        return _sum(inquiry)
    noun = None if by is None else noun_after(inquiry, by)
    if not inquiry.is_sized or ((term := inquiry.terms[noun]) and term.plural):
        return count_of(inquiry, noun)
    raise UnreadError(word, reason="Say 'by number of …' or 'by total value'.")
