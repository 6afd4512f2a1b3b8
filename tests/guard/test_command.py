import json

import pytest


@pytest.fixture
def sql(cli, library_pack, library_url):
    place = ["--dataset", library_pack, "--database", library_url("sqlite")]
    return lambda *arguments: cli("sql", *arguments, *place)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_query_is_answered_under_its_role_and_kept_for_audit(sql, cli):
    result = sql("-- who?\nSELECT count(*) AS n FROM member", "--role", "clerk", "--json")

    (answer,) = lines(result)
    assert (result.exit_code, answer["status"], answer["rows"]) == (0, "answered", [[3]])
    assert lines(cli("show", answer["id"], "--json"))[0]["sql"] == answer["sql"]


def test_the_dialect_is_the_one_that_the_sql_is_written_in(sql):
    query = "SELECT TOP 1 iff(fee > 9, 'high', 'low') FROM loan ORDER BY loan_id"

    assert "high" in sql(query, "--dialect", "Snowflake").stdout


def test_a_refusal_names_its_rule_and_sets_the_exit_code(sql):
    result = sql("SELECT total FROM wage", "--role", "clerk")

    assert result.exit_code == 6
    assert "deny_tables" in result.stdout


@pytest.mark.parametrize("database", [[], ["--database", "sqlite:///missing/none.sqlite"]])
def test_a_check_needs_no_database(database, cli, library_pack, home):
    options = ["--check", "--json", "--role", "clerk", "--dataset", library_pack, *database]

    accepted = cli("sql", "SELECT name FROM member", *options)
    refused = cli("sql", "SELECT pin FROM member", *options)

    assert (accepted.exit_code, lines(accepted)[0]["status"]) == (0, "accepted")
    assert (refused.exit_code, lines(refused)[0]["status"]) == (6, "refused")
    assert not any(home.iterdir())


@pytest.mark.parametrize(
    ("options", "statuses"),
    [
        ([], ["answered", "refused", "failed", "failed", "failed", "failed", "answered"]),
        (["--check"], ["accepted", "refused", "accepted", *["refused"] * 3, "accepted"]),
    ],
)
def test_a_file_gets_an_answer_a_line_whatever_is_in_it(options, statuses, sql, tmp_path):
    records = [
        '{"id": "a", "sql": "SELECT name::text FROM branch", "dialect": "PostgreSQL"}',
        '{"id": 2, "sql": "DELETE FROM loan"}',
        '{"id": 3, "sql": "SELECT sum(sum(fee)) FROM loan"}',
        "",
        "SELECT 1",
        '{"id": 5, "sql": null}',
        '{"id": 6, "sql": "SELECT 1", "dialect": "cobol"}',
        '{"ID": 7, "SQL": "SELECT 1"}',
    ]
    file = tmp_path / "queries.jsonl"
    file.write_text("\r\n".join(records), encoding="utf-8-sig")

    answers = lines(sql("--file", file, *options))

    assert [answer["status"] for answer in answers] == statuses
    assert [answer["ref"] for answer in answers] == ["a", 2, 3, None, 5, 6, 7]
    assert "Line 5" in answers[3]["message"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give one query"),
        (["SELECT 1", "--file", "queries.jsonl"], "not both"),
        (["--file", "missing.jsonl"], "Check the path"),
        (["SELECT 1", "--dialect", "cobol"], "no dialect"),
        (["SELECT 1", "--role", "boss"], "no role 'boss'"),
        (["SELECT 1", "--role", "boss", "--check"], "no role 'boss'"),
        (["--chek"], "no option"),
    ],
)
def test_a_mistake_in_the_command_is_named(arguments, said, sql):
    result = sql(*arguments)

    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr
