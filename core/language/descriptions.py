"""What a question says of a name, to tell which of its bearers is meant."""

from collections.abc import Sequence
from dataclasses import replace

from sqlchord.core.grounding.linking import Fit, best_described
from sqlchord.core.language.english import Sense
from sqlchord.core.language.segments import Segment, Sentence, beside, has_sense
from sqlchord.core.language.terms import Action, Measured, Noun, Rows, Term, Topic, When

_LONGEST_DESCRIPTION = 10
# After a name, these could change the question, so they cannot pass as its description.
_NOT_DESCRIPTIVE = (When, Action, Noun)
_PARTS = frozenset("arm branch division part segment subsidiary unit".split())


def description_of(
    name: Segment, fits: Sequence[Fit], segments: list[Segment], sentence: Sentence
) -> Segment | None:
    return _aside(name, segments, sentence) or _place(name, fits, segments)


def _aside(name: Segment, segments: list[Segment], sentence: Sentence) -> Segment | None:
    """What follows a name to say which one it is: ", the lawn mower maker"."""
    words = [token.word for token in sentence.tokens[name.end :]]
    if words[:1] not in ([","], ["("]) or words[1:2] not in (["the"], ["a"], ["an"]):
        return None
    length = next((at for at, word in enumerate(words) if at and word in ",)?"), len(words))
    aside = sentence.segment(name.end + 1, name.end + length, [Term()])
    inside = [segment for segment in segments if aside.covers(segment)]
    head = next((s.term for s in inside if s.end == aside.end), None)
    is_a_question = isinstance(head, Measured | Topic) or any(
        isinstance(s.term, _NOT_DESCRIPTIVE)
        or has_sense(s, Sense.NOT)
        or s.term.words[0].isdecimal()
        for s in inside
    )
    if (
        is_a_question
        or not _PARTS.isdisjoint(words[:length])
        or not 1 < len(aside) <= _LONGEST_DESCRIPTION
    ):
        return None
    return replace(aside, end=min(aside.end + 1, len(sentence.tokens)))


def _place(name: Segment, fits: Sequence[Fit], segments: list[Segment]) -> Segment | None:
    """The place that tells namesakes apart, as in "Legacy Bank in Milwaukee"."""
    link = beside(name, segments)[1]
    place = beside(link, segments)[1] if link and has_sense(link, Sense.IN, Sense.OF) else None
    if not (place and isinstance(place.term, Rows)):
        return None
    label = place.term.rows[0].label
    namesakes = [fit for fit in fits if fit.is_whole]
    if len(namesakes) < 2 or namesakes[0].well_known or not best_described(namesakes, label):
        return None
    noun = beside(place, segments)[1]
    end = noun.end if noun and isinstance(noun.term, Topic) else place.end
    return Segment(link.start if link else place.start, end, (Term(words=label),))
