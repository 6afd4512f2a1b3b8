"""Whole questions through the canvas, with a scripted model."""

import json
from copy import copy

import pytest

from sqlchord.core.grounding.funnel import read_funnels
from sqlchord.core.language.spans import NamedRow, Spans
from sqlchord.core.models.chat import chat_model
from sqlchord.core.models.evidence import narrowed
from sqlchord.core.stages.lookup import look_up
from tests.pipeline.scripted import error
from tests.pipeline.world import (
    BRAMBLE,
    MEDLAR,
    ODELL,
    PEAR,
    QUINCE,
    TANSY_BUSY,
    TANSY_IDLE,
    TWIN_EAST,
    TWIN_WEST,
    WILD_PEAR,
    question,
)

QUESTION = "weight of quince gathered by Bramblecote Farm"


def kilos(grower=BRAMBLE, fruit=QUINCE, source="harvest"):
    return (
        f"SELECT SUM(kilos) AS kilos FROM {source} "
        f"WHERE grower_id = {grower} AND fruit_id = {fruit}"
    )


def query(sql, **fields):
    return {"outcome": "query", "sql": sql, **fields}


def choice(fruit=(QUINCE,), words="Bramblecote Farm", **mention):
    return {
        "rows": [{"table": "fruit", "ids": list(fruit)}],
        "mentions": [{"words": words, "table": "grower", **mention}],
    }


def meanings(answer):
    return " | ".join(reading.meaning for reading in answer.readings)


@pytest.fixture(autouse=True)
def _usual_replies(model):
    model.says(rows=choice(), sql=query(kilos()))


def test_three_calls_answer_what_the_planner_declines(ask, model):
    model.says(sql=query(kilos(), readings=[{"words": "weight", "meaning": "in kilos"}]))
    answer = ask(QUESTION)
    assert (answer.status, answer.route, answer.rows) == ("answered", "model", [[75.5]])
    assert answer.summary == "Kilos: 75.5."
    assert all(said in meanings(answer) for said in ("Bramblecote Farm", "Quince", "in kilos"))
    assert dict(answer.usage) == {
        "model_calls": 3,
        "input_tokens": 3000,
        "output_tokens": 300,
        "cost": None,
    }
    assert model.KEY not in answer.model_dump_json()


def test_the_sql_prompt_holds_all_that_was_grounded(ask, model):
    ask(f"{QUESTION} last year, over 2k")
    for part in (
        "SQLite",
        "Weights are in kilos",
        "past_tonnes(harvest_id, grower_id, fruit_id, tonnes)",
        "TABLE subsidy",
        f"[match: name]:\n- grower.grower_id = {BRAMBLE} (Bramblecote Farm; Ashwick)",
        f"{QUINCE}: Quince (golden pome)\n",
        f"{PEAR}: Pear [preferred]",
        "has O'Dell Orchards picked?",
        "2023-01-01 to 2023-12-31",
        '"2k": 2000',
        "2024-06-30",
    ):
        assert part in model.prompts["sql"][0]


def test_prompts_repeat_exactly_and_begin_with_what_no_question_changes(ask, model, monkeypatch):
    ask(QUESTION)
    ask(QUESTION, route="model")
    ask("average size of a medlar crop in the Uplands")
    first, again, other = (model.requests[at : at + 3] for at in (0, 3, 6))
    assert first == again
    assert [r["messages"][0] for r in first] == [r["messages"][0] for r in other]


def test_no_call_is_made_for_a_verified_question_or_the_planner_route(ask, model):
    verified = ask("how many kilos of  Quince has o'dell orchards picked")
    assert (verified.route, verified.rows) == ("verified", [[120.0]])
    assert ask("the tastiest crop", route="planner").status == "needs_model"
    assert model.requests == []


def test_the_model_route_without_a_model_names_the_setting(ask, monkeypatch):
    monkeypatch.delenv("SQLCHORD_MODEL")
    answer = ask(QUESTION, route="model")
    assert answer.status == "needs_model"
    assert "SQLCHORD_MODEL" in answer.message


