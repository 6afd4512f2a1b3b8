"""A likely reading that could mislead is declined with its cause, or answered with a caveat."""

import pytest

from tests.planner.asking import ask

WHICH_DATE = "booked at or starts at. Name it, or set `age` for checkups"


@pytest.fixture
def asked(drafted, monkeypatch):
    monkeypatch.setattr("sqlchord.core.planner.route.near_questions", lambda *_: [])
    return lambda question, name="surgery": ask(drafted(name), question)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("how many checkups in 2025", WHICH_DATE),
        ("number of checkups per nurse per year", WHICH_DATE),
        ("how many checkups per branch in 2025", WHICH_DATE),
        ("which branch had the most checkups in 2025", WHICH_DATE),
        ("number of charges per bill in 2025", "charged on or voided on"),
        ("how many nurses in 2025", "hired on or left on"),
        ("number of branches per year", "opened on"),
        ("bills not paid in 2025", "about paid on or about issued on"),
        ("number of nurses per branch", "come more than once"),
        ("average deposit of checkups", "each checkup's own average"),
        ("how many checkups for Max", "keeper's first name is Max"),
        ("total price of bill 1", "unit price of charges does not add up"),
        ("how many bills with total over 500", "total cents is in cents"),
        ("how many bills with deposit over $5", "deposit goes by currency"),
        ("which nurses does Emil Sarr report to", "do not fit together"),
        ("which nurses are supervisor of Emil Sarr", "do not fit together"),
        ("average number of animals per keeper", 'around "number of"'),
    ],
)
def test_a_decline_names_its_cause_and_blames_no_word(asked, question, cause):
    answer = asked(question)
    assert (answer.status, answer.unread) == ("needs_model", [])
    assert cause in answer.message


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("clerks older than 40", 'Ask for "clerks born before"'),
        ("number of rentals per town", "from rental to account to town, or from rental to clerk"),
        ("accounts of Nell Tarn", "(as keeper), or from account to rental to clerk"),
        ("number of rentals by city", "two ways"),
        ("how many rentals from Derry", "do not fit together"),
        ("top 2 depots by ranking", "may be the first or the greatest number"),
        ("rentals sorted by priority", "sort only as text"),
        ("total headcount", "Each year has its own head count"),
        ("average stipend", "of earlier periods is kept too"),
        ("bonus by team", "Several clerks may each have their own bonus"),
        ("revenue of Wharf", "Several depot years may each have their own revenue"),
        ("max load of depots", "Several depots may each have their own max load"),
        ("rentals that are not shipped", "have a later status now"),
        ("how many rentals were closed in 2025", "which date of rentals"),
        ("how many reviews in 2025", "created at or visit date"),
        ("accounts that have rentals and reviews", "to show, or a condition"),
        ("the last tool rented by Fenn Paving", "by year, or by the rental's date"),
        ("total price of tools rented by Fenn Paving", "once for every rental"),
        ("accounts that reviewed a tool they rented", ""),
        ("number of rentals of the account with the highest total amount", ""),
        ("accounts with rentals in 2024 but not in 2025", "do not fit together"),
    ],
)
def test_what_a_schema_leaves_open_is_declined(asked, question, cause):
    answer = asked(question, "hire")
    assert (answer.status, answer.unread) == ("needs_model", []), answer.sql
    assert cause in answer.message


@pytest.mark.parametrize(
    "question", ["tools over 5 lbs", "which tool has the highest rating", "tools, highest first"]
)
def test_no_unit_total_or_order_is_guessed(asked, question):
    assert asked(question, "hire").status == "needs_model"


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("tools with weight not over 5", "Those whose weight kg is unknown are left out."),
        ("average price of tools", "price cents is in cents, as it is stored"),
        ("clerks who are not active", "it is not active"),
        ("tools without a case", "it has no case"),
        ("number of rentals per depot", "The depot is found from rental to clerk to depot."),
        ("how many accounts", "Deleted accounts are included."),
    ],
)
def test_the_readings_say_it_plainly(asked, question, said):
    assert said in [reading.meaning for reading in asked(question, "hire").readings]


def test_a_kind_that_two_tables_have_is_not_counted(new_database, tmp_path, cli):
    url = new_database(
        "sqlite",
        "CREATE TABLE species (id INTEGER PRIMARY KEY, name TEXT)",
        "CREATE TABLE animal (id INTEGER PRIMARY KEY, species_id INT REFERENCES species (id))",
        "CREATE TABLE breed (id INTEGER PRIMARY KEY, species_id INT REFERENCES species (id))",
        "INSERT INTO species VALUES (1, 'Ferret'), (2, 'Rabbit')",
    )
    cli("init", url, "--out", tmp_path)
    said = cli("ask", "how many rabbits", "--dataset", tmp_path, "--database", url).stdout
    assert '"Rabbit" is one species.' in " ".join(said.split())


def test_only_words_with_content_are_unread(asked):
    assert asked("how many llamas did we have in 2025 if any").unread == ["llamas"]


@pytest.mark.parametrize(
    ("question", "kind", "count"),
    [
        ("branches not in Leeds", "left out", 1),
        ("branches in Leeds", "left out", 0),
        ("bills with total cents over 500", "unit", 1),
        ("total cents by branch", "warning", 1),
        ("average unit price of charges", "warning", 1),
        ("total cents by currency", "warning", 0),
        ("total cents of bills whose currency is USD", "warning", 0),
        ("total quantity of charges", "warning", 0),
    ],
)
def test_a_caveat_is_given_where_it_applies(asked, question, kind, count):
    answer = asked(question)
    assert answer.status == "answered"
    assert [reading.kind for reading in answer.readings].count(kind) == count
