"""Each case stands for a kind. To cover another, add a line to refused.txt or allowed.txt."""

from functools import cache

import pytest

from sqlchord.core.entitlements.entitlement import Entitlement
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.guard.statements import Statement, check_statement
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.warehouse.rows import to_cell
from tests.guard import library
from tests.guard.library import in_any_order, read_cases
from tests.servers import as_owner

REFUSED = list(read_cases("refused.txt"))
ALLOWED = list(read_cases("allowed.txt"))


@pytest.mark.parametrize("rule", dict.fromkeys(rule for rule, _, _ in REFUSED))
def test_a_refusal_names_its_rule(rule, library_pack):
    entitlement = Entitlement.of(load_pack(library_pack), "clerk")
    wrong = []
    for _, dialect, sql in (case for case in REFUSED if case[0] == rule):
        refusal = check_statement(Statement(sql), entitlement, dialect)
        if not (refusal and f"rule {rule}:" in refusal.message):
            wrong.append(f"{dialect}: {sql} -> {refusal and refusal.message}")
    assert not wrong, "\n".join(wrong)


@pytest.fixture(scope="module")
def clerks_copy(new_database):
    statements = list(library.statements(library.TABLES, library.CLERKS_ROWS, library.UNDECLARED))
    return cache(lambda engine: new_database(engine, *statements))


@pytest.mark.parametrize("engine", library.DIALECTS)
def test_an_allowed_query_gives_its_rows_on_a_filtered_copy(engine, clerk, clerks_copy):
    with as_owner(clerks_copy(engine)) as copy:
        for _, _, sql in (case for case in ALLOWED if case[1] == engine):
            expected = in_any_order(map(to_cell, row) for row in copy.exec_driver_sql(sql))
            assert in_any_order(run_guarded(sql, clerk(engine), tag="test").rows) == expected, sql
