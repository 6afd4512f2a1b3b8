"""The canvas, through the client, on the worker inside this process."""

import itertools
import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from celery import signals

from sqlchord import Client, Request, SqlchordError
from sqlchord.broker.app import memory_app
from sqlchord.broker.queues import BATCH_PRIORITY, INTERACTIVE_PRIORITY
from sqlchord.core.errors import UnavailableError
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.queue.fleet import eventually
from tests.queue.shop import ALL_FRUIT, CHEAPEST, DEAREST_SQL, FOR_THE_MODEL, write_database

STAGES = ["lookup", "retrieval", "entities", "schema", "generation", "execution"]


def steps_of(answer):
    return sorted((s["pass_number"], s["stage"], s["attempt"]) for s in answer.trace["steps"])


def test_a_question_passes_every_stage_once(client):
    answer = client.ask(CHEAPEST, as_of=date(2024, 2, 29), trace=True)
    assert (answer.status, answer.route, answer.rows) == ("answered", "verified", [["plum", 3]])
    assert steps_of(answer) == sorted((1, stage, 1) for stage in ["spans", *STAGES])
    assert answer.trace["execution"]["sql"] == answer.sql
    assert answer.trace["as_of"] == "2024-02-29"
    assert {step["pack_version"] for step in answer.trace["steps"]} == {
        answer.trace["pack_version"]
    }


def test_a_model_is_not_called_for_what_the_first_pass_answers(client, model):
    assert client.ask(CHEAPEST).usage.model_calls == 0
    assert client.ask(FOR_THE_MODEL, route="planner").status == "needs_model"
    assert model.asked == []


def test_the_second_pass_reuses_spans_and_retrieval(client, model):
    answer = client.ask(FOR_THE_MODEL, trace=True)
    assert (answer.route, answer.rows) == ("model", [["quince"]])
    second = [stage for number, stage, _ in steps_of(answer) if number == 2]
    assert second == sorted(set(STAGES) - {"retrieval"})


def test_the_model_route_skips_the_first_pass(client, model):
    answer = client.ask(CHEAPEST, route="model", trace=True)
    assert answer.route == "model"
    assert [stage for number, stage, _ in steps_of(answer) if number == 1] == ["retrieval", "spans"]


def test_the_model_route_without_a_model_names_the_setting(client):
    answer = client.ask(CHEAPEST, route="model")
    assert answer.status == "needs_model"
    assert "SQLCHORD_MODEL" in answer.message


def test_a_reflection_keeps_both_attempts_with_their_prompts_and_tokens(client, model):
    model.queries = ["SELECT colour FROM fruit", DEAREST_SQL]
    answer = client.show(client.ask(FOR_THE_MODEL).id)
    assert answer.rows == [["quince"]]
    steps = {(s["pass_number"], s["stage"], s["attempt"]): s for s in answer.trace["steps"]}
    (first,) = steps[2, "generation", 1]["artifact"]["calls"]
    (second,) = answer.trace["generation"]["calls"]
    assert "SELECT colour" in first["reply"]
    assert "SELECT colour" in str(second["messages"])
    assert steps[2, "generation", 2]["input_tokens"] == 100
    assert (answer.usage.model_calls, answer.usage.output_tokens) == (len(model.asked), 30)


def test_reflection_stops_at_its_limit(client, model):
    model.queries = ["SELECT colour FROM fruit"] * 5
    assert client.ask(FOR_THE_MODEL).status != "answered"
    assert model.asked.count("SqlReply") == 2


@pytest.mark.parametrize(
    "function",
    ["cut_question", "look_up", "retrieve", "link_entities", "link_schema", "generate", "execute"],
)
def test_a_fault_in_any_stage_ends_the_question_with_its_cause(client, monkeypatch, function):
    monkeypatch.setattr(f"sqlchord.tasks.stages.{function}", lambda *_: 1 / 0)
    answer = client.ask(CHEAPEST, trace=True, timeout=60)
    assert answer.status == "failed"
    assert "ZeroDivisionError" in answer.message
    assert "Traceback" in answer.trace["last_error"]


@pytest.mark.parametrize(("outages", "status"), [(1, "answered"), (99, "failed")])
def test_a_warehouse_that_is_away_is_tried_again_for_a_while(shop, monkeypatch, outages, status):
    run, tries = Warehouse.run, itertools.count()

    def flaky(*arguments, **options):
        if next(tries) < outages:
            raise UnavailableError("The warehouse is away.")
        return run(*arguments, **options)

    monkeypatch.setattr(Warehouse, "run", flaky)
    monkeypatch.setenv("SQLCHORD_OUTAGE_SECONDS", "1")
    with Client() as client:
        answer = client.ask(CHEAPEST)
    assert answer.status == status
    assert answer.message == (None if status == "answered" else "The warehouse is away.")


def test_a_late_answer_does_not_replace_the_failure_that_the_caller_saw(client, model):
    model.may_write.clear()
    with ThreadPoolExecutor() as pool:
        given_up = pool.submit(client.ask, FOR_THE_MODEL, timeout=3).result()
    model.may_write.set()
    assert client.ask(FOR_THE_MODEL).status == "answered"
    assert given_up.status == client.show(given_up.id).status == "failed"


