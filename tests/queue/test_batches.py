"""Stored batches, and the calls that do not wait, from Python and from the command line."""

import asyncio
import json
from datetime import date

import pytest

from sqlchord import (
    AsyncClient,
    Budget,
    Client,
    ConflictError,
    NotFoundError,
    PendingError,
    Request,
    SqlchordError,
)
from tests.queue.fleet import eventually
from tests.queue.shop import ALL_FRUIT, CHEAPEST, FOR_THE_MODEL, write_database


@pytest.fixture
def run(shop, cli, tmp_path):
    """`run(*flags)` runs one batch command, and gives the answers in its output by `ref`."""
    run_file, out = tmp_path / "q.jsonl", tmp_path / "a.jsonl"

    def ask(*texts):
        records = ({"id": n, "question": text} for n, text in enumerate(texts))
        run_file.write_text("\n".join(map(json.dumps, records)))

    def run(*flags):
        run.last = cli("batch", run_file, "--out", out, *flags)
        return sorted(map(json.loads, out.read_text().splitlines()), key=lambda one: one["ref"])

    run.ask, run.out = ask, out
    ask(CHEAPEST, ALL_FRUIT)
    return run


def ids(answers):
    return {answer["id"] for answer in answers}


def test_the_same_command_mends_a_torn_doubled_or_foreign_line_and_asks_nothing_again(run):
    first = run()
    one, two = run.out.read_text().splitlines(keepends=True)
    run.out.write_text(f'{one}{one}{{"id": "other", "status": "answered"}}\n[]\n{two[:-9]}')
    assert run() == first
    assert "has 1 of its 2 answers" in run.last.stderr
    assert "2 answered" in run.last.stderr


def test_nothing_stale_is_served(run, shop, tmp_path):
    def next_day():
        with Client() as client:
            (batch,) = client.runtime.batches.latest(1)
            client.runtime.batches.change(batch.id, as_of=date(2020, 1, 1))

    seen, flags = ids(run()), []
    changes = [
        run.out.unlink,
        lambda: run.out.write_text(""),
        next_day,
        lambda: run.ask(CHEAPEST, CHEAPEST),
        lambda: (shop / "rules.md").write_text("Prices are in pence."),
        lambda: flags.extend(["--role", "clerk"]),
        lambda: flags.extend(["--route", "planner"]),
        lambda: flags.extend(["--as-of", "2024-01-01"]),
        lambda: flags.extend(["--database", write_database(tmp_path / "other.sqlite")]),
        lambda: flags.append("--trace"),
        lambda: flags.append("--fresh"),
    ]
    for change in changes:
        change()
        fresh = ids(run(*flags))
        assert (len(fresh), fresh & seen) == (2, set()), flags
        seen |= fresh


def test_the_same_command_retries_failures_under_its_new_budget(run, model):
    run.ask(CHEAPEST, FOR_THE_MODEL, " ")
    first = run("--budget-tokens", 0)
    assert [answer["status"] for answer in first] == ["answered", "failed", "failed"]
    second = run("--budget-tokens", 100_000)
    assert (second[0], second[1]["rows"], second[2]) == (first[0], [["quince"]], first[2])
    assert len(second) == 3


def test_two_commands_do_not_write_one_file(run, client):
    from sqlchord.cli.answer_file import AnswerFile

    first = run()
    with AnswerFile(run.out, client.runtime).locked():
        assert run("--fresh") == first
    assert "Another command" in run.last.stderr


