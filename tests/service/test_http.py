import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.queue.fleet import eventually
from tests.queue.shop import ALL_FRUIT, CHEAPEST, FOR_THE_MODEL
from tests.service.conftest import ask

ONCE = {"Idempotency-Key": "order 17"}


def test_an_answer_is_the_same_waited_for_polled_elsewhere_and_shown(serve, cli):
    waited = ask(serve(), CHEAPEST, id=7, as_of="31/03/2025")
    answer = waited.json()
    assert (waited.status_code, answer["rows"], answer["ref"]) == (200, [["plum", 3]], 7)
    replica = serve()
    assert replica.get(waited.headers["Location"]).json() == answer
    traced = replica.get(f"{waited.headers['Location']}/trace").json()
    assert traced == json.loads(cli("show", answer["id"], "--json").stdout)
    assert traced["trace"]["as_of"] == "2025-03-31"


def test_a_pending_question_fills_the_queue_until_it_is_cancelled(serve, model):
    model.may_write.clear()
    api = serve(max_waiting=1)
    accepted = ask(api, FOR_THE_MODEL, ONCE, wait=0)
    place = accepted.headers["Location"]
    assert (accepted.status_code, accepted.json()["status"]) == (202, "pending")
    assert api.get(f"{place}?wait=0.05").status_code == api.get(f"{place}/trace").status_code == 202

    full = ask(api, CHEAPEST)
    assert (full.status_code, full.headers["Retry-After"]) == (429, "5")
    assert ask(api, FOR_THE_MODEL, ONCE, wait=0).json() == accepted.json()

    assert api.post(f"{place}/cancel").json()["status"] == "failed"
    answered = ask(api, CHEAPEST)
    assert api.post(f"{answered.headers['Location']}/cancel").json() == answered.json()


def test_one_idempotency_key_asks_once_across_replicas(serve, model):
    replicas = [serve(), serve()]
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda api: ask(api, FOR_THE_MODEL, ONCE).json(), replicas * 2))
    assert answers == [answers[0]] * 4
    assert (answers[0]["rows"], model.asked.count("SqlReply")) == ([["quince"]], 1)
    for change in [{"role": "clerk"}, {"dataset": "vault"}, {"as_of": "2020-01-01"}, {"id": 1}]:
        assert ask(replicas[0], FOR_THE_MODEL, ONCE, **change).status_code == 409
    assert ask(replicas[0], CHEAPEST, ONCE).status_code == 409


def test_a_batch_is_paged_in_order_and_sent_once(serve):
    api = serve()
    body = {"questions": [CHEAPEST, *({"id": n, "question": ALL_FRUIT} for n in range(4))]}
    accepted = api.post("/v1/batches", json=body, headers=ONCE)
    place = accepted.headers["Location"]
    assert api.post("/v1/batches", json=body, headers=ONCE).headers["Location"] == place
    other = {"questions": [*body["questions"][:-1], CHEAPEST]}
    assert api.post("/v1/batches", json=other, headers=ONCE).status_code == 409

    eventually(lambda: api.get(place).json()["unfinished"] == 0)
    assert api.get(place).json()["counts"] == {"answered": 5}
    pages, after = [], 0
    while after is not None:
        page = api.get(f"{place}/answers", params={"after": after, "limit": 2}).json()
        pages.append([answer["ref"] for answer in page["answers"]])
        after = page["next"]
    assert pages == [[None, 0], [1, 2], [3]]
    assert api.get(f"/v1/questions/{page['answers'][0]['id']}").json() == page["answers"][0]


def test_full_batches_shut_out_no_single_question_and_can_be_cancelled(serve, model):
    model.may_write.clear()
    api = serve(max_waiting_in_batches=3, max_waiting=1, batch_window=1)
    body = {"questions": [FOR_THE_MODEL] * 2}
    place = api.post("/v1/batches", json=body).headers["Location"]
    assert api.get(f"{place}/answers").json() == {"answers": [], "next": 0}
    assert api.post("/v1/batches", json=body).status_code == 429
    assert api.post("/v1/batches", json={"questions": [CHEAPEST] * 4}).status_code == 422
    assert ask(api, CHEAPEST).json()["status"] == "answered"
    cancelled = api.post(f"{place}/cancel").json()
    assert (cancelled["unfinished"], cancelled["counts"]) == (0, {"failed": 2})


