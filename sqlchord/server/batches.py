"""The routes of batches."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.exceptions import HTTPException

from sqlchord.core.answers import Budget
from sqlchord.core.audit.records import Batch
from sqlchord.core.errors import ConflictError
from sqlchord.server.service import TheCaller, TheService
from sqlchord.server.shapes import (
    MAX_BATCH_QUESTIONS,
    MAX_PAGE_ANSWERS,
    AnswerPage,
    BatchProgress,
    BatchSubmission,
    IdempotencyKey,
    is_id,
    problems,
)

router = APIRouter(prefix="/v1/batches", tags=["Batches"], responses=problems(401, 422, 503))


def _own_batch(batch_id: str, request: Request, service: TheService, caller: TheCaller) -> Batch:
    """The one way from an id to a batch. Another's is as one that does not exist."""
    batch = service.runtime.batches.get(batch_id) if is_id(batch_id) else None
    if batch is None or not caller.owns(batch.owner, batch.dataset):
        raise HTTPException(404, "You have no batch with this id. Check the id and the key.")
    request.scope["log_fields"]["batch_id"] = batch_id
    return batch


OwnBatch = Annotated[Batch, Depends(_own_batch)]


@router.post("", status_code=202, responses=problems(403, 409, 413, 429))
def submit(
    sent: BatchSubmission,
    request: Request,
    response: Response,
    service: TheService,
    caller: TheCaller,
    idempotency_key: IdempotencyKey = None,
) -> BatchProgress:
    """Submit many questions. All are accepted, or none is."""
    client, role = service.terms_of(caller, sent)
    batch_id = caller.id_for("batch", idempotency_key)
    budget = sent.budget and Budget(**dict(sent.budget))
    if not (earlier := service.runtime.batches.header(batch_id)):
        service.require_room(len(sent.questions), in_batch=True)
    elif earlier.budget != budget:
        raise ConflictError("The batch was given another budget.")
    batch = client.sync.submit_batch(
        [question.request() for question in sent.questions],
        id=batch_id,
        owner=caller.owner,
        as_of=sent.as_of,
        role=role,
        route=sent.route,
        budget=budget,
    )
    request.scope["log_fields"]["batch_id"] = batch_id
    response.headers["Location"] = f"{router.prefix}/{batch_id}"
    return BatchProgress.of(batch)


@router.get("/{batch_id}", responses=problems(404))
def progress(batch: OwnBatch) -> BatchProgress:
    """How far the batch has come. It is done when `unfinished` is 0."""
    return BatchProgress.of(batch)


@router.get("/{batch_id}/answers", response_model=AnswerPage, responses=problems(404))
def answers(
    batch: OwnBatch,
    service: TheService,
    after: Annotated[int, Query(ge=0, le=MAX_BATCH_QUESTIONS)] = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE_ANSWERS)] = 100,
) -> Response:
    """Answers in the order asked. A page stops at the first unfinished question."""
    found = service.clients[batch.dataset].sync.page(batch.id, after=after, limit=limit)
    page = AnswerPage(answers=found.answers, next=found.next)
    body = page.model_dump_json(exclude={"answers": {"__all__": {"trace"}}})
    return Response(body, media_type="application/json")


@router.post("/{batch_id}/cancel", responses=problems(404))
def cancel(batch: OwnBatch, service: TheService) -> BatchProgress:
    """End its unfinished questions as `failed`. The answers so far stay."""
    client = service.clients[batch.dataset].sync
    client.cancel(batch.id)
    return BatchProgress.of(client.progress(batch.id))
