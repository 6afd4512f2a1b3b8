"""The audit store, on SQLite and on PostgreSQL."""

import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

# Each module adds its tables to the metadata.
import sqlchord.core.audit.replies
import sqlchord.core.spending.tables  # noqa: F401
from sqlchord import Answer, Client, SqlchordError
from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Question
from sqlchord.core.audit import tables
from sqlchord.core.audit.connecting import audit_engine
from sqlchord.core.audit.records import Job, Step, now
from sqlchord.core.audit.store import AuditStore
from tests.queue.shop import CHEAPEST


@pytest.fixture(params=["sqlite", "postgresql"])
def audit_url(request, tmp_path):
    """An empty database."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'audit.sqlite'}"
    server, name = request.getfixturevalue("postgres_url"), f"audit_{uuid.uuid4().hex}"
    with audit_engine(server).connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    return sa.make_url(server).set(database=name).render_as_string(hide_password=False)


@pytest.fixture
def store(audit_url):
    store = AuditStore(Settings(audit_url=audit_url))
    yield store
    store.close()


def accept(store, name, fleet="ours", seconds_left=60):
    job = Job(
        question=Question(id=name, text="多少?", as_of=date(2024, 1, 1), dataset="shop"),
        fleet=fleet,
        pack_version="v",
        priority=0,
        deadline=now() + timedelta(seconds=seconds_left),
        outage_seconds=1,
    )
    store.accept(job)
    return job


def step_of(job, worker="w"):
    made = {"worker": worker, "pack_version": "v", "warehouse": "h", "finished_at": now()}
    return Step(**job.slot("lookup")._asdict(), **made, seconds=0.5, artifact="{}")


def test_the_revisions_build_the_tables_that_the_code_uses(store, audit_url):
    with audit_engine(audit_url).connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "sqlchord_version"})
        assert compare_metadata(context, tables.metadata) == []
        assert context.get_current_revision() == tables.REVISION


def test_processes_that_start_at_once_upgrade_it_once(audit_url):
    program = """
import alembic.command, os, sys
from sqlchord.core.audit.connecting import audit_engine, upgrade
for _ in range(3):
    if os.fork() == 0:
        upgrade(audit_engine(sys.argv[1]))
        os._exit(0)
sys.exit(sum(os.wait()[1] != 0 for _ in range(3)))
"""
    subprocess.run([sys.executable, "-c", program, audit_url], check=True, timeout=120)
    with audit_engine(audit_url).connect() as connection:
        assert connection.scalars(sa.select(tables.version)).all() == [tables.REVISION]


def test_a_store_from_a_newer_release_is_left_alone(store, audit_url):
    with audit_engine(audit_url).connect() as connection:
        connection.execute(tables.version.update().values(version_num="9999"))
    with pytest.raises(SqlchordError, match="newer sqlchord"):
        AuditStore(Settings(audit_url=audit_url))


def test_the_first_artifact_and_the_first_answer_win(store):
    job = accept(store, "q")
    steps = [step_of(job, worker) for worker in "abcdef"]
    answers = [Answer(id="q", question="\0", status="failed", message=m) for m in "abcdef"]
    with ThreadPoolExecutor(6) as pool:
        won = list(pool.map(store.add_step, steps))
        standing = list(pool.map(store.finish, answers))
    entry = store.entry("q")
    assert won.count(True) == 1
    assert entry.steps == [steps[won.index(True)]]
    assert standing == [entry.answer] * 6
    assert entry.job == job


def test_only_quiet_open_questions_of_one_fleet_are_claimed_and_only_once(store):
    quiet, moving = accept(store, "quiet"), accept(store, "moving")
    accept(store, "theirs", fleet="theirs")
    accept(store, "done")
    store.finish(Answer(id="done", question="", status="refused"))
    since = now()
    store.add_step(step_of(moving))
    accept(store, "new")
    with ThreadPoolExecutor(4) as pool:
        claims = pool.map(store.claim_stalled, ["ours"] * 4, [since] * 4)
    assert [job for claim in claims for job in claim] == [quiet]
    assert store.entry("quiet").submissions == 2


def test_show_ends_a_question_whose_submitter_and_workers_all_died(store, audit_url):
    accept(store, "late", seconds_left=-1)
    accept(store, "early")
    with Client(audit_url=audit_url) as client:
        assert "passed its deadline, waiting for lookup" in client.show("late").message
    assert store.entry("early").answer is None


def test_an_answer_is_read_back_as_it_was_given(shop, audit_url):
    with Client(audit_url=audit_url) as client:
        answer = client.ask(CHEAPEST, trace=True)
    with Client(audit_url=audit_url) as later:
        assert later.show(answer.id) == answer
    assert answer.rows == [["plum", 3]]


@pytest.mark.parametrize(
    ("url", "remedy"),
    [
        ("postgresql://audit:secret@127.0.0.1:1/audit", "SQLCHORD_AUDIT_URL"),
        ("mysql://audit:secret@127.0.0.1/audit", "SQLite file or a PostgreSQL"),
        ("sqlite://", "SQLite file or a PostgreSQL"),
        ("secret", "SQLite file or a PostgreSQL"),
    ],
)
def test_a_store_that_cannot_be_used_is_named_without_its_password(url, remedy):
    with pytest.raises(SqlchordError, match=remedy) as raised:
        Client(audit_url=url)
    assert "secret" not in str(raised.value)
