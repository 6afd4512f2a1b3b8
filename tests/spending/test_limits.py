"""Requests and tokens a minute."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from sqlchord import Client
from sqlchord.broker import limits
from sqlchord.broker.app import memory_app, redis_app
from sqlchord.broker.limits import Limit, Limiter
from sqlchord.configs.settings import Settings
from tests.pipeline.scripted import completion
from tests.queue.fleet import Redis
from tests.spending.asking import KILOS, QUESTION


@pytest.fixture(params=["memory", "redis"])
def limiters(request, tmp_path):
    """As two workers have them."""
    if request.param == "memory":
        yield [Limiter(memory_app().backend) for _ in range(2)]
        return
    server = Redis(tmp_path)
    yield [Limiter(redis_app(server.url, Settings()).backend) for _ in range(2)]
    server.stop()


def test_workers_share_each_limit_and_batches_leave_a_tenth(limiters, tmp_path):
    one, other = limiters
    requests, tokens = Limit(f"{tmp_path}:requests", 20), Limit(f"{tmp_path}:tokens", 2_000_000)

    def taken(times, size, *, for_batch):
        def take(n):
            return limiters[n % 2].take({requests: 1, tokens: size}, for_batch=for_batch)

        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(take, range(times))).count(None)

    assert taken(10, 500_000, for_batch=True) == 3
    assert taken(30, 1, for_batch=True) == 15
    one.add(tokens, 600_000)
    full, seconds = other.take({requests: 1, tokens: 1}, for_batch=False)
    assert full == tokens
    assert 0 < seconds <= 61
    # The refusals took nothing from the limit that had room.
    assert [one.take({requests: 1}, for_batch=False) is None for _ in range(3)] == [1, 1, 0]

    small = Limit(f"{tmp_path}:small", 100)
    assert [one.take({small: 5000}, for_batch=False) is None for _ in range(2)] == [1, 0]


def test_a_batch_is_slowed_and_loses_nothing(database, model, monkeypatch):
    monkeypatch.setattr(limits, "WINDOW_SECONDS", 1)
    monkeypatch.setenv("SQLCHORD_REQUESTS_PER_MINUTE", "3")
    with Client() as client:
        answers = list(client.batch([QUESTION] * 3, route="model"))
    assert [answer.rows for answer in answers] == [KILOS] * 3
    assert len(model.requests) == 9
    # Two whole windows passed, less what the first request took to arrive.
    assert model.times[-1] - model.times[0] > 1


def test_tokens_past_the_estimate_are_counted(database, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_TOKENS_PER_MINUTE", "50000")
    monkeypatch.setenv("SQLCHORD_DEADLINE_SECONDS", "30")
    thought = {"prompt_tokens": 1000, "completion_tokens": 49_000}
    model.says(rows=completion('{"rows": [], "mentions": []}', usage=thought))
    with Client() as client:
        answer = client.ask(QUESTION)
    assert (answer.status, len(model.requests)) == ("failed", 1)
    assert "SQLCHORD_TOKENS_PER_MINUTE" in answer.message
