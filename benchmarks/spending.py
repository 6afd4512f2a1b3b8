"""How closely two worker processes on Redis hold to a limit a minute, and to a batch's budget.

    python -m benchmarks.spending

It waits out two real minutes. The model is scripted: a call takes 0.2 s, and the length
of its output is log-normal.
"""

import json
import os
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlchord import Client
from sqlchord.core.answers import Budget
from tests.pipeline.scripted import Request, Response, completion, serving
from tests.queue.fleet import Fleet
from tests.queue.shop import DEAREST_SQL, FOR_THE_MODEL, write_database, write_pack


class Model:
    def __init__(self) -> None:
        self.calls: list[tuple[float, int]] = []
        self._random = random.Random(1)

    def __call__(self, request: Request) -> Response:
        prompt, output = len(request.body) // 4, round(self._random.lognormvariate(6, 0.7))
        self.calls.append((time.monotonic(), prompt + output))
        time.sleep(0.2)
        reply = json.dumps({"tables": ["fruit"], "sql": DEAREST_SQL})
        return completion(reply, usage={"prompt_tokens": prompt, "completion_tokens": output})

    def minutes(self) -> list[list[int]]:
        """The tokens of each call, in the minute from each call."""
        return [[n for at, n in self.calls if 0 <= at - start < 60] for start, _ in self.calls]


@contextmanager
def fleet(**settings: str) -> Iterator[tuple[Client, Model]]:
    model = Model()
    with tempfile.TemporaryDirectory() as name, serving(model) as url:
        folder = Path(name)
        os.environ.update(
            SQLCHORD_HOME=name,
            SQLCHORD_DATASET=str(write_pack(folder / "shop")),
            SQLCHORD_DATABASE_URL=write_database(folder / "shop.sqlite"),
            SQLCHORD_EMBEDDER="lexical",
            SQLCHORD_CACHE_SECONDS="0",
            # Shorter than the wait for a limit, which must not count.
            SQLCHORD_DEADLINE_SECONDS="50",
        )
        with (
            Fleet(folder, SQLCHORD_MODEL="scripted", OPENAI_BASE_URL=url, **settings) as workers,
            Client(broker_url=workers.redis.url) as client,
        ):
            yield client, model


def limited(unit: str, limit: int, questions: int = 28) -> None:
    with fleet(**{f"SQLCHORD_{unit.upper()}_PER_MINUTE": str(limit)}) as (client, model):
        answers = list(client.batch([FOR_THE_MODEL] * questions, route="model"))
    most = max(map(len if unit == "requests" else sum, model.minutes()))
    answered = sum(answer.status == "answered" for answer in answers)
    print(
        f"{limit:,} {unit} a minute: the fullest minute had {most / limit:.0%}; "
        f"{answered} of {questions} answered, in {len(model.calls)} requests"
    )


def budgeted(*budgets: int) -> None:
    with fleet() as (client, model):
        for tokens in budgets:
            model.calls.clear()
            batch = client.submit_batch(
                [FOR_THE_MODEL] * 80, route="model", budget=Budget(tokens=tokens)
            )
            answers = list(client.watch(batch.id))
            answered = sum(answer.status == "answered" for answer in answers)
            dropped = sum(a.status != "answered" and a.usage.model_calls > 0 for a in answers)
            print(
                f"a budget of {tokens:,} tokens: {sum(n for _, n in model.calls) / tokens:.0%} "
                f"spent; {answered} of 80 answered, {dropped} dropped after paying"
            )


if __name__ == "__main__":
    budgeted(10_000, 50_000, 150_000)
    limited("requests", 40)
    limited("tokens", 50_000)
