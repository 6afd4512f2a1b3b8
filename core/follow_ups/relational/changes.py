"""The ways in which one phrase can change a plain question, each borne out by the new plan."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sqlchord.core.follow_ups.periods import YEAR
from sqlchord.core.follow_ups.phrasing import PRONOUN
from sqlchord.core.follow_ups.relational.wording import Facet, Fact, Sort, Span, Wording
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.language.tokens import plural, singular
from sqlchord.core.planner.plan import Compare, During

_CONDITIONS = {Facet.FILTER, Facet.JOIN}
_RANKING = {Facet.RANKED, Facet.ORDER, Facet.LIMIT}
# What may differ once a word of each sort has taken the place of another.
_MAY_CHANGE: dict[Sort, set[Facet]] = {
    Sort.VALUE: _CONDITIONS,
    Sort.PERIOD: _CONDITIONS,
    Sort.NUMBER: {Facet.FILTER, Facet.LIMIT, Facet.ORDER},
    Sort.COLUMN: {Facet.OUTPUT, Facet.GROUP, Facet.RANKED, Facet.FILTER},
    Sort.NOUN: set(Facet) - {Facet.ORDER, Facet.LIMIT},
    Sort.AGGREGATE: {Facet.OUTPUT, Facet.RANKED},
    Sort.RANK: {Facet.ORDER, Facet.RANKED, Facet.OUTPUT, Facet.JOIN},
    Sort.DIRECTION: {Facet.ORDER},
}
# Words before a phrase's last that may go with it, as "no more than" does.
_LONGEST_LEAD = 3
_IDLE_LEAD = re.compile(r"(?:(?:in|for|on|at|of|the|their|its|top|first|show) ?)*", re.IGNORECASE)
_COMPARES = re.compile(
    r"\b(?:after|before|since|until|over|under|above|below|than|least|most|between|to)\W*$",
    re.IGNORECASE,
)
_SIZES = re.compile(r"\b(?:over|under|above|below|than|least|most|top) $", re.IGNORECASE)
_THEM = re.compile(r"\b(?:of )?(?:them|those|these|their|its|ones|are there)\b", re.IGNORECASE)
_WHICH = re.compile(r"(?:which|who|what)(?: are they)?", re.IGNORECASE)
_ARE_THERE = re.compile(r"^ (?:are|were)(?: there)?\b", re.IGNORECASE)
IS_LED = re.compile(r"(?:in|by|per|for|from|with|to|at|on|of|sort\w*|order\w*) ", re.IGNORECASE)


class Change(NamedTuple):
    wording: Wording
    lost: frozenset[Fact]
    gained: frozenset[Fact]

    @property
    def facets(self) -> set[Facet]:
        return {fact.facet for fact in self.lost | self.gained}

    @property
    def is_in_place(self) -> bool:
        """Whether it tests the same columns as before, with other values."""
        return {fact.tested for fact in self.lost} == {fact.tested for fact in self.gained}


def replacements(earlier: Wording, said: Wording) -> list[Change]:
    """The phrase in place of each word of its own sort."""
    found = []
    for sort, core in _cores(said):
        for old in earlier.spans(*sort.value):
            changes = _changes(earlier, _splices(earlier, old, said, core))
            found += _first(each for each in changes if _is_a_swap(each, sort))
    return distinct(found)


def extensions(earlier: Wording, said: Wording) -> list[Change]:
    """The phrase as one more in a list of values."""
    found = []
    for sort, core in _cores(said):
        for old in earlier.spans(*sort.value) if sort in (Sort.VALUE, Sort.PERIOD) else []:
            text = earlier.spliced(old.end, old.end, f"or {said.words(*core)}")
            found += [
                each
                for each in _changes(earlier, [text])
                if each.is_in_place and _is_a_swap(each, sort)
            ]
    return distinct(found)


def additions(earlier: Wording, said: Wording) -> list[Change]:
    """The phrase as one more condition, group or order. Nothing that was said is lost."""
    if re.search(r"(?i)^(?:which|who|what|how)\b|\b(?:them|those|these)$", said.text):
        return []
    changes = _changes(earlier, _insertions(earlier, said))
    return _first(each for each in changes if not each.lost and each.facets != {Facet.OUTPUT})


def _insertions(earlier: Wording, said: Wording) -> Iterator[str]:
    """The wordings that read best come first."""
    nouns = earlier.spans(*Sort.NOUN.value)[:1]
    if IS_LED.match(said.text):
        links = [""]
    elif YEAR.fullmatch(said.text):
        links, nouns = ["in "], []
    elif said.spans(*Sort.COLUMN.value):
        links = ["and ", "with ", ""] if earlier.of(Facet.FILTER) else ["with ", ""]
    else:
        yield from (earlier.spliced(noun.start, noun.start, said.text) for noun in nouns)
        links = ["", "in ", "that are "]
    yield from (earlier.appended(link + said.text) for link in links)
    for noun in nouns:
        yield earlier.spliced(noun.end, noun.end, said.text)
        if ranking := re.fullmatch(r"(?i)(.+) (by .+)", said.text):
            ranked = earlier.reworded(earlier.spliced(noun.start, noun.start, ranking[1]))
            yield ranked.appended(ranking[2])


def columns(earlier: Wording, said: Wording) -> list[Change]:
    """The phrase as one more column."""
    cores = [said.words(*core) for sort, core in _cores(said) if sort is Sort.COLUMN]
    wish = re.sub(r"(?i)^(?:with|show|what (?:is|are)) ", "", said.text)
    wish = PRONOUN.sub("", wish)
    if IS_LED.match(wish):
        return []
    texts = [earlier.appended(f"{link} {wish}") for link in (", with their", "and") if cores]
    for old in earlier.spans(*Sort.COLUMN.value)[:1] if cores else []:
        texts.insert(0, earlier.spliced(old.end, old.end, f"and {wish}"))
    changes = _changes(earlier, texts)
    return _first(each for each in changes if not each.lost and each.facets == {Facet.OUTPUT})


def lengths(earlier: Wording, said: Wording) -> list[Change]:
    """A length for a ranking that was given none, as "top 3" is after "the oldest"."""
    numbers = [said.words(*core) for sort, core in _cores(said) if sort is Sort.NUMBER]
    if not (numbers and _IDLE_LEAD.fullmatch(said.text.removesuffix(numbers[0]))):
        return []
    if not earlier.of(Facet.RANKED):
        return _top_groups(earlier, said)
    starts = earlier.spans(*Sort.RANK.value, *Sort.NOUN.value)
    texts = [earlier.spliced(each.start, each.start, numbers[0]) for each in starts]
    texts += [earlier.spliced(each.start, each.start, f"top {numbers[0]}") for each in starts]
    for noun in earlier.spans(*Sort.NOUN.value)[:1]:
        text = earlier.spliced(*noun, plural(singular(earlier.words(*noun))))
        several = earlier.reworded(text.replace(" has ", " have ", 1).replace(" is ", " are ", 1))
        texts += [several.spliced(each.start, each.start, numbers[0]) for each in starts]
    changes = _changes(earlier, texts)
    return _first(each for each in changes if each.facets - {Facet.OUTPUT} == {Facet.LIMIT})


def _top_groups(earlier: Wording, said: Wording) -> list[Change]:
    """After "sales by region", "top 3" is the top 3 regions by sales."""
    grouped = re.fullmatch(r"(?i)(.+) (?:per|by|for each) (\w[\w ]*)\W*", earlier.text)
    texts = [f"{said.text} {plural(grouped[2])} by {grouped[1]}"] if grouped else []
    return _first(each for each in _changes(earlier, texts) if each.facets == _RANKING)


def removals(earlier: Wording, said: Wording) -> list[Change]:
    """The question without the value that the phrase ends in. "All" lifts its only filter."""
    gone = {said.words(*core).casefold() for _, core in _cores(said)}
    olds = earlier.spans(*Sort.VALUE.value, *Sort.PERIOD.value)
    if said.text == "all" and len(earlier.of(Facet.FILTER)) == 1:
        gone = {earlier.words(*old).casefold() for old in olds}
    texts = (
        earlier.spliced(old.start - before, old.end + after, "")
        for old in olds
        if earlier.words(*old).casefold() in gone
        for before, after in ((0, 0), (1, 0), (0, 1), (2, 0), (3, 0))
        if before <= old.start and old.end + after <= len(earlier)
    )
    changes = _changes(earlier, texts)
    return _first(each for each in changes if each.facets <= _CONDITIONS and _loses_one(each))


def _loses_one(change: Change) -> bool:
    lost = [fact for fact in change.lost if fact.facet is Facet.FILTER]
    return len(lost) == 1 and (change.is_in_place or not change.gained)


def reaskings(earlier: Wording, said: Wording) -> list[Change]:
    """Something else asked of the same rows: "how many?", "their average age", "list them"."""
    wish = " ".join(_THEM.sub("", said.text).split())
    wish = "list" if _WHICH.fullmatch(wish) else wish
    asking = (*Sort.COLUMN.value, *Sort.RANK.value, *Sort.AGGREGATE.value)
    is_a_wish = said.spans(*asking) or re.match(r"(?i)(?:list|show|how many|count)\b", wish)
    if not is_a_wish or earlier.of(Facet.LIMIT):
        return []
    has = re.fullmatch(r"(?i)(?:which|who)(?: one)? (ha(?:s|d) .+)", wish)
    is_one = bool(
        has or (re.match(r"(?i)\w+ (?:is|was) the ", wish) and said.spans(*Sort.RANK.value))
    )
    texts = (
        f"which {rows} {has[1]}" if has else f"{wish} {link} {rows}"
        for rows in _rows(earlier, is_one)
        for link in ("", "of")
    )
    changes = _changes(earlier, texts)
    return _first(each for each in changes if _is_reasked(each))


def _rows(earlier: Wording, is_one: bool) -> Iterator[str]:
    """Endings of the question that may name its rows, longest first."""
    for noun in earlier.spans(*Sort.NOUN.value)[:1]:
        word = singular(earlier.words(*noun)) if is_one else earlier.words(*noun)
        rest = earlier.after(noun.end)
        for start in range(noun.start + 1):
            for ending in dict.fromkeys([_ARE_THERE.sub("", rest), rest]):
                yield f"{earlier.words(start, noun.start)} {word}{ending.rstrip('?.!')}"


def _is_reasked(change: Change) -> bool:
    has_new_wish = change.facets & _RANKING or any(f.facet is Facet.OUTPUT for f in change.lost)
    return change.facets <= {Facet.OUTPUT, *_RANKING} and bool(has_new_wish)


def distinct(changes: Iterable[Change]) -> list[Change]:
    by_facts: dict[frozenset[Fact], Change] = {}
    for change in changes:
        by_facts.setdefault(change.wording.facts, change)
    return list(by_facts.values())


def _cores(said: Wording) -> list[tuple[Sort, Span]]:
    """What the phrase's last word may be. A year is no mere number, and a value no mere text."""
    last = {
        sort: span for sort in Sort for span in said.spans(*sort.value) if span.end == len(said)
    }
    if Sort.PERIOD in last or Sort.NUMBER in last:
        last.pop(Sort.VALUE, None)
    if Sort.PERIOD in last and Sort.NUMBER in last:
        lead = said.before(last[Sort.NUMBER].start)
        del last[Sort.PERIOD if _SIZES.search(lead) else Sort.NUMBER]
    return list(last.items())