def test_too_many_rows_to_show_cost_a_fourth_call_to_choose_tables(ask, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_PROMPT_CHARACTERS", "900")
    model.says(tables={"tables": ["FRUIT", "planets"]})
    answer = ask(QUESTION)
    assert (answer.rows, answer.usage.model_calls) == ([[75.5]], 4)
    assert f"{QUINCE}: Quince" in model.prompts["rows"][0]
    assert "## region" not in model.prompts["rows"][0]


def test_the_model_can_bring_back_a_table_that_pruning_hid(ask, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_PROMPT_CHARACTERS", "400")
    model.says(tables={"tables": ["fruit"]}, schema={"tables": ["subsidy", "region"]})
    ask(QUESTION)
    wanted = ["TABLE subsidy", "TABLE region"]
    assert not all(table in model.prompts["schema"][0] for table in wanted)
    assert all(table in model.prompts["sql"][0] for table in wanted)


def test_the_sketch_is_checked_against_the_schema_and_hides_no_table(ask, model):
    sketch = {
        "tables": ["harvest", "past_tonnes", "orders"],
        "columns": ["harvest.kilos", "past_tonnes.tonnes", "harvest.price"],
        "joins": ["harvest.grower_id = grower.grower_id", "harvest.farm_id = grower.grower_id"],
        "filters": ["harvest.kilos > 0", "only the ripe ones"],
    }
    model.says(schema=sketch)
    links = ask(QUESTION).trace["schema"]
    assert links["dropped"] == [parts[-1] for parts in sketch.values()]
    assert links["columns"] == sketch["columns"][:2]
    assert "harvest.price" not in model.prompts["sql"][0]
    assert "TABLE region" in model.prompts["sql"][0]


def test_a_formal_name_brings_up_a_row_that_the_question_did_not(ask, model):
    asked = {"table": "fruit", "ids": [424242], "formal_name": "Umber Olive Late"}
    model.says(rows={"rows": [asked], "mentions": []}, sql={"outcome": "unanswerable"})
    answer = ask("the dark oily ones")
    assert answer.trace["lookup"]["picked"] == []
    assert "Umber Olive Late" not in model.prompts["rows"][0]
    assert all("Umber Olive Late" in model.prompts[kind][0] for kind in ("schema", "sql"))


def test_a_stored_value_is_named_with_its_column(orchard, model):
    town = NamedRow(words="Ashwick", table="grower", column="town", id="Ashwick", label="Ashwick")
    look_up(question("growers in Ashwick"), Spans(rows=[town]), orchard, chat_model())
    assert '"Ashwick" could be grower.town Ashwick' in model.prompts["rows"][0]


def test_a_prompt_leaves_out_rows_that_nothing_points_to(orchard):
    funnels = orchard.derived(read_funnels)
    funnels = funnels | {"colour": copy(funnels["fruit"])}
    funnels["colour"].preferred = funnels["colour"].defaults = []
    places = {"fruit": list(range(100)), "colour": list(range(100)), "grower.town": [0, 1, 2]}

    def shown(text, *names):
        lists = narrowed({name: places[name] for name in names or places}, funnels, text, Spans())
        return [len(kept) for kept in lists.values()]

    assert shown("the tastiest in the east") == [100, 15, 0]
    assert shown("the tastiest colour near Ashwik") == [100, 100, 1]
    assert shown("the tastiest", "colour") == [100]


def test_a_poor_pick_is_mended_without_a_reflection(ask, model):
    mended = query(kilos(fruit=WILD_PEAR), other_rows=[{"table": "fruit", "id": WILD_PEAR}])
    model.says(rows=choice([MEDLAR]), sql=mended)
    answer = ask("weight of hedgerow crop gathered by Bramblecote Farm")
    assert (answer.rows, answer.usage.model_calls) == ([[7.0]], 3)
    assert (
        f"{MEDLAR}: Medlar [no data for the linked entities, in any period]"
        in model.prompts["sql"][0]
    )
    assert "Wild Pear" in meanings(answer)
    assert "Medlar" not in meanings(answer)


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (kilos().replace("kilos)", "pounds)"), "pounds"),
        (kilos().replace("WHERE", "WHERE WHERE"), "cannot be read"),
        (kilos(fruit=WILD_PEAR), str(QUINCE)),
        (f"SELECT SUM(kilos) FROM harvest WHERE fruit_id = {QUINCE}", "Bramblecote Farm"),
    ],
)
def test_a_mistake_gets_one_reflection_that_says_what_was_wrong(ask, model, mistake, told):
    model.says(sql=[query(mistake), query(kilos())])
    answer = ask(QUESTION)
    assert (answer.rows, answer.usage.model_calls) == ([[75.5]], 4)
    earlier, fault = model.prompts["sql"][1].split("# What was wrong")
    assert mistake in earlier
    assert told in fault


@pytest.mark.parametrize(("reflections", "calls"), [("", 4), ("0", 3), ("2", 5)])
def test_a_query_that_stays_unproved_is_never_shown(ask, model, monkeypatch, reflections, calls):
    monkeypatch.setenv("SQLCHORD_REFLECTIONS", reflections)
    model.says(sql=query(kilos(grower=ODELL)))
    answer = ask(QUESTION)
    assert (answer.status, answer.rows, answer.sql) == ("failed", [], None)
    assert answer.usage.model_calls == calls


