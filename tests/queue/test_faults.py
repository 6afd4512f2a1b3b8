"""Whatever breaks, a question ends once, with the answer that it would have had."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from kombu import Connection

from sqlchord import Client, PendingError, Request
from sqlchord.broker.redis_backend import is_broker_error
from sqlchord.tasks.canvas import Canvas
from tests.queue.fleet import SECOND_HALF, eventually
from tests.queue.shop import CHEAPEST, FOR_THE_MODEL
from tests.servers import execute

EVERY_STAGE = "spans lookup retrieval entities schema generation execution"
PLUM, QUINCE = [["plum", 3]], [["quince"]]


@pytest.fixture
def away(postgres_url):
    """`with away(url)` has PostgreSQL drop and refuse every connection to that database."""

    @contextmanager
    def closed(url):
        name = url.rpartition("/")[2]
        execute(
            postgres_url,
            f"ALTER DATABASE {name} ALLOW_CONNECTIONS false",
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'",
        )
        try:
            yield
        finally:
            execute(postgres_url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")

    return closed


def rigged(client, question, ref, **options):
    (answer,) = client.batch([Request(question=question, ref=ref)], trace=True, **options)
    return answer


def last_error(client, question_id):
    return client.runtime.store.entry(question_id).last_error


def test_kill_9_in_every_stage_loses_nothing_and_pays_for_no_call_twice(fleet, north, model):
    earlier = len(fleet.exits())
    answer = rigged(north, FOR_THE_MODEL, f"kill {EVERY_STAGE}", route="model")
    assert answer.rows == QUINCE
    assert len(list(fleet.folder.glob(f"{answer.id}-*.sprung"))) == 7
    assert set(fleet.exits()[earlier:]) == {-signal.SIGKILL}
    assert len(answer.trace["steps"]) == 7
    assert model.asked == ["SchemaReply", "SqlReply"]


def test_sigterm_in_every_stage_lets_it_finish(fleet, north):
    earlier = len(fleet.exits())
    answer = rigged(north, CHEAPEST, f"stop {EVERY_STAGE}")
    assert answer.rows == PLUM
    assert list(fleet.runs(answer.id).values()) == [1] * 7
    eventually(lambda: north.ask(CHEAPEST).rows)
    assert set(fleet.exits()[earlier:]) == {0}


def test_a_question_that_keeps_killing_workers_fails_alone_and_can_be_retried(fleet, north, cli):
    poison = Request(question=CHEAPEST, ref="poison execution")
    batch = north.submit_batch([CHEAPEST] * 3 + [poison] + [CHEAPEST] * 3)
    (failed,) = (answer for answer in north.watch(batch.id) if answer.rows != PLUM)
    assert (failed.status, failed.ref) == ("failed", poison.ref)
    assert "died in its execution stage 3 times" in failed.message
    assert failed.id in cli("failures").stdout

    (fleet.folder / "antidote").touch()
    again = json.loads(cli("retry", failed.id, "--json").stdout)
    assert again["rows"] == PLUM
    assert north.show(failed.id).trace["retried_as"] == again["id"]
    assert failed.id not in cli("failures").stdout
    assert north.progress(batch.id).counts == {"answered": 7}


def test_a_slow_stage_whose_message_comes_twice_runs_once(fleet, north):
    batch = north.submit_batch(
        [Request(question=FOR_THE_MODEL, ref="slow generation")], route="model"
    )
    (job,) = north.runtime.batches.open_jobs(batch.id, 1)
    eventually(lambda: fleet.runs(job.question.id)["2-generation-1"])
    Canvas(north.runtime.app, job).start()
    (answer,) = north.watch(batch.id, trace=True)
    assert (answer.rows, answer.trace["submissions"]) == (QUINCE, 1)
    assert list(fleet.runs(answer.id).values()) == [1] * 7


@pytest.mark.parametrize("keeps_data", [True, False])
def test_questions_outlive_a_restart_of_redis(fleet, north, keeps_data):
    with fleet.paused(SECOND_HALF):
        batch = north.submit_batch([CHEAPEST] * 6)
        eventually(lambda: north.runtime.results.queue_depths()["schema"] >= 2)
        # The workers that are not paused may fill the queues again at once, so those tell nothing.
        fleet.redis.client.set("witness", 1)
        fleet.redis.stop(keep_data=keeps_data)
        fleet.redis.start()
        assert bool(fleet.redis.client.exists("witness")) == keeps_data
    answers = list(north.watch(batch.id, trace=True))
    assert [answer.rows or answer.message for answer in answers] == [PLUM] * 6
    assert {len(answer.trace["steps"]) for answer in answers} == {7}


def test_a_question_waits_for_a_warehouse_that_is_away(fleet, away):
    with Client("east") as east:
        assert east.ask(CHEAPEST).rows == PLUM
        with away(fleet.environment["SQLCHORD_DATASETS__EAST__DATABASE_URL"]):
            asked = east.submit(CHEAPEST)
            assert "warehouse" in eventually(lambda: last_error(east, asked))
        assert east.result(asked).rows == PLUM


def test_a_question_waits_for_a_model_that_is_away(fleet, north, model):
    model.is_away = True
    asked = north.submit(FOR_THE_MODEL)
    assert "503" in eventually(lambda: last_error(north, asked))
    with pytest.raises(PendingError):
        north.result(asked, timeout=0)
    model.is_away = False
    answer = north.result(asked)
    assert (answer.rows, answer.usage.model_calls) == (QUINCE, 2)


def test_workers_and_a_submitter_wait_for_an_audit_store_that_is_away(fleet, model, away):
    warnings = []

    def questions():
        yield FOR_THE_MODEL
        eventually(model.writing.is_set)
        outage.__enter__()
        model.may_write.set()
        yield CHEAPEST

    model.may_write.clear()
    outage = away(fleet.environment["SQLCHORD_AUDIT_URL"])
    with Client("north", on_warning=warnings.append) as north, ThreadPoolExecutor() as pool:
        asking = pool.submit(list, north.batch(questions()))
        try:
            eventually(lambda: any("audit store" in warning for warning in warnings))
            eventually(lambda: " s: The audit store" in fleet.read(f"{SECOND_HALF}.log"))
        finally:
            outage.__exit__(None, None, None)
        assert sorted(answer.rows for answer in asking.result()) == [PLUM, QUINCE]
    assert model.asked.count("SqlReply") == 1


def killed_midway(command, out, model):
    """Runs a batch in a process of its own, and kills that while the model holds it up."""
    model.may_write.clear()
    with subprocess.Popen([sys.executable, "-m", "sqlchord", *map(str, command)]) as submitter:
        try:
            eventually(lambda: model.writing.is_set() and out.read_text().count("\n") >= 2)
        finally:
            submitter.kill()
    model.may_write.set()
    return out.read_text()


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.setenv("SQLCHORD_BATCH_WINDOW", "3")
    texts = [CHEAPEST] * 2 + [FOR_THE_MODEL] * 3 + [CHEAPEST] * 3
    lines = (json.dumps({"id": n, "question": text}) for n, text in enumerate(texts))
    (tmp_path / "q.jsonl").write_text("\n".join(lines))
    return ["batch", tmp_path / "q.jsonl", "--out", tmp_path / "a.jsonl"]


def check_resumed(cli, command, out, before):
    assert cli(*command).exit_code == 0
    assert out.read_text().startswith(before)
    answers = sorted(map(json.loads, out.read_text().splitlines()), key=lambda one: one["ref"])
    assert [answer["rows"] for answer in answers] == [PLUM] * 2 + [QUINCE] * 3 + [PLUM] * 3


@pytest.mark.slow
def test_a_fleet_finishes_the_batch_of_a_submitter_that_died(fleet, north, model, cli, command):
    out, command = command[-1], [*command, "--dataset", "north"]
    before = killed_midway(command, out, model)
    batch_id = north.show(json.loads(before.splitlines()[0])["id"]).trace["batch_id"]
    eventually(lambda: north.progress(batch_id).unfinished == 0)
    check_resumed(cli, command, out, before)
    assert model.asked.count("SqlReply") == 3


@pytest.mark.slow
def test_an_embedded_batch_resumes_after_its_process_died(shop, model, cli, command):
    before = killed_midway(command, command[-1], model)
    check_resumed(cli, command, command[-1], before)
    assert model.asked.count("SqlReply") > 3


def test_sending_on_a_channel_that_a_restart_closed_is_no_fault_of_the_question(fleet):
    with Connection(fleet.redis.url) as connection:
        channel = connection.channel()
        channel.close()
        with pytest.raises(AttributeError) as closed:
            channel.basic_publish(channel.prepare_message("late"), "", "nowhere")
    with pytest.raises(AttributeError) as ours:
        fleet.no_such_thing()
    assert is_broker_error(closed.value)
    assert not is_broker_error(ours.value)
