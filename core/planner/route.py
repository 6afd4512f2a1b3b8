"""The planner's front door: SQL for a question, or a verdict that says why there is none."""

from collections.abc import Iterator, Sequence
from datetime import date

from sqlchord.core.answers import Question, Reading, Status
from sqlchord.core.artifacts import Generation, GroundedRow, Grounding, Link, Linked, Probe, Verdict
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.insight.planned import planned_outline
from sqlchord.core.language.cut import read_segments
from sqlchord.core.language.english import Sense
from sqlchord.core.language.segments import Segment, Sentence, has_sense
from sqlchord.core.language.spans import Mention
from sqlchord.core.language.terms import Denied, Unknown
from sqlchord.core.language.tokens import tokenize
from sqlchord.core.planner.binding import Binding, bind
from sqlchord.core.planner.compiler.query import compile_plan, compile_sample
from sqlchord.core.planner.coverage import cut_short, left_out, stale, uncovered
from sqlchord.core.planner.evidence import causes, must_have_rows
from sqlchord.core.planner.omissions import (
    omissions,
    require_whole_totals,
    unconverted,
    with_losses,
)
from sqlchord.core.planner.plan import Identity
from sqlchord.core.planner.reading import read_plans
from sqlchord.core.planner.relational.examples import near_questions
from sqlchord.core.planner.relational.generation import plain_generation
from sqlchord.core.planner.relational.reading import is_plain, read_plain
from sqlchord.core.planner.suggestions import suggest
from sqlchord.core.planner.unread import UnreadError
from sqlchord.core.planner.wording import Wording, link_reading
from sqlchord.core.verdicts import NO_WRITING, holder, not_held

MAX_WORDS = 120
_NO_SEMANTICS = (
    "The planner needs the pack's semantics.yaml, and this one has no subjects. "
    "Write them, or set SQLCHORD_MODEL."
)
_UNDEFINED = "The warehouse lacks a value that this needs, or holds one for which it is undefined."


def plan_question(linked: Linked, dataset: Dataset) -> Generation:
    question, mentions = linked.question, linked.lookup.spans.mentions
    if not dataset.pack.semantics.subjects:
        return _ending(Status.NEEDS_MODEL, _NO_SEMANTICS)
    if len(tokenize(question.text)) > MAX_WORDS:
        return _ending(
            Status.NEEDS_MODEL, _declining([], f"It has over {MAX_WORDS} words and signs.")
        )
    segments = read_segments(Sentence(question, dataset), mentions)
    if refusal := _refusal(segments, dataset):
        return _ending(Status.REFUSED, refusal)
    if is_plain(segments, dataset.pack):
        return _plain(question, mentions, dataset)
    links = _links(linked)
    absent = [each for each in mentions if all(link.mention != each.text for link in links)]
    try:
        # Read first: an unknown word is an absent name only if the rest makes sense around it.
        plans = read_plans(segments, dataset.pack, question.as_of)
        if absent:
            return Generation(route="planner", verdict=not_held(absent, dataset))
        binding = bind(plans, links, dataset)
        if isinstance(binding, Verdict):
            return Generation(route="planner", verdict=binding)
        return _generation(with_losses(binding, dataset), question.as_of, segments, dataset)
    except UnknownLabelError as error:
        return _ending(Status.UNANSWERABLE, str(error))
    except UnreadError as error:
        # Words that nobody knows are the likelier cause, even where others were left over.
        unknown = [each.term.words for each in segments if isinstance(each.term, Unknown)]
        unknown += [mention.text for mention in absent]
        unread = unknown or error.words
        message = _declining(unread, "" if unknown else error.reason)
        suggestions = suggest(question, segments, unread, links, dataset)
        return _ending(Status.NEEDS_MODEL, message, suggestions, unread)


def _plain(question: Question, mentions: Sequence[Mention], dataset: Dataset) -> Generation:
    try:
        return plain_generation(read_plain(question, dataset, mentions), dataset, question.id)
    except UnknownLabelError as error:
        return _ending(Status.UNANSWERABLE, str(error))
    except UnreadError as error:
        message = _declining(error.words, error.reason)
        suggestions = near_questions(question, dataset)
        return _ending(Status.NEEDS_MODEL, message, suggestions, error.words)


