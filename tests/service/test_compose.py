"""One fleet, started from docker-compose.yml. The tests that disturb it come last."""

import json
import uuid

import httpx
import pytest
import redis
from celery import Celery, chord

from sqlchord.core.audit.trace import STAGES
from tests.queue.fleet import eventually
from tests.queue.shop import ALL_FRUIT, CHEAPEST, write_database, write_pack
from tests.servers import execute
from tests.service.compose import compose_up
from tests.service.conftest import ask, metric_values

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def compose(tmp_path_factory, postgres_url):
    folder = tmp_path_factory.mktemp("compose")
    with compose_up(
        folder,
        postgres_url,
        SQLCHORD_DATASET=str(write_pack(folder / "shop")),
        SQLCHORD_DATABASE_URL=write_database(folder / "shop.sqlite"),
        SQLCHORD_EMBEDDER="lexical",
        API_DATASETS="shop",
    ) as compose:
        yield compose


@pytest.fixture
def api(compose):
    headers = {"Authorization": f"Bearer {compose.secrets['API_KEY']}"}
    with httpx.Client(base_url=compose.url(8000), headers=headers, timeout=60) as client:
        yield client


@pytest.fixture
def flower(compose):
    account = ("flower", compose.secrets["FLOWER_PASSWORD"])
    with httpx.Client(base_url=compose.url(5555), auth=account, timeout=60) as client:
        yield client


@pytest.fixture
def other_system(compose):
    """A Celery app that knows nothing of sqlchord."""
    url = compose.environment("api")["SQLCHORD_BROKER_URL"]
    with Celery("other", broker=url, backend=url, set_as_current=False) as app:
        yield app


@pytest.fixture
def metrics(compose, api):
    headers = {"Authorization": f"Bearer {compose.secrets['METRICS_KEY']}"}
    return lambda: metric_values(api.get("/metrics", headers=headers).text)


def next_message(app, queue):
    with app.connection() as connection, connection.SimpleQueue(queue, no_ack=True) as waiting:
        message = waiting.get(timeout=60)
        return message.headers["task"], message.payload[0]


def test_the_services_are_healthy_and_ask_for_passwords(compose):
    assert all(map(compose.is_healthy, ["lookup", "api", "flower"]))
    assert httpx.get(f"{compose.url(8000)}/v1/datasets").status_code == 401
    assert httpx.get(f"{compose.url(5555)}/api/workers").status_code == 401
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", compose.ports[6379], retry=None).ping()


def test_a_question_passes_a_worker_a_stage_and_is_logged_and_counted(compose, api, metrics):
    before = metrics()
    answer = ask(api, CHEAPEST).json()
    assert answer["rows"] == [["plum", 3]]
    steps = api.get(f"/v1/questions/{answer['id']}/trace").json()["trace"]["steps"]
    assert len({step["worker"] for step in steps if step["stage"] in STAGES}) == len(STAGES)
    assert compose.weaviate.collections

    risen = {name: value - before.get(name, 0) for name, value in metrics().items()}
    assert risen["questions_total", "answered", "shop", "verified"] == 1
    assert risen["stage_seconds_count", "execution"] == risen[("question_seconds_count",)] == 1

    compose.wait_for_log("execution", f"Question {answer['id']} ended")
    for name in (*STAGES, "api"):
        records = map(json.loads, compose.log(name).splitlines())
        assert answer["id"] in {record.get("question_id") for record in records}


def test_a_batch_is_fed_by_the_workers(api):
    place = api.post("/v1/batches", json={"questions": [ALL_FRUIT] * 3}).headers["Location"]
    assert eventually(lambda: api.get(place).json()["counts"] == {"answered": 3})


def test_flower_shows_each_stages_queue_and_tasks_and_sends_none(api, flower):
    def stages_seen():
        ask(api, CHEAPEST)
        seen = {task["name"] for task in flower.get("/api/tasks").json().values()}
        return seen >= {f"sqlchord.{stage}" for stage in STAGES}

    def queues_seen():
        flower.get("/api/workers?refresh=1")
        queues = flower.get("/api/queues/length").json()["active_queues"]
        return {queue["name"] for queue in queues} >= set(STAGES)

    assert eventually(queues_seen)
    assert eventually(stages_seen)
    assert CHEAPEST not in flower.get("/api/tasks").text
    assert flower.post("/api/task/send-task/sqlchord.ask").status_code == 403