def test_a_question_fails_at_its_deadline(shop, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_DEADLINE_SECONDS", "0.5")
    model.may_write.clear()
    with Client() as client:
        answer = client.ask(FOR_THE_MODEL)
    assert answer.status == "failed"
    assert "deadline" in answer.message


def test_closing_a_client_ends_its_open_questions(shop, model):
    model.may_write.clear()
    with Client() as client:
        answers = client.batch([FOR_THE_MODEL, CHEAPEST], trace=True)
        first = next(answers)
        eventually(model.writing.is_set)
        (unfinished,) = client._runtime.store.unfinished(client._runtime.fleet)
        with pytest.raises(SqlchordError, match="no answer yet"):
            client.show(unfinished.question.id)
    with Client() as later:
        assert later.show(first.id).status == "answered"
        assert "stopped before" in later.show(unfinished.question.id).message


def test_a_chord_counts_a_member_that_ends_before_the_other_is_sent(client):
    def wait_for_the_first(sender, **_):
        if sender == "sqlchord.retrieval":
            assert looked_up.wait(60)

    def note_the_first(sender, **_):
        if sender.name == "sqlchord.lookup":
            looked_up.set()

    looked_up = threading.Event()
    signals.before_task_publish.connect(wait_for_the_first)
    signals.task_postrun.connect(note_the_first)
    try:
        assert client.ask(CHEAPEST, timeout=30).status == "answered"
    finally:
        signals.before_task_publish.disconnect(wait_for_the_first)
        signals.task_postrun.disconnect(note_the_first)
    assert looked_up.is_set()


def test_a_single_question_goes_before_a_batch_in_a_queue():
    with memory_app().connection_for_write() as connection:
        channel = connection.default_channel
        for priority in (BATCH_PRIORITY, INTERACTIVE_PRIORITY):
            connection.Producer().publish(priority, routing_key="unserved", priority=priority)
        taken = [channel.basic_get("unserved", no_ack=True).decode() for _ in range(2)]
    assert taken == [INTERACTIVE_PRIORITY, BATCH_PRIORITY]


def test_a_batch_reads_no_further_ahead_than_its_window(shop, monkeypatch):
    monkeypatch.setenv("SQLCHORD_BATCH_WINDOW", "3")
    numbers = itertools.count()
    with Client() as client:
        answers = client.batch(Request(question=CHEAPEST, ref=n) for n in numbers)
        refs = {answer.ref for answer in itertools.islice(answers, 10)}
    assert len(refs) == 10
    assert next(numbers) <= 10 + 3


def test_a_question_that_cannot_be_asked_does_not_stop_its_batch(client):
    answers = list(client.batch([" ", "x" * 5000, "\ud800", CHEAPEST]))
    assert [answer.status for answer in answers] == ["failed", "failed", "failed", "answered"]
    assert "5,000 characters" in client.show(answers[1].id).message


def test_clients_and_roles_that_share_the_worker_keep_their_own_rows(client, tmp_path):
    elsewhere = write_database(tmp_path / "other.sqlite", [("sloe", 1)])
    with Client(database_url=elsewhere) as other, ThreadPoolExecutor(9) as pool:
        asks = [(client, None), (other, None), (client, "clerk")] * 3
        answers = pool.map(lambda ask: ask[0].ask(CHEAPEST, role=ask[1]), asks)
        assert [answer.rows[0][0] for answer in answers] == ["plum", "sloe", "fig"] * 3


def test_a_new_client_sees_an_edit_of_the_pack(client, shop):
    assert len(client.ask(ALL_FRUIT).rows) == 3
    (shop / "policy.yaml").write_text("max_rows: 2")
    with Client() as later:
        answer = later.ask(ALL_FRUIT)
    assert (len(answer.rows), answer.truncated) == (2, True)


def run_python(program, **environment):
    command = [sys.executable, "-P", "-c", textwrap.dedent(program)]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )


def test_importing_the_package_loads_nothing_else():
    ran = run_python("""
        import sys
        before = set(sys.modules)
        import sqlchord
        print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """)  # noqa: E501
    assert [name for name in ran.stdout.split() if not name.startswith("_")] == ["sqlchord"]


def test_the_embedded_worker_is_a_polite_guest(shop):
    ran = run_python(
        f"""
        import logging, os, signal, threading
        import celery, celery.result, sqlchord

        host = celery.Celery("host")
        host.set_default()

        def state():
            handlers = [signal.getsignal(number) for number in signal.valid_signals()]
            logs = list(logging.root.handlers), logging.root.level
            return handlers, logs, celery.current_app.main, celery.result.task_join_will_block()

        before = state()
        for _ in range(2):
            with sqlchord.Client() as client:
                assert client.ask({CHEAPEST!r}).rows == [["plum", 3]]
        assert state() == before
        assert [thread.name for thread in threading.enumerate()].count("sqlchord") == 1
        assert not [name for name in host.tasks if name.startswith("sqlchord")]

        if os.fork() == 0:
            os._exit(sqlchord.Client().ask({CHEAPEST!r}, timeout=30).status != "answered")
        assert os.wait()[1] == 0
        """,
        # The host's own broker and backend, which we must leave to it.
        CELERY_BROKER_URL="disabled://",
        CELERY_RESULT_BACKEND="disabled://",
        PYTHONWARNINGS="ignore::DeprecationWarning",
    )
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")
