"""Each fault that an owner can write into a pack is found, once, at its line."""

import pytest

from sqlchord.core.errors import PackError
from sqlchord.core.packs.pack import load_pack
from tests.checking.conftest import PACK, brief, said

SCHEMA, REFERENCES, SEMANTICS = "schema.csv", "references.yaml", "semantics.yaml"
BANK, POLICY = "bank.yaml", "policy.yaml"
LAST_SQL = "SELECT name FROM region"

# The edit, the finding, and words from it.
FAULTS = [
    (SCHEMA, "size,TEXT", "size,INTEGER", "error type schema.csv:8", "Write TEXT"),
    (SCHEMA, "amount,DOUBLE", "amount,BIGINT", "warning type schema.csv:12", "DOUBLE"),
    (SCHEMA, "rate,rate,DOUBLE\n", "", "warning new-column schema.csv:16", "also has rate"),
    (SCHEMA, ",final = 1", ",", "error not-unique schema.csv:14", "shop_id + day"),
    (SCHEMA, "final = 1", "final < 2", "error not-unique schema.csv:14", "where final < 2"),
    (SCHEMA, "day = sale", "day >= sale", "error not-unique schema.csv:15", "several rows"),
    (SCHEMA, "size,TEXT", "size,TEXT,unique", "error not-unique schema.csv:8", "1 of its"),
    (SCHEMA, "final,INTEGER", "final,INTEGER,,shop.shop_id", "warning orphans schema.csv:13", "1 "),
    (
        SCHEMA,
        "rate,day,DATE",
        "rate,day,DATE,,sale.day",
        "warning not-unique schema.csv:16",
        "day of",
    ),
    (SCHEMA, "final = 1", "#NAME?", "error file schema.csv:14", "took for a formula"),
    (SCHEMA, "size,TEXT", "size,TEXT,TRUE", "error file schema.csv:8", "primary or unique"),
    (SCHEMA, ",,shop.shop_id", "", "warning open-table policy.yaml:3", "sale seems to refer"),
    (REFERENCES, "Southland:", "Sothland:", "error label references.yaml:8", "'Southland'?"),
    (REFERENCES, "Southland:", "Peru:", "error label references.yaml:8", "No row of region"),
    (REFERENCES, "Southland]", "Atlantis]", "error label references.yaml:11", "curation"),
    (REFERENCES, "[Northland]", "[Peru]", "error label references.yaml:6", "No row of region"),
    (REFERENCES, "large:", "huge:", "warning label references.yaml:15", "shop.size"),
    (REFERENCES, "Harbour:", "HARBOUR:", "error label references.yaml:22", "'Harbour'?"),
    (REFERENCES, "Southland:", "NO:", "error file references.yaml:7", "in quotes"),
    (REFERENCES, "size FROM", "colour FROM", "error sql references.yaml:20", "colour"),
    (REFERENCES, "label: title", "lable: title", "error file references.yaml:19", "mean label?"),
    (REFERENCES, "    key: shop_id", "\tkey: shop_id", "error file references.yaml:18", "a tab"),
    (REFERENCES, "    synonyms", "  \xa0 synonyms", "error file references.yaml:7", "no-break"),
    (REFERENCES, "label: name", "label:", "error file references.yaml:4", "has no value"),
    (REFERENCES, "[big]", "big", "error file references.yaml:15", "must be a list"),
    (REFERENCES, "[big]", "[b\x1big]", "error file references.yaml:15", "control character"),
    (REFERENCES, "[the south]", "[the south", "error file references.yaml:9", "from line 8"),
    (BANK, "Which regions", "Regions: which", "error file bank.yaml:7", "has a colon in quotes"),
    (SEMANTICS, "'small'", "'smal'", "warning no-rows semantics.yaml:5", "no row of shop"),
    (SEMANTICS, "'small'", "NOPE(1)", "error sql semantics.yaml:5", "NOPE"),
    (SEMANTICS, "[sale.shop_id]", "[sale.day]", "error file semantics.yaml:11", "foreign key"),
    (SEMANTICS, "  shop:", "  shops:", "error file semantics.yaml:2", "Did you mean shop?"),
    (SEMANTICS, "<= :as_of", "<= NOPE()", "error sql semantics.yaml:15", "NOPE"),
    (BANK, "Corner]", "Nowhere]", "error label bank.yaml:1", "no example with {entity}"),
    (BANK, "'Northland')", "'Peru')", "error label bank.yaml:6", "'Peru'"),
    (BANK, "KEY('region', 'Northland')", "1", "warning bare-key bank.yaml:6", "KEY('region'"),
    (BANK, LAST_SQL, "SELECT colour FROM region", "error example bank.yaml:8", "colour"),
    (BANK, LAST_SQL, "SELECT name FROM region, shop", "error example bank.yaml:8", "cross_join"),
    (BANK, LAST_SQL, f"{LAST_SQL} WHERE 1 = 0", "warning no-rows bank.yaml:8", "nothing"),
    (BANK, LAST_SQL, f"{LAST_SQL} WHERE name <> 'Peru'", "warning label bank.yaml:8", "'Peru'"),
    (
        *(BANK, LAST_SQL, "SELECT SUM(active) FROM region JOIN shop USING (region_id)"),
        *("warning disproved bank.yaml:8", "region"),
    ),
    (BANK, "regions are there?", "shops are in NORTHLAND", "error file bank.yaml:7", "Two"),
    (
        *(BANK, LAST_SQL, "select TITLE from shop where region_id = KEY('region', 'Northland')"),
        *("warning repeat bank.yaml:7", "line 5"),
    ),
    (POLICY, "cascade: true", "cascade: false", "error open-table policy.yaml:3", "sale, shop"),
    (POLICY, "'Northland'", "'Peru'", "warning no-rows policy.yaml:4", "no row of region"),
    (POLICY, "= 'Northland'", "<> 'Sothland'", "warning label policy.yaml:4", "'Southland'"),
    (POLICY, "cascade:", "cascades:", "error file policy.yaml:5", "Did you mean cascade?"),
    (POLICY, "'Northland'", "NOPE(1)", "error sql policy.yaml:4", "NOPE"),
    ("rules.MD", "", "Be brief.", "error file rules.MD", "Rename it to rules.md"),
]
# Faults that others follow from, rightly.
WITH_OTHERS = {",,shop.shop_id", "<= :as_of", "  shop:", "size,TEXT", "cascade:"}


