from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlchord import Request, SqlchordError
from sqlchord.core.question_files import BadRecord, read_date, read_questions

DAY = date(2025, 3, 31)
BOTH = [Request(question="a, or b?", ref="x1", as_of=DAY), Request(question="多少", ref="x2")]


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_questions(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "q.jsonl",
            '{"id": "x1", "question": "a, or b?", "as_of": "2025-03-31", "sql": "SELECT 1"}\n'
            '{"id": "x2", "question": "多少", "as_of": null}',
        ),
        (
            "q.txt",
            '\ufeff{"ID": "x1", "Question": " a, or b? ", "As of": "2025-03-31T00:00:00Z"}\r\n\r\n'
            '{"id": "x2", "question": "\\u591a\\u5c11"}\r\n',
        ),
        ("q.csv", 'id,question,as_of\nx1,"a, or b?",2025-03-31\nx2,多少,\n'),
        (
            "q.CSV",
            "\ufeffMarch\r\n\r\nID;Question;As of\r\nx1;a, or b?;31.03.2025\r\n;;\r\nx2;多少;",
        ),
        ("q.txt", "question\tid\tas_of\na, or b?\tx1\t31 Mar 2025\n多少\tx2\t\n"),
    ],
)
def test_files_as_people_save_them_give_the_same_questions(read, name, content):
    assert read(name, content) == BOTH


def test_plain_lines_are_taken_whole(read):
    lines = read("q", "first question, with a comma\r\n\r\n  [draft] second\r")
    assert [line.question for line in lines] == ["first question, with a comma", "[draft] second"]


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        (b'{"question": "cut off', "not a JSON object"),
        (b"[1]", "not a JSON object"),
        (b"[" * 100_000, "not a JSON object"),
        (b'{"q": "x"}', 'no text under "question"'),
        (b'{"question": 7}', 'no text under "question"'),
        (b'{"question": " "}', "empty"),
        (b'{"question": "caf\xe9"}', "UTF-8"),
        (b'{"question": "%s"}' % (b"x" * 2001), "limit is 2,000"),
        (b'{"question": "x", "id": [1]}', "id is neither"),
        (b'{"question": "x", "as_of": "1899-12-30"}', "1900 to 2999"),
        (b'{"question": "x", "as_of": "03/04/2025"}', "more than one day"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_is_reported_with_its_line_and_the_rest_are_read(read, record, problem):
    good = b'{"question": "good", "id": 7}'
    first, bad, last = read("q.jsonl", b"\n".join([good, b"", record, good]))
    assert first == last == Request(question="good", ref=7)
    assert bad.problem.startswith("Line 3: ")
    assert problem in bad.problem


def test_a_csv_row_with_a_stray_separator_is_not_cut_short(read):
    bad, good = read("q.csv", "id,question\n1,revenue of a, b and c\n2,fine\n")
    assert bad.problem.startswith("Line 2: ")
    assert good.question == "fine"


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("q.json", '[\n{"question": "x"}\n{"question": "y"}]', "line 3: this is not JSON"),
        ("q.txt", "revenue".encode("utf-16"), "UTF-8"),
        ("q.csv", "id,text\n1,x\n", "question"),
    ],
)
def test_a_file_of_another_kind_is_refused_whole(read, name, content, remedy):
    with pytest.raises(SqlchordError, match=remedy):
        read(name, content)


@pytest.mark.parametrize("text", ["2025", "March 2025", "31/03/25", "2025-02-30", "45747", "today"])
def test_a_date_is_never_guessed(text):
    with pytest.raises(SqlchordError, match="YYYY-MM-DD"):
        read_date(text)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", "%B %d, %Y"]),
)
def test_a_date_that_means_one_day_is_read_as_that_day(day, spelling):
    assert read_date(day.strftime(spelling)) == day


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.binary(max_size=12).filter(lambda text: not set(text) & set(b"\r\n"))))
def test_every_line_of_any_bytes_gives_one_record(tmp_path_factory, texts):
    file = tmp_path_factory.getbasetemp() / "any.jsonl"
    file.write_bytes(b"\n".join(b'{"question": "%s"}' % text for text in [b"first", *texts]))
    records = list(read_questions(file))
    assert len(records) == 1 + len(texts)
    assert all(isinstance(r, Request | BadRecord) and r.model_dump_json() for r in records)
