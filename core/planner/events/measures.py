"""The figures that a question about events asks for, or sets bounds on: counts, sums, averages."""

from decimal import Decimal

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Noun, SizeWord, Superlative, Word
from sqlchord.core.planner.events.inquiry import Inquiry
from sqlchord.core.planner.events.kinds import is_noun, is_sum
from sqlchord.core.planner.filters import Currency
from sqlchord.core.planner.phrases import BY_DATE, RANKS, Bound
from sqlchord.core.planner.plan import Aggregate, Compare, Identity, TimeKey, Value
from sqlchord.core.planner.qualifiers import threshold
from sqlchord.core.planner.unread import UnreadError, says

_ENDS_A_NOUN_PHRASE = (Sense.BREAK, Sense.COMMA, Sense.IN, Sense.BY)
_GIVE_A_UNIT = "Give the bound a sign or a magnitude, as in $150 or 5m."


def read_measures(inquiry: Inquiry) -> None:
    inquiry.size_words = {**inquiry.terms.take(SizeWord), **inquiry.terms.take(Currency)}
    inquiry.needs_size = bool(inquiry.size_words)
    _read_counts(inquiry)
    _read_repeats(inquiry)
    _read_bounds(inquiry)
    if averages := inquiry.terms.take_words(Sense.AVERAGE):
        _read_average(inquiry, averages)
    _read_sums(inquiry)


def is_ranked(inquiry: Inquiry) -> bool:
    return bool(inquiry.terms.of(Superlative)) or inquiry.terms.has(*RANKS, Sense.SORT)


def noun_after(inquiry: Inquiry, at: int) -> int | None:
    """The place of the noun that a word like "most" or "3+" counts."""
    terms = inquiry.terms
    for place, term in enumerate(terms.all[at + 1 :], start=at + 1):
        if place in inquiry.values:
            # "Company acquisitions" are acquisitions.
            return place + 1 if is_noun(terms[place + 1]) and not term.plural else place
        if is_noun(term) and place + 1 not in inquiry.values:
            return place
        # A verb that opens the phrase is an adjective: "3 failed banks".
        is_verb = isinstance(term, Action) and (
            place > at + 1 or says(terms[at], Sense.MOST, Sense.LEAST)
        )
        if is_verb or isinstance(term, SizeWord | Currency) or says(term, *_ENDS_A_NOUN_PHRASE):
            break
    return None


def count_of(inquiry: Inquiry, at: int | None) -> Aggregate:
    """The number of what the term at `at` stands for, which then needs no column of its own."""
    value = None if at is None else inquiry.values.get(at)
    inquiry.shown = [each for each in inquiry.shown if each != value]
    return Aggregate("count", value)


def _read_counts(inquiry: Inquiry) -> None:
    terms = inquiry.terms
    for at, word in terms.take_words(Sense.COUNT, Sense.TALLY).items():
        terms.take_words(Sense.DISTINCT)
        for place in [] if inquiry.size_words else list(terms.unread):
            # "How many in total" sums nothing, but "how many, and total raised" does.
            is_added = says(terms[place - 1], Sense.AND, Sense.COMMA, Sense.WITH)
            if not (
                is_added and (isinstance(terms[place + 1], Action) or is_sum(terms[place + 1]))
            ):
                terms.take_if(place, Sense.TOTAL)
        if terms.take_if(at + 1, Sense.TIMES):
            inquiry.measures[at] = Aggregate("count")
            continue
        if word.sense is Sense.TALLY and at > 0:
            noun = at - 1 if isinstance(inquiry.values.get(at - 1), Identity) else None
        elif terms[at + 1]:
            noun = noun_after(inquiry, at)
        elif is_ranked(inquiry):
            # "Who bought the most, and how many": the ranking brings its own count.
            continue
        else:
            noun = inquiry.focus_at
        inquiry.measures[at] = count_of(inquiry, noun)
        inquiry.is_focus_counted |= noun == inquiry.focus_at


def _read_repeats(inquiry: Inquiry) -> None:
    """Such as "more than once"."""
    for at, word in inquiry.terms.take_words(Sense.ONCE, Sense.TWICE).items():
        times = Decimal(1 if word.sense is Sense.ONCE else 2)
        if inquiry.terms.take_if(at - 1, Sense.MORE_THAN):
            inquiry.filters.append(Compare(Aggregate("count"), ">", times))
        elif inquiry.terms.take_if(at - 1, Sense.AT_LEAST):
            inquiry.filters.append(Compare(Aggregate("count"), ">=", times))
        else:
            raise UnreadError(word)


def _read_bounds(inquiry: Inquiry) -> None:
    for at, bound in inquiry.terms.take(Bound).items():
        is_count = all(amount.count is not None for _, amount in bound.limits)
        value = _counted(inquiry, at, bound) if is_count else _bounded_size(inquiry, at)
        for operator, amount in bound.limits:
            number = amount.value if is_count else threshold(amount, "money", inquiry.size.money)
            if number is None:
                raise UnreadError(bound, reason=_GIVE_A_UNIT)
            inquiry.filters.append(Compare(value, operator, number))


def _counted(inquiry: Inquiry, at: int, bound: Bound) -> Aggregate:
    if not any(op == ">" or (op == ">=" and amount.value) for op, amount in bound.limits):
        raise UnreadError(bound, reason="It does not say whether those with none count.")
    if inquiry.terms.take_if(at + 1, Sense.TIMES):
        return Aggregate("count")
    if (noun := noun_after(inquiry, at)) is None:
        raise UnreadError(bound, reason=_GIVE_A_UNIT)
    return count_of(inquiry, noun)


