"""The client for asyncio. Each look at a store runs on a thread; the waits between hold none."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Container, Coroutine, Sequence
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from sqlchord.client import Client, logger
from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer, Budget, Key, RouteChoice
from sqlchord.tasks.intake import Records
from sqlchord.tasks.waiting import Wait

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _threaded(
    method: Callable[Concatenate[Client, Arguments], Result],
) -> Callable[Concatenate["AsyncClient", Arguments], Coroutine[Any, Any, Result]]:
    @wraps(method)
    async def call(
        self: "AsyncClient", /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        return await asyncio.to_thread(method, self.sync, *args, **kwargs)

    return call


class AsyncClient:
    """`Client`, with the same arguments and methods. A question outlives a cancelled await."""

    def __init__(
        self,
        dataset: str | Path | None = None,
        *,
        database_url: str | None = None,
        broker_url: str | None = None,
        audit_url: str | None = None,
        home: str | Path | None = None,
        settings: str | Path | Settings | None = None,
        on_warning: Callable[[str], None] = logger.warning,
    ) -> None:
        self.sync = Client(
            dataset,
            database_url=database_url,
            broker_url=broker_url,
            audit_url=audit_url,
            home=home,
            settings=settings,
            on_warning=on_warning,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def ask(
        self,
        question: str,
        *,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        pins: Sequence[Key] = (),
        follow_up: str | None = None,
        trace: bool = False,
        timeout: float | None = None,
    ) -> Answer:
        terms = (question, as_of, role, route, pins, follow_up, trace, timeout)
        return await _one(asyncio.to_thread(self.sync._asking, *terms))

    async def result(
        self, question_id: str, *, timeout: float | None = None, trace: bool = False
    ) -> Answer:
        return await _one(asyncio.to_thread(self.sync._awaiting, question_id, timeout, trace))

    async def batch(
        self,
        questions: Records,
        *,
        as_of: date | None = None,
        role: str | None = None,
        route: RouteChoice = "auto",
        budget: Budget | None = None,
        trace: bool = False,
    ) -> AsyncIterator[Answer]:
        terms = (questions, as_of, role, route, budget, trace)
        wait = await asyncio.to_thread(self.sync._streaming, *terms)
        while answer := await _next(wait):
            yield answer

    async def watch(
        self, batch_id: str, *, trace: bool = False, skip: Container[int] = ()
    ) -> AsyncIterator[Answer]:
        wait = await asyncio.to_thread(self.sync._watching, batch_id, trace, skip)
        while answer := await _next(wait):
            yield answer

    submit = _threaded(Client.submit)
    submit_batch = _threaded(Client.submit_batch)
    progress = _threaded(Client.progress)
    page = _threaded(Client.page)
    resume = _threaded(Client.resume)
    cancel = _threaded(Client.cancel)
    retry = _threaded(Client.retry)
    failures = _threaded(Client.failures)
    show = _threaded(Client.show)
    rate = _threaded(Client.rate)
    close = _threaded(Client.close)


async def _next(wait: Wait) -> Answer | None:
    while isinstance(event := await asyncio.to_thread(next, wait, None), float):
        await asyncio.sleep(event)
    return event


async def _one(starting: Awaitable[Wait]) -> Answer:
    answer = await _next(await starting)
    assert answer, "a wait for one question ends with its answer, or raises"
    return answer
