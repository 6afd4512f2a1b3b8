"""`sqlchord export` to CSV and XLSX."""

import csv
import json
import sqlite3
import tracemalloc
from contextlib import closing

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from sqlchord.core.answers import Answer, Status

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", "\t=1", "\r=1", " =1", "\n=1", "\uff1d1"]
TEXTS = [
    'a, "b"\r\nc',
    "猕猴桃 ❤️ شركة",
    "#N/A",
    "007",
    "\x00\x1b",
    "_x0041_",
    " pad ",
    "2024-01-31",
]
NUMBERS = [-5, 1.5, -1e-9, 123456789012345, 2**70, "-0.12345678901234567890", True, None]
QUESTIONS = ["Which farms are in the Uplands?", "How many harvests were over 100 kilos?", "=why"]


def answer(columns=(), rows=(), **fields):
    terms = {"id": "x", "question": "q", "status": Status.ANSWERED} | fields
    return Answer(columns=columns, rows=rows, **terms)


@pytest.fixture
def export(cli, tmp_path):
    """`export(suffix, *answers)` gives the command's result and its file."""

    def run(suffix, *answers):
        source, out = tmp_path / "answers.jsonl", tmp_path / f"out{suffix}"
        source.write_bytes("".join(f"{each.to_json()}\n" for each in answers).encode())
        return cli("export", source, "--out", out), out

    return run


def read_csv(file):
    assert file.read_bytes().startswith(b"\xef\xbb\xbf")
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


@pytest.fixture
def batch_id(cli, on_orchard, tmp_path):
    (tmp_path / "q.txt").write_text("\n".join(QUESTIONS))
    cli("batch", tmp_path / "q.txt", "--out", tmp_path / "a.jsonl")
    return json.loads(cli("batches", "--json").stdout)["id"]


def test_a_batch_by_its_id_or_its_file(cli, batch_id, tmp_path, home):
    out, file = tmp_path / "out.csv", tmp_path / "a.jsonl"
    assert cli("export", batch_id, "--out", out).stderr.startswith("Wrote 3 answers")
    lines = read_csv(out)
    told = [(e["question"], e["status"], e["row"], e["grower_name"], e["harvests"]) for e in lines]
    assert told == [
        (QUESTIONS[0], "answered", "1", "O'Dell Orchards", ""),
        (QUESTIONS[1], "answered", "1", "", "2"),
        ("'=why", "needs_model", "0", "", ""),
    ]
    assert lines[1]["sql"].startswith("SELECT COUNT(*)") and lines[2]["message"]

    # Out of order, and as an editor on Windows saves it.
    backwards = sorted(file.read_bytes().splitlines(), key=lambda line: b"Uplands?" in line)
    file.write_bytes(b"\xef\xbb\xbf" + b"\r\n\r\n".join(backwards))
    cli("export", file, "--out", out)
    assert read_csv(out) == lines
    cli("export", "-", "--out", out, stdin=file.read_bytes())
    assert read_csv(out) == lines

    cli("export", lines[1]["id"], "--out", out)
    assert read_csv(out) == [{"harvests": "2"}]
    assert "has no rows" in cli("export", lines[2]["id"], "--out", out).stderr
    hidden = cli("export", batch_id, "--out", out, "--role", "valley_agent")
    assert "under the role valley_agent" in hidden.stderr
    assert read_csv(out) == [{"harvests": "2"}]

    with closing(sqlite3.connect(next(home.glob("audit*.sqlite")))) as store, store:
        store.execute("UPDATE sqlchord_question SET status=NULL, answer=NULL WHERE position = 1")
    assert "Left out: 1 question" in cli("export", batch_id, "--out", out).stderr
    assert [each["id"] for each in read_csv(out)] == [each["id"] for each in lines[1:]]


def test_pages_of_answers_that_the_audit_store_lacks(export, tmp_path):
    assert export(".html", answer(["n"], [[7]], id="../x"))[0].exit_code == 0
    assert "has no record of this answer" in (tmp_path / "out_files" / "1.html").read_text("utf-8")
    assert "answer x cannot be read" in export(".html", answer(trace={"a": 1}))[0].stderr


def test_csv_holds_no_formula_and_loses_nothing(export):
    cells = [*FORMULAS, *TEXTS, *NUMBERS]
    done, out = export(".csv", answer(["=a"], [[cell] for cell in cells], question="=q", ref="@r"))
    lines = read_csv(out)
    assert [line["'=a"] for line in lines] == [
        *(f"'{formula}" for formula in FORMULAS),
        *TEXTS,
        *["-5", "1.5", "-1e-09", "123456789012345", str(2**70), NUMBERS[5], "true", ""],
    ]
    assert (lines[-1]["question"], lines[-1]["ref"]) == ("'=q", "'@r")
    assert "over 15 digits: 2." in done.stderr


def test_csv_matches_columns_by_name_and_keeps_namesakes_apart(export):
    first = answer(["status", "n", "n"], [["open", 1, 2]], truncated=True)
    one, other = read_csv(export(".csv", first, answer(["n"], [[3]]))[1])
    names = ["status", "truncated", "status (2)", "n", "n (2)"]
    assert [one[name] for name in names] == ["answered", "true", "open", "1", "2"]
    assert [other[name] for name in names] == ["answered", "false", "", "3", ""]
    assert "cut at the limit" in one["warnings"]


