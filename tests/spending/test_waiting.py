"""A model that is away or busy is asked again later, and nothing is paid for twice."""

from sqlchord import Client
from sqlchord.core.errors import UnavailableError
from sqlchord.core.spending.ledger import Ledger
from tests.pipeline.scripted import error
from tests.queue.fleet import eventually
from tests.spending.asking import KILOS, QUESTION, ROWS_REPLY, SQL_REPLY, VERIFIED


def slow_down(seconds):
    return error(429, "Slow down", {"Retry-After": str(seconds)})


def test_a_stage_that_is_put_off_keeps_the_calls_that_it_has_made(client, model):
    model.says(sql=["Let me think.", error(503, "Restarting"), slow_down(0), SQL_REPLY])
    answer = client.ask(QUESTION, trace=True)
    assert (answer.rows, answer.usage.model_calls, answer.usage.input_tokens) == (KILOS, 4, 4000)
    first, *repairs = model.requests[2:]
    assert repairs == [repairs[0]] * 3
    calls = answer.trace["generation"]["calls"]
    assert [call["messages"] for call in calls] == [first["messages"], repairs[0]["messages"]]


def test_a_reply_that_the_audit_store_could_not_take_is_not_asked_for_again(
    client, model, monkeypatch
):
    def away_once(*_):
        monkeypatch.setattr(Ledger, "record", record)
        raise UnavailableError("The audit store is away.")

    record = Ledger.record
    monkeypatch.setattr(Ledger, "record", away_once)
    answer = client.ask(QUESTION)
    assert (answer.rows, answer.usage.model_calls, len(model.requests)) == (KILOS, 3, 3)


def test_a_lasting_outage_fails_with_its_cause_and_all_that_was_paid(database, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_OUTAGE_SECONDS", "0.001")
    model.says(sql=["Let me think.", error(503, "Restarting")])
    with Client() as client:
        answer = client.ask(QUESTION)
    assert (answer.status, answer.usage.model_calls) == ("failed", 3)
    assert "Restarting" in answer.message


def test_a_429_holds_back_every_request_and_no_slot(client, model):
    model.says(rows=slow_down(600))
    waiting = [client.submit(QUESTION)]
    eventually(lambda: client.runtime.store.entry(waiting[0]).last_error)
    # More than the worker has slots.
    waiting += [client.submit(QUESTION, route="model") for _ in range(17)]
    eventually(lambda: all(client.runtime.store.entry(one).last_error for one in waiting))
    assert client.ask(VERIFIED, timeout=20).status == "answered"
    assert len(model.requests) == 1
    assert not any(client.runtime.store.entry(one).answer for one in waiting)


def test_a_429_is_waited_out_as_told(client, model):
    model.says(rows=[slow_down(0.7), ROWS_REPLY])
    assert client.ask(QUESTION).rows == KILOS
    assert model.times[1] - model.times[0] >= 0.7


def test_a_wait_with_no_end_in_sight_fails_with_the_cause(database, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_OUTAGE_SECONDS", "0.1")
    model.says(rows=slow_down(0))
    with Client() as client:
        assert "kept doing so" in client.ask(QUESTION).message
        model.says(rows=slow_down(86_400))
        assert "a wait of 86,400 s" in client.ask(QUESTION).message
    assert len(model.requests) == 3


def test_an_exhausted_quota_fails_after_one_request(client, model):
    model.says(rows=error(429, "No credit", {"Retry-After": "1"}, code="insufficient_quota"))
    answer = client.ask(QUESTION)
    assert (answer.status, len(model.requests)) == ("failed", 1)
    assert "quota is used up" in answer.message
