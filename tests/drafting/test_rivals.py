"""On an untidy schema, words with a second reading are declined, and their rewording is not."""

import pytest

from tests.planner.asking import ask

# The question, the cause that its decline gives, a plainer question, and a column of its answer.
CASES = [
    ("numbers of rowers from Deal", "of its own", "rower numbers from Deal", [4, 7]),
    ("number of the oldest rower", "of its own", "number of Cy Orme", [9]),
    ("name and number of rowers from Deal", "of its own", "number of rowers from Deal", [2]),
    ("maximum number of rowers", "of its own", "maximum rower number", [9]),
    ("how many boats does Otter have", "club's boat count", "boat count of Otter", [7]),
    ("which club has the most boats", "club's boat count", "how many boats", [4]),
    ("how many comments", "more than once", "how many different comments", [2]),
    ("how many winners", "more than once", "how many counties", [3]),
    ("grade of steward 2", "", "grade of the steward with badge id 2", ["senior"]),
    ("grade of the steward with id 2", "two ways", "grade of Fay Nunn", ["junior"]),
    ("age of rower 4", "", "age of the rower with id 4", [28]),
    ("names of moorings", "two ways", "full name of the largest mooring", ["Mill Staithe"]),
    ("names of oar lots", "", "steward name of oar lot 13", ["Fay Nunn"]),
    ("who are the mates of Ada Voss", "pair of keys", "how many mates does Ada Voss have", [2]),
    ("which water has the largest area", "", "water with the largest total area", ["Estuary"]),
    ("age of Otter", "their own age", "ages of rowers in Otter", [22, 31]),
    ("year of Otter", "", "year of Swift", [2001]),
    ("price of boats in total", "add them up", "total price of boats", [8100]),
    ("rower with the most wins", "running total", "rower with the highest total wins", [6]),
    ("maximum price and year of boats", "", "maximum price and length of boats", [18]),
    ("sculls with a price above average", "just these", "boats with a price above average", [4]),
    ("sports of clubs that play Sailing", "just those", "sports of Tern", ["Sailing"]),
    ("sports not played by Otter", "", "how many clubs do not play Sculling", [2]),
    (
        "clubs of rowers from Deal and Hythe",
        "both, or either",
        "ages of rowers from Deal and Hythe",
        [22, 28, 31],
    ),
    ("nationalities in Deal and Leven", "both, or either", "clubs in Fife or Devon", [3, 4]),
    ("rowers with an end year and a start year after 2006", "", "rowers with no end year", [3]),
    ("boats with length within 9", "", "boats with length 9", ["Gale"]),
    ("boats like Swift", "", "boats containing 'wif'", ["Swift"]),
    ("moorings sorted by depth", "", "depth of Mill Staithe", ["10"]),
    ("clubs in descending order of price", "their own price", "cheapest boat", ["Gale"]),
    ("rowers sorted by age and height", "", "tallest rower", [191]),
    ("how many races did Otter participate in", "", "how many races have host Otter", [2]),
]


@pytest.mark.parametrize(("question", "cause"), [case[:2] for case in CASES])
def test_words_with_two_readings_are_declined(drafted, monkeypatch, question, cause):
    monkeypatch.setattr("sqlchord.core.planner.route.near_questions", lambda *_: [])
    answer = ask(drafted("regatta"), question)
    assert answer.status == "needs_model", answer.sql
    assert cause in answer.message


@pytest.mark.parametrize(("question", "column"), [case[2:] for case in CASES])
def test_plainer_words_are_answered(drafted, question, column):
    answer = ask(drafted("regatta"), question)
    assert answer.status == "answered", answer.message
    assert column in [sorted(each, key=str) for each in zip(*answer.rows, strict=True)]


def test_the_details_of_a_row_are_all_its_columns(drafted):
    (row,) = ask(drafted("regatta"), "details of Mill Staithe").rows
    assert {"staithe", 60, "quiet"} <= set(row)
