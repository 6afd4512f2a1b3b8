"""Which period goes with which ask, and what the whole question says about time and money."""

from datetime import date

from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Unit
from sqlchord.core.language.terms import When, Word
from sqlchord.core.packs.measures import series_of
from sqlchord.core.planner.filters import Currency, the_money
from sqlchord.core.planner.phrases import RECURRING
from sqlchord.core.planner.subjects.asks import Ask
from sqlchord.core.planner.subjects.request import Request
from sqlchord.core.planner.subjects.timing import Clock
from sqlchord.core.planner.unread import Terms, UnreadError, says

_GRAINS: dict[Sense, Unit] = RECURRING | {Sense.MONTH_END: "month", Sense.YEAR_END: "year"}


def read_periods(request: Request) -> None:
    terms, asks = request.terms, request.asks
    for at, word in terms.take_words(Sense.NEWEST, Sense.NOW).items():
        near = asks.in_clause(at) or asks
        if word.sense is Sense.NEWEST and (not near or request.time_focus):
            raise UnreadError(word)
        for ask in near:
            ask.newest = True
    whens = terms.take(When)
    for at, when in whens.items():
        _read_period(request, at, when)
    for ask in asks:
        if whens and not (ask.when or ask.newest):
            ask.when = _shared_period(request, ask, whens)
    if unused := [when for when in whens.values() if not any(ask.when is when for ask in asks)]:
        raise UnreadError(*unused)


def _read_period(request: Request, at: int, when: When) -> None:
    period = when.periods[0]
    if says(request.terms[at - 1], Sense.FROM):
        raise UnreadError(when, reason="Say 'in' or 'since'.")
    # "For each of the last 4 years".
    if period.unit and request.terms.take_if(at - 1, Sense.PER):
        request.by_time = request.by_time or period.unit
    for ask in request.asks.in_clause(at):
        if ask.when or (ask.newest and period.start):
            raise UnreadError(when)
        ask.when = when


def _shared_period(request: Request, ask: Ask, whens: dict[int, When]) -> When | None:
    """The period for an ask whose own clause has none."""

    def needs_period(each: Ask) -> bool:
        return each.is_change or all(s.fiscal for s in series_of(each.measure, request.subject))

    (at, when), *more = whens.items()
    others = [other for other in request.asks if other is not ask]
    if needs_period(ask) or not any(map(needs_period, others)):
        if more:
            raise UnreadError(*whens.values())
        return when
    # Beside a fiscal figure or a change, a market figure is the newest, unless a period at
    # either end may cover both.
    is_set_apart = any(
        says(term, Sense.THAT, Sense.WITH, Sense.HAVE) for term in request.terms.all[ask.at : at]
    )
    opens_list = (
        at < min(each.at for each in request.asks)
        and not any(each.limits for each in request.asks)
        and not request.order
    )
    may_cover_both = (opens_list or at > max(each.at for each in request.asks)) and not (
        is_set_apart or when.periods[0].fiscal
    )
    if may_cover_both and len(series_of(ask.measure, request.subject)) == 1:
        raise UnreadError(when, reason=f"Say whether it holds for the {ask.measure.title} too.")
    return None


def read_clock(request: Request, today: date) -> Clock:
    terms, asks = request.terms, request.asks
    currencies = list(terms.take(Currency).values())
    recurring = _take_recurring(terms)
    trends = list(terms.take_words(Sense.TREND).values())
    percents = list(terms.take_words(Sense.PERCENT).values())
    grains = {_GRAINS[word.sense] for word in recurring}
    grains |= {grain for grain in (request.by_time, request.time_focus) if grain}
    about_figures = [*recurring, *trends, *percents, *currencies]
    if len(grains) > 1 or (not asks and (about_figures or grains)):
        raise UnreadError(*about_figures, reason="It needs one measure and one unit of time.")
    _read_units(request, percents, currencies)
    if len(asks) > 1:
        terms.take_words(Sense.VERSUS)
    grain = next(iter(grains), None)
    request.recurs, request.in_percent = grain if recurring else None, bool(percents)
    is_ranked_over_time = request.named == 1 and request.order
    runs = bool(trends or request.by_time or request.time_focus or is_ranked_over_time)
    # "Ever" adds nothing to a run of periods, but the newest figure is not all time.
    if runs or not asks or any(ask.when for ask in asks):
        terms.take_words(Sense.ALL_TIME)
    return Clock(
        request.subject,
        today,
        money=the_money(currencies),
        grain=grain,
        runs=runs,
        in_money=bool(currencies),
        in_percent=bool(percents),
        one_subject=request.named == 1,
    )


def _take_recurring(terms: Terms) -> list[Word]:
    """Such as "monthly", or "each year end"."""
    for at in range(len(terms.all)):
        if says(terms[at + 1], Sense.MONTH_END, Sense.YEAR_END):
            terms.take_if(at, Sense.PER)
    return list(terms.take_words(*_GRAINS).values())


def _read_units(request: Request, percents: list[Word], currencies: list[Currency]) -> None:
    """A unit that the question names must be that of one of its figures."""
    units = {"percent" if ask.is_change else ask.measure.unit for ask in request.asks}
    if percents and "percent" not in units:
        raise UnreadError(*percents)
    if currencies and not any(ask.measure.unit in ("money", "price", None) for ask in request.asks):
        raise UnreadError(*currencies)
    if "ratio" in units:
        request.terms.take_words(Sense.RATIO)