def probes_of(linked: Linked, dataset: Dataset) -> Iterator[Probe]:
    """What to try, in order, when the planner's query finds nothing.

    Few queries do, and probes cost more to compile than the query. So the plan is made again here.
    """
    question = linked.question
    segments = read_segments(Sentence(question, dataset), linked.lookup.spans.mentions)
    if is_plain(segments, dataset.pack):
        return
    binding = bind(read_plans(segments, dataset.pack, question.as_of), _links(linked), dataset)
    if isinstance(binding, Verdict):
        raise QueryError("The warehouse changed while this was being answered. Ask again.")
    for check, cause in causes(binding.plan, dataset.pack, binding.labels, holder(dataset)):
        try:
            query = compile_sample(check, binding.statement(dataset))
        except UnreadError:
            # A probe can need a key that the question's own query did not.
            continue
        yield Probe(sql=dataset.warehouse.render(query), cause=cause)


def _links(linked: Linked) -> list[Link]:
    """In the order of the question's mentions."""
    by_words = {link.mention: link for link in linked.entities.links}
    return [by_words[each.text] for each in linked.lookup.spans.mentions if each.text in by_words]


def _refusal(segments: Sequence[Segment], dataset: Dataset) -> str | None:
    telling = (each for each in segments if not has_sense(each, Sense.FILLER, Sense.ARTICLE))
    if has_sense(next(telling, None), Sense.WRITE):
        return NO_WRITING.message
    for term in (segment.term for segment in segments):
        if isinstance(term, Denied):
            reason = (
                f'"{term.words}" needs {term.table}, which the role {dataset.role} may not read.'
            )
            return str(RefusalError("deny_tables", reason))
    return None


def _ending(
    status: Status, message: str, suggestions: Sequence[str] = (), unread: Sequence[str] = ()
) -> Generation:
    verdict = Verdict(
        status=status, message=message, suggestions=list(suggestions), unread=list(unread)
    )
    return Generation(route="planner", verdict=verdict)


def _declining(unread: Sequence[str], reason: str) -> str:
    words = ", ".join(f'"{words}"' for words in dict.fromkeys(unread))
    cause = f"The planner could not {f'place {words}' if words else 'read the question'}."
    remedy = "Reword it, or set SQLCHORD_MODEL for a model to try."
    return " ".join(filter(None, [cause, reason, remedy]))


def _generation(
    binding: Binding, today: date, segments: Sequence[Segment], dataset: Dataset
) -> Generation:
    plan = binding.plan
    if gap := next(uncovered(binding, dataset), None):
        return _ending(Status.UNANSWERABLE, gap)
    readings = [
        *map(link_reading, binding.links),
        *Wording(dataset.pack, binding.labels).readings(plan),
    ]
    readings += [
        Reading(kind="spelling", words=s.term.words, meaning=s.respelt)
        for s in segments
        if s.respelt
    ]
    if missing := " or ".join(left_out(binding, dataset)):
        if Identity() not in plan.outputs:
            message = f"The warehouse lacks the figure for {missing}, so a total would mislead."
            return _ending(Status.UNANSWERABLE, message)
        readings.append(Reading(kind="left out", meaning=f"There is no such figure for {missing}."))
    else:
        require_whole_totals(binding, dataset)
    if lack := unconverted(binding, dataset):
        return _ending(Status.UNANSWERABLE, lack)
    readings += [Reading(kind="left out", meaning=each) for each in omissions(binding, dataset)]
    gaps = [*cut_short(binding, today, dataset), *stale(binding, today, dataset)]
    readings += [Reading(kind="coverage", meaning=gap) for gap in gaps]
    statement = binding.statement(dataset)
    sql = dataset.warehouse.render(compile_plan(plan, statement))
    entities = [
        GroundedRow(table=link.table, id=link.id, label=link.label) for link in binding.links
    ]
    return Generation(
        route="planner",
        sql=sql,
        grounding=Grounding(rows=list(statement.rows.values()), entities=entities),
        outline=planned_outline(plan, statement.titles, dataset),
        readings=readings,
        empty_cause=_UNDEFINED if must_have_rows(plan, dataset.pack) else None,
    )
