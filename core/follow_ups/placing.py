"""What each part of a follow-up may mean for the earlier question."""

from collections.abc import Callable

from sqlchord.core.follow_ups.edits import CHANGES, FIGURE, Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.filters import place_condition, place_filter, place_name
from sqlchord.core.follow_ups.lists import find_item, joined, swap_or_join, without
from sqlchord.core.follow_ups.parts import ABOVE, Kind, Part
from sqlchord.core.follow_ups.periods import YEAR, closed_span
from sqlchord.core.follow_ups.phrasing import PRONOUN, Mode
from sqlchord.core.follow_ups.rankings import place_number, place_order
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Measured, Topic, When
from sqlchord.core.planner.unread import says

_OWN_PREPOSITION = (
    "since",
    "from",
    "between",
    "after",
    "before",
    "until",
    "last",
    "this",
    "as",
    "going",
)


def meanings_of(wish: Wish) -> list[Meaning]:
    """Each is a way to change the question. Where there are several, the caller must choose."""
    kind = wish.part.kind
    takes_away = wish.mode is Mode.DROP or wish.part.is_led_by(Sense.NOT)
    if takes_away and kind not in (Kind.NAME, Kind.FILTER):
        olds = [old for old in wish.earlier.of(kind) if find_item(wish.part.items[0], old)]
        # "Not 2023" does not ask for the newest year.
        olds = [old for old in olds if wish.mode is Mode.DROP or len(old.items) > 1]
        if olds or kind is not Kind.CONDITION or wish.mode is Mode.DROP:
            return [without(wish, old) for old in olds]
    return _PLACERS.get(kind, _place_single)(wish)


def in_place_of(wish: Wish, named: Part) -> list[Meaning]:
    """For "AMD instead of Intel", where `named` is Intel."""
    changes = wish.changes | CHANGES[named.kind]
    found = [
        (old, items)
        for old in wish.earlier.of(named.kind)
        if all(items := [find_item(item, old) for item in named.items])
    ]
    return [
        [Edit(wish.spliced(item.start, item.end, wish.words), changes)]
        if len(old.items) > len(items) == 1 and (item := items[0]) and old.kind is wish.part.kind
        else [Edit(wish.spliced(old.start, old.end, wish.words), changes)]
        for old, items in found
        if len(items) in (1, len(old.items))
    ]


def _replaced(wish: Wish, old: Part) -> Meaning:
    return [Edit(wish.spliced(old.start, old.end, wish.words), wish.changes)]


def _remeasured(wish: Wish, old: Part) -> Meaning:
    """A label like "total revenue" may have stood for a sum too. A margin is in no currency."""
    edits = _replaced(wish, old)
    edits.append(Edit(wish.spliced(old.start, old.end, f"total {wish.words}"), wish.changes))
    is_unitless = all(
        isinstance(item.term, Measured) and item.term.measure.unit not in ("money", "price")
        for item in wish.part.items
    )
    for money in wish.earlier.of(Kind.CURRENCY) if is_unitless else []:
        text = wish.spliced(old.start, old.end, wish.words).replace(wish.earlier.phrase(money), "")
        edits.append(Edit(text, {*wish.changes, Facet.CURRENCY}))
    return edits


def _place_single(wish: Wish) -> list[Meaning]:
    """A currency, a change, an aggregate or a subject, of which a question has one."""
    kind, olds = wish.part.kind, wish.earlier.of(wish.part.kind)
    if olds or kind is Kind.NOUN:
        # "Banks" can imply a kind of event, and still is no word for one.
        olds = [
            old for old in olds if kind is not Kind.NOUN or type(old.term) is type(wish.part.term)
        ]
        return [] if wish.adds else [_replaced(wish, old) for old in olds]
    if kind is Kind.CURRENCY:
        return [[Edit(wish.appended(f"in {wish.words}"), wish.changes)]]
    figures = wish.earlier.of(Kind.MEASURE)
    if kind is Kind.CHANGE:
        texts = [wish.spliced(old.end, old.end, f" {wish.words}") for old in figures]
        return [[Edit(text, wish.changes, needs=Facet.CHANGE)] for text in texts]
    # The average of a top five is not the top five averages.
    if wish.earlier_has(Facet.ORDER) or wish.earlier.of(Kind.COUNT):
        return []
    texts = [wish.spliced(old.start, old.start, f"{wish.words} ") for old in figures]
    changes = {Facet.AGGREGATE, Facet.IDENTITY, Facet.INTERVAL}
    return [[Edit(text, changes, needs=Facet.AGGREGATE)] for text in texts]


