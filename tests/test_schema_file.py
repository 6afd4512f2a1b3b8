"""Reading and writing `schema.csv`."""

import csv

import pytest

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.errors import PackError
from sqlchord.core.packs.schema import ComputedJoin, ForeignKey, UniqueKey
from sqlchord.core.packs.schema_file import format_schema, read_schema

SHOP = """\
table,column,type,key,references,condition,description
sale,,,,,,What was sold.
sale,id,INTEGER,primary,,,
sale,shop_id,INTEGER,,retail.shop.id,,Where.
sale,day,DATE,,,,
retail.shop,id,INTEGER,primary,,,
retail.shop,opened,DATE,,,,
"""


@pytest.fixture
def read(tmp_path):
    def save_and_read(text):
        (tmp_path / "schema.csv").write_text(text, encoding="utf-8")
        return read_schema(tmp_path / "schema.csv")

    return save_and_read


def test_each_kind_of_row_is_read_and_written(read):
    schema = read(
        SHOP
        + "sale,shop_id + day,,unique,,id > 0,\n"
        + "sale,shop_id,,,sale.id,,\n"
        + "sale,,,,retail.shop,shop.opened = sale.day,Opening day.\n"
    )
    sale = schema.tables["sale"]
    assert (sale.description, sale.columns["shop_id"].description) == ("What was sold.", "Where.")
    assert sale.unique_keys == (UniqueKey(("id",)), UniqueKey(("shop_id", "day"), "id > 0"))
    assert schema.foreign_keys == (
        ForeignKey("sale", "shop_id", "retail.shop", "id"),
        ForeignKey("sale", "shop_id", "sale", "id"),
    )
    assert schema.computed_joins == (
        ComputedJoin("sale", "retail.shop", "shop.opened = sale.day", "Opening day."),
    )
    assert read(format_schema(schema)) == schema


@pytest.mark.parametrize("pack", ["financials", "transactions"])
def test_a_shipped_schema_survives_writing_and_a_spreadsheet(read, tmp_path, pack):
    file = SHIPPED_PACKS / pack / "schema.csv"
    schema = read_schema(file)
    assert read(format_schema(schema)) == schema

    header, *rows = csv.reader(file.read_text(encoding="utf-8").splitlines())
    with (tmp_path / "saved.csv").open("w", newline="", encoding="utf-8-sig") as saved:
        writer = csv.writer(saved, delimiter=";")
        writer.writerows([["Our warehouse"], [], ["Owner", *map(str.title, header), ""]])
        writer.writerows(
            ["me", *row[:2], row[2].lower(), row[3].title(), *row[4:], ""] for row in rows
        )
        writer.writerow([""] * 9)
    assert read_schema(tmp_path / "saved.csv") == schema


def test_three_columns_are_enough(read):
    assert list(read("table,column,type\nsale,id,int\nSale,day,date\n").tables["sale"].columns) == [
        "id",
        "day",
    ]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (",note,TEXT,,,,", "the table is empty"),
        ("sale,note,,,,,", "note has no type"),
        ("sale,,TEXT,,,,", "no column"),
        ("sale,ID,TEXT,,,,", "declared twice"),
        ("sale,note,TEXT,foreign,,,", "Write primary or unique"),
        ("sale,note,TEXT,,retail.shop,,", "Write it as table.column"),
        ("sale,note,TEXT,,sales.id,,", "no table sales. Did you mean sale?"),
        ("sale,note,TEXT,,retail.shop.open,,", "Did you mean opened?"),
        ("sale,id+days,,unique,,,", "Did you mean day?"),
        ("sale,day,,unique,,shop = 1,", "sale has no column shop"),
        ("sale,day,,unique,,id = = 1,", "not valid SQL"),
        ("sale,day,,unique,,DELETE FROM sale,", "after WHERE"),
        ("sale,note,TEXT,,,id = 1,", "takes a condition"),
        ("sale,,,,retail.shop,,", "needs a condition"),
        ("sale,,,,retail.shop,opened = sale.day,", "Put sale or retail.shop before"),
        ("sales,,,,,,A typo.", "sales has no columns"),
        ("sale,note,DECIMAL(9,2),,,,A price.", "within double quotes"),
    ],
)
def test_a_fault_names_file_line_and_remedy(read, row, problem):
    with pytest.raises(PackError, match=r"schema\.csv, line 8: ") as caught:
        read(f"{SHOP}{row}\n")
    assert problem in str(caught.value)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (SHOP.replace("references", "refrences"), "Rename it to references"),
        (SHOP.splitlines()[0], "lists no table"),
        (SHOP.partition("\n")[2], "header with the columns table, column, type"),
    ],
)
def test_a_fault_of_the_whole_file_is_named(read, text, problem):
    with pytest.raises(PackError, match=problem):
        read(text)
