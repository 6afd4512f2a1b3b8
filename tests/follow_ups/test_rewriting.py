"""The model's rewriting of a follow-up, with a scripted model."""

import pytest

from sqlchord import Client
from tests.pipeline.scripted import error
from tests.pipeline.world import AS_OF, BRAMBLE, PACK, QUINCE, WILD_PEAR

FIRST = "weight of quince gathered by Bramblecote Farm"
WHOLE = "weight of wild pear gathered by Bramblecote Farm"


def script(model, fruit):
    sql = f"SELECT SUM(kilos) FROM harvest WHERE grower_id = {BRAMBLE} AND fruit_id = {fruit}"
    rows = {
        "rows": [{"table": "fruit", "ids": [fruit]}],
        "mentions": [{"words": "Bramblecote Farm", "table": "grower"}],
    }
    model.says(rows=rows, sql={"outcome": "query", "sql": sql})


@pytest.fixture
def first(ask, model):
    script(model, QUINCE)
    answer = ask(FIRST)
    assert answer.rows == [[75.5]]
    script(model, WILD_PEAR)
    model.says(other={"standalone": WHOLE})
    return answer


def test_the_rewritten_question_is_answered_shown_and_paid_for(ask, model, first):
    answer = ask("and the wild pears?", follow_up=first.id)
    assert (answer.rows, answer.route, answer.standalone) == ([[7.0]], "model", WHOLE)
    assert answer.question == "and the wild pears?"
    assert answer.usage.model_calls == first.usage.model_calls + 1
    (prompt,) = model.prompts["other"]
    assert all(text in prompt for text in (FIRST, "and the wild pears?", str(AS_OF)))
    assert "75.5" not in prompt
    assert WHOLE in model.prompts["sql"][-1]


def test_a_chain_builds_on_the_standalone_question(ask, model, first):
    second = ask("and the wild pears?", follow_up=first.id)
    ask("once more", follow_up=second.id)
    assert WHOLE in model.prompts["other"][-1]
    assert FIRST not in model.prompts["other"][-1]


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ({"unclear": "Which pears?"}, "needs_clarification"),
        ({"standalone": WHOLE, "unclear": "Which pears?"}, "needs_clarification"),
        ({"standalone": WHOLE, "choice": 3}, "needs_clarification"),
        ({"standalone": "x" * 3000}, "failed"),
        ("no JSON", "failed"),
        (error(400, "bad request"), "failed"),
    ],
)
def test_no_query_is_written_without_a_standalone_question(ask, model, first, reply, status):
    model.says(other=reply)
    answer = ask("and the pears?", follow_up=first.id)
    assert (answer.status, answer.rows, answer.follows) == (status, [], first.id)
    assert len(model.prompts["sql"]) == 1


def test_the_planner_route_calls_no_model(ask, model, first):
    answer = ask("and the wild pears?", follow_up=first.id, route="planner")
    assert (answer.status, model.prompts["other"]) == ("needs_model", [])


def test_the_same_words_after_another_question_are_rewritten_anew(
    orchard_url, model, first, monkeypatch
):
    monkeypatch.setenv("SQLCHORD_CACHE_SECONDS", "600")
    with Client(PACK, database_url=orchard_url) as client:
        for earlier, rewritings in [(WHOLE, 1), (WHOLE, 1), (f"total {WHOLE}", 2)]:
            answer = client.ask("and the pears?", follow_up=client.ask(earlier).id)
            assert (answer.rows, len(model.prompts["other"])) == ([[7.0]], rewritings)


def test_what_the_planner_can_edit_costs_no_call(on_demo, model):
    with Client() as client:
        answer = client.ask("in euros", follow_up=client.ask("Tessaly revenue 2024").id)
    assert (answer.status, model.requests) == ("answered", [])
