"""A batch stops at its budget, between questions."""

import pytest

from sqlchord.core.answers import Budget
from sqlchord.core.spending import budget
from tests.spending.asking import KILOS, QUESTION, VERIFIED


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(budget, "_WAIT_SECONDS", (0.2, 0.6))


@pytest.mark.parametrize(
    ("limit", "paid_for", "said"),
    [
        (Budget(tokens=9000), 2, "6,600 of its budget of 9,000 tokens"),
        (Budget(tokens=10**9, cost=0.01), 1, "0.009 of its budget of 0.01,"),
        (Budget(tokens=0), 0, "0 of its budget of 0 tokens"),
    ],
)
def test_a_batch_stops_within_its_budget(client, model, monkeypatch, limit, paid_for, said):
    monkeypatch.setenv("SQLCHORD_PRICE_INPUT", "2")
    monkeypatch.setenv("SQLCHORD_PRICE_OUTPUT", "10")
    answers = list(client.batch([QUESTION] * 3 + [VERIFIED], budget=limit))
    stopped = [answer for answer in answers if answer.status == "failed"]
    assert [answer.rows for answer in answers].count(KILOS) == paid_for
    assert (len(stopped), len(model.requests)) == (3 - paid_for, 3 * paid_for)
    assert {answer.usage.model_calls for answer in stopped} == {0}
    assert said in stopped[-1].message


def test_a_larger_budget_pays_only_for_what_is_left(client, model):
    batch = client.submit_batch([QUESTION] * 2, route="model", budget=Budget(tokens=4000))
    assert [answer.status for answer in client.watch(batch.id)].count("failed") == 1
    client.retry(batch.id, budget=Budget(tokens=10**6))
    assert [answer.rows for answer in client.watch(batch.id)] == [KILOS] * 2
    assert len(model.requests) == 6


def test_a_budget_in_money_spends_nothing_without_prices(client, model):
    (answer,) = client.batch([QUESTION], budget=Budget(cost=5))
    assert "SQLCHORD_PRICE_INPUT" in answer.message
    assert model.requests == []