def test_no_rows_with_a_chosen_row_unused_is_reflected_on(ask, model):
    attempts = [query(kilos(fruit=PEAR)), query(kilos(fruit=WILD_PEAR))]
    model.says(rows=choice([PEAR, WILD_PEAR]), sql=attempts)
    assert ask("weight of pears gathered by Bramblecote Farm").rows == [[7.0]]
    assert f"finds data with {WILD_PEAR} in place of {PEAR}" in model.prompts["sql"][1]


@pytest.mark.parametrize(
    ("if_empty", "status", "message"),
    [
        (None, "answered", "Nothing matched"),
        ("No pears are on record.", "unanswerable", "No pears"),
    ],
)
def test_no_rows_with_everything_used_is_final(ask, model, if_empty, status, message):
    model.says(rows=choice([PEAR]), sql=query(kilos(fruit=PEAR), if_empty=if_empty))
    answer = ask("weight of pears gathered by Bramblecote Farm")
    assert (answer.status, answer.usage.model_calls) == (status, 3)
    assert message in answer.message


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ({"outcome": "unanswerable", "message": "Prices are not held."}, "unanswerable"),
        ({"outcome": "unanswerable", "sql": kilos()}, "unanswerable"),
        ({"outcome": "ambiguous", "message": "By weight or by count?"}, "needs_clarification"),
        ({"outcome": "write"}, "refused"),
        (query("DELETE FROM harvest"), "refused"),
    ],
)
def test_the_ways_to_say_no_are_kept_apart(ask, model, reply, status):
    model.says(sql=reply)
    answer = ask(QUESTION)
    assert (answer.status, answer.rows, answer.usage.model_calls) == (status, [], 3)
    assert reply.get("message", "") in answer.message


def test_bare_sql_is_taken_and_prose_never_is(ask, model):
    model.says(sql=f"<think>{kilos(ODELL)}</think>Sure:\n```sql\n{kilos()};\n```")
    assert ask(QUESTION).rows == [[75.5]]
    model.says(sql="They picked 80 kilos.")
    answer = ask(QUESTION)
    assert (answer.status, answer.rows, answer.usage.model_calls) == ("failed", [], 4)
    assert "holds no SQL query" in model.prompts["sql"][-1]


def test_a_repair_of_json_never_cuts_a_query_short(ask, model):
    broken = f'{{"outcome": "query", "sql": "{kilos()} "\n "AND kilos > 36", "message": null}}'
    model.says(sql=[broken, query(f"{kilos()} AND kilos > 36")])
    assert ask(QUESTION).rows == [[40.0]]


@pytest.mark.parametrize(("kind", "requests"), [("rows", 1), ("schema", 2), ("sql", 3)])
def test_a_rejected_request_ends_the_question_and_is_audited(ask, model, kind, requests):
    model.says(**{kind: error(400, "no reply yet")})
    answer = ask(QUESTION)
    assert answer.status == "failed"
    assert "no reply yet" in answer.message
    assert len(model.requests) == answer.usage.model_calls == requests


@pytest.mark.parametrize(
    ("words", "full_name"),
    [("the thorny place", "Bramblecote Farm"), ("Bramblecote Farm", "Zygote Holdings")],
)
def test_either_form_of_a_mention_links_it(ask, model, words, full_name):
    model.says(rows=choice(words=words, full_name=full_name))
    answer = ask(f"weight of quince gathered by {words}")
    assert answer.rows == [[75.5]]
    assert [link["mention"] for link in answer.trace["entities"]["links"]] == [words]


def test_forms_that_disagree_are_both_offered(ask, model):
    model.says(rows=choice(full_name="O'Dell Orchards"))
    assert {each.id for each in ask(QUESTION).choices} == {BRAMBLE, ODELL}
    model.says(sql=query(kilos(), singled_out=True))
    assert ask(QUESTION).rows == [[75.5]]


def test_an_absent_entity_ends_the_question_before_generation(ask, model):
    model.says(rows=choice(words="Zygote Holdings"))
    answer = ask("weight of quince gathered by Zygote Holdings")
    assert answer.status == "unanswerable"
    assert "Zygote Holdings" in answer.message
    assert model.prompts["sql"] == []


