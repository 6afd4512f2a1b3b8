"""Near questions that the planner can answer, for one that it cannot."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.grounding.linking import link_mention
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.language.cut import read_segments
from sqlchord.core.language.mentions import find_mentions
from sqlchord.core.language.segments import Segment, Sentence
from sqlchord.core.language.terms import Head, Measured, Noun, Rows, Term, When, Word
from sqlchord.core.language.tokens import plural
from sqlchord.core.packs.semantics import Semantics
from sqlchord.core.planner.binding import Binding, bind
from sqlchord.core.planner.compiler.query import compile_plan
from sqlchord.core.planner.reading import read_plans
from sqlchord.core.planner.unread import UnreadError

MAX_SUGGESTIONS = 3
_MOST_TRIED = 8


def suggest(
    question: Question,
    segments: Sequence[Segment],
    unread: Sequence[str],
    links: Sequence[Link],
    dataset: Dataset,
) -> list[str]:
    terms = [segment.term for segment in segments]
    wordings = [_without(terms, unread), *_from_parts(terms, links, dataset.pack.semantics)]
    distinct = dict.fromkeys(" ".join(wording.split()) for wording in wordings if wording.strip())
    tried = (question.model_copy(update={"text": text}) for text in islice(distinct, _MOST_TRIED))
    answerable = (
        near.text for near in tried if near.text != question.text and _answers(near, dataset)
    )
    return list(islice(answerable, MAX_SUGGESTIONS))


def _without(terms: Sequence[Term], unread: Sequence[str]) -> str:
    """The question without the words that were not read, nor the small words that led to them."""
    kept: list[Term] = []
    for term in terms:
        if term.words not in unread:
            kept.append(term)
            continue
        while kept and isinstance(kept[-1], Word):
            kept.pop()
    return " ".join(term.words for term in kept).replace(" 's", "'s") if unread else ""


def _from_parts(
    terms: Sequence[Term], links: Sequence[Link], semantics: Semantics
) -> Iterator[str]:
    """Plain questions about the same entity, measure, rows and period."""
    when = next((term.words for term in terms if isinstance(term, When)), "")
    rows = next((term.words for term in terms if isinstance(term, Rows)), "")

    name = next((link.mention for link in links if not link.namesakes), "")
    asked = [term.words for term in terms if isinstance(term, Measured)]
    named = [plural(term.kind.words[0]) for term in terms if isinstance(term, Noun) and term.kind]
    for event in semantics.events.values():
        for events in [*named, *(plural(kind.words[0]) for kind in event.kinds.values())]:
            yield f"{name} {events} {when}" if name else f"how many {rows} {events} {when}"
    for subject in semantics.subjects.values():
        heads = (term.words for term in terms if isinstance(term, Head) and term.plural)
        is_noun = any(
            isinstance(term, Rows) and term.plural and term.words == rows for term in terms
        )
        members = rows if is_noun else f"{rows} {next(heads, plural(subject.words[0]))}"
        usual = [subject.size, *list(subject.measures)[:2]]
        for measure in [*asked, *(subject.measures[each].title for each in usual if each)]:
            yield (f"{name} {measure} {when}" if name else f"top 10 {members} by {measure} {when}")


def _answers(question: Question, dataset: Dataset) -> bool:
    """Whether it is read, allowed to this role, and has rows."""
    sentence = Sentence(question, dataset)
    mentions = find_mentions(sentence, dataset)
    links = [
        link for mention in mentions if (link := link_mention(mention, dataset, question.pins))
    ]
    if len(links) < len(mentions):
        return False
    try:
        plans = read_plans(read_segments(sentence, mentions), dataset.pack, question.as_of)
        if not isinstance(binding := bind(plans, links, dataset), Binding):
            return False
        rows = run_guarded(
            compile_plan(binding.plan, binding.statement(dataset)), dataset, tag=question.id
        ).rows
    except (UnreadError, RefusalError, QueryError):
        return False
    return any(cell for row in rows[:1] for cell in row)