def test_an_interrupted_batch_is_kept_only_if_it_has_a_file(run, model, cli, client, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    model.may_write.clear()
    monkeypatch.setattr("sqlchord.cli.batch_run.write_answers", interrupt)
    assert cli("batch", "-", stdin=FOR_THE_MODEL).exit_code == 130
    assert client.runtime.store.count_open() == 0
    run.ask(FOR_THE_MODEL)
    run()
    assert (run.last.exit_code, client.runtime.store.count_open()) == (130, 1)
    assert "again" in run.last.stderr


def test_only_a_fleet_takes_a_detached_batch(shop, cli):
    ran = cli("batch", "-", "--detach", stdin=CHEAPEST)
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert "SQLCHORD_BROKER_URL" in ran.stderr


def test_a_detached_batch_is_watched_cancelled_and_retried(fleet, model, cli, monkeypatch):
    monkeypatch.setenv("SQLCHORD_BATCH_WINDOW", "2")
    model.may_write.clear()
    questions = "\n".join([CHEAPEST] + [FOR_THE_MODEL] * 4)
    batch_id = cli("batch", "-", "--dataset", "north", "--detach", stdin=questions).stdout.strip()
    eventually(lambda: model.asked.count("SqlReply") == 2)
    assert "1 answered, 4 unfinished" in cli("batches").stdout
    assert "4 questions" in cli("cancel", batch_id).stderr
    model.may_write.set()
    watched = cli("watch", batch_id)
    assert (watched.exit_code, watched.stdout.count("Cancelled")) == (1, 4)
    assert model.asked.count("SqlReply") == 2

    retried = cli("retry", batch_id, "--json")
    assert (retried.exit_code, json.loads(retried.stdout)["counts"]) == (0, {"answered": 5})


def test_a_batch_is_let_in_a_window_at_a_time_and_paged_in_order(shop, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_BATCH_WINDOW", "2")
    model.may_write.clear()
    texts = [CHEAPEST, " ", FOR_THE_MODEL, FOR_THE_MODEL, CHEAPEST]
    with Client() as client:
        batch = client.submit_batch(Request(question=t, ref=n) for n, t in enumerate(texts))
        eventually(lambda: model.asked.count("SqlReply") == 2)
        assert client.ask(CHEAPEST).status == "answered"
        assert client.progress(batch.id).unfinished == 3
        first = client.page(batch.id)
        assert ([answer.ref for answer in first.answers], first.next) == ([0, 1], 2)
        model.may_write.set()
        assert len(list(client.watch(batch.id))) == 5
        assert client.page(batch.id, after=2, limit=2).next == 4
        last = client.page(batch.id, after=2, limit=3)
        assert ([answer.ref for answer in last.answers], last.next) == ([2, 3, 4], None)
        assert client.progress(batch.id).usage.input_tokens == 100 * len(model.asked)


def test_a_batch_left_by_its_client_is_not_failed_and_only_its_own_warehouse_resumes_it(
    shop, model, tmp_path, monkeypatch
):
    model.may_write.clear()
    with monkeypatch.context() as patch:
        patch.setenv("SQLCHORD_DEADLINE_SECONDS", "0.001")
        with Client() as client:
            batch = client.submit_batch([FOR_THE_MODEL], budget=Budget(tokens=100_000))
    with Client(database_url=write_database(tmp_path / "other.sqlite")) as other:
        other.show(other.ask(CHEAPEST).id)
        with pytest.raises(SqlchordError, match="not the one"):
            other.resume(batch.id)
    model.may_write.set()
    with Client() as later:
        later.resume(batch.id)
        assert [answer.rows for answer in later.watch(batch.id)] == [[["quince"]]]


def test_an_id_given_twice_is_asked_once_and_only_for_the_same_request(client):
    assert client.submit(CHEAPEST, id="q-1") == client.submit(CHEAPEST, id="q-1") == "q-1"
    assert client.result("q-1", trace=True).trace["submissions"] == 1
    first = list(client.watch(client.submit_batch([CHEAPEST], id="b-1").id))
    assert list(client.watch(client.submit_batch([CHEAPEST], id="b-1").id)) == first
    for change in ({"role": "clerk"}, {"owner": "other"}, {"as_of": date(2020, 1, 1)}):
        with pytest.raises(ConflictError):
            client.submit(CHEAPEST, id="q-1", **change)
        with pytest.raises(ConflictError):
            client.submit_batch([CHEAPEST], id="b-1", **change)
    with pytest.raises(ConflictError):
        client.submit_batch([ALL_FRUIT], id="b-1")
    with pytest.raises(SqlchordError, match="64 letters"):
        client.submit(CHEAPEST, id="a b")
    with pytest.raises(SqlchordError, match="Only a failure"):
        client.retry("q-1")


@pytest.mark.parametrize("call", ["result", "progress", "watch", "page", "cancel", "retry"])
def test_an_unknown_id_is_not_found(client, call):
    for unknown in ("absent", "\0"):
        with pytest.raises(NotFoundError):
            getattr(client, call)(unknown)


def test_the_async_client_waits_without_blocking_its_loop(shop, model):
    async def main():
        async with AsyncClient() as client:
            model.may_write.clear()
            slow = await client.submit(FOR_THE_MODEL)
            waiting = asyncio.create_task(client.result(slow))
            assert (await client.ask(CHEAPEST)).rows == [["plum", 3]]
            with pytest.raises(PendingError):
                await client.result(slow, timeout=0)
            assert (await client.cancel(slow), await client.cancel(slow)) == (1, 0)
            assert "Cancelled" in (await waiting).message
            model.may_write.set()
            assert (await client.result(await client.retry(slow))).rows == [["quince"]]
            batch = await client.submit_batch([CHEAPEST] * 2)
            assert len([answer async for answer in client.watch(batch.id)]) == 2
            assert len([answer async for answer in client.batch([CHEAPEST] * 2)]) == 2

    asyncio.run(main())


def test_the_async_client_has_every_method():
    public = {name for name in vars(Client) if not name.startswith("_")} - {"runtime"}
    assert public <= set(vars(AsyncClient))
