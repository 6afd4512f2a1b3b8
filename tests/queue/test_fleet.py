"""The canvas on Redis, with worker processes split by stage."""

import base64
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from sqlchord import Client, Request
from tests.queue.fleet import FIRST_HALF, PASSWORD, SECOND_HALF, Fleet, eventually
from tests.queue.shop import CHEAPEST, FOR_THE_MODEL, write_database, write_pack


@pytest.fixture(scope="module")
def running(tmp_path_factory, model_server):
    folder = tmp_path_factory.mktemp("fleet")
    write_pack(folder / "shop")
    (folder / "fleet.toml").write_text(f"""
        stall_seconds = 5
        [datasets.north]
        pack = "shop"
        database_url = "{write_database(folder / "north.sqlite")}"
        [datasets.south]
        pack = "shop"
        database_url = "{write_database(folder / "south.sqlite", [("lime", 2)])}"
    """)
    with Fleet(
        folder,
        SQLCHORD_HOME=str(folder),
        SQLCHORD_SETTINGS_FILE=str(folder / "fleet.toml"),
        **model_server.environment,
    ) as fleet:
        yield fleet


@pytest.fixture
def fleet(running, model, monkeypatch):
    for name, value in running.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SQLCHORD_DEADLINE_SECONDS", "120")
    return running


@pytest.fixture
def north(fleet):
    with Client("north") as client:
        yield client


@pytest.fixture
def outsider(fleet, tmp_path, monkeypatch):
    """A submitter with the broker's URL and a copy of the pack, and no other setting."""
    monkeypatch.delenv("SQLCHORD_SETTINGS_FILE")
    monkeypatch.setenv("SQLCHORD_HOME", str(tmp_path))
    return write_pack(tmp_path / "north")


def test_each_stage_runs_on_the_worker_that_serves_it(fleet, north):
    answer = north.ask(CHEAPEST, trace=True)
    assert answer.rows == [["plum", 3]]
    ran_on = {step["stage"]: int(step["worker"].split("@")[0]) for step in answer.trace["steps"]}
    for stages, worker in fleet.workers.items():
        assert {ran_on[stage] for stage in stages.split(",")} == {worker.pid}
    assert fleet.redis.client.hlen(f"sqlchord:{answer.id}:steps") == 7


def test_one_fleet_serves_several_datasets_and_leaks_no_subscription(fleet):
    with Client("south") as south:
        answers = list(south.batch(Request(question=CHEAPEST, ref=n) for n in range(40)))
    assert sorted(answer.ref for answer in answers) == list(range(40))
    assert {answer.rows[0][0] for answer in answers} == {"lime"}
    assert fleet.redis.client.pubsub_channels("celery-task-meta-*") == []


def test_a_submitter_with_no_database_gets_the_workers_rows_and_their_record(outsider):
    with Client(outsider) as client:
        answer = client.show(client.ask(FOR_THE_MODEL).id)
    assert answer.rows == [["quince"]]
    assert answer.trace["generation"]["calls"]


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


def test_a_killed_worker_loses_nothing_and_finished_calls_are_not_repeated(fleet, north, model):
    model.may_write.clear()
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(north.ask, FOR_THE_MODEL)
        eventually(model.writing.is_set)
        fleet.workers[SECOND_HALF].kill()
        fleet.workers[SECOND_HALF].wait()
        model.may_write.set()
        fleet.start(SECOND_HALF)
        assert asking.result().rows == [["quince"]]
    assert model.asked.count("SchemaReply") == 1


def test_questions_outlive_a_redis_that_comes_back_empty(fleet, north):
    fleet.workers[SECOND_HALF].send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(list, north.batch([CHEAPEST] * 5, trace=True))
        try:
            eventually(lambda: sum(map(fleet.redis.client.llen, queues(fleet, "schema"))) >= 4)
            fleet.redis.stop()
            fleet.redis.start()
        finally:
            fleet.workers[SECOND_HALF].send_signal(signal.SIGCONT)
        answers = asking.result()
    assert [answer.rows for answer in answers] == [[["plum", 3]]] * 5
    assert max(answer.trace["submissions"] for answer in answers) > 1
    assert {len(answer.trace["steps"]) for answer in answers} == {7}


def test_show_needs_no_redis(fleet, north, cli, monkeypatch):
    asked = north.ask(FOR_THE_MODEL)
    fleet.redis.stop()
    try:
        shown = json.loads(cli("show", asked.id, "--json").stdout)
    finally:
        fleet.redis.start()
    assert shown["rows"] == asked.rows
    assert FOR_THE_MODEL in str(shown["trace"]["generation"]["calls"][0]["messages"])


# The last on this fleet, which it leaves at odds.
def test_workers_with_different_databases_give_no_rows(fleet, outsider, tmp_path):
    fleet.workers[FIRST_HALF].terminate()
    assert fleet.workers[FIRST_HALF].wait(60) == 0
    assert PASSWORD not in fleet.log(FIRST_HALF)
    other = write_database(tmp_path / "other.sqlite")
    fleet.environment["SQLCHORD_DATASETS__NORTH__DATABASE_URL"] = other
    fleet.start(FIRST_HALF)
    with Client(outsider) as client:
        answer = client.ask(CHEAPEST)
    assert (answer.status, answer.rows) == ("failed", [])
    assert "different databases" in answer.message


def queues(fleet, stage):
    return fleet.redis.client.keys(f"{stage}*")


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
