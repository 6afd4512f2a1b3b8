"""The routes of single questions."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from sqlchord.async_client import AsyncClient
from sqlchord.core.answers import Answer, Question
from sqlchord.core.errors import PendingError
from sqlchord.core.feedback.store import Feedback
from sqlchord.core.submissions import Submission
from sqlchord.server.callers import Caller
from sqlchord.server.service import Service, TheCaller, TheService
from sqlchord.server.shapes import IdempotencyKey, Pending, SentFeedback, Wait, is_id, problems

router = APIRouter(prefix="/v1/questions", tags=["Questions"], responses=problems(401, 422, 503))

PENDING: dict[int | str, dict[str, Any]] = {
    202: {"model": Pending, "description": "No answer yet. Poll the Location."}
}


def _owners_client(
    question_id: str, request: Request, service: TheService, caller: TheCaller
) -> AsyncClient:
    """The one way from a question's id to a client."""
    question = _own_question(question_id, service, caller)
    request.scope["log_fields"]["question_id"] = question_id
    return service.clients[question.dataset]


def _own_question(question_id: str, service: Service, caller: Caller) -> Question:
    """Another's is as one that does not exist."""
    job = service.runtime.store.job(question_id) if is_id(question_id) else None
    if job is None or not caller.owns(job.owner, job.question.dataset):
        raise HTTPException(404, "You have no question with this id. Check the id and the key.")
    return job.question


def _terms(sent: Submission, service: Service, caller: Caller) -> tuple[AsyncClient, str | None]:
    if sent.follow_up is None:
        return service.terms_of(caller, sent)
    earlier = _own_question(sent.follow_up, service, caller)
    carried = {"dataset": sent.dataset or earlier.dataset, "role": sent.role or earlier.role}
    client, role = service.terms_of(caller, sent.model_copy(update=carried))
    if role != earlier.role:
        raise HTTPException(422, "A follow-up has the earlier question's role. Leave role out.")
    return client, role


OwnersClient = Annotated[AsyncClient, Depends(_owners_client)]


@router.post("", response_model=Answer, responses=PENDING | problems(403, 404, 409, 413, 429))
async def ask(
    sent: Submission,
    request: Request,
    service: TheService,
    caller: TheCaller,
    wait: Wait = 0,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Submit a question. Every final status, `refused` and `failed` included, comes as a 200."""
    client, role = await run_in_threadpool(_terms, sent, service, caller)
    question_id = caller.id_for("question", idempotency_key)

    def submit() -> None:
        if not (idempotency_key and service.runtime.store.job(question_id)):
            service.require_room(1, in_batch=False)
        client.sync.submit(
            sent.question,
            id=question_id,
            ref=sent.id,
            owner=caller.owner,
            as_of=sent.as_of,
            role=role,
            route=sent.route,
            pins=sent.pins,
            follow_up=sent.follow_up,
        )

    await run_in_threadpool(submit)
    request.scope["log_fields"]["question_id"] = question_id
    return await _outcome(client, question_id, wait)


@router.get("/{question_id}", response_model=Answer, responses=PENDING | problems(404))
async def poll(question_id: str, client: OwnersClient, wait: Wait = 0) -> Response:
    """The answer, once there is one."""
    return await _outcome(client, question_id, wait)


@router.get("/{question_id}/trace", response_model=Answer, responses=PENDING | problems(404))
async def trace(
    question_id: str, client: OwnersClient, caller: TheCaller, wait: Wait = 0
) -> Response:
    """The answer, with what every stage produced under `trace`."""
    try:
        answer = await client.result(question_id, timeout=wait, trace=True)
    except PendingError:
        return _pending(question_id, "/trace")
    if caller.key and answer.trace:
        # It can be a traceback, which is the operator's to read.
        answer = answer.model_copy(update={"trace": answer.trace | {"last_error": None}})
    return _answered(answer, "/trace")


@router.post("/{question_id}/cancel", response_model=Answer, responses=problems(404))
async def cancel(question_id: str, client: OwnersClient) -> Response:
    """End the question as `failed`. One that has its answer keeps it."""
    await client.cancel(question_id)
    return await _outcome(client, question_id, 0)


@router.post("/{question_id}/feedback", responses=problems(404, 413))
async def rate(question_id: str, sent: SentFeedback, client: OwnersClient) -> Feedback:
    """Rate the answer, in place of any earlier rating. Corrected SQL is checked, and not run."""
    return await client.rate(question_id, sent.rating, sql=sent.sql, comment=sent.comment)


async def _outcome(client: AsyncClient, question_id: str, wait: float) -> Response:
    try:
        return _answered(await client.result(question_id, timeout=wait))
    except PendingError:
        return _pending(question_id)


def _answered(answer: Answer, view: str = "") -> Response:
    headers = {"Location": f"{router.prefix}/{answer.id}{view}"}
    return Response(answer.to_json(), 200, headers, "application/json")


def _pending(question_id: str, view: str = "") -> Response:
    headers = {"Location": f"{router.prefix}/{question_id}{view}", "Retry-After": "1"}
    return Response(Pending(id=question_id).model_dump_json(), 202, headers, "application/json")