def _place_count(wish: Wish) -> list[Meaning]:
    if wish.earlier.of(Kind.COUNT):
        return [[Edit(wish.earlier.text)]]
    if wish.earlier_has(Facet.ORDER) or wish.earlier_has(Facet.AGGREGATE):
        return []
    opening = (Sense.WHAT, Sense.FILLER, Sense.ARTICLE, Sense.BE)
    first = next(piece for piece in wish.earlier.pieces if not says(piece.term, *opening))
    text = wish.spliced(0, first.start, "how many ")
    if says(first.term, Sense.WHO):
        text = wish.spliced(0, first.end, f"how many {wish.earlier.members}")
    changes = {*wish.changes, Facet.MEASURE, Facet.INTERVAL}
    return [[Edit(text, changes, needs=Facet.AGGREGATE)]]


def _place_output(wish: Wish) -> list[Meaning]:
    """A measure or an attribute: in place of the earlier one, as a column, or to rank by."""
    earlier, kind = wish.earlier, wish.part.kind
    olds = earlier.of(kind)
    column = [
        Edit(wish.appended(f"{link} {wish.words}"), gains={*FIGURE, Facet.ATTRIBUTE})
        for link in (", with their", "and")
    ]
    is_named = bool(earlier.of(Kind.NAME))
    if wish.earlier_has(Facet.ORDER) and kind is Kind.MEASURE:
        ranking = [_replaced(wish, old) for old in olds] or [
            [Edit(wish.appended(f"by {wish.words}"), wish.changes)]
        ]
        if wish.part.is_led_by(Sense.BY) and not wish.adds:
            return ranking
        if wish.adds or wish.part.is_led_by(Sense.WITH) or PRONOUN.search(wish.said.text):
            return [column]
        return [*ranking, column] if wish.mode is Mode.AND or not olds else ranking
    if olds and wish.part.is_led_by(Sense.WITH):
        return [joined(wish, old) for old in olds]
    if olds:
        return [each for old in olds for each in swap_or_join(wish, old, _remeasured(wish, old))]
    if others := earlier.of(Kind.MEASURE, Kind.ATTRIBUTE) if is_named else []:
        changes = {*FIGURE, Facet.ATTRIBUTE}
        swapped = [Edit(wish.spliced(old.start, old.end, wish.words), changes) for old in others]
        return [column] if wish.adds else [[edit, *column] for edit in swapped]
    # After "revenue over $5bn", "what about net income" may be the same screen on another measure.
    screens = [old for old in earlier.of(Kind.BOUND) if _bounded(old) and kind is Kind.MEASURE]
    if wish.adds or PRONOUN.search(wish.said.text) or wish.part.is_led_by(Sense.WITH):
        screens = []
    rescreened = [
        [Edit(wish.spliced(piece.start, piece.end, wish.words), {Facet.BOUND, *FIGURE})]
        for old in screens
        for piece in old.pieces
        if isinstance(piece.term, Measured)
    ]
    return [*rescreened, column]


def _place_time(wish: Wish) -> list[Meaning]:
    part, olds = wish.part, wish.earlier.of(Kind.TIME)
    bare = not isinstance(part.term, When) or wish.words.lower().startswith(_OWN_PREPOSITION)
    phrase = wish.phrase if part.cue else wish.words if bare else f"in {wish.words}"
    is_summed = any(map(_is_summed, [part, *olds]))
    # A trailing year is a sum, bound to have all four quarters.
    changes = {*wish.changes, *([Facet.AGGREGATE, Facet.BOUND] if is_summed else [])}
    if part.lead and not bare and wish.part.is_led_by(Sense.IN):
        phrase = wish.phrase
    adding = [Edit(wish.appended(phrase), changes)]
    alike = [old for old in olds if old.cue == part.cue]
    if alike:
        return [meaning for old in alike for meaning in _retimed(wish, old, bare, changes)]
    if wish.adds:
        return []
    if part.cue or not olds:
        return [adding]
    # After "founded in 2009", a year may be the founding's or the figures'.
    meanings = [meaning for old in olds for meaning in _retimed(wish, old, bare, changes)]
    has_figures = wish.earlier_has(Facet.CURRENCY) or wish.earlier_has(Facet.KIND)
    return [*meanings, adding] if has_figures else meanings


