"""Follow-ups through each front door, with no model."""

import asyncio
import json
from contextlib import closing
from datetime import date

import pytest
from fastapi.testclient import TestClient

from sqlchord import AsyncClient, Client, Request
from sqlchord.core.errors import InputError, NotFoundError
from sqlchord.core.settings import load_settings
from sqlchord.server.app import make_app
from sqlchord.server.service import Service
from tests.queue.shop import CHEAPEST, write_database, write_pack
from tests.service.conftest import ask, key

pytestmark = pytest.mark.usefixtures("on_demo")

FIRST = "Tessaly revenue 2024"
NAMESAKES = "Harrowdene Bancorp market cap"


@pytest.fixture
def client():
    with Client() as client:
        yield client


def test_a_chain_is_shown_and_stored_as_whole_questions(client):
    answer = client.ask(FIRST)
    for words in ("and for 2023?", "in euros", "what about Nimbrel"):
        earlier, answer = answer, client.ask(words, follow_up=answer.id)
    assert answer.rows == client.ask("Nimbrel revenue 2023 in euros").rows != []
    stored = client.show(answer.id)
    assert (stored.question, stored.follows) == ("what about Nimbrel", earlier.id)
    assert stored.standalone == "Nimbrel revenue 2023 in euros"
    assert stored.standalone in stored.readings[0].meaning


def test_relative_dates_count_from_the_earlier_day_unless_another_is_given(client):
    first = client.ask("Tessaly revenue last year", as_of=date(2023, 5, 1))
    kept = client.ask("and Nimbrel?", follow_up=first.id)
    moved = client.ask("and Nimbrel?", follow_up=first.id, as_of=date(2025, 5, 1))
    assert kept.rows == client.ask("Nimbrel revenue 2022").rows != []
    assert moved.rows == client.ask("Nimbrel revenue 2024").rows != []


def test_a_choice_settles_a_clarification_and_holds_for_the_rest_of_the_chain(client):
    unclear = client.ask(NAMESAKES)
    again = client.ask("the blue one", follow_up=unclear.id)
    assert (again.status, again.choices) == ("needs_clarification", unclear.choices)
    picked = client.ask("the second one", follow_up=again.id)
    answer = client.ask("in euros", follow_up=picked.id)
    whole = client.ask(f"{NAMESAKES} in euros", pins=[unclear.choices[1].id])
    assert answer.rows == whole.rows != []


def test_two_meanings_are_offered_and_one_is_picked(client):
    first = client.ask("Tessaly revenue Q3 2024")
    unclear = client.ask("and for 2023?", follow_up=first.id)
    assert (unclear.status, unclear.rows) == ("needs_clarification", [])
    assert unclear.suggestions == ["Tessaly revenue Q3 2023", "Tessaly revenue 2023"]
    assert client.ask("1", follow_up=unclear.id).standalone == unclear.suggestions[0]


def test_the_role_carries_over_and_cannot_be_changed(client):
    first = client.ask("top 3 companies by revenue in 2024", role="tech_analyst")
    answer = client.ask("top 20 instead", follow_up=first.id)
    whole = "top 20 companies by revenue in 2024"
    assert answer.rows == client.ask(whole, role="tech_analyst").rows != client.ask(whole).rows
    own = client.ask("Quillfeather revenue", role="tech_analyst")
    assert client.ask("and market cap?", follow_up=own.id).status == "refused"
    with pytest.raises(NotFoundError):
        client.ask("in euros", follow_up=client.ask(FIRST).id, role="tech_analyst")


def test_a_follow_up_cannot_write(client):
    assert client.ask("delete it", follow_up=client.ask(FIRST).id).status == "refused"


def test_another_database_is_not_followed_up(tmp_path):
    pack = write_pack(tmp_path / "shop")
    with Client(pack, database_url=write_database(tmp_path / "north.db")) as north:
        first = north.ask(CHEAPEST)
    south = Client(pack, database_url=write_database(tmp_path / "south.db"))
    with south, pytest.raises(InputError, match="another database"):
        south.ask(CHEAPEST, follow_up=first.id)


def test_a_batchs_records_stand_alone_and_its_answers_can_be_followed_up(client):
    requests = [Request(question=text, ref=text) for text in (FIRST, "and for 2023?")]
    answers = {answer.ref: answer for answer in client.batch(requests)}
    assert answers["and for 2023?"].status == "needs_clarification"
    assert "--follow-up" in answers["and for 2023?"].message
    assert client.ask("2023", follow_up=answers[FIRST].id).standalone == "Tessaly revenue 2023"


def test_the_async_client_follows_up():
    async def talk():
        async with AsyncClient() as client:
            answer = await client.ask("in euros", follow_up=(await client.ask(FIRST)).id)
            return answer.rows, (await client.ask(f"{FIRST} in euros")).rows

    rows, whole = asyncio.run(talk())
    assert rows == whole != []


def test_the_command_line_carries_the_dataset_over(cli):
    def asked(*arguments):
        return json.loads(cli("ask", "--json", *arguments).stdout)

    first = asked("how many IPOs in 2023", "--dataset", "transactions")
    whole = asked("how many IPOs in 2024", "--dataset", "transactions")
    assert asked("and 2024?", "--follow-up", first["id"])["rows"] == whole["rows"] != []
    unknown = cli("ask", "and 2024?", "--follow-up", "nothing")
    assert unknown.exit_code != 0
    assert "No question nothing was asked" in unknown.stderr


def test_over_http_only_the_key_that_asked_may_follow_up():
    terms = {"ours": {"role": "tech_analyst"}, "theirs": {}}
    keys = {
        name: {"secret": key(name)["Authorization"].split()[1], "datasets": ["financials"], **more}
        for name, more in terms.items()
    }
    with (
        closing(Service(load_settings(api_keys=keys))) as service,
        TestClient(make_app(service), "http://127.0.0.1") as api,
    ):
        first = ask(api, "top 3 companies by revenue", key("ours")).json()["id"]
        answer = ask(api, "top 20", key("ours"), follow_up=first).json()
        whole = ask(api, "top 20 companies by revenue", key("ours")).json()
        assert answer["rows"] == whole["rows"] != []
        stolen, absent = (ask(api, "top 20", key("theirs"), follow_up=id) for id in (first, "x"))
        assert (stolen.status_code, stolen.json()["detail"]) == (404, absent.json()["detail"])
        batch = {"questions": [{"question": "top 20", "follow_up": first}]}
        assert api.post("/v1/batches", json=batch, headers=key("ours")).status_code == 422
