"""The canvas on Redis, with worker processes split by stage."""

import base64
import json
import time

import pytest

from sqlchord import Client, Request
from sqlchord.tasks.reaper import reap
from tests.queue.fleet import FIRST_HALF, PASSWORD, SECOND_HALF
from tests.queue.shop import CHEAPEST, FOR_THE_MODEL, write_database, write_pack


@pytest.fixture
def outsider(fleet, tmp_path, monkeypatch):
    """A submitter with the broker's URL and a copy of the pack, and no other setting."""
    for name in fleet.environment.keys() - {"SQLCHORD_BROKER_URL"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SQLCHORD_HOME", str(tmp_path))
    return write_pack(tmp_path / "north")


def test_each_stage_runs_on_the_worker_that_serves_it(fleet, north):
    answer = north.ask(CHEAPEST, trace=True)
    assert answer.rows == [["plum", 3]]
    ran_on = {step["stage"]: int(step["worker"].split("@")[0]) for step in answer.trace["steps"]}
    for stages in (FIRST_HALF, SECOND_HALF):
        assert {ran_on[stage] for stage in stages.split(",")} == {fleet.pid(stages)}
    assert fleet.redis.client.hlen(f"sqlchord:{answer.id}:steps") == 7


def test_one_fleet_serves_several_datasets_and_leaks_no_subscription(fleet):
    with Client("south") as south:
        answers = list(south.batch(Request(question=CHEAPEST, ref=n) for n in range(10)))
    assert sorted(answer.ref for answer in answers) == list(range(10))
    assert {answer.rows[0][0] for answer in answers} == {"lime"}
    assert fleet.redis.client.pubsub_channels("celery-task-meta-*") == []


def test_a_submitter_with_no_database_gets_the_workers_rows_and_their_record(outsider):
    with Client(outsider) as client:
        answer = client.show(client.ask(FOR_THE_MODEL).id)
    assert answer.rows == [["quince"]]
    assert answer.trace["generation"]["calls"]


def test_an_id_that_is_taken_on_the_fleet_never_gets_the_other_answer(north, outsider):
    assert north.result(north.submit(CHEAPEST, id="taken")).rows == [["plum", 3]]
    with Client(outsider) as client:
        answer = client.result(client.submit(CHEAPEST, id="taken", role="clerk"))
    assert (answer.status, answer.rows) == ("failed", [])
    assert north.show("taken").rows == [["plum", 3]]


def test_a_submitter_with_another_database_gets_no_rows(fleet, tmp_path):
    with Client("north", database_url=write_database(tmp_path / "mine.sqlite")) as client:
        answer = client.ask(CHEAPEST)
    assert (answer.status, answer.rows) == ("failed", [])
    assert "database is not the one" in answer.message


def test_a_submitter_with_another_pack_gets_no_rows(outsider):
    (outsider / "policy.yaml").write_text("max_rows: 1")
    with Client(outsider) as client:
        answer = client.ask(CHEAPEST)
    assert (answer.status, answer.rows) == ("failed", [])
    assert "same files" in answer.message


def test_a_fleet_on_real_warehouses_does_not_answer_from_the_demo(outsider):
    with Client("financials") as client:
        answer = client.ask("largest company")
    assert answer.status == "failed"
    assert "has no dataset 'financials'" in answer.message


def test_show_needs_no_redis(fleet, north, cli, monkeypatch):
    asked = north.ask(FOR_THE_MODEL)
    monkeypatch.setenv("SQLCHORD_BROKER_URL", "redis://127.0.0.1:1/0")
    shown = json.loads(cli("show", asked.id, "--json").stdout)
    assert shown["rows"] == asked.rows
    assert FOR_THE_MODEL in str(shown["trace"]["generation"]["calls"][0]["messages"])


def test_workers_with_different_databases_give_no_rows(fleet, outsider, tmp_path):
    other = write_database(tmp_path / "other.sqlite")
    fleet.set_for_new_workers(SQLCHORD_DATASETS__NORTH__DATABASE_URL=other)
    fleet.restart(FIRST_HALF)
    try:
        with Client(outsider) as client:
            answer = client.ask(CHEAPEST)
    finally:
        fleet.set_for_new_workers()
        fleet.restart(FIRST_HALF)
    assert (answer.status, answer.rows) == ("failed", [])
    assert "different databases" in answer.message
    assert PASSWORD not in fleet.read(f"{FIRST_HALF}.log")


def test_a_submitter_with_another_audit_store_feeds_its_own_batch(outsider, cli, monkeypatch):
    monkeypatch.setenv("SQLCHORD_BATCH_WINDOW", "2")
    ran = cli("batch", "-", "--dataset", outsider, stdin=f"{CHEAPEST}\n" * 5)
    assert [json.loads(line)["rows"] for line in ran.stdout.splitlines()] == [[["plum", 3]]] * 5
    assert "5 answered" in ran.stderr


def test_the_workers_count_the_spending_of_a_batch_that_is_kept_elsewhere(north, outsider):
    with Client(outsider) as client:
        (answer,) = client.watch(batch_id := client.submit_batch([FOR_THE_MODEL]).id)
        assert client.progress(batch_id).usage == north.progress(batch_id).usage == answer.usage
    assert answer.usage.input_tokens


def test_a_question_at_the_back_of_a_queue_is_not_taken_for_lost(idle_redis, shop, monkeypatch):
    monkeypatch.setenv("SQLCHORD_STALL_SECONDS", "0.2")
    with Client() as client:
        asked = client.submit(CHEAPEST)
        time.sleep(0.3)
        reap(client.runtime)
        assert client.runtime.store.entry(asked).submissions == 1
        idle_redis.client.flushall()
        reap(client.runtime)
        assert client.runtime.store.entry(asked).submissions == 2


def test_a_single_question_is_taken_before_a_batch_that_came_first(idle_redis, shop):
    with Client() as client, client.runtime.app.connection_for_read() as connection:
        client.submit_batch([CHEAPEST] * 100)
        asked = client.submit(CHEAPEST)
        assert client.runtime.results.queue_depths()["glue"] == 32 + 1
        assert asked in connection.default_channel.basic_get("glue").headers["argsrepr"]


def test_with_no_worker_ask_warns_then_gives_up_and_its_message_holds_no_secret(
    idle_redis, shop, cli
):
    database = "postgresql://reader:warehouse-secret@127.0.0.1:1/shop"
    asked = cli("ask", CHEAPEST, "--timeout", 2, "--json", "--database", database)
    assert asked.exit_code == 1
    assert "No worker is running" in asked.stderr
    assert "sqlchord worker" in json.loads(asked.stdout)["message"]
    (message,) = idle_redis.client.lrange("glue", 0, -1)
    sent = message + base64.b64decode(json.loads(message)["body"])
    assert CHEAPEST.encode() in sent
    assert b"secret" not in sent


def test_an_unknown_role_queues_nothing(idle_redis, shop, cli, monkeypatch):
    monkeypatch.delenv("SQLCHORD_DATABASE_URL")
    asked = cli("ask", CHEAPEST, "--role", "clerc")
    assert (asked.exit_code, idle_redis.client.keys()) == (2, [])
    assert "clerk" in asked.stderr


def test_a_broker_that_is_down_is_an_error_without_its_password(idle_redis, shop, cli):
    idle_redis.stop()
    asked = cli("ask", CHEAPEST)
    assert asked.exit_code == 1
    assert "SQLCHORD_BROKER_URL" in asked.stderr
    assert PASSWORD not in asked.stderr