def _retimed(wish: Wish, old: Part, bare: bool, changes: set[Facet]) -> list[Meaning]:
    if wish.adds:
        return [joined(wish, old)]
    kept = [piece for piece in old.lead if not says(piece.term, Sense.IN, Sense.FOR, Sense.OF)]
    start = old.start if not bare else kept[-1].end + 1 if kept else old.opening
    was_bare = wish.earlier.words(old).lower().startswith(_OWN_PREPOSITION) and not old.lead
    words = f"in {wish.words}" if was_bare and not bare else wish.words
    replacing = [Edit(wish.spliced(min(start, old.start), old.end, words), changes)]
    earlier_words = wish.earlier.words(old)
    if wish.mode is not Mode.INSTEAD and (both := closed_span(old.term, wish.part.term)):
        return [[Edit(wish.spliced(old.opening, old.end, both), changes)], replacing]
    if not (YEAR.fullmatch(wish.words) and isinstance(old.term, When) and len(old.items) == 1):
        return [replacing]
    # After "Q3 2024", "2023" may be Q3 2023. After "the end of 2024", it is the end of 2023.
    period = old.term.periods[0]
    if len(YEAR.findall(earlier_words)) != 1 or not period.is_single:
        return [replacing]
    moved = [Edit(wish.spliced(old.start, old.end, YEAR.sub(wish.words, earlier_words)), changes)]
    return [moved] if period.unit == "year" else [moved, replacing]


def _is_summed(part: Part) -> bool:
    return isinstance(part.term, When) and part.term.periods[0].trailing


def _place_bound(wish: Wish) -> list[Meaning]:
    measure = _bounded(wish.part)
    olds = [old for old in wish.earlier.of(Kind.BOUND) if measure in (None, _bounded(old))]
    links = ("with", "and") if measure else ("", "with")
    adding = [
        Edit(wish.appended(f"{link} {wish.words}"), gains={Facet.BOUND, *FIGURE}, needs=Facet.BOUND)
        for link in links[:: -1 if wish.earlier.of(Kind.BOUND) else 1]
    ]
    if not olds:
        others = wish.earlier.of(Kind.BOUND) if wish.mode in (Mode.ABOUT, Mode.INSTEAD) else []
        changes = {Facet.BOUND, *FIGURE}
        meanings = [[Edit(wish.spliced(old.start, old.end, wish.words), changes)] for old in others]
        return meanings if meanings and wish.mode is Mode.INSTEAD else [*meanings, adding]
    meanings = []
    for old in olds:
        own = [p for p in old.pieces if not isinstance(p.term, Measured | Topic)]
        own = [*old.pieces] if measure else [p for p in own if not says(p.term, Sense.IN, Sense.OF)]
        meanings.append([Edit(wish.spliced(own[0].start, own[-1].end, wish.words), wish.changes)])
        # After "over 5", "and under 10" may be the other end of a range.
        if old.has(*ABOVE) != wish.part.has(*ABOVE) and wish.mode not in (Mode.ABOUT, Mode.INSTEAD):
            text = wish.spliced(old.end, old.end, f" and {wish.words}")
            meanings.append([Edit(text, gains=wish.changes)])
    return meanings


def _bounded(part: Part) -> object:
    return next((p.term for p in part.pieces if isinstance(p.term, Measured | Topic)), None)


def _place_grouping(wish: Wish) -> list[Meaning]:
    changes = CHANGES[Kind.GROUPING] | CHANGES[Kind.INTERVAL]
    groupings = wish.earlier.of(Kind.GROUPING, Kind.INTERVAL)
    alike = [old for old in groupings if old.kind is wish.part.kind]
    texts = [wish.appended(f"{link}{wish.words}") for link in ("", "and ")]
    adding = [Edit(text, {Facet.TIME}, changes) for text in texts]
    if not groupings or wish.adds:
        return [adding]
    replacing = [
        [Edit(wish.spliced(old.start, old.end, wish.words), changes)] for old in alike or groupings
    ]
    is_sure = alike or wish.mode in (Mode.INSTEAD, Mode.ABOUT)
    return replacing if is_sure else [*replacing, adding]


_PLACERS: dict[Kind, Callable[[Wish], list[Meaning]]] = {
    Kind.NAME: place_name,
    Kind.FILTER: place_filter,
    Kind.CONDITION: place_condition,
    Kind.NUMBER: place_number,
    Kind.ORDER: place_order,
    Kind.MEASURE: _place_output,
    Kind.ATTRIBUTE: _place_output,
    Kind.TIME: _place_time,
    Kind.BOUND: _place_bound,
    Kind.GROUPING: _place_grouping,
    Kind.INTERVAL: _place_grouping,
    Kind.COUNT: _place_count,
}
