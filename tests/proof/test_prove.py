from dataclasses import replace
from decimal import Decimal
from random import Random

import pytest
import sqlglot

from sqlchord.core.artifacts import Grounding
from sqlchord.core.dataset import Dataset
from sqlchord.core.packs.policy import Policy
from sqlchord.core.packs.schema import ComputedJoin
from sqlchord.core.packs.semantics import Cte
from sqlchord.core.proof.prove import prove
from tests.proof.cases import build, claims_of


def with_pack(dataset, role=None, **parts):
    return Dataset(replace(dataset.pack, **parts), dataset.warehouse, dataset.home, role)


def test_a_number_in_the_question_may_be_compared_with_a_key(financials):
    sql = "SELECT company_name FROM company WHERE industry_id = 4242"

    assert claims_of(sql, financials)["keys"].result == "disproved"
    assert claims_of(sql, financials, numbers=[Decimal("4242.0")])["keys"].result == "proved"


def test_a_row_that_a_packs_cte_names_is_allowed_only_with_that_cte(financials):
    cte = Cte(
        description="", sql="SELECT * FROM company WHERE country_id = KEY('country', 'Japan')"
    )
    semantics = financials.pack.semantics.model_copy(update={"ctes": {"local": cte}})
    dataset = with_pack(financials, semantics=semantics)
    direct = "SELECT * FROM company WHERE country_id = $japan"

    assert claims_of("SELECT * FROM local", dataset)["keys"].result == "proved"
    assert claims_of(direct, dataset, picked="")["keys"].result == "disproved"


def test_a_computed_join_by_range_gives_one_row(financials):
    condition = (
        "company_alias.company_id = market_cap.company_id "
        "AND market_cap.pricing_date BETWEEN company_alias.start_date AND company_alias.end_date"
    )
    joins = (ComputedJoin("market_cap", "company_alias", condition),)
    dataset = with_pack(financials, schema=replace(financials.pack.schema, computed_joins=joins))
    sql = f"SELECT SUM(market_cap.market_cap) FROM market_cap JOIN company_alias ON {condition}"

    assert claims_of(sql, financials)["fan_out"].result == "unknown"
    assert {claim.result for claim in claims_of(sql, dataset).values()} == {"proved"}


def test_labels_outside_a_roles_rows_are_neither_confirmed_nor_suggested(financials):
    roles = {"reader": {"row_filters": {"sector": "sector_name <> 'Energy'"}}}
    dataset = with_pack(financials, "reader", policy=Policy.model_validate({"roles": roles}))
    sql = "SELECT 1 FROM sector WHERE sector_name = '{}'"

    assert claims_of(sql.format("Energy"), financials)["labels"].result == "proved"
    assert claims_of(sql.format("Energy"), dataset)["labels"].result == "disproved"
    assert "'Energy'" in claims_of(sql.format("Enrgy"), financials)["labels"].detail
    assert "'Energy'" not in claims_of(sql.format("Enrgy"), dataset)["labels"].detail


def test_a_stored_label_is_looked_up_once(financials, monkeypatch):
    dataset = with_pack(financials)
    select, queries = dataset.select, []
    monkeypatch.setattr(dataset, "select", lambda query: queries.append(query) or select(query))
    for _ in range(3):
        claims_of("SELECT 1 FROM sector WHERE sector_name = 'Energy'", dataset)

    assert len(queries) == 1


def test_the_query_is_left_as_it_was(financials):
    query, grounding = build("SELECT * FROM financial_value WHERE company_id = $quill", financials)
    before = query.copy()
    prove(query, grounding, financials)

    assert query == before


def test_a_name_that_the_pack_lacks_proves_nothing(financials):
    claims = claims_of("SELECT SUM(x) FROM nowhere WHERE who = $quill", financials)

    assert {claim.result for claim in claims.values()} == {"unknown"}
    assert "nowhere" in claims["keys"].detail