@pytest.mark.parametrize(
    "reply",
    [
        query(kilos(TWIN_EAST)),
        query(kilos(TWIN_EAST), singled_out=True),
        query(f"SELECT SUM(kilos) FROM harvest WHERE grower_id IN ({TWIN_EAST}, {TWIN_WEST})"),
        {"outcome": "ambiguous"},
    ],
)
def test_the_model_cannot_guess_among_namesakes(ask, model, reply):
    model.says(rows=choice(words="Twinoak Farm"), sql=reply)
    answer = ask("weight of quince gathered by Twinoak Farm")
    assert (answer.status, answer.usage.model_calls) == ("needs_clarification", 3)
    assert {each.id for each in answer.choices} == {TWIN_EAST, TWIN_WEST}
    assert all(town in model.prompts["sql"][0] for town in ("Eastmere", "Westmere"))


@pytest.mark.parametrize(("singled_out", "rows"), [(False, []), (True, [[33.0]])])
def test_having_data_does_not_make_a_namesake_the_one_described(ask, model, singled_out, rows):
    described = choice(words="Tansyfield Farm", description="on the sunset side")
    model.says(rows=described, sql=query(kilos(TANSY_BUSY), singled_out=singled_out))
    assert ask("quince weight of Tansyfield Farm on the sunset side").rows == rows


def test_a_pin_settles_namesakes(ask, model):
    model.says(rows=choice(words="Twinoak Farm"), sql=query(kilos(TWIN_WEST)))
    assert ask("weight of quince gathered by Twinoak Farm", pins=[TWIN_WEST]).rows == [[22.0]]


def test_the_one_namesake_with_data_is_taken_and_said(ask, model):
    slip = query(kilos(TANSY_IDLE).replace("kilos)", "pounds)"))
    model.says(rows=choice(words="Tansyfield Farm"), sql=[slip, query(kilos(TANSY_IDLE))])
    answer = ask("weight of quince gathered by Tansyfield Farm")
    assert answer.rows == [[33.0]]
    assert str(TANSY_BUSY) in answer.sql
    assert "only namesake with such data" in meanings(answer)


def test_prompts_hold_nothing_that_the_role_is_denied(ask, model):
    denied = ("subsidy", "paid_out", "tax_number", "Uplands", "O'Dell")
    ask(QUESTION)
    assert all(word in json.dumps(model.requests) for word in denied)
    model.requests.clear()
    answer = ask(QUESTION, role="valley_agent")
    assert answer.rows == [[75.5]]
    assert "role" in [reading.kind for reading in answer.readings]
    prompts = json.dumps(model.requests)
    assert [word for word in denied if word in prompts] == []
    assert "Weights are in kilos" in prompts
    assert "A season is a calendar year" in prompts


@pytest.mark.parametrize(
    "sql", ["SELECT amount FROM subsidy", "SELECT tax_number FROM grower", "SELECT * FROM paid_out"]
)
def test_a_denied_name_is_refused_without_a_reflection(ask, model, sql):
    model.says(sql=query(sql))
    answer = ask(QUESTION, role="valley_agent")
    assert (answer.status, answer.usage.model_calls) == ("refused", 3)


@pytest.mark.parametrize(
    ("singled_out", "status"), [(True, "answered"), (False, "needs_clarification")]
)
def test_the_holder_of_an_absent_name_is_only_a_candidate(ask, model, singled_out, status):
    model.says(
        rows=choice(words="Zorblatt Cider", reported_as="Bramblecote Farm"),
        sql=query(kilos(), singled_out=singled_out),
    )
    answer = ask("weight of quince gathered by Zorblatt Cider")
    assert answer.status == status
    assert '"Bramblecote Farm" is said to report for it' in model.prompts["sql"][0]


@pytest.mark.parametrize(
    ("singled_out", "status"), [(True, "answered"), (False, "needs_clarification")]
)
def test_a_legal_form_that_the_model_adds_leaves_a_candidate(ask, model, singled_out, status):
    model.says(
        rows=choice(words="the hedge people", full_name="Bramblecote, Inc."),
        sql=query(kilos(), singled_out=singled_out),
    )
    answer = ask("weight of quince gathered by the hedge people")
    assert answer.status == status
    assert f"grower.grower_id = {BRAMBLE}" in model.prompts["sql"][0]


def test_a_holder_never_displaces_a_name_that_is_held(ask, model):
    model.says(rows=choice(reported_as="O'Dell Orchards"))
    assert ask(QUESTION).rows == [[75.5]]
    assert f"grower.grower_id = {ODELL}" not in model.prompts["sql"][0]


def test_an_absent_holder_leaves_the_name_absent(ask, model):
    model.says(rows=choice(words="Zorblatt Cider", reported_as="Zorblatt Holdings"))
    assert ask("weight of quince gathered by Zorblatt Cider").status == "unanswerable"