def test_a_workbook_holds_no_formula_and_loses_nothing(export):
    cells = [*FORMULAS, *TEXTS, *NUMBERS, "😀" * 20_000]
    failed = answer(status=Status.FAILED, message="=oops")
    done, out = export(".xlsx", failed, answer(["=a"], [[cell] for cell in cells], question="=q"))
    book = openpyxl.load_workbook(out)
    assert {c.data_type for sheet in book for row in sheet for c in row} == {"s", "n", "b"}
    held = [unescape(v) if isinstance(v, str) else v for (v,) in book["Rows"].values]
    numbers = [str(number) if number == 2**70 else number for number in NUMBERS]
    assert held == ["=q", "=a", *FORMULAS, *TEXTS, *numbers, "😀" * 16_383 + "…"]
    assert "32,767 characters: 1." in done.stderr
    headings, *lines = book["Answers"].values
    lines = [dict(zip(headings, line, strict=True)) for line in lines]
    assert [(e["status"], e["message"], e["rows"]) for e in lines] == [
        ("failed", "=oops", None),
        ("answered", None, len(cells)),
    ]


def test_a_cells_style_does_not_spread_along_its_row(export):
    _, out = export(".xlsx", answer(list("abcd"), [["=1", 1.5, 2e11, 2.5]]))
    book = openpyxl.load_workbook(out)
    assert [(c.value, c.number_format, c.quotePrefix) for c in book["Rows"][3]] == [
        ("=1", "General", True),
        (1.5, "General", False),
        (2e11, "0", False),
        (2.5, "General", False),
    ]
    assert [cell.coordinate for cell in book["Answers"][2] if cell.hyperlink] == ["D2"]


def test_a_full_sheet_goes_on_in_the_next(export, monkeypatch):
    monkeypatch.setattr("sqlchord.pages.xlsx_export.SHEET_ROWS", 9)
    answers = [answer(["n"], [[n], [n]], question=f"q{n}") for n in range(3)]
    book = openpyxl.load_workbook(export(".xlsx", *answers)[1])
    places = [cell.hyperlink.location for cell in book["Answers"]["D"][1:]]
    assert places == ["'Rows'!A1", "'Rows'!A6", "'Rows 2'!A1"]
    assert [book["Rows"]["A6"].value, book["Rows 2"]["A1"].value] == ["q1", "q2"]


@pytest.mark.parametrize(
    ("content", "out", "cause"),
    [
        (None, "out.csv", "No such file"),
        (b"\n", "out.csv", "holds no answer"),
        (b'{"question": "q"}', "out.csv", "line 1 is not an answer (id: Field required)"),
        (b'%s\n{"id": "torn', "out.csv", "line 2 is not an answer (not a whole JSON object)"),
        ("{}".encode("utf-16"), "out.csv", "not UTF-8"),
        (answer(["a"], [[1, 2]]).to_json().encode(), "out.csv", "do not fit its columns"),
        (answer(list(map(str, range(1001)))).to_json().encode(), "out.csv", "takes 1,000"),
        (b"%s\n" * 10_001, "out.html", "takes 10,000"),
        (b"%s", "out.pdf", "End it in .csv, .xlsx or .html"),
        (b"%s", "absent/out.xlsx", "cannot be written"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause_and_leaves_the_earlier_file(cli, tmp_path, content, out, cause):
    source = tmp_path / "a.jsonl"
    if content:
        source.write_bytes(content.replace(b"%s", answer().to_json().encode()))
    (tmp_path / "out.csv").write_text("earlier")
    done = cli("export", source, "--out", tmp_path / out)
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr
    assert {file.name for file in tmp_path.iterdir()} <= {"a.jsonl", "out.csv"}
    assert (tmp_path / "out.csv").read_text() == "earlier"


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_memory_does_not_grow_with_the_rows(export, cli, tmp_path, suffix):
    one = answer(["text"], [[f"{n}" + "x" * 2000] for n in range(50)])
    _, out = export(suffix, one)
    source = tmp_path / "many.jsonl"
    source.write_text(f"{one.to_json()}\n" * 300)
    tracemalloc.start()
    try:
        assert cli("export", source, "--out", out).exit_code == 0
        assert tracemalloc.get_traced_memory()[1] < source.stat().st_size / 10
    finally:
        tracemalloc.stop()


def test_a_file_of_questions_is_not_written_over(cli, batch_id, tmp_path):
    questions = tmp_path / "questions.csv"
    questions.write_text("id,question\n1,cheapest fruit\n")
    for command in (["export", batch_id, "--out"], ["show", batch_id, "--html"]):
        assert cli(*command, questions).exit_code == 2
    assert questions.read_text() == "id,question\n1,cheapest fruit\n"
    for name in ("out.csv", "out.csv", "out.xlsx", "out.xlsx"):
        assert cli("export", batch_id, "--out", tmp_path / name).exit_code == 0
