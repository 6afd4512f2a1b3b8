"""What the model is told of a question's literals, before its query and after an empty result."""

import pytest

from sqlchord.core.language.cut import cut_question
from sqlchord.core.models.briefing import question_sections
from sqlchord.core.models.listings import stored_value
from tests.pipeline.test_model_route import query
from tests.pipeline.world import question


def growers_where(condition):
    return query(f"SELECT COUNT(*) AS growers FROM grower WHERE {condition}")


def warnings(answer):
    return [reading.meaning for reading in answer.readings if reading.kind == "warning"]


@pytest.fixture
def ask_model(ask, model):
    model.says(rows={"rows": [], "mentions": []})
    return lambda **options: ask("count the farms in question", route="model", **options)


@pytest.mark.parametrize(
    ("text", "hinted"),
    [
        ("crates of lot 88c7-4135-2019-12 over 2k", ["2k"]),
        ("lot 1.2.840.99 and 840 more", ["840"]),
        ("harvests on 2023-10-01", ["2023-10-01"]),
        ("over 40 kilos. Hint: over 40 means kilos > 40", ["40"]),
    ],
)
def test_a_date_or_number_is_hinted_once_and_never_from_part_of_a_code(orchard, text, hinted):
    asked = question(text)
    lines = "\n".join(question_sections(asked, cut_question(asked, orchard))).splitlines()
    assert [line.split('"')[1] for line in lines if line.startswith("- ")] == hinted


@pytest.mark.parametrize(
    ("value", "shown"),
    [("Oak  Farm", "Oak  Farm"), ("", "''"), ("Oak ", "'Oak '"), ("Oak\n# Rules", "Oak # Rules")],
)
def test_a_stored_value_keeps_its_spaces_and_stays_on_its_line(value, shown):
    assert stored_value(value) == shown


def test_a_text_that_nearly_matches_is_mended_without_showing_the_stored_value(ask_model, model):
    model.says(
        sql=[growers_where("tax_number = 't-2'"), growers_where("LOWER(tax_number) = 't-2'")]
    )
    answer = ask_model()
    assert (answer.rows, warnings(answer)) == ([[1]], [])
    assert "grower.tax_number is 't-2', but one differs only in letter" in model.prompts["sql"][1]
    assert "T-2" not in model.prompts["sql"][1]


def test_the_first_words_of_a_stored_text_are_a_near_miss(ask_model, model):
    model.says(sql=query("SELECT fruit_name FROM fruit WHERE about = 'Eaten only'"))
    assert warnings(ask_model()) == [
        "No value of fruit.about is 'Eaten only', but one begins with it and goes on after a space."
    ]
    assert len(model.prompts["sql"]) == 2


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("tax_number = 'T'", ["No value of grower.tax_number is 'T'."]),
        ("tax_number = 'T-2' AND town = 'Eastmere'", []),
        ("tax_number IN ('T-2', 'T-99')", []),
        ("SUBSTR(tax_number, 1, 1) = 'U'", []),
    ],
)
def test_a_text_with_nothing_near_it_costs_no_reflection(ask_model, model, condition, said):
    model.says(sql=growers_where(condition))
    assert (warnings(ask_model()), len(model.prompts["sql"])) == (said, 1)


def test_a_row_hidden_from_the_role_is_no_near_miss(ask_model, model):
    model.says(sql=query("SELECT kilos FROM harvest WHERE picked_on = '2024-10-01'"))
    answer = ask_model(role="valley_agent")
    assert warnings(answer) == ["No value of harvest.picked_on is '2024-10-01'."]