@pytest.mark.parametrize(
    "step",
    [
        "SELECT a.k FROM {0} a, {0} b",
        "SELECT k FROM {0} UNION ALL SELECT k FROM {0}",
        "SELECT CASE WHEN k > 1 THEN k ELSE k END AS k FROM {0}",
    ],
)
def test_ctes_that_double_at_each_step_are_given_up_on(financials, step):
    steps = ", ".join(f"t{n + 1} AS ({step.format(f't{n}')})" for n in range(40))
    sql = f"WITH t0 AS (SELECT cik AS k FROM company), {steps} SELECT SUM(k) FROM t40"

    assert {claim.result for claim in claims_of(sql, financials).values()} == {"unknown"}


def random_join(random, schema):
    """FROM and WHERE clauses over declared keys; t0 is the table to be summed."""
    tables = [random.choice([name for name in schema.tables if "rate" not in name])]
    clauses, filters = [f"FROM {tables[0]} t0"], ["1 = 1"]
    keys = [key for key in schema.foreign_keys if "rate" not in key.table]
    for new in range(1, random.randint(2, 4)):
        old = random.randrange(new)
        ways = [(k.column, k.target, k.target_column) for k in keys if k.table == tables[old]]
        ways += [(k.target_column, k.table, k.column) for k in keys if k.target == tables[old]]
        column, table, other = random.choice(ways)
        tables.append(table)
        side = random.choice(["", "", "LEFT"])
        clauses.append(f"{side} JOIN {table} t{new} ON t{new}.{other} = t{old}.{column}")
        if "transaction_rel_type_id" in schema.tables[table].columns and random.random() < 0.7:
            test = f"t{new}.transaction_rel_type_id = {random.choice(['$buyer', '$investor'])}"
            if random.random() < 0.5:
                filters.append(test)
            else:
                clauses[-1] += f" AND {test}"
    return tables[0], f"{' '.join(clauses)} WHERE {' AND '.join(filters)}"


@pytest.mark.parametrize("seed", range(3))
def test_a_sum_that_is_proved_repeats_no_row_of_the_data(transactions, seed):
    random, results = Random(seed), set()
    for _ in range(60):
        table, join = random_join(random, transactions.schema)
        key = f"t0.{transactions.schema.tables[table].primary_key[0]}"
        result = claims_of(f"SELECT SUM({key}) {join}", transactions)["fan_out"].result
        results.add(result)
        if result == "proved":
            query, _ = build(f"SELECT COUNT({key}), COUNT(DISTINCT {key}) {join}", transactions)
            [(rows, distinct)] = transactions.select(query)
            assert rows == distinct, join

    assert {"proved", "disproved"} <= results


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("sqlite", "SELECT 1"),
        ("sqlite", "SELECT COUNT() FROM company, security WHERE city IN () GROUP BY 9, -1"),
        ("sqlite", "SELECT x.* FROM company JOIN sector USING (missing) WHERE (1, 2) = 3"),
        ("sqlite", "SELECT SUM(j.value) FROM company, JSON_EACH(city) j"),
        ("postgres", "(SELECT city FROM company) UNION (SELECT 1, 2) ORDER BY 1 LIMIT 1"),
        ("postgres", "SELECT n FROM GENERATE_SERIES(1, 3) AS g(n) FULL JOIN company ON cik = n"),
        ("postgres", "SELECT * FROM ((SELECT 1) a JOIN (company c) ON TRUE) FETCH FIRST ROW ONLY"),
        ("postgres", "SELECT SUM(cik) FROM company, state GROUP BY GROUPING SETS ((city), ())"),
        ("duckdb", "FROM company SELECT LIST_TRANSFORM([1], x -> x + cik), {'a': 1}.a"),
        ("duckdb", "SELECT * FROM company PIVOT (SUM(cik) FOR city IN ('A', 'B'))"),
        ("duckdb", "SELECT COLUMNS('c.*') FROM company ASOF JOIN market_cap USING (company_id)"),
        ("snowflake", "SELECT f.value:a::INT FROM company, LATERAL FLATTEN(INPUT => city) f"),
        ("snowflake", "SELECT $1 FROM VALUES (1), (2) WHERE 'a' LIKE ANY ('a%', 'b%')"),
    ],
)
def test_odd_sql_gets_five_claims(financials, dialect, sql):
    assert len(prove(sqlglot.parse_one(sql, read=dialect), Grounding(), financials)) == 5
