"""A repeated question reuses the model's replies, and nothing else."""

import shutil
from datetime import date

import pytest

from sqlchord import Client
from tests.pipeline.scripted import error
from tests.pipeline.world import AS_OF, BRAMBLE, PACK, QUINCE, TANSY_BUSY, TANSY_IDLE
from tests.spending.asking import KILOS, QUESTION, SQL_REPLY, rows_reply, sql_reply


@pytest.fixture(autouse=True)
def _cache_on(monkeypatch):
    monkeypatch.setenv("SQLCHORD_CACHE_SECONDS", "3600")


def paid(client, question=QUESTION, **terms):
    answer = client.ask(question, **{"as_of": AS_OF, "route": "model"} | terms)
    assert answer.status == "answered", answer.message
    return answer.usage.model_calls


def test_the_sql_is_reused_and_the_rows_are_fresh(client, model, database):
    first = client.ask(QUESTION)
    database(f"INSERT INTO harvest VALUES (9, {BRAMBLE}, {QUINCE}, '2023-11-01', 4.5)")
    with Client() as another:
        again = another.ask(QUESTION, trace=True)
    assert (first.rows, again.rows, again.sql) == (KILOS, [[80.0]], first.sql)
    assert (len(model.requests), again.route) == (3, "model")
    assert set(dict(again.usage).values()) == {0}
    (said,) = (reading for reading in again.readings if reading.kind == "reused")
    assert first.id in said.meaning
    assert [reading for reading in again.readings if reading != said] == first.readings

    trace = client.show(again.id).trace
    assert trace["lookup"]["candidates"]
    assert trace["retrieval"]["examples"]
    assert [link["id"] for link in trace["entities"]["links"]] == [BRAMBLE]
    assert {claim["result"] for claim in trace["execution"]["claims"]} == {"proved"}
    for stage in ("lookup", "schema", "generation"):
        assert [call["reused_from"] for call in trace[stage]["calls"]] == [first.id]


def test_only_spacing_closing_marks_and_first_capitals_are_forgiven(client):
    asked = f"{QUESTION} in all"
    assert paid(client, asked) == 3
    assert paid(client, "Weight of  Quince gathered by Bramblecote Farm in all? ") == 0
    for other in ("in ALL", "in all > 1", "in all < 1", "in 'All'", "in 'all'"):
        assert paid(client, f"{QUESTION} {other}") == 3


def test_nothing_is_reused_under_other_terms(client, monkeypatch, tmp_path, orchard_url):
    assert paid(client) == 3
    others = [{"role": "valley_agent"}, {"as_of": date(2024, 7, 1)}, {"route": "auto"}]
    for terms in (*others, {"pins": [BRAMBLE]}):
        assert (paid(client, **terms), paid(client, **terms)) == (3, 0)
    with Client(database_url=orchard_url) as other_warehouse:
        assert paid(other_warehouse) == 3
    pack = shutil.copytree(PACK, tmp_path / PACK.name)
    (pack / "rules.md").write_text("Weights are in pounds.")
    with Client(pack) as edited:
        assert paid(edited) == 3
    for name, value in (("MODEL_OPTIONS", '{"temperature": 1}'), ("MODEL", "another")):
        monkeypatch.setenv(f"SQLCHORD_{name}", value)
        assert paid(client) == 3


def test_replies_serve_only_as_long_as_the_setting_says(database, monkeypatch):
    def paid_with(seconds):
        monkeypatch.setenv("SQLCHORD_CACHE_SECONDS", seconds)
        with Client() as client:
            return paid(client)

    assert [paid_with(seconds) for seconds in ("0", "60", "0", "0.001", "60")] == [3, 3, 3, 3, 0]


def test_only_replies_that_led_to_rows_are_kept_and_in_their_mended_form(client, model):
    for reply in (error(400, "no"), {"outcome": "unanswerable"}, sql_reply(total="MAX(NULL)")):
        model.says(sql=reply)
        assert client.ask(QUESTION, as_of=AS_OF, route="model").usage.model_calls == 3
    model.says(sql=[sql_reply(total="SUM(pounds)"), "Sorry.", SQL_REPLY, error(400, "no")])
    assert (paid(client), paid(client)) == (5, 0)


def test_sql_that_no_longer_runs_is_mended_and_replaced(client, model, database):
    model.says(sql=[sql_reply(total="SUM(kilos) + 0 * ABS(MIN(harvest_id))"), SQL_REPLY])
    assert paid(client) == 3
    database(f"UPDATE harvest SET harvest_id = {-(2**63)} WHERE harvest_id = 3")
    mended = client.ask(QUESTION, as_of=AS_OF, route="model")
    assert (mended.rows, mended.usage.model_calls) == (KILOS, 1)
    assert "reused" not in [reading.kind for reading in mended.readings]
    assert paid(client) == 0


def test_a_namesake_that_gains_data_is_asked_about(client, model, database):
    question = "weight of quince gathered by Tansyfield Farm"
    model.says(rows=rows_reply("Tansyfield Farm"), sql=sql_reply(TANSY_BUSY))
    assert client.ask(question).rows == [[33.0]]
    database(f"INSERT INTO harvest VALUES (9, {TANSY_IDLE}, {QUINCE}, '2023-11-01', 1)")
    assert client.ask(question).status == "needs_clarification"