def test_the_sound_pack_has_no_finding(findings):
    assert findings() == []


@pytest.mark.slow
@pytest.mark.parametrize(("file", "old", "new", "expected", "words"), FAULTS)
def test_a_fault_is_found(findings, file, old, new, expected, words):
    found = {brief(each): said(each) for each in findings((file, old, new))}
    assert words in found[expected]
    assert len(found) == 1 or old in WITH_OTHERS


def test_a_pack_that_does_not_load_has_all_its_faults_listed(findings, pack):
    edits = [
        (SCHEMA, "rate,rate,DOUBLE\n", "rate,rate,DOUBLE\nrate,source\nrate,kind,TEXT\n"),
        (REFERENCES, "curation:", "curaton:"),
        (REFERENCES, "[Northland]", "[Peru]"),
        (SEMANTICS, "size =", "sise ="),
        (SEMANTICS, "column: day", "column: date"),
        (BANK, "SELECT SUM(", "SELECT SUM(("),
        (BANK, "title FROM shop", "title FROM shops"),
        (BANK, LAST_SQL, "SELECT colour FROM region"),
        (POLICY, "roles:", "max_rows: 0\nrequire_filter: [sales]\nroles:"),
    ]
    assert list(map(brief, findings(*edits))) == [
        "error file bank.yaml:4",
        "error file bank.yaml:6",
        "error example bank.yaml:8",
        "error file policy.yaml:1",
        "error file policy.yaml:2",
        "error file references.yaml:5",
        "error label references.yaml:6",
        "error file schema.csv:18",
        "error missing-column schema.csv:19",
        "error file semantics.yaml:5",
        "error file semantics.yaml:9",
    ]
    with pytest.raises(PackError, match="sqlchord check` lists this fault and 7 more"):
        load_pack(pack(*edits))


@pytest.mark.parametrize(
    ("name", "saved"),
    [(POLICY, "policy.yml"), (POLICY, "Policy.yaml.txt"), (SCHEMA, "schema.xlsx")],
)
def test_a_pack_with_a_misnamed_file_does_not_load_without_it(pack, name, saved):
    folder = pack()
    (folder / name).rename(folder / saved)
    with pytest.raises(PackError, match=f"{saved}: this file is not read. .* {name}"):
        load_pack(folder)


@pytest.mark.parametrize("typed", ["Sale", "sale.", "\uff53ale"])
def test_a_table_is_named_as_most_of_its_rows_spell_it(findings, typed):
    assert findings((SCHEMA, "sale,sale_id", f"{typed},sale_id")) == []


def test_a_heading_with_nothing_under_it_is_an_empty_section(findings, pack):
    edits = [(BANK, PACK[BANK], "examples:\n"), (REFERENCES, "Harbour: [the dock]", "# None yet.")]
    assert findings(*edits) == []
    assert not load_pack(pack(*edits)).bank.examples


def test_a_table_can_be_left_open_on_purpose(findings):
    settled = "      shop: 'TRUE'\n    deny_tables: [sale]"
    assert findings((POLICY, "    cascade: true", settled)) == []


def test_a_box_that_a_spreadsheet_left_unticked_is_no_key(findings):
    assert findings((SCHEMA, "size,TEXT", "size,TEXT,FALSE")) == []


def test_warnings_fail_only_a_strict_run(cli, pack, sound_url, monkeypatch):
    monkeypatch.chdir(pack((REFERENCES, "large:", "huge:")))
    lenient = cli("check", "--dataset", ".", "--database", sound_url)
    assert lenient.exit_code == 0
    assert "warning [label] references.yaml:15 values.shop.size.synonyms.huge\n" in lenient.stdout
    assert lenient.stdout.endswith("0 errors, 1 warning.\n")
    assert cli("check", "--dataset", ".", "--database", sound_url, "--strict").exit_code == 1


def test_the_files_can_be_checked_with_no_database(cli, pack):
    assert cli("check", "--dataset", pack(), "--skip", "warehouse").exit_code == 0
    result = cli("check", "--dataset", pack())
    assert (result.exit_code, "--database" in result.stdout) == (1, True)
    assert cli("check", "--dataset", "no-such-pack").exit_code == 2


def test_schemas_are_written_only_into_a_users_own_pack(cli, pack):
    folder = pack()
    assert cli("check", "--dataset", folder, "--write-schemas").exit_code == 0
    assert (folder / ".schemas" / "bank.schema.json").exists()
    assert cli("check", "--write-schemas").exit_code == 2
