"""Which words of a question name entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.linking import Fit, find_fits, fits_among, keys_of
from sqlchord.core.grounding.name_index import NameIndex
from sqlchord.core.grounding.names import name_of
from sqlchord.core.language.descriptions import description_of
from sqlchord.core.language.english import Sense
from sqlchord.core.language.segments import (
    Segment,
    Sentence,
    beside,
    choose,
    gaps,
    has_sense,
    listed_with,
)
from sqlchord.core.language.spans import Mention
from sqlchord.core.language.terms import (
    Action,
    Head,
    Measured,
    Noun,
    Number,
    Party,
    Rows,
    Term,
    Topic,
    When,
    Word,
)
from sqlchord.core.language.tokens import ORDINARY, commonness

_LONGEST_NAME = 12
_RARE = 3.0
# In lower case, a word this common is never a code: "fast" is not a ticker.
_TOO_COMMON_FOR_A_CODE = 5.0
_LEADS_TO_A_NAME = (Sense.DO, Sense.HAVE, Sense.BE, Sense.OF, Sense.FOR, Sense.BY, Sense.WHAT)


@dataclass(frozen=True)
class Naming(Term):
    """Words that name an entity, with the entities that fit them. None fits an absent one."""

    fits: tuple[Fit, ...] = ()


def find_mentions(sentence: Sentence, dataset: Dataset) -> list[Mention]:
    tables = list(dataset.pack.references.entities)
    if not tables:
        return []
    known = sentence.in_context(sentence.known_around(), firm=True)
    candidates = [c for c in _indexed(sentence, dataset) if _respects(c, known, sentence)]
    names = choose(c for c in candidates if _is_evident(c, known, sentence))
    # Once the plain names are in place, "target" in "Costco vs target" is seen to be one too.
    for _ in range(2):
        around = choose(known, names)
        names = choose((c for c in candidates if _is_a_name_here(c, around, sentence)), names)
    names = _with_unknown_words(names, sentence, dataset)
    names = _without_fragments(_with_longer_names(names, sentence), sentence)
    return list(_mentions(names, sentence, tables[0]))


def _indexed(sentence: Sentence, dataset: Dataset) -> Iterator[Segment]:
    """Every run of words that the index holds."""
    tokens = sentence.tokens
    runs = {
        (start, end): name_of(tokens[start:end])
        for start, end in sentence.ranges(_LONGEST_NAME)
        if not tokens[start].is_sign
        and (tokens[end - 1].word == "'s" or not tokens[end - 1].is_sign)
        if "and" not in (tokens[start].word, tokens[end - 1].word) and tokens[start].word != "the"
    }
    found = dataset.derived(NameIndex).find(
        {key for name in runs.values() for key in keys_of(name)}
    )
    for (start, end), name in runs.items():
        fits = fits_among(name, found, dataset) if not keys_of(name).isdisjoint(found) else []
        # Only a run of letters spells a code: "to p" is not TOP.
        is_spaced = len(name.words) > 1 and tokens[end - 1].joint == " " and len(name.words[-1]) > 1
        if is_spaced or tokens[end - 1].word == "'s":
            fits = [fit for fit in fits if not fit.is_letters]
        if fits:
            yield sentence.segment(start, end, [Naming(tuple(fits))])


def _fits(segment: Segment) -> tuple[Fit, ...]:
    return segment.term.fits if isinstance(segment.term, Naming) else ()


def _respects(name: Segment, known: Sequence[Segment], sentence: Sentence) -> bool:
    """Whether the name leaves known phrases whole, and holds everyday words only as its own."""
    inside = [segment for segment in known if segment.overlaps(name)]
    if not all(name.covers(segment) for segment in inside):
        return False
    edges = [
        s for s in inside if len(s) < len(name) and (s.start == name.start or s.end == name.end)
    ]
    typed = name_of(sentence.tokens[name.start : name.end])
    for segment in edges:
        if segment.term.words.lower() in typed.form and isinstance(segment.term, Head):
            # "Ford Motor Company", but not "Google companies" or "software company".
            return not segment.term.plural and not _is_all_known(name, known)
        if isinstance(segment.term, Word) and not has_sense(segment, Sense.POSSESSIVE):
            words = _fits(name)[0].match.name.words
            is_whole = _fits(name)[0].match.extent != "start"
            if (
                not (is_whole and words[: len(typed.words)] == typed.words)
                and segment.term.words.islower()
            ):
                return False
    return True


def _is_all_known(name: Segment, known: Sequence[Segment]) -> bool:
    return sum(len(segment) for segment in known if name.covers(segment)) == len(name)


def _is_evident(name: Segment, known: Sequence[Segment], sentence: Sentence) -> bool:
    """Whether the words are a name wherever they stand."""
    best = _fits(name)[0]
    words = name_of(sentence.tokens[name.start : name.end])
    is_capitalised = sentence.is_capitalised(name.start, name.end)
    if _is_all_known(name, known):
        is_one_phrase = any(segment.covers(name) for segment in known)
        return is_capitalised and best.is_whole and not is_one_phrase
    if any(commonness(word) < ORDINARY for word in words.words) or words.form:
        return best.sure or is_capitalised or commonness(words.key) < _RARE
    if len(words.words) > 1:
        return best.sure and (
            best.known or best.is_whole or is_capitalised or not _has_known(name, known)
        )
    if best.is_letters:
        return sentence.is_shouted(name.start, name.end)
    return is_capitalised or (best.known and best.is_present_name)


def _has_known(name: Segment, known: Sequence[Segment]) -> bool:
    return any(name.covers(segment) for segment in known)


def _is_a_name_here(name: Segment, around: Sequence[Segment], sentence: Sentence) -> bool:
    """Whether ordinary words stand where only a name would."""
    best = _fits(name)[0]
    is_shouted = sentence.is_shouted(name.start, name.end)
    is_code = best.is_letters
    is_common = commonness(name.term.words.lower()) >= _TOO_COMMON_FOR_A_CODE
    if is_code and not is_shouted and (is_common or not best.well_known):
        return False
    others = [segment for segment in around if not segment.overlaps(name)]
    is_listed = any(isinstance(term, Naming) for term in listed_with(name, others))
    is_alone = not any(isinstance(segment.term, Naming) for segment in others)
    before, after = beside(name, others)
    if _is_all_known(name, around):
        meanings = [segment.term for segment in around if name.covers(segment)]
        is_long_name = len(meanings) > 1 and best.known and best.is_present_name
        if not (
            is_long_name
            or (best.well_known and best.match.extent != "start" and best.match.source != "former")
        ):
            return False
        if len(meanings) == 1 and not (is_shouted and is_code) and best.match.source != "synonym":
            return isinstance(meanings[0], Rows | Party | Number) and (
                is_listed or (is_alone and _acts(before, after, meanings[0]))
            )
        return is_listed or (is_alone and _heads_question(before, after, others))
    if isinstance(after and after.term, Head) and after and after.term.plural:
        return False
    is_beside_verb = any(s and isinstance(s.term, Action | Measured) for s in (before, after))
    is_likely = best.is_whole or is_beside_verb or has_sense(after, Sense.POSSESSIVE, Sense.COMMA)
    return is_listed or best.well_known or (is_likely and _has_a_name_slot(before, after))


def _acts(before: Segment | None, after: Segment | None, meaning: Term) -> bool:
    """Whether a word with another meaning acts like a name: "did target buy", "3m revenue"."""
    if isinstance(meaning, Number):
        return meaning.words.isalnum() and (before is None or has_sense(before, *_LEADS_TO_A_NAME))
    return has_sense(before, Sense.DO) and bool(after and isinstance(after.term, Action))


def _heads_question(before: Segment | None, after: Segment | None, others: list[Segment]) -> bool:
    if before and before.term.words.lower() in ("the", "its", "their", "'s"):
        return False
    if isinstance(after and after.term, Measured | When | Action | Noun | Party | Topic):
        return not any(isinstance(s.term, Head) and s.term.plural for s in others) or isinstance(
            after and after.term, Action | Party
        )
    return has_sense(after, Sense.POSSESSIVE) or (
        after is None and has_sense(before, Sense.OF, Sense.FOR, Sense.BY)
    )


def _has_a_name_slot(before: Segment | None, after: Segment | None) -> bool:
    if has_sense(after, Sense.POSSESSIVE) or isinstance(
        after and after.term, Action | Measured | Topic
    ):
        return True
    ends_phrase = after is None or has_sense(after, Sense.BREAK, Sense.COMMA, Sense.IN, Sense.FOR)
    follows_verb = isinstance(before and before.term, Action)
    if before is None and has_sense(after, Sense.BREAK, Sense.COMMA):
        return True
    return has_sense(before, Sense.DO) or (
        ends_phrase and (follows_verb or has_sense(before, *_LEADS_TO_A_NAME))
    )


def _with_unknown_words(
    names: list[Segment], sentence: Sentence, dataset: Dataset
) -> list[Segment]:
    """Adds misspelt names, and names that the warehouse lacks, from the words still unread."""
    segments = sentence.in_context(sentence.known_around(names), firm=False)
    for start, end in list(gaps(sentence.tokens, segments)):
        if end - start == 1 and sentence.respelt(start):
            continue
        runs = _runs_around(Segment(start, end, ()), segments, sentence)
        found = ((run, find_fits(sentence.tokens[run[0] : run[1]], dataset)) for run in runs)
        run, fits = next(
            ((run, fits) for run, fits in found if fits and fits[0].misspelt), (None, [])
        )
        has_slot = _has_a_name_slot(*beside(Segment(start, end, ()), segments))
        run = run or _absent_name(start, end, sentence, has_slot)
        if run:
            name = sentence.segment(*run, [Naming(tuple(fits))])
            names = [*(other for other in names if not name.covers(other)), name]
    return choose(names)


def _runs_around(
    gap: Segment, segments: list[Segment], sentence: Sentence
) -> list[tuple[int, int]]:
    """The gap with the words beside it, longest first: a slip may be in one word of a name."""
    starts = [s.start for s in segments if s.end <= gap.start][-2:]
    ends = [s.end for s in segments if s.start >= gap.end][:2]
    runs = [(start, end) for start in [*starts, gap.start] for end in [*ends, gap.end]]
    tokens = sentence.tokens
    return sorted(
        (
            (start, end)
            for start, end in runs
            if end - start <= _LONGEST_NAME
            and not any(token.is_sign for token in tokens[start:end])
            and not any(
                isinstance(s.term, Word) and (s.start == start or s.end == end) for s in segments
            )
        ),
        key=lambda run: run[0] - run[1],
    )


def _absent_name(
    start: int, end: int, sentence: Sentence, has_slot: bool
) -> tuple[int, int] | None:
    """The unread words with their capitalised neighbours, if they look like a name."""
    tokens = sentence.tokens
    if any(token.is_sign for token in tokens[start:end]):
        return None
    is_rare = any(commonness(token.word) < _RARE for token in tokens[start:end])
    has_name_ending = bool(name_of(tokens[start:end]).form)
    if tokens[start].text[0].isupper() and not sentence.text.istitle():
        while (
            start > 0
            and tokens[start - 1].text.istitle()
            and commonness(tokens[start - 1].word) < 5.5
        ):
            start -= 1
        while end < len(tokens) and tokens[end].text.istitle():
            end += 1
    is_titled = sentence.is_capitalised(start, end) or (
        (start, end) == (0, 1) and tokens[0].text[0].isupper() and has_slot
    )
    return (start, end) if is_titled or (has_slot and (is_rare or has_name_ending)) else None


def _with_longer_names(names: list[Segment], sentence: Sentence) -> list[Segment]:
    """A name that runs on in capitals, like "Toyota Industries", is another's: an absent one."""
    segments = sentence.known_around(names)
    for name in names:
        after = beside(name, segments)[1]
        if not (after and isinstance(after.term, Naming | Topic | Head)):
            continue
        pair = (_fits(name), _fits(after))
        are_two = all(fits and fits[0].is_whole and fits[0].known for fits in pair)
        is_titled = all(sentence.tokens[s.start].text.istitle() for s in (name, after))
        if is_titled and not are_two and sentence.is_capitalised(name.start, after.end):
            longer = sentence.segment(name.start, after.end, [Naming()])
            rest = [other for other in names if not longer.overlaps(other)]
            return _with_longer_names(choose([longer, *rest]), sentence)
    return names


def _without_fragments(names: list[Segment], sentence: Sentence) -> list[Segment]:
    """Parts of names side by side, as in "encore capital group", are one name that is not held."""
    crowded = {
        name.start
        for pair in pairwise(names)
        if [token.text for token in sentence.tokens[pair[0].end : pair[1].start]] in ([], ["&"])
        for name in pair
        if commonness(name.term.words.lower()) >= ORDINARY
        and _fits(name)
        and not _fits(name)[0].is_whole
    }
    return [name for name in names if name.start not in crowded]


def _mentions(names: list[Segment], sentence: Sentence, default_table: str) -> Iterator[Mention]:
    segments = sentence.in_context(sentence.known_around(names), firm=False)
    taken_up_to = 0
    for name in names:
        if name.start < taken_up_to:
            continue
        fits = _fits(name)
        described = description_of(name, fits, segments, sentence)
        taken_up_to = described.end if described else name.end
        yield Mention(
            text=name.term.words,
            table=fits[0].match.entity.table if fits else default_table,
            description=described.term.words if described else "",
            tokens=(name.start, taken_up_to),
        )
