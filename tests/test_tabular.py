"""CSV as people save it."""

import csv
import random

import pytest

from sqlchord.core.errors import InputError
from sqlchord.core.tabular import read_table

ALPHABET = 'a ,;\t|"\n\u2028é'


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, required=("question",), **options):
        file = tmp_path / "table.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_table(file, required, **options))

    return save_and_read


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('question,as_of\n"Who, and 谁?",2024\n', 2),
        ('\ufeffquestion,as_of\r\n"Who, and 谁?",2024', 2),
        ('question,as_of\r"Who, and 谁?",2024\r', 2),
        ("sep=;\nQuestion;As of\nWho, and 谁?;2024\n", 3),
        ("QUESTION\tAS-OF\t\nWho, and 谁?\t2024\t\n", 2),
        ('Our questions, for March,\n,\n\n"question", "as_of"\n,\n"Who, and 谁?", 2024 \n\n', 6),
        ("question|as_of\nquestion|as_of\nWho, and 谁?|2024||\n", 3),
    ],
)
def test_each_way_of_saving_gives_the_same_row(read, text, line):
    assert read(text) == [(line, {"question": "Who, and 谁?", "as_of": "2024"})]


def test_a_single_column_keeps_its_commas(read):
    rows = read('question\nsales, by year\n"costs, by month"\n')
    assert [row["question"] for _, row in rows] == ["sales, by year", "costs, by month"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "header with the columns question"),
        ("query,id\nWho?,1\n", "header with the columns question"),
        ("question,id,ID\n", "line 1: the header has the column 'id' twice"),
        ("question,id\nWho, and why?,1\n", "line 2: this row has 3 cells"),
        ('question,id\nWho?,1\n"Why?,2\nHow?,3\n', "line 3: unexpected end of data"),
        ("question\nCafé?\n".encode("cp1252"), "not UTF-8"),
        ("question\nWho?\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(read, content, problem):
    with pytest.raises(InputError, match=problem):
        read(content)


def test_a_caller_can_go_on_after_a_bad_row(read):
    bad = []
    rows = read('id,question\n1,a,b\n2,"c" d\n3\n4,"e\nf"\n5,g\n', on_bad_row=bad.append)
    assert [error.line for error in bad] == [2, 3]
    assert [(line, row["question"]) for line, row in rows] == [(4, ""), (5, "e\nf"), (7, "g")]


@pytest.mark.parametrize("separator", ",;\t|")
def test_whatever_a_csv_writer_saves_is_read_back(tmp_path, separator):
    chance = random.Random(separator)

    def cell():
        return f"<{''.join(chance.choices(ALPHABET, k=chance.randrange(8)))}>"

    rows = [{"question": cell(), "id": cell()} for _ in range(200)]
    with (tmp_path / "table.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["id", "question"], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    assert [row for _, row in read_table(tmp_path / "table.csv", ["question"])] == rows


def test_an_unclosed_quote_costs_only_its_own_row(tmp_path):
    file, faults = tmp_path / "open.csv", []
    file.write_text('id,question\n1,first\n2,"second\n3,third\n4,fourth\n')
    rows = read_table(file, ["question"], on_bad_row=faults.append)
    assert [row["id"] for _, row in rows] == ["1", "3", "4"]
    assert [fault.line for fault in faults] == [3]
