import pytest
from sqlglot import parse_one

from sqlchord.core.errors import PackError, RefusalError, SettingsError
from sqlchord.core.guard.run import run_guarded
from tests.guard import library


def role(**limits):
    return {"roles": {"r": limits}}


@pytest.mark.parametrize(
    ("policy", "said"),
    [
        ({"require_filter": ["visits"]}, "require_filter: .* visits. Did you mean visit"),
        ({"max_rows": 0}, "max_rows"),
        ({"timeout_seconds": float("inf")}, "timeout_seconds"),
        (role(deny_table=["wage"]), "roles.r.deny_table: there is no such field"),
        (role(deny_tables=["WAGE"]), "roles.r.deny_tables: .* Write it as wage"),
        (role(deny_columns=["pin"]), "deny_columns: .*table.column pin. Did you mean member.pin"),
        (role(row_filters={"members": "true"}), "row_filters: .* Did you mean member"),
        (role(row_filters={"member": "brnch_id = 1"}), "row_filters.member: .* mean branch_id"),
        (role(row_filters={"member": "branch_id ="}), "row_filters.member: .*not valid SQL"),
        (role(row_filters={"member": "SELECT 1"}), "not a condition"),
        (role(row_filters={"member": "true; SELECT 1"}), "not a condition"),
        (role(row_filters={"member": "branch_id = :mine"}), "not a condition"),
        (role(row_filters={"member": "name IN (SELECT code FROM vault)"}), "no table vault"),
        (role(row_filters={"member": "branch_id = KEY('Quay')"}), "two strings"),
        (role(row_filters={"member": "branch_id = KEY('loan', 'x')"}), "references.yaml"),
    ],
)
def test_a_fault_in_the_policy_names_file_place_and_remedy(policy, said, library_url, tmp_path):
    with pytest.raises(PackError, match=f"policy.yaml.*{said}"):
        library.open_pack(library.write_pack(tmp_path, policy=policy), library_url("sqlite"))


@pytest.mark.parametrize("name", ["boss", "", "CLERK"])
def test_an_unknown_role_is_an_error(name, library_pack, library_url):
    with pytest.raises(SettingsError, match="Use one of clerk"):
        library.open_pack(library_pack, library_url("sqlite"), name)


def test_a_roles_schema_lacks_what_is_denied_and_every_key_that_names_it(library_url, tmp_path):
    policy = role(deny_tables=["wage"], deny_columns=["member.branch_id", "visit.seen"])
    pack = library.write_pack(tmp_path, policy=policy)

    schema = library.open_pack(pack, library_url("sqlite"), "r").schema

    assert "wage" not in repr(schema)
    assert "seen" not in repr(schema)
    assert list(schema.tables["member"].columns) == ["member_id", "name", "pin"]
    assert {key.table for key in schema.foreign_keys} == {"loan", "visit"}


def test_our_own_reads_are_bound_by_the_role(clerk):
    dataset = clerk("sqlite")

    assert len(list(dataset.select(parse_one("SELECT name FROM member")))) == 3
    for sql in ("SELECT pin FROM member", "SELECT 1 FROM wage"):
        with pytest.raises(RefusalError, match="may not read"):
            dataset.select(parse_one(sql))


def test_a_filter_and_a_cascade_may_use_what_the_role_is_denied(library_url, tmp_path):
    policy = role(
        deny_tables=["wage", "branch"],
        deny_columns=["member.branch_id"],
        row_filters={"branch": "branch_id IN (SELECT branch_id FROM wage WHERE total > 600)"},
        cascade=True,
    )
    dataset = library.open_pack(
        library.write_pack(tmp_path, policy=policy), library_url("sqlite"), "r"
    )

    result = run_guarded("SELECT loan_id FROM loan ORDER BY 1", dataset, tag="test")

    assert result.rows == [[3], [4]]
    assert [each.meaning for each in result.readings] == ["r sees only some rows of loan"]


@pytest.mark.parametrize("sql", ["SELECT pins FROM member", "SELECT 1 FROM wages"])
def test_a_hint_never_names_what_is_denied(sql, clerk):
    with pytest.raises(RefusalError) as refusal:
        run_guarded(sql, clerk("sqlite"), tag="test")

    assert "Did you mean" not in str(refusal.value)


def test_tables_of_one_name_in_two_schemas_keep_their_own_limits(new_database, tmp_path):
    tables = {name: ["*id INTEGER", "n INTEGER"] for name in ("north.stock", "south.stock")}
    rows = {"north.stock": [(1, 10), (2, 20)], "south.stock": [(1, 30), (2, 40)]}
    schemas = ["CREATE SCHEMA north", "CREATE SCHEMA south"]
    url = new_database("duckdb", *schemas, *library.statements(tables, rows))
    policy = role(row_filters={"south.stock": "stock.n > 30"})
    dataset = library.open_pack(library.write_pack(tmp_path, tables, policy, {}), url, "r")
    sql = (
        "SELECT north.stock.n, south.stock.n FROM north.stock "
        "LEFT JOIN south.stock ON south.stock.id = north.stock.id ORDER BY 1"
    )

    assert run_guarded(sql, dataset, tag="test").rows == [[10, None], [20, 40]]
    with pytest.raises(RefusalError, match=r"north\.stock or south\.stock"):
        run_guarded("SELECT n FROM stock", dataset, tag="test")
