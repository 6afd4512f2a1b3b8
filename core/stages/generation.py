"""Generation: SQL from the bank, the planner or the model, or the reason why there is none."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from sqlglot import exp

from sqlchord.core.answers import Reading, Status
from sqlchord.core.artifacts import (
    Execution,
    Generation,
    GroundedRow,
    Grounding,
    Link,
    Linked,
    ModelCall,
    Verdict,
)
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import ModelError, QueryError, RefusalError
from sqlchord.core.grounding.funnel import read_funnels
from sqlchord.core.grounding.typed_keys import row_with_key, typed_in
from sqlchord.core.guard.parse import parse_query
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.models.write_sql import SqlReply, write_sql
from sqlchord.core.planner.route import plan_question
from sqlchord.core.stages.ablation import marked
from sqlchord.core.stages.key_use import finds_data, key_literals, uses_row, with_key
from sqlchord.core.stages.namesakes import MAX_TRIALS, choose_namesake
from sqlchord.core.verdicts import NO_WRITING, ask_which, not_held

Attempt = tuple[Generation, Execution]


def generate(
    linked: Linked, dataset: Dataset, model: ChatModel | None, failed: Sequence[Attempt] = ()
) -> Generation:
    if model is not None:
        return marked(_by_model(linked, dataset, model, failed), model.settings)
    if linked.question.route == "model":
        message = "The model route was asked for, but no model is set. Set SQLCHORD_MODEL."
        return _ending(Status.NEEDS_MODEL, message)
    if example := linked.retrieval.verified:
        meaning = " ".join(f"A verified question of the pack. {example.reasoning}".split())
        reading = Reading(kind="verified", words=example.question, meaning=meaning)
        return Generation(route="verified", sql=example.sql, readings=[reading])
    return plan_question(linked, dataset)


def _by_model(
    linked: Linked, dataset: Dataset, model: ChatModel, failed: Sequence[Attempt]
) -> Generation:
    if failure := linked.lookup.failure or linked.schema_links.failure:
        return _ending(Status.FAILED, failure)
    is_baseline = model.settings.baseline is not None
    if (absent := linked.entities.absent) and not is_baseline:
        return Generation(route="model", verdict=not_held(absent, dataset))

    calls: list[ModelCall] = []
    mistakes = [(attempt[0].sql or "", _fault(attempt, linked, dataset)) for attempt in failed]
    try:
        reply = write_sql(linked, mistakes, dataset, model, calls)
    except ModelError as error:
        generation = _ending(Status.FAILED, str(error)).model_copy(update={"failure": str(error)})
    else:
        generation = (_as_written if is_baseline else _from_reply)(reply, linked, dataset)
    readings = [*generation.readings, *_reuse_readings(calls)]
    return generation.model_copy(update={"calls": calls, "readings": readings})


def _reuse_readings(calls: Iterable[ModelCall]) -> Iterator[Reading]:
    for call in calls:
        if call.reused_from:
            meaning = f"the SQL written for question {call.reused_from}, proved and run again now"
            yield Reading(kind="reused", meaning=meaning)


def _ending(status: Status, message: str) -> Generation:
    return Generation(route="model", verdict=Verdict(status=status, message=message))


def _as_written(reply: SqlReply, linked: Linked, dataset: Dataset) -> Generation:
    """A baseline has the last word: no namesake is tried, and no row is vouched for."""
    if reply.outcome != "query" or reply.sql is None:
        return Generation(route="model", verdict=_verdict(reply, linked.entities.links, dataset))
    readings = list(_readings(reply, (), (), linked))
    return Generation(
        route="model", sql=reply.sql, readings=readings, empty_cause=reply.if_empty or None
    )


def _from_reply(reply: SqlReply, linked: Linked, dataset: Dataset) -> Generation:
    links = linked.entities.links
    if reply.outcome != "query" or reply.sql is None:
        return Generation(route="model", verdict=_verdict(reply, links, dataset))
    try:
        written = query = parse_query(reply.sql, dataset.warehouse.dialect)
    except RefusalError:
        # Execution refuses it in turn, and decides whether it may be mended.
        return Generation(route="model", sql=reply.sql)

    settled = []
    for link in links:
        if link.namesakes:
            try:
                chosen = choose_namesake(query, link, reply.singled_out, linked, dataset)
            except (QueryError, RefusalError) as error:
                verdict = ask_which(link.namesakes)
                return Generation(route="model", sql=reply.sql, verdict=verdict, fault=str(error))
            if chosen is None:
                return Generation(route="model", verdict=ask_which(link.namesakes))
            query, link = chosen
        settled.append(link)

    lookup = linked.lookup
    picked = [GroundedRow(table=row.table, id=row.id, label=row.label) for row in lookup.picked]
    named = [GroundedRow(table=row.table, id=row.id, label=row.label) for row in lookup.spans.rows]
    typed = _typed_rows(query, linked.question.text, settled, dataset)
    rows = list(dict.fromkeys([*picked, *named, *_other_rows(reply, dataset), *typed]))
    used = [row for row in rows if uses_row(query, row, dataset)]
    return Generation(
        route="model",
        sql=reply.sql if query is written else query.sql(dataset.warehouse.dialect),
        grounding=Grounding(
            # Not every row that a word happens to name: the proof expects one of these in use.
            rows=list(dict.fromkeys([*picked, *used])),
            entities=[GroundedRow(table=e.table, id=e.id, label=e.label) for e in settled],
            numbers=[number.value for number in lookup.spans.numbers],
        ),
        readings=list(_readings(reply, settled, used, linked)),
        empty_cause=reply.if_empty or None,
        unused=[row for row in picked if row not in used],
    )


def _verdict(reply: SqlReply, links: list[Link], dataset: Dataset) -> Verdict:
    if reply.outcome == "write":
        return NO_WRITING
    if reply.outcome == "ambiguous":
        if ambiguous := [link for link in links if link.namesakes]:
            return ask_which(
                [choice for link in ambiguous for choice in link.namesakes], reply.message
            )
        message = reply.message or "The question can be read in several ways. Be more specific."
        return Verdict(status=Status.NEEDS_CLARIFICATION, message=message)
    message = reply.message or "The warehouse does not hold what the question asks for."
    if dataset.role:
        # The model saw only the role's view, so it cannot tell what is denied from what is absent.
        message += f" This was judged on what the role {dataset.role} may see."
    return Verdict(status=Status.UNANSWERABLE, message=message)


def _other_rows(reply: SqlReply, dataset: Dataset) -> Iterator[GroundedRow]:
    funnels = {name.lower(): funnel for name, funnel in dataset.derived(read_funnels).items()}
    for other in reply.other_rows:
        funnel = funnels.get(other.table.lower())
        if funnel and (at := funnel.place_of(other.id)) is not None:
            row = funnel.rows[at]
            yield GroundedRow(table=row.table, id=row.id, label=row.label)


def _typed_rows(
    query: exp.Query, text: str, links: list[Link], dataset: Dataset
) -> Iterator[GroundedRow]:
    """A key that the asker typed needs no lookup, if the warehouse holds it."""
    references = dataset.pack.references
    linked = {(link.table, link.id) for link in links}
    for key, table in product(typed_in(text, query), references.references | references.entities):
        is_new = (table, key) not in linked and key_literals(query, table, key, dataset)
        if is_new and (row := row_with_key(table, key, dataset)):
            yield row


def _readings(
    reply: SqlReply, links: Iterable[Link], used: Iterable[GroundedRow], linked: Linked
) -> Iterator[Reading]:
    for link in links:
        yield Reading(kind=link.table, words=link.mention, meaning=f"{link.label} ({link.how})")
    words = {(row.table, row.id): row.words for row in linked.lookup.spans.rows}
    for row in used:
        yield Reading(kind=row.table, words=words.get((row.table, row.id), ""), meaning=row.label)
    for said in reply.readings:
        if said.meaning:
            yield Reading(kind="assumption", words=said.words or "", meaning=said.meaning)


def _fault(attempt: Attempt, linked: Linked, dataset: Dataset) -> str:
    """What went wrong, and after an empty result, which of the unused rows would give data."""
    generation, execution = attempt
    hints = []
    if execution.sql and generation.sql:
        query = parse_query(generation.sql, dataset.warehouse.dialect)
        for old, new in _swaps(query, generation, dataset)[:MAX_TRIALS]:
            trial = with_key(query, old.table, old.id, new.id, dataset)
            with suppress(QueryError, RefusalError):
                if finds_data(trial, linked.question, dataset):
                    hints.append(
                        f"It finds data with {new.id} in place of {old.id}; make that change only "
                        "if that row is what the question means."
                    )
    return " ".join([execution.fault or "", *hints])


def _swaps(
    query: exp.Query, generation: Generation, dataset: Dataset
) -> list[tuple[GroundedRow, GroundedRow]]:
    used = [row for row in generation.grounding.rows if uses_row(query, row, dataset)]
    return [(old, new) for new in generation.unused for old in used if old.table == new.table]
