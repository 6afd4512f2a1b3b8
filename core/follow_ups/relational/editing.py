"""Choosing among the changes that a follow-up may mean for a plain question."""

import re
from itertools import product

from sqlchord.core.follow_ups.outcome import EDITED, HOW_MUCH_HOLDS, WHOLE, UnclearError
from sqlchord.core.follow_ups.periods import YEAR
from sqlchord.core.follow_ups.phrasing import PRONOUN, Mode, Phrasing
from sqlchord.core.follow_ups.relational import changes
from sqlchord.core.follow_ups.relational.changes import Change
from sqlchord.core.follow_ups.relational.wording import Facet, Sort, Wording
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.plan import Compare, During
from sqlchord.core.planner.unread import UnreadError

# In words and signs. Each way to split a follow-up costs several readings.
_LONGEST_TO_SPLIT = 8
_YEAR_LIKE = 100
_THOSE = re.compile(r"^(?:which of )?(?:those|these|them) (?:that |who )?(?:are |were )?", re.I)
_NEGATES = re.compile(r"(?:not|non|no|excluding|except|without|outside|other than)\b", re.I)


def follow_plain(earlier: Wording, phrasing: Phrasing) -> tuple[str, str]:
    """The standalone question, and how it was arrived at. Raises `UnclearError`."""
    said = earlier.reworded(phrasing.rest)
    is_new = not phrasing.replaced and _stands_alone(said, earlier)
    if is_new and phrasing.mode is Mode.PLAIN:
        return said.text, WHOLE
    try:
        return _edited(earlier, phrasing).text, EDITED
    except UnreadError as error:
        raise UnclearError(error.reason, unread=error.words) from None
    except UnclearError as error:
        if error.offers or not is_new:
            raise
    # "And how many shops are there?" is new, unless an earlier condition may hold for it.
    if earlier.of(Facet.FILTER) and not said.of(Facet.FILTER):
        raise UnclearError(HOW_MUCH_HOLDS, offers=[said.text])
    return said.text, WHOLE


def _stands_alone(said: Wording, earlier: Wording) -> bool:
    """Whether it names its rows and its wish. "Top 5 shops" after a ranking does not."""
    if not (said.facts and said.spans(*Sort.NOUN.value)) or _refers_back(said):
        return False
    if changes.IS_LED.match(said.text) and not said.spans(Plain.ASK, Plain.WHAT, Plain.HOW_MANY):
        return False
    is_a_phrase = not re.match(r"(?i)(?:how|what|which|who|when|list|show|give|find)\b", said.text)
    is_same_subject = said.of(Facet.SUBJECT) == earlier.of(Facet.SUBJECT)
    if is_a_phrase and not said.spans(*Sort.COLUMN.value):
        return not (is_same_subject or len(said) == 1)
    return True


def _edited(earlier: Wording, phrasing: Phrasing) -> Wording:
    if not earlier.facts:
        raise UnclearError("The planner has no plan of the earlier question to edit.")
    words = phrasing.rest
    said = earlier.reworded(_THOSE.sub("", words))
    if not len(said):
        raise UnclearError("It names nothing that the planner can change.")
    is_about_rows = bool(PRONOUN.search(words) and earlier.of(Facet.LIMIT))
    found = changes.columns(earlier, said) if is_about_rows else _meanings(earlier, said, phrasing)
    if not (found or is_about_rows or phrasing.replaced):
        found = _in_two(earlier, said, phrasing)
    if not found:
        raise UnclearError("", unread=said.lattice.unknown())
    is_turned = any(fact.negated for fact in found[0].lost) and not _NEGATES.match(said.text)
    is_open = is_turned or (phrasing.mode is not Mode.ABOUT and _is_the_other_end(found[0]))
    if len(found) > 1 or (is_open and phrasing.mode not in (Mode.INSTEAD, Mode.DROP)):
        raise UnclearError(
            f'"{said.text}" can change the earlier question in more than one way.',
            offers=[change.wording.text for change in found],
        )
    return found[0].wording


def _is_the_other_end(change: Change) -> bool:
    """After "over 30", "under 40" may close a range. So may "until 2020" after "since 2010"."""
    for old, new in product(change.lost, change.gained):
        match old.value, new.value:
            case Compare(_, before), Compare(_, after) if before[0] != after[0]:
                return True
            case During((was, *_)), During((now, *_)) if None in (was.end, was.start):
                return (was.start, now.end) == (None, None) or (was.end, now.start) == (None, None)
    return False


def _refers_back(said: Wording) -> bool:
    pronoun = PRONOUN.search(said.text)
    nouns = said.spans(*Sort.NOUN.value, *Sort.VALUE.value)
    if pronoun is None:
        return False
    is_last = pronoun.end() == len(said.text)
    return is_last or not nouns or pronoun.start() < len(said.before(nouns[0].start))


def _meanings(earlier: Wording, said: Wording, phrasing: Phrasing) -> list[Change]:
    said, mode = _without_echo(said, earlier), phrasing.mode
    if mode is Mode.COMPARE:
        return []
    if re.fullmatch(r"(?i)(?:for )?all|overall", said.text):
        return [each for each in changes.removals(earlier, said.reworded("all")) if not each.gained]
    if mode is Mode.DROP:
        return changes.removals(earlier, said)
    if _NEGATES.match(said.text):
        return _excluding(earlier, said, mode)
    if mode is Mode.ADD or re.match(r"(?i)with their ", said.text):
        return changes.columns(earlier, said) or changes.extensions(earlier, said)
    swaps = changes.replacements(earlier, said)
    if phrasing.replaced:
        gone = phrasing.replaced.casefold().removeprefix("the ")
        is_there = gone in earlier.text.casefold()
        return [each for each in swaps if is_there and gone not in each.wording.text.casefold()]
    if any(Facet.FILTER not in each.facets for each in swaps):
        return _for_a_column(earlier, said, swaps, mode)
    return _for_a_condition(earlier, said, swaps, mode)


