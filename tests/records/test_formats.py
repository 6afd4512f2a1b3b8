"""One list of questions, in every format that people save it in."""

import csv
import io
import json
import tracemalloc
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlchord import Request, SqlchordError
from sqlchord.core.guard.statements import Statement, read_statements
from sqlchord.core.question_files import read_date, read_questions
from sqlchord.core.records import json_files, workbooks
from sqlchord.core.records.files import read_records

DAY = date(2025, 3, 31)
RECORDS = [{"id": "x1", "question": "a, or b?", "as_of": "2025-03-31"}, {"question": "多少"}]
BOTH = [Request(question="a, or b?", ref="x1", as_of=DAY), Request(question="多少")]
HEADER = ["id", "question", "as_of"]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(*sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def edited(content, old, new):
    """A workbook with what openpyxl cannot write."""
    with zipfile.ZipFile(io.BytesIO(content)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    assert old in parts[SHEET]
    parts[SHEET] = parts[SHEET].replace(old, new)
    with zipfile.ZipFile(result := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name, part in parts.items():
            target.writestr(name, part)
    return result.getvalue()


@pytest.fixture
def read(tmp_path):
    # With no suffix, as from a pipe.
    def read(content, reader=read_questions):
        file = tmp_path / "input"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(reader(file))

    return read


ROWS = [HEADER, ["x1", "a, or b?", datetime(2025, 3, 31)], [None, "多少"]]
SAVED = {
    "array": json.dumps(RECORDS),
    "indented": "\ufeff" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
    "wrapped": json.dumps({"tags": ["a"], "Data": RECORDS}),
    "wrapped and indented": json.dumps({"id": "set", "questions": RECORDS}, indent=1),
    "objects in a row": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "lines with commas": ",\n".join(map(json.dumps, RECORDS)),
    "comment and fence": "{}\n// 2\n{},\n```".format(*map(json.dumps, RECORDS)),
    "comment on top": "# March\n" + "\n".join(map(json.dumps, RECORDS)),
    "fenced array": f"```json\n// March\n{json.dumps(RECORDS, indent=1)}\n```",
    "fenced table": "```\nsep=;\nid;Question:;As of (date)\nx1;a, or b?;31.3.2025\n;多少\n```",
    "joined files": "".join(f"\ufeff{json.dumps(record)}\n" for record in RECORDS),
    "camel case": json.dumps(RECORDS).replace("as_of", "asOf"),
    "titled table": "March\n\nID;Question;As of date;;\nx1;a, or b?;2025年3月31日;;\n;多少;;;\n",
    "workbook": workbook(ROWS),
    "titled workbook": workbook([["March"], [], *([None, *row] for row in ROWS), [], [None, " "]]),
    "several sheets": workbook([["Notes"]], ROWS[:2], [["Question"], ["多少"]]),
    "hidden sheet": workbook(
        ROWS, ROWS, change=lambda book: setattr(book["S2"], "sheet_state", "hidden")
    ),
    "wrong size": edited(workbook(ROWS), b'ref="A1:C3"', b'ref="A1:A1"'),
    "error elsewhere": workbook([[*HEADER, "sql"], [*ROWS[1], "#N/A"], ROWS[2]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_same_questions(read, form):
    assert read(SAVED[form]) == BOTH


def test_a_day_beside_the_array_holds_for_records_that_have_none(read):
    text = json.dumps({"as_of": "2020-01-02", "questions": [RECORDS[0], "plain"]})
    assert [record.as_of for record in read(text)] == [DAY, date(2020, 1, 2)]


def test_a_plain_line_is_not_taken_for_a_header(read):
    lines = ["revenue", "question, what was the revenue?", '"Acme" revenue']
    assert [record.question for record in read("\n".join(lines))] == lines


def test_a_pasted_list_loses_its_markers_and_nothing_else(read):
    lines = ["5. Top banks", "(6)\tx", "• x", "Q7: x", "999) x", "1000. x", "8、x"]
    whole = ["2023. Revenue", "3.5 billion or more", "3M revenue", "1,000 largest", "Q1 revenue"]
    questions = [record.question for record in read("\n".join(["```", *lines, *whole, "```"]))]
    assert questions == ["Top banks", *"xxxxxx", *whole]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("5,Top banks", "Add a header"),
        ("Q2: revenue in 2024", "could be a quarter"),
        ('{"question": "a", "sql": "gold"}', "JSON among plain lines"),
    ],
)
def test_a_plain_line_that_would_be_misread_is_not_asked(read, line, problem):
    _, bad = read(f"March\n{line}")
    assert (bad.question, problem in bad.problem) == ("", True)


def test_a_sheet_with_a_misnamed_column_is_not_lost_in_silence(read):
    *sound, bad = read(workbook([["id", "note"]], [["ID", "Questions"], [1, "a"]], ROWS))
    assert sound == BOTH
    assert bad.problem.startswith("Sheet S2: This sheet was not read")


def test_an_id_keeps_its_zeros_and_is_never_a_rounded_one(read):
    def pad(book):
        book["S1"]["A2"].number_format = "000"

    padded, rounded = read(workbook([HEADER, [7, "a"], [1.23456789012346e17, "b"]], change=pad))
    [shortened] = read("id,question\n1.23457E+11,a")
    assert padded.ref == "007"
    assert all("has rounded" in each.problem for each in (rounded, shortened))


@pytest.mark.parametrize(
    "content",
    [
        '[{"ID": "007", "sql": "SELECT 1,\\n2", "dialect": "DuckDB"}]',
        'March\nid;SQL;Dialect\n007;"SELECT 1,\n2";duckdb\n;;\n',
        workbook([["id", "sql", "dialect"], ["007", "SELECT 1,\n2", "duckdb"]]),
    ],
    ids=["json", "csv", "xlsx"],
)
def test_statements_come_in_the_same_formats(read, content):
    statements = read(content, lambda file: read_statements(file, None))
    assert statements == [Statement("SELECT 1,\n2", "duckdb", "007")]


def test_the_lines_of_a_script_are_not_run_one_by_one(read):
    with pytest.raises(SqlchordError, match="header with the columns sql"):
        read("SELECT * FROM sale\nWHERE final", lambda file: read_statements(file, None))


def test_one_column_keeps_stray_quotes(read):
    lines = ['"Acme" revenue', '"open', "a; b"]
    assert [record.question for record in read("\n".join(["Question", *lines]))] == lines


def test_a_trailing_separator_in_the_header_does_not_cut_a_question(read):
    [bad] = read("id,question,\n1,revenue of a, b,\n")
    assert "within double quotes" in bad.problem


def test_every_field_is_offered_with_its_place(read):
    [record] = read(workbook([["Question", "Gold SQL"], [], ["q", "SELECT 1"]]), read_records)
    assert record.place == "Sheet S1, row 3"
    assert record.fields == {"question": "q", "gold_sql": "SELECT 1"}


def test_numbers_serve_as_ids(read):
    content = edited(workbook([HEADER, [7, "a"], [1.5, "b"]]), b"<v>7</v>", b"<v>7.0</v>")
    assert [record.ref for record in read(content)] == [7, "1.5"]


def test_a_merged_day_holds_for_each_of_its_rows(read):
    rows = [HEADER, [1, "a", DAY], [2, "b"], [], [3, "c"]]
    content = workbook(rows, change=lambda book: book["S1"].merge_cells("C2:C4"))
    assert [record.as_of for record in read(content)] == [DAY, DAY, None]


def test_a_formula_gives_its_saved_value_or_is_reported(read):
    rows = [HEADER, [1, "=X1"], [2, "b", "=X2"], [3, "c", "#REF!"], [None, "=X3"]]
    content = workbook(rows)
    empty = (
        b"<v></v>" if b"<v></v>" in zipfile.ZipFile(io.BytesIO(content)).read(SHEET) else b"<v />"
    )
    content = edited(content, b"><f>X1</f>" + empty, b' t="str"><f>X1</f><v>a</v>')
    content = edited(content, b"><f>X3</f>", b' t="str"><f>X3</f>')
    saved, unsaved, failed = read(content)
    assert saved == Request(question="a", ref=1)
    assert unsaved.problem.startswith("Sheet S1, row 3: The as_of is a formula with no saved value")
    assert (failed.ref, "#REF!" in failed.problem) == (3, True)


def test_a_spreadsheets_error_in_csv_is_not_asked(read):
    [bad] = read("id,question\n1,#NAME?\n")
    assert "a spreadsheet's error" in bad.problem


def test_a_day_number_is_named_as_one():
    with pytest.raises(SqlchordError, match="Format the column as dates"):
        read_date("45747")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (workbook([["Query"], ["a"]]), "header with the columns question"),
        (workbook([["question", "Question"]]), "'question' twice"),
        (workbook(ROWS)[:-100], "is damaged"),
        (edited(workbook(ROWS), b"</sheetData>", b""), "is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Office file"),
        (json.dumps({"dev": RECORDS, "test": RECORDS}), "both dev and test"),
        ('{"items": [{"text": "a"}]}', "no array of this object"),
        ("id\ttext\n5\tTop banks", "header with the columns question"),
        ('[\n"a",\n]', "line 3: .* a comma before the ]"),
        ("[{“question”: “a”}]", "in place of a straight double quote"),
        ("[" + '{"a":' * 50_000, "nests too deep"),
        ("a\n" + "x" * 1_000_001, "line 2: a line may have"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_fault_of_the_whole_file_is_named(read, content, problem):
    with pytest.raises(SqlchordError, match=problem):
        read(content)


@pytest.mark.parametrize(
    ("module", "limit", "form"),
    [(workbooks, "MAX_UNPACKED_BYTES", "workbook"), (json_files, "MAX_DOCUMENT_BYTES", "array")],
)
def test_a_file_past_its_limit_is_refused(read, monkeypatch, module, limit, form):
    # Above the workbook's size as a file: what counts is its size unpacked.
    monkeypatch.setattr(module, limit, len(SAVED[form]) + (1 if form == "workbook" else -1))
    with pytest.raises(SqlchordError, match=r"the limit is .* any size"):
        read(SAVED[form])


@pytest.mark.parametrize("line", ["{text}", '{{"question": "{text}"}}', '"{text}",1'])
def test_lines_are_not_held_in_memory(tmp_path, line):
    file, header = tmp_path / "input", "question,id\n" if line.endswith("1") else ""
    file.write_text(header + f"{line.format(text='x' * 10_000)}\n" * 2_000)
    tracemalloc.start()
    count = sum(1 for _ in read_records(file))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2_000
    assert peak < file.stat().st_size / 3


_ANY_SCRIPT = st.text(st.characters(categories=["L", "M", "N", "P", "S", "Zs", "Cf"]), max_size=20)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(_ANY_SCRIPT.map("<{}>".format), min_size=1, max_size=8))
def test_questions_in_any_script_pass_through_intact(tmp_path_factory, texts):
    rows = [["id", "question"], *enumerate(texts)]
    csv.writer(table := io.StringIO(), delimiter="\t").writerows(rows)
    file = tmp_path_factory.getbasetemp() / "any"
    for text in ("\n".join(texts), json.dumps(texts, ensure_ascii=False), table.getvalue(), None):
        file.write_bytes(text.encode() if text else workbook(rows))
        assert [record.question for record in read_questions(file)] == texts


def test_a_pipe_is_named_as_the_user_knows_it(cli):
    result = cli("batch", "-", stdin=workbook([["Query"]]))
    assert result.exit_code == 2
    assert "Standard input: in each visible sheet" in result.stderr
