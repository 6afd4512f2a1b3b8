"""A new warehouse needs a pack and no code, and a faulty pack says where it is at fault."""

import pytest

from sqlchord.core.errors import PackError
from sqlchord.core.packs.pack import load_pack
from tests.planner.asking import ask, assert_holds
from tests.planner.freight import open_freight, write_pack, write_warehouse


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("how many carriers per port", [("Rotterdam", 5), ("Singapore", 5)]),
        ("2 largest carriers in Rotterdam", [(120,), (70,)]),
        ("carriers with fleet size over 80", [(120,), (90,)]),
        ("average fleet size of Singapore carriers", [(33.2,)]),
        ("total value of damage claims in 2025", [(5500.0,)]),
        ("number of claims by quarter in 2025", [(1, 1), (2, 1), (3, 2), (4, 1)]),
        ("claims on 2025-12-31", [("Kestrel Marine", "2025-12-31")]),
        ("claims on 2025/2/3", [("Northwind Lines Ltd", "2025-02-03")]),
        ("how many claims in 2025-09", [(2,)]),
        ("Northwind's latest damage claim", [("2025-09-12", 1500.0)]),
        ("carriers with damage claims but no delay claims", [("Kestrel Marine",)]),
    ],
)
def test_the_reference_example_answers(freight, text, rows):
    assert_holds(ask(freight, text), rows)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (
            "references.yaml",
            "label: name",
            "lable: name",
            "references.port.lable: there is no such",
        ),
        (
            "references.yaml",
            "key: port_id",
            "key: portid",
            "references.port: .* Did you mean port_id",
        ),
        (
            "references.yaml",
            "FROM carrier",
            "FROM carriers",
            "names.0.sql: .* Did you mean carrier",
        ),
        (
            "references.yaml",
            "SELECT carrier_id, code",
            "SELECT (",
            "names.0.sql: this is not valid",
        ),
        ("references.yaml", "  claim_kind:", "  port:", r"line \d+: 'port' is given twice"),
        ("references.yaml", "references:", "references: [", r"line \d+: .* Mend the YAML"),
        ("semantics.yaml", "[carrier.port_id]", "[carrier.name]", "port: .* not a foreign key"),
        (
            "semantics.yaml",
            "[carrier.port_id]",
            "[claim.claim_kind_id]",
            "does not lead from carrier",
        ),
        ("semantics.yaml", "size: fleet_size", "size: fleet", "carrier.size: there is no measure"),
        ("semantics.yaml", "column: vessels", "formula: fleet_size * 2", "defined in a circle"),
        ("semantics.yaml", "column: vessels", "item: Vessels", "needs a `series`"),
        ("semantics.yaml", "doer: carrier", "doer: owner", "kinds.damage: there is no role"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, file, old, new, said):
    path = write_pack(tmp_path / "pack") / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(PackError, match=f"{file}, .*{said}"):
        load_pack(path.parent)


def test_an_event_needs_no_kinds(tmp_path):
    semantics = write_pack(tmp_path / "pack") / "semantics.yaml"
    semantics.write_text(semantics.read_text().partition("    kind: ")[0])
    write_warehouse(tmp_path / "freight.sqlite")
    assert ask(open_freight(tmp_path), "how many claims in 2025").rows == [[5]]


def test_with_complete_events_none_is_zero(freight):
    assert ask(freight, "how many claims did Anchor Inc file").rows == [[0]]


def test_any_edit_makes_a_new_version(tmp_path):
    folder = write_pack(tmp_path / "pack")
    before = load_pack(folder).version
    (folder / "rules.md").write_text("Claims are counted once.")
    assert load_pack(folder).version != before


@pytest.fixture(params=["", "primary"], ids=["no key", "a key of two columns"])
def keyless(tmp_path, request):
    """The carriers are a plain table, which no one column is said to identify."""
    pack = write_pack(tmp_path / "pack")
    write_warehouse(tmp_path / "freight.sqlite")
    schema, references, semantics = (
        pack / name for name in ("schema.csv", "references.yaml", "semantics.yaml")
    )
    schema.write_text(
        schema.read_text()
        .replace(
            "carrier,carrier_id,INTEGER,primary", f"carrier,carrier_id,INTEGER,{request.param}"
        )
        .replace("carrier,code,TEXT,", f"carrier,code,TEXT,{request.param}")
    )
    references.write_text(references.read_text().partition("entities:")[0])
    semantics.write_text("relational: true\n" + semantics.read_text().replace("complete: true", ""))
    return open_freight(tmp_path)


def test_what_needs_a_key_that_a_table_lacks_is_declined(keyless):
    for text in ("latest claim", "top 3 carriers by number of claims", "carriers with claims"):
        answer = ask(keyless, text)
        assert answer.status == "needs_model"
        assert "rows of carrier" in answer.message and "primary key" in answer.message
    assert ask(keyless, "median claim of gloomy carriers").status == "needs_model"


def test_what_needs_no_key_is_answered_without_one(keyless):
    assert ask(keyless, "how many carriers are there").rows == [[10]]
    assert ask(keyless, "how many claims").rows == [[6]]
    assert ask(keyless, "total value of claims over $9000").status == "answered"