def test_bad_input_is_refused_with_its_cause(serve):
    api = serve()
    for question, fields, cause in [
        (" ", {}, "empty"),
        ("x" * 2001, {}, "limit is 2,000"),
        ("\ud800", {}, "question"),
        (7, {}, "question: "),
        (CHEAPEST, {"asof": "2025-01-01"}, "no field asof"),
        (CHEAPEST, {"as_of": "03/04/2025"}, "more than one day"),
        (CHEAPEST, {"as_of": 0}, "YYYY-MM-DD"),
        (CHEAPEST, {"as_of": "\ud800"}, "as_of"),
        (CHEAPEST, {"as_of": "0001-01-01"}, "from 1900"),
        (CHEAPEST, {"wait": "1&as_of=2025-01-01"}, "in the body"),
        (CHEAPEST, {"id": True}, "id: Give a whole number"),
        (CHEAPEST, {"pins": [1] * 21}, "at most 20"),
        (CHEAPEST, {"route": "fast"}, "'planner'"),
        (CHEAPEST, {"role": "king"}, "no role 'king'"),
        (CHEAPEST, {"dataset": "../pack"}, "one of: shop, vault"),
        (CHEAPEST, {"wait": 61}, "wait: "),
        (CHEAPEST, {"wait": "nan"}, "wait: "),
    ]:
        refused = ask(api, question, **fields)
        assert (refused.status_code, cause in refused.json()["detail"]) == (422, True), refused.text

    as_json = {"Content-Type": "application/json"}
    for body, headers, code, cause in [
        (b'{"questions": ["a"]}', {"Content-Type": "text/plain"}, 422, "Content-Type"),
        (b"{'questions': []}", as_json, 422, "not JSON"),
        (b'{"questions": ["\xff"]}', as_json, 422, "UTF-8"),
        (b"[" * 100_000, as_json, 422, "one JSON object"),
        (b'{"questions": ["a", ""]}', as_json, 422, "questions.1.question: "),
        (b'{"questions": ["a"], "budget": {"token": 1}}', as_json, 422, "budget.token"),
        (json.dumps({"questions": ["a"] * 10_001}), as_json, 422, "at most 10000"),
        (b" " * 5_000_001, as_json, 413, "5,000,000 bytes"),
        (iter([b" " * 3_000_000] * 2), as_json, 413, "5,000,000 bytes"),
    ]:
        refused = api.post("/v1/batches", content=body, headers=headers)
        assert (refused.status_code, cause in refused.json()["detail"]) == (code, True), cause
    assert api.get("/v1/questions/%00").status_code == 404


def test_the_openapi_page_loads_only_from_the_server(serve):
    api = serve()
    page = api.get("/")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "//" not in page.text
    assert '"validatorUrl": null' in page.text
    loaded = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", page.text)
    assert [api.get(path).status_code for path in loaded] == [200] * 4
    example = api.get("/openapi.json").json()["components"]["schemas"]["Submission"]["examples"][0]
    assert api.post("/v1/questions?wait=30", json=example).status_code == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_listening_beyond_loopback_needs_keys(cli, host):
    refused = cli("serve", "--host", host)
    assert (refused.exit_code, "needs API keys" in refused.stderr) == (2, True)


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "--port", taken.getsockname()[1])
    assert (refused.exit_code, "already in use" in refused.stderr) == (2, True)


def test_a_caller_rates_an_answer_and_corrects_it(serve, cli):
    api = serve()
    place = f"{ask(api, CHEAPEST).headers['Location']}/feedback"
    sent = {"rating": "bad", "sql": "SELECT name FROM fruit", "comment": "no prices"}
    assert api.post(place, json=sent).json().items() >= sent.items()
    for wrong in ({"rating": 5}, sent | {"sql": "DROP TABLE fruit"}, {"rating": "bad", "sq": ""}):
        assert api.post(place, json=wrong).status_code == 422
    assert "no prices" in cli("feedback").stdout