def _splices(earlier: Wording, old: Span, said: Wording, core: Span) -> Iterator[str]:
    lead = said.words(0, core.start)
    # "In 2012" after "before 2010" is not "before 2012".
    if not lead or (_IDLE_LEAD.fullmatch(lead) and not _COMPARES.search(earlier.before(old.start))):
        yield earlier.spliced(*old, said.words(*core))
    for more in range(min(_LONGEST_LEAD, old.start) + 1) if lead else []:
        yield earlier.spliced(old.start - more, old.end, said.text)
    if said.spans(Plain.IN) or not earlier.spans(*Sort.PERIOD.value):
        return
    yield earlier.spliced(*old, f"in {said.text}")


def _is_a_swap(change: Change, sort: Sort) -> bool:
    """A filter may give way to one other, and none may come or go."""
    lost, gained = (
        [fact for fact in facts if fact.facet is Facet.FILTER]
        for facts in (change.lost, change.gained)
    )
    # The 2000 of "over 2000" is no year, and that of "in 2000" no amount.
    other = {Sort.PERIOD: Compare, Sort.NUMBER: During}.get(sort)
    if any(type(fact.value) is other for fact in lost):
        return False
    is_even = len(lost) == len(gained) and (len(lost) <= 1 or sort is Sort.NOUN)
    return bool(change.lost) and is_even and change.facets <= _MAY_CHANGE[sort]


def _changes(earlier: Wording, texts: Iterable[str]) -> Iterator[Change]:
    for wording in map(earlier.reworded, texts):
        if wording.facts and wording.facts != earlier.facts:
            yield Change(wording, earlier.facts - wording.facts, wording.facts - earlier.facts)


def _first(changes: Iterator[Change]) -> list[Change]:
    first = next(changes, None)
    return [first] if first else []
