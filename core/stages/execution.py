"""Execution: proof, guard, the read-only run, and what can be said of the result."""

from sqlglot import exp

from sqlchord.core.answers import Question, Reading, Status
from sqlchord.core.artifacts import Claim, Execution, Generation, Linked, Probe, Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.guard.parse import parse_query
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.insight.describe import describe
from sqlchord.core.planner.route import probes_of
from sqlchord.core.proof.prove import prove, read_sql
from sqlchord.core.proof.unmatched import Unmatched, unmatched_texts
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.stages.results import holds_no_value, holds_nothing
from sqlchord.core.warehouse.rows import Rows

# No other wording of the query would be allowed, so these are never sent back for mending.
_FINAL_RULES = frozenset({"read_only", "deny_tables", "deny_columns"})
# These are slips in the SQL, not matters of policy.
_SLIP_RULES = frozenset({"syntax", "one_query", "unknown_table", "unknown_column"})


def execute(linked: Linked, generation: Generation, dataset: Dataset) -> Execution:
    if generation.sql is None or generation.verdict:
        return Execution(verdict=generation.verdict, fault=generation.fault)
    question = linked.question
    claims: list[Claim] = []
    probes: list[Probe] = []
    try:
        query = complete_query(generation.sql, question, dataset)
        # Before the proof, which would have a denied query mended rather than refused.
        if dataset.role:
            dataset.require_permitted(query)
        reading = read_sql(query, dataset)
        # A verified query was written by the pack's owner: nothing in it was generated.
        if generation.route != "verified" and "proof" not in generation.left_out:
            claims = prove(query, generation.grounding, dataset, reading)
        if disproved := [claim.detail for claim in claims if claim.result == "disproved"]:
            return _unproven(generation, claims, " ".join(disproved))
        result = run_guarded(query, dataset, tag=question.id)
        cause = _why_empty(result, linked, generation, dataset, probes)
    except RefusalError as refusal:
        status = Status.FAILED if refusal.rule in _SLIP_RULES else Status.REFUSED
        fault = None if refusal.rule in _FINAL_RULES else str(refusal)
        verdict = Verdict(status=status, message=str(refusal))
        return Execution(claims=claims, verdict=verdict, fault=fault)
    except QueryError as error:
        verdict = Verdict(status=Status.FAILED, message=str(error))
        return Execution(claims=claims, verdict=verdict, fault=str(error))

    is_doubtful = generation.route == "model" and claims and holds_nothing(result.rows)
    unmatched = [*unmatched_texts(reading, dataset, question.id)] if reading and is_doubtful else []
    told = describe(result, query, reading, dataset, generation.grounding, generation.outline)
    unknown = (claim.detail for claim in claims if claim.result == "unknown" and claim.detail)
    return told.model_copy(
        update={
            "claims": claims,
            "probes": probes,
            "readings": [
                *told.readings,
                *(Reading(kind="unproved", meaning=detail) for detail in unknown),
                *(Reading(kind="warning", meaning=str(text)) for text in unmatched),
            ],
            "summary": None if cause else told.summary,
            "verdict": Verdict(status=Status.UNANSWERABLE, message=cause) if cause else None,
            "fault": _doubts(generation, unmatched) if holds_nothing(result.rows) else None,
        }
    )


def complete_query(sql: str, question: Question, dataset: Dataset) -> exp.Query:
    """Generated SQL as a tree, with the pack's CTEs that it uses."""
    query = parse_query(sql, dataset.warehouse.dialect)
    return expand_ctes(query, dataset, question.as_of, copy=False)


def _unproven(generation: Generation, claims: list[Claim], fault: str) -> Execution:
    if generation.route == "planner":
        status, remedy = Status.NEEDS_MODEL, "Reword the question, or set SQLCHORD_MODEL."
    else:
        status, remedy = Status.FAILED, "Reword the question, or raise SQLCHORD_REFLECTIONS."
    message = f"The query failed its proof, so it did not run. {fault} {remedy}"
    return Execution(claims=claims, verdict=Verdict(status=status, message=message), fault=fault)


def _why_empty(
    result: Rows, linked: Linked, generation: Generation, dataset: Dataset, tried: list[Probe]
) -> str | None:
    if not holds_nothing(result.rows):
        return None
    for probe in probes_of(linked, dataset) if generation.route == "planner" else ():
        tried.append(probe)
        query = complete_query(probe.sql, linked.question, dataset)
        if not run_guarded(query, dataset, tag=linked.question.id).rows:
            return probe.cause
    return generation.empty_cause if holds_no_value(result.rows) else None


def _doubts(generation: Generation, unmatched: list[Unmatched]) -> str | None:
    """Why finding nothing may be the query's fault."""
    rows = "; ".join(f"{row.table} {row.id} ({row.label})" for row in generation.unused)
    unused = [f"It does not use these chosen rows: {rows}."] if rows else []
    doubts = [*unused, *(str(text) for text in unmatched if text.near_miss)]
    return " ".join(["The query found nothing.", *doubts]) if doubts else None