def test_another_systems_celery_gets_the_answer_and_its_link_does_too(other_system):
    link = other_system.signature("reports.file", args=["monthly"])
    fields = {"role": "clerk", "id": "q1", "as_of": "2026-07-01"}
    sent = other_system.send_task("sqlchord.ask", [CHEAPEST], fields, queue="sqlchord", link=link)
    answer = sent.get(timeout=60)
    assert (answer["rows"], answer["ref"]) == ([["fig", 5]], "q1")
    assert next_message(other_system, "celery") == ("reports.file", [answer, "monthly"])


def test_asks_can_be_the_header_of_another_systems_chord(other_system):
    asks = [
        other_system.signature("sqlchord.ask", [{"question": question}], queue="sqlchord")
        for question in (CHEAPEST, ALL_FRUIT)
    ]
    chord(asks, other_system.signature("reports.join", queue="reports"), app=other_system).delay()
    task, (answers,) = next_message(other_system, "reports")
    assert (task, [len(answer["rows"]) for answer in answers]) == ("reports.join", [1, 3])


def test_a_wrong_call_raises_in_the_other_system(other_system):
    def send(*arguments, task_id=None, **fields):
        options = {"queue": "sqlchord", "task_id": task_id}
        return other_system.send_task("sqlchord.ask", arguments, fields, **options)

    used = str(uuid.uuid4())
    first = send(CHEAPEST, task_id=used)
    first.get(timeout=60)
    first.forget()
    for sent, cause in [
        (send(), "question: Field required"),
        (send(CHEAPEST, "2026-07-01"), "by keyword"),
        (send(CHEAPEST, asof="2026-07-01"), "no field asof"),
        (send(CHEAPEST, role="king"), "no role 'king'"),
        (send(ALL_FRUIT, task_id=used), "used for another question"),
    ]:
        with pytest.raises(ValueError, match=cause):
            sent.get(timeout=60)

    errback = other_system.signature("reports.alert", queue="alerts")
    sent = other_system.send_task("sqlchord.ask", [""], queue="sqlchord", link_error=errback)
    assert next_message(other_system, "alerts") == ("reports.alert", [sent.id])


def test_status_names_a_stage_that_nobody_serves_and_a_sent_task_outlives_redis(
    compose, other_system, metrics, cli, monkeypatch
):
    for name, value in compose.environment("api").items():
        monkeypatch.setenv(name, value)
    healthy = cli("status", "--json")
    assert healthy.exit_code == 0
    assert {one["stages"][0] for one in json.loads(healthy.stdout)["workers"]} == set(STAGES)

    assert compose.stop("execution") == 0
    sent = other_system.send_task("sqlchord.ask", [CHEAPEST], queue="sqlchord")
    eventually(lambda: metrics()["queue_depth", "execution"] == 1)
    with redis.Redis.from_url(other_system.conf.broker_url) as broker:
        broker.flushall()
        eventually(lambda: len(broker.keys("sqlchord:served:*")) == len(STAGES) - 1)
    assert metrics()["stage_served", "execution"] == 0
    lacking = cli("status")
    assert (lacking.exit_code, "--stages execution" in lacking.stderr) == (1, True)

    # The reaper need not wait out the stall.
    execute(
        compose.environment("api")["SQLCHORD_AUDIT_URL"],
        "UPDATE sqlchord_question SET submitted_at = submitted_at - interval '1 hour'",
        "UPDATE sqlchord_step SET finished_at = finished_at - interval '1 hour'",
    )
    compose.start("execution")
    assert sent.get(timeout=60)["rows"] == [["plum", 3]]


def test_without_redis_the_api_is_alive_and_unready_and_logs_no_secret(compose, api, metrics):
    place = ask(api, CHEAPEST).headers["Location"]
    compose.stop("redis")
    unready = api.get("/readyz")
    assert (unready.status_code, api.get("/healthz").status_code) == (503, 200)
    assert "127.0.0.1" not in unready.text
    assert api.get(place).json()["rows"] == [["plum", 3]]
    seen = metrics()
    assert (seen["up", "broker"], seen["up", "audit_store"]) == (0, 1)

    api.get(f"/v1/questions/{compose.secrets['API_KEY']}")
    compose.wait_for_log("lookup", "onnection to broker lost")
    logs = "".join(map(compose.log, (*STAGES, "api", "flower")))
    assert [name for name, secret in compose.secrets.items() if secret in logs] == []
    assert "plum" not in logs
