"""The planner's front door: SQL for a question, or a verdict that says why there is none."""

from collections.abc import Sequence

from sqlchord.core.answers import Reading, Status
from sqlchord.core.artifacts import Generation, GroundedRow, Grounding, Link, Linked, Probe, Verdict
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import RefusalError
from sqlchord.core.language.cut import read_segments
from sqlchord.core.language.english import Sense
from sqlchord.core.language.segments import Segment, Sentence, has_sense
from sqlchord.core.language.terms import Denied, Unknown
from sqlchord.core.planner.binding import Bound, bind, left_out, uncovered
from sqlchord.core.planner.compiler.query import compile_plan, compile_sample
from sqlchord.core.planner.evidence import causes
from sqlchord.core.planner.plan import (
    Aggregate,
    Compare,
    Figure,
    Identity,
    Named,
    OfKind,
    Sized,
    parts_of,
)
from sqlchord.core.planner.reading import read_plans
from sqlchord.core.planner.suggestions import suggest
from sqlchord.core.planner.unread import UnreadError
from sqlchord.core.planner.wording import Wording


def plan_question(linked: Linked, dataset: Dataset) -> Generation:
    question, mentions = linked.question, linked.lookup.spans.mentions
    segments = read_segments(Sentence(question, dataset), mentions)
    if _asks_to_write(segments):
        return _ending(
            Status.REFUSED,
            "This asks to change the warehouse, which is only ever read. Ask for rows.",
        )
    for denied in (segment.term for segment in segments if isinstance(segment.term, Denied)):
        reason = f'"{denied.words}" needs the table {denied.table}, which the role {dataset.role} may not read.'
        return _ending(Status.REFUSED, str(RefusalError("deny_tables", reason)))
    by_words = {link.mention: link for link in linked.entities.links}
    links = [by_words[mention.text] for mention in mentions if mention.text in by_words]
    absent = [mention for mention in mentions if mention.text not in by_words]
    try:
        plans = read_plans(segments, dataset.pack, question.as_of)
        if absent:
            names = " or ".join(f'{mention.table} named "{mention.text}"' for mention in absent)
            message = f"The warehouse holds no {names}. Check the spelling, or try its full or former name."
            return _ending(Status.UNANSWERABLE, _as_seen(message, dataset))
        bound = bind(plans, links, dataset)
        return (
            _generation(bound, dataset)
            if isinstance(bound, Bound)
            else Generation(route="planner", verdict=bound)
        )
    except UnknownLabelError as error:
        return _ending(Status.UNANSWERABLE, str(error))
    except UnreadError as error:
        unread = _unread_words(error, segments, [mention.text for mention in absent])
        suggestions = suggest(question, segments, unread, links, dataset)
        return _ending(
            Status.NEEDS_MODEL, _declining(unread, "" if absent else error.reason), suggestions
        )


def _asks_to_write(segments: Sequence[Segment]) -> bool:
    first = next(
        (segment for segment in segments if not has_sense(segment, Sense.FILLER, Sense.ARTICLE)),
        None,
    )
    return has_sense(first, Sense.WRITE)


def _as_seen(message: str, dataset: Dataset) -> str:
    """A role cannot tell what is absent from what is hidden, so neither may its messages."""
    if dataset.role and dataset.pack.policy.roles[dataset.role].row_filters:
        return message.replace("The warehouse holds", f"The role {dataset.role} sees")
    return message


def _ending(status: Status, message: str, suggestions: Sequence[str] = ()) -> Generation:
    verdict = Verdict(status=status, message=message, suggestions=list(suggestions))
    return Generation(route="planner", verdict=verdict)


def _unread_words(error: UnreadError, segments: Sequence[Segment], absent: list[str]) -> list[str]:
    """Words that nobody knows are the likelier cause, even where others were left over."""
    unknown = [
        s.term.words for s in segments if isinstance(s.term, Unknown) or s.term.words in absent
    ]
    return unknown or error.words


def _declining(unread: Sequence[str], reason: str) -> str:
    words = ", ".join(f'"{words}"' for words in unread)
    cause = (
        f"The planner could not place {words}."
        if words
        else "The planner could not read the question."
    )
    return " ".join(
        filter(None, [cause, reason, "Reword it, or set SQLCHORD_MODEL for a model to try."])
    )


def _generation(bound: Bound, dataset: Dataset) -> Generation:
    plan, render = bound.plan, dataset.warehouse.render
    if gap := next(uncovered(plan, dataset), None):
        return _ending(Status.UNANSWERABLE, gap)
    missing = " or ".join(left_out(bound, dataset))
    if missing and Identity() not in plan.outputs:
        return _ending(
            Status.UNANSWERABLE,
            f"The warehouse lacks the figure for {missing}, so a total would mislead.",
        )
    statement = bound.statement(dataset)
    sql = render(compile_plan(plan, statement))
    readings = [
        *map(_link_reading, bound.links),
        *Wording(dataset.pack, bound.labels).readings(plan),
    ]
    if missing:
        readings.append(Reading(kind="left out", meaning=f"There is no such figure for {missing}."))
    return Generation(
        route="planner",
        sql=sql,
        grounding=Grounding(
            rows=list(statement.rows.values()),
            entities=[
                GroundedRow(table=link.table, id=link.id, label=link.label) for link in bound.links
            ],
        ),
        readings=readings,
        probes=[
            Probe(
                sql=render(compile_sample(check, bound.statement(dataset))),
                cause=_as_seen(cause, dataset),
            )
            for check, cause in causes(plan, dataset.pack, bound.labels)
        ],
        empty_cause=_empty_cause(bound),
    )


def _link_reading(link: Link) -> Reading:
    return Reading(kind=link.table, words=link.mention, meaning=f"{link.label} (by {link.how})")


def _empty_cause(bound: Bound) -> str | None:
    """A screen may rightly find nothing. A named entity's figure that is missing is no answer."""
    plan = bound.plan
    is_look_up = (
        bound.links
        and all(isinstance(each, Named | OfKind | Sized) for each in plan.filters)
        and len(bound.links) == 1
    )
    is_screen = any(each.value != Aggregate("count") for each in parts_of(plan, Compare))
    if is_look_up or (next(parts_of(plan, Figure), None) and not is_screen):
        return (
            "The warehouse lacks a value that this needs, or holds one for which it is undefined."
        )
    return None
