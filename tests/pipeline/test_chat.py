"""The chat client against a scripted endpoint."""

import socket

import pytest

from sqlchord.core.errors import BusyError, ModelError, SettingsError, UnavailableError
from sqlchord.core.models.chat import chat_model
from sqlchord.core.models.choose_rows import RowsReply, TablesReply
from sqlchord.core.models.link_columns import SchemaReply
from sqlchord.core.models.write_sql import SqlReply
from tests.pipeline.scripted import Response, completion, error

GOOD = '{"tables": ["fruit"]}'
AT_ONCE = {"retry-after-ms": "1"}


def tables(calls=None):
    messages = [{"role": "user", "content": "Reply in JSON."}]
    return chat_model().ask("test", messages, TablesReply, [] if calls is None else calls).tables


def formats(model):
    return [body.get("response_format", {}).get("type") for body in model.requests]


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here you are: {GOOD} I hope that helps!",
        f"The set {{a, b}} is not it.\n```json\n{GOOD}\n```\nAsk me {{anything}}.",
        "{'tables': ['fruit']}",
        '{"tables": ["fruit",],}',
        '{"tables": ["fruit"], "confidence": 0.9}',
        f'<think>Perhaps {{"tables": ["region"]}}?</think>{GOOD}',
        f'Perhaps {{"tables": ["region"]}}? No.</think>\n{GOOD}',
        completion(GOOD, reasoning='{"tables": ["region"]}'),
    ],
)
def test_json_is_recovered_without_another_call(model, reply):
    model.says(other=reply)
    assert tables() == ["fruit"]
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ("I would look at the fruit table.", "no JSON object"),
        (completion(None), "no JSON object"),
        (f"<think>I will say {GOOD}", "no JSON object"),
        ('{"tables": "fruit"}', "tables: Input should be a valid list"),
        ('{"tables": ["region"]}\nor\n{"tables": ["grower"]}', "several JSON objects"),
    ],
)
def test_a_bad_reply_is_repaired_once_and_told_what_was_wrong(model, reply, complaint):
    model.says(other=[reply, GOOD])
    assert tables() == ["fruit"]
    assert complaint in model.requests[1]["messages"][-1]["content"]


def test_a_second_bad_reply_is_a_failure_that_keeps_both_calls(model):
    model.says(other="No.")
    calls = []
    with pytest.raises(ModelError, match="unusable twice"):
        tables(calls)
    assert [(call.purpose, call.reply) for call in calls] == [
        ("test", "No."),
        ("test repair", "No."),
    ]


def test_a_refused_format_falls_back_once_for_all_later_calls(model):
    refusal = error(400, "This response_format type is unavailable now")
    model.says(other=[refusal, refusal, GOOD])
    assert tables() == tables() == ["fruit"]
    assert formats(model) == ["json_schema", "json_object", None, None]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(400, "no reply yet"), "HTTP 400 .no reply yet"),
        (error(404, "The model does not exist"), "does not exist"),
        (error(401, "Incorrect API key provided: sk-not***6789"), "Check OPENAI_API_KEY"),
        (error(429, "Out of credit", AT_ONCE, code="insufficient_quota"), "quota is used up"),
        (completion('{"tables": ["fr', finish_reason="length"), "cut off"),
        (completion(None, finish_reason="content_filter"), "content filter"),
        (completion(None, refusal="I cannot help"), "I cannot help"),
        (Response(200, "<html>Sign in</html>"), "not in OpenAI's format"),
        (Response(200, {"choices": []}), "not in OpenAI's format"),
    ],
)
def test_what_asking_again_cannot_mend_costs_one_request(model, reply, cause):
    model.says(other=reply)
    calls = []
    with pytest.raises(ModelError, match=cause) as raised:
        tables(calls)
    assert len(model.requests) == 1
    assert [call.error for call in calls] == [str(raised.value)]
    assert "6789" not in str(raised.value)


@pytest.mark.parametrize(("status", "headers"), [(503, AT_ONCE), (408, {}), (429, {})])
def test_a_passing_fault_is_left_to_the_task_and_reported_without_the_key(model, status, headers):
    model.says(other=error(status, f"Bad header: Bearer {model.KEY}", headers))
    with pytest.raises(UnavailableError, match=r"Bad header: Bearer \*\*\*") as raised:
        tables()
    assert not isinstance(raised.value, BusyError)
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "20"}, 20),
        ({"Retry-After": "2", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "7.5", "retry-after-ms": "soon"}, 7.5),
        ({"Retry-After": "0"}, 0.25),
        ({"Retry-After": "nan"}, 0.25),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0.25),
        ({"Retry-After": "Wed, 21 Oct 2215 07:28:00 GMT"}, 7 * 24 * 3600),
    ],
)
def test_a_429_says_how_long_to_wait(model, headers, seconds):
    model.says(other=error(429, "Slow down", headers))
    with pytest.raises(BusyError, match="Slow down") as raised:
        tables()
    assert (raised.value.seconds, len(model.requests)) == (seconds, 1)


def test_tokens_that_are_not_reported_are_estimated_and_marked(model):
    model.says(other=Response(200, completion(GOOD).body | {"usage": None}))
    calls = []
    tables(calls)
    assert (calls[0].input_tokens, calls[0].output_tokens, calls[0].estimated) == (5, 7, True)


def test_an_endpoint_that_is_down_or_silent_is_named(model, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        with pytest.raises(UnavailableError, match="cannot be reached"):
            tables()
        closed.listen()
        monkeypatch.setenv("SQLCHORD_MODEL_TIMEOUT_SECONDS", "0.05")
        with pytest.raises(UnavailableError, match="SQLCHORD_MODEL_TIMEOUT_SECONDS"):
            tables()


def test_only_the_options_that_were_set_are_sent(model, monkeypatch):
    model.says(other=GOOD)
    tables()
    monkeypatch.setenv("SQLCHORD_MODEL_OPTIONS", '{"temperature": 0, "max_tokens": 50}')
    monkeypatch.setenv("SQLCHORD_MODEL_REPLY_FORMAT", "text")
    tables()
    assert set(model.requests[0]) == {"model", "messages", "response_format"}
    assert set(model.requests[1]) == {"model", "messages", "temperature", "max_tokens"}


def test_cost_prices_each_kind_of_token(model, monkeypatch):
    details = {"cached_tokens": 600, "cache_write_tokens": 100}
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": details}
    model.says(other=completion(GOOD, usage=usage))
    calls = []
    for prices in ({}, {"INPUT": 2, "OUTPUT": 10}, {"CACHED_INPUT": 0, "CACHE_WRITE": 3}):
        for kind, price in prices.items():
            monkeypatch.setenv(f"SQLCHORD_PRICE_{kind}", str(price))
        tables(calls)
    assert [call.cost for call in calls] == [None, pytest.approx(0.0025), pytest.approx(0.0014)]
    assert (calls[0].cached_tokens, calls[0].cache_write_tokens) == (600, 100)


@pytest.mark.parametrize("shape", [TablesReply, RowsReply, SchemaReply, SqlReply])
def test_reply_schemas_meet_the_rules_of_strict_mode(shape):
    def check(node):
        assert node.keys() <= {
            *("type", "enum", "anyOf", "items", "properties", "required", "additionalProperties")
        }
        if "properties" in node:
            assert node["required"] == list(node["properties"])
            assert node["additionalProperties"] is False
        items = [node["items"]] if "items" in node else []
        for part in (*node.get("properties", {}).values(), *node.get("anyOf", []), *items):
            check(part)

    assert shape.strict_schema()["type"] == "object"
    check(shape.strict_schema())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SQLCHORD_REFLECTIONS", "-1"),
        ("SQLCHORD_EMBEDDER", "magic"),
        ("SQLCHORD_MODEL_OPTIONS", "temperature=0"),
        ("OPENAI_BASE_URL", "localhost"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=name):
        chat_model()


def test_a_key_is_needed_only_for_the_default_endpoint(model, monkeypatch):
    model.says(other=GOOD)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert tables() == ["fruit"]
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(SettingsError, match="OPENAI_API_KEY"):
        chat_model()
