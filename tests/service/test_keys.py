import pytest

from sqlchord import SqlchordError
from tests.queue.fleet import eventually
from tests.queue.shop import ALL_FRUIT, CHEAPEST
from tests.service.conftest import KEYS, ask, key

ONCE = {"Idempotency-Key": "1"}


def routes(api):
    paths = api.get("/openapi.json").json()["paths"]
    return [(method, path) for path, methods in paths.items() for method in methods]


def test_only_the_probes_answer_without_a_key(serve):
    api = serve(KEYS)
    for headers in [{}, key("stranger"), {"Authorization": "Bearer"}]:
        codes = {
            path: api.request(method, path, headers=headers).status_code
            for method, path in routes(api)
        }
        assert {path for path, code in codes.items() if code != 401} == {"/healthz", "/readyz"}
    assert api.get("/metrics", headers=key("owner")).status_code == 403
    assert api.get("/metrics", headers=key("prometheus")).status_code == 200
    assert ask(api, CHEAPEST, key("prometheus")).status_code == 403


def test_a_keys_role_binds_its_questions_traces_and_batches(serve):
    api, clerk = serve(KEYS), key("clerk")
    assert ask(api, CHEAPEST, key("owner"), dataset="shop").json()["rows"] == [["plum", 3]]
    asked = ask(api, CHEAPEST, clerk, role=None)
    assert asked.json()["rows"] == [["fig", 5]]
    assert "plum" not in api.get(f"{asked.headers['Location']}/trace", headers=clerk).text

    place = api.post("/v1/batches", json={"questions": [ALL_FRUIT]}, headers=clerk).headers
    (answer,) = eventually(
        lambda: api.get(f"{place['Location']}/answers", headers=clerk).json()["answers"]
    )
    assert answer["rows"] == [["fig"], ["quince"]]


def test_a_key_cannot_choose_or_discover_another_role_or_dataset(serve):
    api = serve(KEYS)
    for path, body in [("questions", {"question": CHEAPEST}), ("batches", {"questions": ["a"]})]:
        for field, existing in [("dataset", "vault"), ("role", "porter")]:
            real, invented = (
                api.post(f"/v1/{path}", json=body | {field: name}, headers=key("clerk"))
                for name in (existing, "invented")
            )
            assert (real.status_code, real.text) == (403, invented.text)
            assert existing not in real.text
    access = api.get("/v1/datasets", headers=key("clerk")).json()
    assert access == {"datasets": ["shop"], "default": "shop", "role": "clerk"}


def test_every_route_with_an_id_hides_what_is_not_the_callers(serve):
    api = serve(KEYS)
    headers = key("owner") | ONCE
    batch = {"questions": [CHEAPEST], "dataset": "vault"}
    ids = {
        "question_id": ask(api, CHEAPEST, headers, dataset="vault").json()["id"],
        "batch_id": api.post("/v1/batches", json=batch, headers=headers).json()["id"],
    }
    others = [
        (api, key("clerk")),
        (serve({"twin": KEYS["owner"]}), key("twin")),
        (serve({"owner": {"datasets": ["shop"]}}), key("owner")),
        (serve({"owner": KEYS["owner"] | {"role": "clerk"}}), key("owner")),
        (serve(), {}),
    ]
    with_id = [(method, path) for method, path in routes(api) if "{" in path]
    assert len(with_id) == 7
    for method, path in with_id:
        for server, other in others:
            hidden, absent = (
                server.request(method, path.format(**named), headers=other)
                for named in (ids, dict.fromkeys(ids, "0" * 32))
            )
            assert (hidden.status_code, hidden.text) == (404, absent.text)
        own = api.request(method, path.format(**ids), headers=headers, json={"rating": "good"})
        assert own.status_code == 200


def test_an_idempotency_key_is_its_callers_own(serve):
    api = serve(KEYS)
    answers = [
        ask(api, CHEAPEST, key(name) | ONCE, dataset="shop").json()
        for name in ("owner", "clerk", "colleague")
    ]
    assert [answer["rows"][0][0] for answer in answers] == ["plum", "fig", "fig"]
    assert len({answer["id"] for answer in answers}) == 3


def test_a_servers_fault_is_told_to_its_log_and_not_to_a_key(serve, tmp_path, caplog):
    api = serve(KEYS)
    (tmp_path / "pack" / "policy.yaml").write_text("roles: {auditor: {}}")
    failed = ask(api, CHEAPEST, key("clerk"))
    assert failed.status_code == 500
    assert "auditor" in caplog.text
    assert "auditor" not in failed.text


def test_a_server_without_keys_takes_none_and_answers_to_localhost_alone(serve):
    api = serve()
    assert ask(api, CHEAPEST, role="clerk").json()["rows"] == [["fig", 5]]
    assert ask(api, CHEAPEST, key("clerk")).status_code == 401
    for host, code in [("localhost:1", 200), ("[::1]:1", 200), ("site.example", 403), ("[", 403)]:
        assert api.get("/v1/datasets", headers={"Host": host}).status_code == code


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"datasets": ["shed"]}, "'shed', which is not served"),
        ({"datasets": ["shop"], "role": "king"}, "no role 'king'"),
        ({"datasets": ["shop"], "roles": "clerk"}, "no setting api_keys.bad.roles"),
        ({"datasets": ["shop"], "secret": "short"}, "at least 16"),
        ({"datasets": ["shop"], "secret": "0123456789abcdef\n"}, "line break"),
        ({"datasets": ["shop"], "secret": "clerk-0123456789abcdef"}, "one secret"),
        ({}, "may do nothing"),
    ],
)
def test_a_wrong_key_stops_the_server_from_starting(serve, terms, cause):
    with pytest.raises(SqlchordError, match=cause) as raised:
        serve(KEYS | {"bad": terms})
    assert "0123456789" not in str(raised.value)
