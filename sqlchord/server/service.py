"""What a server process holds, and how a route gets it and its caller."""

from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException

from sqlchord.async_client import AsyncClient
from sqlchord.configs.settings import Settings
from sqlchord.core.audit.activity import count_waiting
from sqlchord.core.datasets import find_dataset, named_datasets, open_pack
from sqlchord.core.errors import SettingsError
from sqlchord.core.submissions import Terms
from sqlchord.server.callers import Caller, Callers
from sqlchord.server.errors import RETRY_AFTER
from sqlchord.server.metrics import Metrics


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.callers = Callers(settings)
        datasets = named_datasets(settings)
        # `database_url` is the chosen dataset's alone, and is now under that one's name.
        shared: dict[str, Any] = {"datasets": datasets, "database_url": None}
        self.clients = {
            name: AsyncClient(name, settings=settings.model_copy(update=shared | {"dataset": name}))
            for name in datasets
        }
        # For what is common to all: the audit store and the queues.
        self.runtime = next(iter(self.clients.values())).sync.runtime
        self.metrics = Metrics(self.runtime)

    def close(self) -> None:
        for client in self.clients.values():
            client.sync.close()

    def resume_batches(self) -> None:
        """Embedded, the batches that an earlier server left have nobody else to run them."""
        for batch in self.runtime.batches.unfinished():
            is_orphan = batch.fleet.startswith("embedded") and not self.settings.broker_url
            if is_orphan and self.callers.anyone_owns(batch.owner, batch.dataset):
                self.clients[batch.dataset].sync.resume(batch.id)

    def terms_of(self, caller: Caller, sent: Terms) -> tuple[AsyncClient, str | None]:
        """The one way from a request's dataset and role to a client and the role that binds."""
        name, role = caller.dataset_for(sent), caller.role_for(sent)
        if role and caller.key is None:
            policy = open_pack(find_dataset(self.settings, name)).policy
            try:
                policy.role(role)
            except SettingsError as error:
                raise HTTPException(422, str(error)) from None
        return self.clients[name], role

    def require_room(self, size: int, *, in_batch: bool) -> None:
        """Batches have a limit of their own, so that they never shut out a single question."""
        limit = self.settings.max_waiting_in_batches if in_batch else self.settings.max_waiting
        if size > limit:
            raise HTTPException(422, f"A batch holds at most {limit:,} questions here. Split it.")
        fleets = {client.sync.runtime.fleet for client in self.clients.values()}
        waiting = count_waiting(self.runtime.store.database, in_batch=in_batch, fleets=fleets)
        if waiting + size > limit:
            detail = "The queue is full, and nothing was accepted. Send it again later."
            raise HTTPException(429, detail, RETRY_AFTER)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
_bearer = HTTPBearer(auto_error=False, scheme_name="ApiKey")


async def _caller(
    request: Request,
    service: TheService,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Caller:
    caller = service.callers.identify(bearer.credentials if bearer else None)
    request.scope["log_fields"]["key"] = caller.key
    return caller


TheCaller = Annotated[Caller, Depends(_caller)]