def _bounded_size(inquiry: Inquiry, at: int) -> Value:
    """What a bound in money is a bound on: each event's size, or each party's sum or average."""
    terms = inquiry.terms
    inquiry.needs_size = True
    listed = [inquiry.focus, *(measure.of for measure in inquiry.measures.values())]
    is_one_event = any(is_noun(term) and not (term.plural or is_sum(term)) for term in terms)
    # "Worth" in "deals worth over $1bn" belongs to the bound.
    inquiry.size_words = {p: word for p, word in inquiry.size_words.items() if abs(p - at) > 2}
    if not any(value and not isinstance(value, TimeKey) for value in listed):
        return inquiry.size
    is_on_events = _follows_events(inquiry, at)
    summing = {
        place: term
        for place, term in terms.unread.items()
        if says(term, Sense.AVERAGE, Sense.TOTAL, Sense.SUM)
        and (not is_on_events or _sums_for_bound(inquiry, place, at))
    }
    averages = [place for place, term in summing.items() if says(term, Sense.AVERAGE)]
    terms.take_at(*(averages or summing))
    if summing or (inquiry.speaks_of_sums and not (is_one_event or is_on_events)):
        return Aggregate("avg" if averages else "sum", inquiry.size)
    return inquiry.size


def _follows_events(inquiry: Inquiry, at: int) -> bool:
    """As the bound in "rounds worth over $5m" does, and that in "funding over $5m" does not."""
    earlier = (
        term
        for term in reversed(inquiry.terms.all[:at])
        if not (isinstance(term, SizeWord) or says(term, Sense.OF))
    )
    noun = next(earlier, None)
    return is_noun(noun) and not is_sum(noun)


def _sums_for_bound(inquiry: Inquiry, at: int, bound_at: int) -> bool:
    """As "total" does in "with total value of deals over $1bn". After "by", it is what ranks."""
    if says(inquiry.terms[at - 1], Sense.BY):
        return False
    is_near = inquiry.in_one_clause(at, bound_at)
    # "With a round over $5m, and total funding" may want all the rounds summed.
    if at > bound_at and not is_near:
        raise UnreadError(inquiry.terms[at], reason="It does not say which events to sum up.")
    return is_near


def _read_average(inquiry: Inquiry, averages: dict[int, Word]) -> None:
    terms, at = inquiry.terms, min(averages)
    for place in list(terms.unread):
        if is_noun(terms[place + 1]):
            terms.take_if(place, Sense.PER)
    # "Average funding" may be of rounds or of companies, and "average deals" is of counts.
    is_of_events = (
        inquiry.size_words
        or not inquiry.speaks_of_sums
        or any(not noun.sums for noun in terms.of(Noun))
    )
    after = terms[at + 1]
    is_of_counts = at + 1 in inquiry.measures or (
        isinstance(after, Noun) and after.plural and not inquiry.size_words
    )
    if (
        is_of_counts
        or not is_of_events
        or terms.has(Sense.TOTAL, Sense.SUM)
        or Identity(inquiry.own) in inquiry.groups
    ):
        raise UnreadError(*averages.values(), reason="It is not clear what is averaged.")
    inquiry.measure(at, Aggregate("avg", inquiry.size))
    inquiry.size_words = {}


def _read_sums(inquiry: Inquiry) -> None:
    terms = inquiry.terms
    amounts = terms.take_words(Sense.HOW_MUCH)
    if inquiry.has_money_verb and says(terms[1], Sense.DO, Sense.HAVE):
        # "What did it sell for" asks how much.
        amounts |= terms.take_words(Sense.WHAT)
    inquiry.size_words |= terms.take_words(Sense.HOW_BIG) | amounts
    inquiry.needs_size |= bool(inquiry.size_words)
    is_history = terms.take_words(Sense.TREND)
    totals = terms.take_words(Sense.TOTAL, Sense.SUM)
    if totals and not (inquiry.size_words or inquiry.speaks_of_sums):
        raise UnreadError(*totals.values(), reason="Say 'number of' or 'total value of'.")
    # "Number of deals and value" asks for two figures, but "number of deal values" for one.
    is_added = any(says(terms[at - 1], Sense.AND, Sense.COMMA) for at in inquiry.size_words)
    if inquiry.measures and inquiry.size_words and not (totals or is_added):
        raise UnreadError(*inquiry.size_words.values())
    is_implied = not (inquiry.measures or is_history) and _implies_sum(inquiry, bool(amounts))
    if totals or is_implied or (inquiry.measures and inquiry.size_words):
        at = min(totals or inquiry.size_words or [len(terms.all)])
        inquiry.measure(at, Aggregate("sum", inquiry.size))


def _implies_sum(inquiry: Inquiry, asks_how_much: bool) -> bool:
    terms = inquiry.terms
    is_one_event = terms.has(*BY_DATE) or (
        terms.has(Sense.LARGEST, Sense.SMALLEST) and not inquiry.focus
    )
    is_one_sale = inquiry.own in inquiry.named and not inquiry.accrues
    if is_one_event or is_one_sale or inquiry.screens:
        return False
    has_sum_noun = any(map(is_sum, terms))
    # A ranking chooses its own measure, and a party or a date is listed.
    if is_ranked(inquiry):
        return has_sum_noun and bool(inquiry.focus or inquiry.groups)
    if inquiry.focus:
        return False
    opens_with_money = isinstance(terms[0], Currency)
    is_per_group = inquiry.groups and (inquiry.size_words or inquiry.speaks_of_sums)
    return bool(
        asks_how_much
        or has_sum_noun
        or opens_with_money
        or is_per_group
        or (inquiry.is_spending and not _is_bounded(inquiry))
    )


def _is_bounded(inquiry: Inquiry) -> bool:
    return any(isinstance(each, Compare) for each in inquiry.filters)
