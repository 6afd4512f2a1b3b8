"""The application, with the routes that say how it is."""

from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.exceptions import HTTPException

from sqlchord.core.audit.activity import count_waiting
from sqlchord.server import batches, questions
from sqlchord.server.errors import handle_errors
from sqlchord.server.middleware import Limits, Logged
from sqlchord.server.service import Service, TheCaller, TheService
from sqlchord.server.shapes import Access, problems

router = APIRouter(tags=["Server"])


def make_app(service: Service) -> FastAPI:
    app = FastAPIOffline(
        title="sqlchord",
        summary="Plain-language questions in, proven SQL and rows out.",
        version=version("sqlchord"),
        redoc_url=None,
        # Swagger would otherwise have its makers' site check the schema.
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.service = service
    for routes in (questions.router, batches.router, router):
        app.include_router(routes)
    handle_errors(app)
    app.add_middleware(Limits, local_only=not service.settings.api_keys)
    app.add_middleware(Logged)
    return app


@router.get("/", include_in_schema=False)
async def front() -> Response:
    return RedirectResponse("docs")


@router.get("/v1/datasets", responses=problems(401))
async def datasets(caller: TheCaller) -> Access:
    """What you may ask, and under which role."""
    return Access(datasets=list(caller.datasets), default=caller.default_dataset, role=caller.role)


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process is up. Needs no key."""
    return {"status": "up"}


@router.get("/readyz", responses=problems(503))
def readiness(service: TheService) -> dict[str, str]:
    """The audit store and the broker answer. Needs no key.

    Workers are not asked for: without them, questions wait and earlier answers can be read.
    """
    count_waiting(service.runtime.store.database, in_batch=False)
    service.runtime.results.unserved_stages()
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse, responses=problems(401, 403))
def metrics(service: TheService, caller: TheCaller) -> Response:
    """The whole fleet's metrics, for Prometheus."""
    if not caller.reads_metrics:
        raise HTTPException(403, "This key may not read metrics. Use one with metrics = true.")
    return Response(service.metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
