"""The shipped example role, through the whole pipeline on the demo warehouse."""

import re

import pytest
from sqlglot import parse_one

from sqlchord import Client
from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import open_dataset
from sqlchord.core.demo.questions import DEMO_AS_OF
from sqlchord.core.errors import InputError
from tests.pipeline.conftest import model  # noqa: F401
from tests.pipeline.scripted import ScriptedModel

ROLE = "tech_analyst"


@pytest.fixture(scope="module")
def client(demo_home, tmp_path_factory):
    audit = f"sqlite:///{tmp_path_factory.mktemp('audit') / 'audit.sqlite'}"
    with Client("financials", home=demo_home, audit_url=audit) as client:
        yield client


@pytest.fixture
def ask(client):
    return lambda text, **options: client.ask(
        text, **{"as_of": DEMO_AS_OF, "trace": True, "role": ROLE} | options
    )


@pytest.fixture(scope="module")
def hidden(financials, demo_home):
    """Matches the name or the key of any company that the role may not see."""
    query = parse_one("SELECT company_id, company_name FROM company")
    seen = open_dataset(Settings(home=demo_home), "financials", ROLE).select(query)
    rows = set(financials.select(query)) - set(seen)
    assert len(rows) > 50
    return re.compile("|".join(rf"\b{key}\b|{re.escape(name)}" for key, name in rows))


@pytest.mark.parametrize(
    "question",
    [
        "Fizzlebrok revenue 2024",
        "FZBK net income",
        "Harrowdene revenue",
        "Pagefolk revenue",
        "top 20 companies by revenue in 2024",
        "Fizzlebrook mood",
    ],
)
def test_no_hidden_company_is_linked_offered_or_remembered(question, ask, hidden):
    assert hidden.search(ask(question, role=None).to_json())

    assert not hidden.search(ask(question).to_json())


def test_a_pin_cannot_choose_a_hidden_company(ask, hidden):
    choice = ask("Harrowdene revenue", role=None).choices[0]

    answer = ask("Harrowdene revenue", pins=[choice.id])

    assert (answer.rows, answer.choices) == ([], [])


@pytest.mark.parametrize(
    ("question", "rule"),
    [("Tessaly market cap", "deny_tables"), ("what is the cik of Tessaly", "deny_columns")],
)
def test_a_question_that_needs_what_is_denied_is_refused(question, rule, ask):
    assert ask(question, role=None).status == "answered"

    answer = ask(question)

    assert (answer.status, rule in answer.message) == ("refused", True)


@pytest.mark.parametrize("question", ["Tessaly market cap mood", "Tessaly market mood"])
def test_no_suggestion_would_be_refused(question, ask):
    suggestions = ask(question).suggestions

    assert {ask(suggestion).status for suggestion in suggestions} <= {"answered"}


def test_prompts_and_the_packs_ctes_keep_to_the_role(ask, hidden, model: ScriptedModel):  # noqa: F811
    sql = "SELECT COUNT(DISTINCT company_id) AS companies FROM financial_value"
    model.says(sql={"outcome": "query", "sql": sql}, tables={"tables": ["data_item"]})
    question = "how many of the biggest companies by size have figures"

    everyone = ask(question, role=None, route="model")
    assert "market_cap" in repr(model.requests)
    model.requests.clear()
    answer = ask(question, route="model")

    assert 0 < answer.rows[0][0] < everyone.rows[0][0]
    for said in (repr(model.requests), answer.to_json()):
        assert not hidden.search(said)
        assert not re.findall(r".{0,40}\b(?:market_cap|cik)\b", said)


def test_a_models_query_for_what_is_denied_is_refused_with_no_second_try(ask, model):  # noqa: F811
    model.says(sql={"outcome": "query", "sql": "SELECT MAX(market_cap) FROM market_cap"})

    answer = ask("the dearest of them all", route="model")

    assert (answer.status, len(model.prompts["sql"])) == ("refused", 1)


def test_show_gives_a_role_only_its_own_answers(ask, client):
    own, other = (ask("Tessaly revenue 2024", role=role) for role in (ROLE, None))

    assert client.show(own.id, role=ROLE).rows == own.rows
    with pytest.raises(InputError):
        client.show(other.id, role=ROLE)
