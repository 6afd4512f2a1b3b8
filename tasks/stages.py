"""The tasks. Each reads its inputs, calls its stage once, and sends what follows."""

from typing import Any

from sqlchord.core.answers import Answer
from sqlchord.core.artifacts import (
    Artifact,
    Entities,
    Execution,
    Generation,
    Linked,
    Lookup,
    Retrieval,
    SchemaLinks,
)
from sqlchord.core.audit.trace import unread_words
from sqlchord.core.datasets import demo_reading
from sqlchord.core.language.cut import cut_question
from sqlchord.core.language.spans import Spans
from sqlchord.core.models.settings import model_settings
from sqlchord.core.stages.entities import link_entities
from sqlchord.core.stages.execution import execute
from sqlchord.core.stages.generation import generate
from sqlchord.core.stages.lookup import look_up
from sqlchord.core.stages.outcome import Step, make_answer, next_step
from sqlchord.core.stages.retrieval import retrieve
from sqlchord.core.stages.schema import link_schema
from sqlchord.tasks.canvas import Canvas
from sqlchord.tasks.follow_ups import made_whole
from sqlchord.tasks.narration import narrated
from sqlchord.tasks.spending import model_for, remember
from sqlchord.tasks.work import Work


def start(work: Work) -> None:
    work.enrol()
    work = made_whole(work)
    work.once("spans", lambda: cut_question(work.question, work.dataset))
    skips_planner = work.question.route == "model" and _has_model()
    _canvas(work, pass_number=2 if skips_planner else 1).ground()


def lookup(work: Work) -> None:
    spans = work.read("spans", Spans)
    model = model_for(work, "lookup")
    work.once("lookup", lambda: look_up(work.question, spans, work.dataset, model))


def retrieval(work: Work) -> None:
    spans = work.read("spans", Spans)
    work.once("retrieval", lambda: retrieve(work.question, spans, work.dataset))


def link(work: Work) -> None:
    _canvas(work).link()


def entities(work: Work) -> None:
    looked_up = work.read("lookup", Lookup)
    work.once("entities", lambda: link_entities(work.question, looked_up, work.dataset))


def schema(work: Work) -> None:
    inputs = work.read("lookup", Lookup), work.read("retrieval", Retrieval)
    model = model_for(work, "schema")
    work.once("schema", lambda: link_schema(work.question, *inputs, work.dataset, model))


def generation(work: Work) -> None:
    failed = [_attempt(work, earlier) for earlier in range(1, work.job.attempt)]
    linked = _linked(work)
    model = model_for(work, "generation", linked)
    work.once("generation", lambda: generate(linked, work.dataset, model, failed))
    _canvas(work).execute()


def execution(work: Work) -> None:
    job = work.job
    generated = work.read("generation", Generation)
    linked = _linked(work)
    work.once("execution", lambda: execute(linked, generated, work.dataset))
    executed = work.read("execution", Execution)
    match next_step(
        work.question,
        generated,
        executed,
        with_model=job.pass_number == 2,
        attempt=job.attempt - 1,
        has_model=_has_model(),
    ):
        case Step.REFLECT:
            _canvas(work, attempt=job.attempt + 1).generate()
        case Step.SECOND_PASS:
            _canvas(work, pass_number=2, attempt=1).ground()
        case Step.ANSWER:
            answer = _answer(work, linked, generated, executed)
            work.runtime.finish(narrated(work, answer, generated, executed))


TASKS = (start, lookup, retrieval, link, entities, schema, generation, execution)


def _canvas(work: Work, **changes: Any) -> Canvas:
    return Canvas(work.runtime.app, work.job.model_copy(update=changes))


def _has_model() -> bool:
    return model_settings().model is not None


def _linked(work: Work) -> Linked:
    return Linked(
        question=work.question,
        lookup=work.read("lookup", Lookup),
        retrieval=work.read("retrieval", Retrieval),
        entities=work.read("entities", Entities),
        schema_links=work.read("schema", SchemaLinks),
    )


def _attempt(work: Work, number: int) -> tuple[Generation, Execution]:
    return work.read("generation", Generation, number), work.read("execution", Execution, number)


def _answer(work: Work, linked: Linked, generated: Generation, executed: Execution) -> Answer:
    job = work.job
    steps = (
        work.runtime.store.steps(job.question.id) if job.pass_number == 2 or job.follow_up else []
    )
    calls = [call for step in steps for call in Artifact.model_validate_json(step.artifact).calls]
    answer = make_answer(work.question, linked, generated, executed, calls)
    remember(work, linked, calls, answer)
    notes = demo_reading(work.runtime.settings, work.question.dataset)
    changes = {"readings": answer.readings + notes, "unread": unread_words(steps) or answer.unread}
    return job.as_asked(answer.model_copy(update=changes))
