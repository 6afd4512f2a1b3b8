"""Editing the earlier question by a follow-up's parts, one at a time, each checked on the plan."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlchord.core.follow_ups.edits import Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet, facts_of
from sqlchord.core.follow_ups.filters import dimensions_meant
from sqlchord.core.follow_ups.outcome import UnclearError
from sqlchord.core.follow_ups.parts import Cut, Kind, Part
from sqlchord.core.follow_ups.periods import anchored
from sqlchord.core.follow_ups.phrasing import PRONOUN, Mode, Phrasing
from sqlchord.core.follow_ups.placing import meanings_of, swaps_for
from sqlchord.core.follow_ups.reasking import reasked
from sqlchord.core.follow_ups.widening import widened
from sqlchord.core.grounding.linking import link_mention
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Cue, Head, Names, Party, SizeWord, Term, Word
from sqlchord.core.planner.unread import says

MAX_PARTS = 6
_GLUE = (
    *(Sense.ARTICLE, Sense.FILLER, Sense.WHAT, Sense.BE, Sense.THAT, Sense.POSSESSIVE, Sense.HAVE),
    *(Sense.IN, Sense.FOR, Sense.OF, Sense.AND, Sense.COMMA, Sense.BREAK),
)
# In a whole question these are fillers. In a follow-up they lift a filter or a limit.
_WIDENING = re.compile(r"\b(?:all|any|anywhere|worldwide|overall)\b", re.IGNORECASE)
# A code or a city is read only where it stands as one, so bare words are also tried after these.
_FRAMES = ("", "in ", "for ")
_YES_OR_NO = re.compile(r"(?:is|are|was|were) ", re.IGNORECASE)
_WHICH_ONE = re.compile(r"(?:which|what|who)\b", re.IGNORECASE)
_CONTINUING = (Mode.PLAIN, Mode.AND, Mode.ABOUT, Mode.ONLY)
_GOES_ON = re.compile(r"(?:that|with|whose|as|sort|order|rank|never)\w* ", re.IGNORECASE)


def edit(earlier: Cut, phrasing: Phrasing) -> Cut:
    """The earlier question as the follow-up changes it. Raises `UnclearError`."""
    if not earlier.plans:
        raise UnclearError("The planner has no plan of the earlier question to edit.")
    if _YES_OR_NO.match(phrasing.rest):
        raise UnclearError("It asks for a yes or a no.")
    if meanings := widened(earlier, phrasing.rest):
        return _the_one(phrasing.rest, _readings(earlier, meanings), len(meanings))
    words = anchored(phrasing.rest, earlier)
    errors = []
    for wording in _wordings(earlier):
        for said in _cuts(words, earlier):
            try:
                return _edited(wording, said, phrasing)
            except UnclearError as error:
                if error.offers:
                    raise
                errors.append(error)
    if phrasing.mode in _CONTINUING and not phrasing.replaced:
        said = earlier.reworded(words)
        if found := reasked(earlier, said) or _continued(earlier, said):
            return found
    raise errors[0]


def _wordings(earlier: Cut) -> Iterator[Cut]:
    """The question, and then the same without its verbs, which may suit only its own measure."""
    yield earlier
    if earlier.of(Kind.MEASURE) and earlier.loose:
        bare = earlier.reworded(" ".join(map(earlier.phrase, earlier.parts)))
        if bare.plans and facts_of(bare) == facts_of(earlier):
            yield bare


def _cuts(text: str, earlier: Cut) -> Iterator[Cut]:
    """Words are taken for the name of an absent entity only if they are nothing else."""
    # A code may be an everyday word in capitals, like "NOW".
    if text.isupper() and all(isinstance(p.term, Word) for p in earlier.reworded(text).pieces):
        yield from _as_a_name(text, earlier)
    absent = []
    for frame in _FRAMES:
        said = earlier.reworded(frame + text)
        if frame and said.parts and said.parts[0].kind is not Kind.FILTER:
            said.parts[0] = replace(said.parts[0], lead=said.parts[0].lead[1:])
        if _names_are_held(said):
            yield said
        else:
            absent.append(said)
    yield from _as_a_name(text, earlier)
    yield from absent[:1]


def _as_a_name(text: str, earlier: Cut) -> Iterator[Cut]:
    """A name of everyday words, like "Bank of Rome", is known by where it stands."""
    for old in earlier.of(Kind.NAME)[:1]:
        placed = earlier.reworded(earlier.spliced(old.start, old.end, text))
        for part in placed.of(Kind.NAME):
            if placed.words(part) == text and _names_are_held(placed):
                yield placed.only(replace(part, lead=(), noun=None))


def _names_are_held(cut: Cut) -> bool:
    return all(link_mention(mention, cut.dataset) for mention in cut.mentions)


def _continued(earlier: Cut, said: Cut) -> Cut | None:
    """Words that only go on where the question stopped, as "sorted by size" does."""
    if not _GOES_ON.match(said.text) or said.of(Kind.NAME, Kind.TIME, Kind.CURRENCY):
        return None
    if says(said.pieces[0].term, Sense.AS_SHARE_OF) and len(earlier.of(Kind.MEASURE)) == 1:
        end = earlier.of(Kind.MEASURE)[0].end
        text = earlier.spliced(end, end, f" {said.text}")
        return Edit(text, {Facet.MEASURE, Facet.RANKED, Facet.CURRENCY}).applied_to(earlier)
    text = f"{earlier.text.rstrip('?!. ')} {said.text}"
    needs = Facet.DIMENSION if said.of(Kind.FILTER) else None
    gains = set(Facet) - {Facet.AGGREGATE, Facet.ORDER} if earlier.plans[0].ranking else set(Facet)
    return Edit(text, gains=gains, needs=needs).applied_to(earlier)


def _edited(earlier: Cut, said: Cut, phrasing: Phrasing) -> Cut:
    loose = [term.words for term in said.loose if not _is_glue(term, said)]
    if loose and not _echoes(said, earlier):
        raise UnclearError("", unread=loose)
    parts = [part for part in said.parts if not _is_repeated(part, said, earlier)]
    if not 0 < len(parts) <= MAX_PARTS:
        raise UnclearError("It names nothing that the planner can change.")
    _require_one_of_each(parts, said)
    _require_a_change(parts, said, earlier)
    if phrasing.replaced:
        return _swapped(earlier, said, parts, phrasing.replaced)
    try:
        return _in_turn(earlier, said, parts, phrasing.mode)
    except UnclearError as error:
        if error.offers or len(parts) == 1:
            raise
        # The question between two of the changes may be one that the planner declines.
        return _in_turn(earlier, said, parts[::-1], phrasing.mode)


def _echoes(said: Cut, earlier: Cut) -> bool:
    """Whether it repeats the earlier verbs, with its name in the same place among them."""
    before, after = (list(_skeleton(cut)) for cut in (earlier, said))
    if after == [Word(Sense.HOW_MUCH)] or after == [Word(Sense.HOW_MUCH), Kind.NAME]:
        return bool(earlier.of(Kind.MEASURE)) and len(earlier.of(Kind.NAME)) == 1
    remaining = iter(before)
    has_one_name = before.count(Kind.NAME) == after.count(Kind.NAME) == 1
    return has_one_name and all(each in remaining for each in after)


def _skeleton(cut: Cut) -> Iterator[Term | Kind]:
    for term in (piece.term for piece in cut.pieces):
        if isinstance(term, Names) or term.words in ("it", "they"):
            yield Kind.NAME
        elif any(term is loose for loose in cut.loose) and not _is_glue(term, cut):
            yield term


def _is_glue(term: Term, said: Cut) -> bool:
    # "Listed" in "Nasdaq listed" says no more than the filter does.
    if isinstance(term, Cue):
        meant = [dimensions_meant(part, said.dataset) for part in said.of(Kind.FILTER)]
        return any(set(each) <= set(term.dimensions) for each in meant if each)
    if isinstance(term, SizeWord):
        return bool(said.of(Kind.CONDITION))
    if term.words.lower() in ("those", "these"):
        return True
    return says(term, *_GLUE) and not _WIDENING.search(term.words)


def _is_repeated(part: Part, said: Cut, earlier: Cut) -> bool:
    """Whether it is a noun that only says what the other parts are about."""
    if part.kind is not Kind.NOUN:
        return False
    if any(old.term == part.term for old in earlier.of(Kind.NOUN)):
        return True
    is_described = any(each.noun == part.pieces[0] for each in said.of(Kind.FILTER, Kind.CONDITION))
    return is_described and isinstance(part.term, Head | Party)


def _require_one_of_each(parts: Sequence[Part], said: Cut) -> None:
    """Or the second would silently replace the first."""
    several = (Kind.FILTER, Kind.BOUND)
    for part in parts:
        twins = [said.words(each) for each in parts if each.kind is part.kind]
        if len(twins) > 1 and part.kind not in several:
            raise UnclearError(f"It has more than one {part.kind}.", unread=twins[1:])


def _require_a_change(parts: Sequence[Part], said: Cut, earlier: Cut) -> None:
    """Some follow-ups ask about the earlier rows, and are no change to the question."""
    is_cut_off = any(facet is Facet.LIMIT and limit for facet, limit in facts_of(earlier))
    if not earlier.plans[0].ranking and said.of(Kind.ORDER) and _WHICH_ONE.match(said.text):
        raise UnclearError("It asks for one of the earlier rows.")
    shown = (Kind.MEASURE, Kind.ATTRIBUTE, Kind.CURRENCY)
    if is_cut_off and PRONOUN.search(said.text) and any(part.kind not in shown for part in parts):
        raise UnclearError("It asks about the rows of a ranking, which an edit would change.")


def _swapped(earlier: Cut, said: Cut, parts: Sequence[Part], replaced: str) -> Cut:
    for named in _cuts(replaced, earlier):
        if len(parts) == len(named.parts) == 1 and all(_is_glue(t, named) for t in named.loose):
            wish = Wish(earlier, said, parts[0], Mode.INSTEAD)
            meanings = swaps_for(wish, named.parts[0])
            # The default currency is there without being named.
            if parts[0].kind is named.parts[0].kind is Kind.CURRENCY:
                meanings = meanings_of(wish)
            if meanings and not parts[0].is_led_by(Sense.NOT):
                return _the_one(wish.phrase, _readings(earlier, meanings), len(meanings))
    raise UnclearError(f'"{replaced}" is not a part of the earlier question that can be swapped.')


def _in_turn(earlier: Cut, said: Cut, parts: Sequence[Part], mode: Mode) -> Cut:
    if not parts:
        # A later part may have replaced an earlier one of the same follow-up.
        if len(said.parts) > 1 or mode is not Mode.ADD:
            _require_all_in(earlier, said, mode)
        return earlier
    wish = Wish(earlier, said, parts[0], mode)
    meanings = meanings_of(wish)
    readings = _readings(earlier, meanings)
    finished = []
    for reading in readings:
        try:
            finished.append(_in_turn(reading, said, parts[1:], mode))
        except UnclearError:
            if len(readings) == 1:
                raise
    return _the_one(wish.phrase, finished, len(meanings))


def _require_all_in(edited: Cut, said: Cut, mode: Mode) -> None:
    """Each of the follow-up's things is in the new question, and is still read as that sort."""
    kinds = (Kind.NAME, Kind.FILTER, Kind.CURRENCY)
    for part in [] if mode is Mode.DROP else said.of(*kinds):
        held = {each.term.words.casefold() for old in edited.of(part.kind) for each in old.items}
        for item in [] if part.is_led_by(Sense.NOT) else part.items:
            is_held = any(item.term == each.term for each in edited.pieces)
            if item.term.words.casefold() not in held and (part.kind is Kind.NAME or not is_held):
                raise UnclearError("", unread=[item.term.words])


def _readings(earlier: Cut, meanings: Sequence[Meaning]) -> list[Cut]:
    """For each meaning, the first of its wordings that the plan bears out."""
    firsts = (
        next(filter(None, (each.applied_to(earlier) for each in meaning)), None)
        for meaning in meanings
    )
    return list(filter(None, firsts))


def _the_one(words: str, readings: Sequence[Cut], meanings: int) -> Cut:
    """A meaning that the planner cannot answer is still one that the caller may have had."""
    if not readings:
        raise UnclearError(f'It cannot tell how "{words}" changes the earlier question.')
    if len(readings) < meanings or any(facts_of(r) != facts_of(readings[0]) for r in readings):
        raise UnclearError(
            f'"{words}" can change the earlier question in more than one way.',
            offers=[reading.text for reading in readings],
        )
    return readings[0]
