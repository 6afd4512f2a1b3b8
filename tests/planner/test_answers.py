"""The planner's answers on the demo warehouses, against SQL written apart from it."""

import random
import re
from pathlib import Path

import pytest
import yaml

from sqlchord.core.stages.generation import generate
from tests.planner.asking import ask, assert_holds, link, rows_of

HERE = Path(__file__).parent
VIEWS = {
    "financials": """
        annual AS (SELECT * FROM financial_value WHERE fiscal_quarter IS NULL),
        quarterly AS (SELECT * FROM financial_value WHERE fiscal_quarter IS NOT NULL)""",
    "transactions": """
        deals AS (SELECT d.*, c.company_name, c.state_id, c.country_id
                  FROM deal_value d JOIN company c USING (company_id)),
        rounds AS (SELECT * FROM deals WHERE round_type_id IS NOT NULL),
        acquisitions AS (
            SELECT d.*, b.company_id AS buyer_id, b.company_name AS buyer FROM deals d
            LEFT JOIN deal_party USING (transaction_id)
            LEFT JOIN company b ON b.company_id = party_company_id
            WHERE transaction_type_id = KEY('transaction_type', 'Merger/Acquisition'))""",
}


def read_cases():
    for name, views in VIEWS.items():
        for block in (HERE / f"{name}.sql").read_text().split(";\n")[:-1]:
            sql = re.sub(r"(?m)^--.*$", "", block)
            sql = re.sub(r"<(\w[^<>\n]*)>", r"KEY('company', '\1')", sql)
            sql = re.sub(r"\[(.*?)\]", r"KEY('data_item', '\1')", sql)
            for text in re.findall(r"(?m)^-- \? (.*)$", block):
                yield pytest.param(name, text, f"WITH {views} {sql}", id=text)


CASES = list(read_cases())
DECLINED = yaml.safe_load((HERE / "declined.yaml").read_text())


@pytest.mark.parametrize(("name", "text", "sql"), CASES)
def test_the_answer_is_right_and_proved(name, text, sql, request):
    dataset = request.getfixturevalue(name)
    answer = ask(dataset, text)
    is_ordered = bool(re.search(r"ORDER BY [^()]*$", sql))
    assert_holds(answer, rows_of(dataset, sql), is_ordered)
    assert answer.route == "planner"
    assert "unproved" not in [reading.kind for reading in answer.readings]


@pytest.mark.parametrize(("name", "text"), [(n, t) for n, texts in DECLINED.items() for t in texts])
def test_a_question_that_only_looks_readable_is_declined(name, text, request, no_suggestions):
    assert ask(request.getfixturevalue(name), text).status == "needs_model"


MEANINGFUL = (
    "not; never; excluding; except; without; average; median; quarterly; monthly; second; net new; "
    "adjusted; forecast; organic; per employee; in 2019; in euros; over 5%; cumulative; smallest; "
    "growth; outside texas; hostile; unprofitable"
).split("; ")
# Where the question already says as much, the word adds nothing.
SAID_ALREADY = {
    "average": "avg|average",
    "quarterly": "quarter|q1",
    **dict.fromkeys(["not", "never", "excluding", "except", "without"], "no amount"),
    "in euros": "EUR",
    "growth": "growth|grow|cagr|perform|down",
    "cumulative": "total|sum of|combined|ttm|how much|what did \\w+ raise|spen[td]|raised",
}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_a_meaningful_word_changes_the_query_or_is_declined(seed, request, no_suggestions):
    chance = random.Random(seed)
    for case in chance.sample(CASES, 12):
        name, text, _ = case.values
        dataset = request.getfixturevalue(name)
        before = generate(link(dataset, text), dataset, None).sql
        for added in chance.sample(MEANINGFUL, 8):
            if added in SAID_ALREADY and re.search(SAID_ALREADY[added], text):
                continue
            words = text.split()
            words.insert(chance.randint(0, len(words)), added)
            longer = " ".join(words)
            assert generate(link(dataset, longer), dataset, None).sql != before, longer


@pytest.mark.parametrize("seed", range(4))
def test_no_jumble_of_known_words_crashes_the_planner(seed, request, no_suggestions):
    chance = random.Random(seed)
    name = list(VIEWS)[seed % 2]
    dataset = request.getfixturevalue(name)
    texts = [case.values[1].split() for case in CASES if case.values[0] == name]
    for _ in range(60):
        first, second = chance.sample(texts, 2)
        words = first[: chance.randint(0, len(first))] + second[chance.randrange(len(second)) :]
        answer = ask(dataset, " ".join(words))
        assert answer.status != "failed", (words, answer.message)
