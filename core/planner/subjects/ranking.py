"""What a question about subjects ranks by."""

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Flag, Head, Names, Signed, Superlative, Term, Topic, Word
from sqlchord.core.packs.semantics import Measure
from sqlchord.core.planner.filters import Where
from sqlchord.core.planner.phrases import (
    GREATEST_FIRST,
    RANKS,
    SORTS,
    UNITS,
    Limit,
    is_ranking,
    the_limit,
)
from sqlchord.core.planner.plan import Attribute
from sqlchord.core.planner.subjects.asks import Ask
from sqlchord.core.planner.subjects.request import Order, Request
from sqlchord.core.planner.unread import UnreadError, says

_BY_SIZE = (Sense.LARGEST, Sense.SMALLEST)


def read_ranking(request: Request) -> None:
    terms = request.terms
    orders = _by_pack_words(request) | _by_age(request)
    words = terms.take_words(*RANKS)
    # "Top" gives way to a word that says more.
    telling = {at: word for at, word in words.items() if word.sense is not Sense.TOP}
    for at, word in (telling if telling or orders else words).items():
        orders[at] = Order(_ranked(request, at, word), word.sense in GREATEST_FIRST, word)
    if len({(order.by, order.descending) for order in orders.values()}) > 1:
        raise UnreadError(*(order.term for order in orders.values()))
    sorts = terms.take_words(*SORTS)
    if orders:
        at = min(orders)
        request.order = order = orders[at]
        order.limit, request.notes = the_limit(terms.take(Limit).values(), _is_plural(request, at))
        if terms.has(Sense.ASCENDING if order.descending else Sense.DESCENDING):
            raise UnreadError(*sorts.values())
    elif sorts:
        at = min(sorts)
        request.order = Order(
            _ranked(request, at, sorts[at]), not terms.has(Sense.ASCENDING), sorts[at]
        )


def _by_pack_words(request: Request) -> dict[int, Order]:
    orders = {}
    for at, word in request.terms.take(Superlative).items():
        if not isinstance(word.by, Measure):
            raise UnreadError(word)
        # "Most profitable by net margin" says for itself what it means.
        ask = request.asks.after_by(at) or request.asks.imply(word.by.name, word, at)
        orders[at] = Order(ask, word.descending, word)
    return orders


def _by_age(request: Request) -> dict[int, Order]:
    orders = {}
    for at, word in request.terms.take_words(Sense.OLDEST, Sense.YOUNGEST).items():
        age = request.subject.age
        if age is None or not isinstance(_following(request, at)[0], Head | Where):
            raise UnreadError(word)
        attribute = Attribute(request.subject.dimensions[age])
        orders[at] = Order(attribute, word.sense is Sense.YOUNGEST, word)
    return orders


def _following(request: Request, at: int) -> list[Term | None]:
    """The terms after a ranking word and its number."""
    return [*(term for term in request.terms.all[at + 1 :] if not isinstance(term, Limit)), None]


def _is_plural(request: Request, at: int) -> bool:
    terms = request.terms
    if terms.has(*UNITS) or any(isinstance(term, Head | Topic | Names) for term in terms):
        return request.plural
    # "Gainers" and "performers".
    are_doers = (after := terms[at + 1]) and after.words.lower().endswith("ers")
    return bool(are_doers) or any(where.plural for where in terms.of(Where))


def _ranked(request: Request, at: int, word: Word) -> Ask | None:
    """The ask that a ranking word ranks by, or None for the number of subjects."""
    asks, following = request.asks, _following(request, at)
    by = asks.after_by(at) or asks.after_by(0)
    near = [ask for ask in asks.in_clause(at) if not isinstance(ask.term, Signed)]
    noun = next(term for term in following if not isinstance(term, Where | Flag))
    names_members = isinstance(noun, Head) or isinstance(following[0], Where)
    counts_members = word.sense in (Sense.MOST, Sense.LEAST) and names_members and not near
    if request.focus and not by and (request.counts or counts_members):
        request.counts, request.counts_focus = True, False
        return None
    if by and not by.limits:
        # "Top 10 by size with the lowest P/E" and "the 10 largest, ranked by P/E" rank twice.
        is_sorted_again = word.sense not in SORTS and any(
            says(t, Sense.SORT) for t in request.terms.all[at : by.at]
        )
        if any(ask is not by and not ask.limits for ask in near) or (
            is_sorted_again and word.sense in _BY_SIZE
        ):
            raise UnreadError(word, by.term, reason="It ranks in two ways.")
        return by
    # "Biggest stock gainers" ranks by the change, unless another word does: "biggest stocks that
    # fell the most" ranks twice.
    is_alone = sum(is_ranking(t) and not says(t, Sense.TOP) for t in request.terms) == 1
    ranks_change = is_alone and any(ask.is_change for ask in near)
    if word.sense in _BY_SIZE and names_members and not ranks_change:
        return asks.imply(request.subject.size, word, at)
    if len(free := [ask for ask in near or asks if not ask.limits]) == 1:
        return free[0]
    # "The biggest losses", or a screen that is then sorted.
    if len(asks) == 1 and (
        word.sense in SORTS or (says(word, Sense.LARGEST) and isinstance(noun, Signed))
    ):
        return asks[0]
    return asks.imply(
        request.subject.size if not asks and says(word, Sense.TOP, *_BY_SIZE) else None, word, at
    )