def _excluding(earlier: Wording, said: Wording, mode: Mode) -> list[Change]:
    """One fewer in a list, one more condition, or another in place of an excluded one."""
    if shorter := [each for each in changes.removals(earlier, said) if each.gained]:
        return shorter
    swaps = changes.replacements(earlier, said)
    swaps = [each for each in swaps if any(fact.negated for fact in each.lost)]
    return swaps if mode is Mode.INSTEAD else [*changes.additions(earlier, said), *swaps]


def _for_a_condition(
    earlier: Wording, said: Wording, swaps: list[Change], mode: Mode
) -> list[Change]:
    if subjects := [each for each in swaps if Facet.SUBJECT in each.facets]:
        return subjects
    in_place = [each for each in swaps if each.is_in_place]
    if in_place and mode in (Mode.ABOUT, Mode.INSTEAD):
        return in_place
    added = changes.additions(earlier, said)
    # After "over 1000", a bare "2000" may be a year or another bound.
    bounds = [fact.value for fact in earlier.facts if isinstance(fact.value, Compare)]
    if YEAR.fullmatch(said.text) and not in_place and any(b.number >= _YEAR_LIKE for b in bounds):
        offers = [each.wording.text for each in added]
        raise UnclearError(f'"{said.text}" may be a year or an amount.', offers=offers)
    if mode is Mode.ONLY and (added or in_place):
        return added or in_place
    if in_place:
        # After "over 30", "under 40" may be the other end of a range.
        tested = {fact.tested for each in in_place for fact in each.lost}
        return [*in_place, *(a for a in added if any(f.tested in tested for f in a.gained))]
    if mode is Mode.INSTEAD and swaps:
        return swaps
    # After "in France", "in Paris" may be done with France. "Over 30" is one more condition.
    is_a_value = mode is Mode.AND and not said.spans(*Sort.COLUMN.value)
    is_rival = mode is Mode.ABOUT or is_a_value or _is_led_alike(said, swaps, earlier)
    rivals = swaps if is_rival and mode is not Mode.ONLY else []
    return (
        changes.distinct([*rivals, *added])
        or changes.lengths(earlier, said)
        or changes.reaskings(earlier, said)
        or ([] if mode is Mode.INSTEAD else changes.columns(earlier, said))
    )


def _for_a_column(earlier: Wording, said: Wording, swaps: list[Change], mode: Mode) -> list[Change]:
    """The word "by" says that it groups or ranks. Otherwise a column is one to show."""
    shaping = [each for each in swaps if each.facets & {Facet.GROUP, Facet.RANKED}]
    shown = [each for each in swaps if each.facets == {Facet.OUTPUT}]
    if re.match(r"(?i)(?:by|per|for each|sort(?:ed)? by|order(?:ed)? by) ", said.text):
        return shaping or changes.additions(earlier, said)
    if not shown or (shaping and not earlier.of(Facet.GROUP)):
        return swaps
    # After a list of names, "and their age?" keeps the names.
    keeps = re.search(r"(?i)\btheir\b", said.text) or (mode is Mode.AND and len(shown) > 1)
    return (keeps and changes.columns(earlier, said)) or shown


def _is_led_alike(said: Wording, swaps: list[Change], earlier: Wording) -> bool:
    places = re.compile(r"(?i)\b(?:in|from|at) ")
    count = len(places.findall(earlier.text))
    is_placed = bool(places.match(said.text)) and count > 0
    return is_placed and any(len(places.findall(s.wording.text)) == count for s in swaps)


def _without_echo(said: Wording, earlier: Wording) -> Wording:
    """After a question about customers, "gold customers" is "gold"."""
    known = {
        earlier.words(*span).casefold().rstrip("s") for span in earlier.spans(*Sort.NOUN.value)
    }
    for span in said.spans(*Sort.NOUN.value):
        is_echo = said.words(*span).casefold().rstrip("s") in known
        is_grouping = re.search(r"(?i)\b(?:by|per|each) $", said.before(span.start))
        if is_echo and len(said) > span.end - span.start and not is_grouping:
            return said.reworded(said.spliced(*span, ""))
    return said


def _in_two(earlier: Wording, said: Wording, phrasing: Phrasing) -> list[Change]:
    """Two changes at once, as in "top 3 in France"."""
    if len(said) > _LONGEST_TO_SPLIT or phrasing.mode in (Mode.ADD, Mode.DROP):
        return []
    ends = {span.end for sort in Sort for span in said.spans(*sort.value)} - {len(said)}
    ends |= {len(said.reworded("how many"))} if said.text.lower().startswith("how many ") else set()
    for end in sorted(ends, reverse=True):
        first, second = (said.reworded(w.strip(" ,")) for w in (said.before(end), said.after(end)))
        second = second.reworded(_THOSE.sub("", second.text.removeprefix("of ")))
        firsts = _meanings(earlier, first, phrasing) if len(first) and len(second) else []
        found = [then for each in firsts for then in _meanings(each.wording, second, phrasing)]
        # The second must not undo the first.
        if kept := [then for then in found if not any(then.lost & each.gained for each in firsts)]:
            return changes.distinct(kept)
    return []
