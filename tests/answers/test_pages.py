"""Pages as Chromium shows them."""

import json
import re

import pytest

from sqlchord.core.answers import Answer, Status
from sqlchord.core.artifacts import KeyUse
from sqlchord.core.insight.chart import chart_of
from sqlchord.pages.answer_page import answer_page
from sqlchord.pages.labelled_sql import labelled_sql
from tests.answers.results import result
from tests.pipeline.test_model_route import QUESTION, choice, kilos, query
from tests.pipeline.world import BRAMBLE, ODELL, QUINCE

pytestmark = pytest.mark.slow

MARKUP = "</pre></td></text><script>alert(1)</script><img src=x onerror=alert(2)> {{7*7}} &amp; \"'"
TEXTS = [MARKUP, "猕猴桃 ❤️", "شركة الإيرادات", "a.b[0]", "datum.value", "  two  spaces"]


@pytest.fixture
def shown(cli, visit, tmp_path):
    """`shown(*command)` runs a command that answers, and gives its answer and its page."""

    def show(*command):
        answer = json.loads(cli(*command, "--json").stdout)
        assert cli("show", answer["id"], "--html", tmp_path / "page.html").exit_code == 0
        return answer, visit(tmp_path / "page.html")

    return show


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def labels(page):
    pairs = "keys => keys.map(key => [key.textContent, getComputedStyle(key, '::after').content])"
    return {key: json.loads(label) for key, label in page.eval_on_selector_all(".key", pairs)}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_answer_and_its_follow_up(shown, on_demo):
    answer, page = shown("ask", "Quillfeather revenue 2022 to 2024")
    assert texts(page, "h1, #summary") == [answer["question"], answer["summary"]]
    assert texts(page, "#rows td:last-child") == [f"{row[-1]:,.0f}" for row in answer["rows"]]
    assert "Quillfeather → Quillfeather Semiconductor Corp" in page.inner_text("#readings")
    assert page.inner_text("#sql pre").split() == answer["sql"].split()
    assert sorted(labels(page).values()) == [
        "Annual",
        "Quillfeather Semiconductor Corp",
        "Total Revenue",
    ]
    assert texts(page, "#proof .badge") == ["proved"] * 5
    assert {"lookup", "retrieval", "entities", "execution"} <= set(texts(page, ".stage"))
    for width in (1100, 360):
        page.set_viewport_size({"width": width, "height": 800})
        bars = page.locator("figure:visible .mark-rect path").all()
        heights = [bar.bounding_box()["height"] for bar in bars]
        per_unit = [h / row[-1] for h, row in zip(heights, answer["rows"], strict=True)]
        assert per_unit == pytest.approx([per_unit[0]] * 3, rel=0.01)
        assert fits(page)

    later, page = shown("ask", "and for 2021?", "--follow-up", answer["id"])
    assert texts(page, "h1, #follows bdi") == ["and for 2021?", later["standalone"]]
    assert answer["id"] in page.inner_text("#follows")
    assert later["standalone"] in page.inner_text("#timeline")


@pytest.mark.slow
def test_the_model_routes_prompts_replies_and_narrative(shown, cli, on_orchard, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_NARRATIVE", "true")
    told = "Bramblecote Farm gathered 75.5 <b>kilos</b>."
    replies = [query(kilos(ODELL), readings=[{"words": "x", "meaning": MARKUP}]), query(kilos())]
    model.says(rows=choice(), sql=replies, other={"narrative": told})
    answer, page = shown("ask", QUESTION)
    assert answer["narrative"] == told
    assert answer["usage"]["model_calls"] == len(model.requests) == 5
    assert told in page.inner_text("#narrative")
    assert f"By the model: {told}" in cli("show", answer["id"]).stdout
    assert labels(page) == {str(BRAMBLE): "Bramblecote Farm", str(QUINCE): "Quince"}
    assert "keys: disproved" in page.inner_text("#timeline")
    sent = [message["content"] for request in model.requests for message in request["messages"]]
    assert sorted(texts(page, ".call pre:not(.reply)")) == sorted(sent)
    first_try = page.locator(".step", has=page.get_by_text(json.dumps(replies[0])))
    assert not first_try.locator(".reply").is_visible()
    for summary in first_try.locator("summary").all():
        summary.click()
    assert first_try.locator(".reply").is_visible()

    model.says(other={"narrative": "Bramblecote Farm gathered 57.5 kilos."})
    answer, page = shown("ask", QUESTION)
    assert (answer["status"], answer["narrative"]) == ("answered", None)
    (warning,) = texts(page, ".warning")
    assert warning.endswith('the rows do not bear out "57.5".')
    assert f"Warning: {warning}" in cli("show", answer["id"]).stdout

    model.says(sql=query(kilos(ODELL)))
    answer, page = shown("ask", QUESTION)
    assert texts(page, "#status, #sql h2") == ["Failed", "The SQL that gave no result"]
    assert "disproved" in texts(page, "#proof .badge")


@pytest.mark.slow
def test_statements_and_roles(shown, cli, on_orchard, tmp_path):
    sql = f"SELECT grower_id, kilos FROM harvest WHERE fruit_id = {QUINCE} AND kilos < {QUINCE}"
    answer, page = shown("sql", sql, "--role", "valley_agent")
    assert texts(page, "h1, #question") == ["SQL statement", sql]
    assert texts(page, ".key") == [str(QUINCE)]
    assert "not the proof" in page.inner_text("#proof")
    assert str(ODELL) not in page.content()
    assert "role valley_agent" in page.inner_text("footer")

    refused, page = shown("sql", "DELETE FROM harvest")
    assert texts(page, "h1, #status, #message") == ["SQL statement", "Refused", refused["message"]]

    out = tmp_path / "theirs.html"
    hidden = cli("show", refused["id"], "--html", out, "--role", "valley_agent")
    assert (hidden.exit_code, out.exists()) == (2, False)
    assert cli("show", answer["id"], "--html", out, "--role", "valley_agent").exit_code == 0


@pytest.mark.slow
def test_a_batchs_index_leads_to_a_page_of_each_status(cli, visit, on_demo, tmp_path):
    questions = ["who bought snapwicket", "when did Harrowdene Bank fail", "who bought Zzyzx"]
    questions += [MARKUP, ""]
    lines = (json.dumps({"id": f"<i>{n}", "question": q}) for n, q in enumerate(questions))
    (tmp_path / "q.jsonl").write_text("\n".join(lines))
    cli("batch", tmp_path / "q.jsonl", "--out", tmp_path / "a.jsonl", "--dataset", "transactions")
    index, folder = tmp_path / "a #1 ü.html", tmp_path / "a #1 ü_files"
    folder.mkdir()
    (folder / "6.html").write_text("from an earlier export")
    assert cli("export", tmp_path / "a.jsonl", "--out", index).exit_code == 0
    assert sorted(file.name for file in folder.iterdir()) == [f"{n}.html" for n in range(1, 6)]

    page = visit(index, width=360)
    statuses = ["Answered", "Needs clarification", "Unanswerable", "Needs model", "Failed"]
    assert texts(page, "li .badge") == statuses
    assert texts(page, "li bdi") == [f"<i>{n}" for n in range(5)]
    assert texts(page, "li a")[:4] == questions[:4]
    for status in statuses:
        page.locator(".filters label", has_text=re.compile(f"1{status}")).click()
        page.locator("li:visible a").click()
        assert page.inner_text("#status") == status
        assert page.inner_text("#answer").strip()
        assert (page.locator("#choices tr").count() > 1) == (status == "Needs clarification")
        assert fits(page)
        page.get_by_text("All answers").click()
        assert fits(page)


def test_text_stays_text(visit, tmp_path):
    unfit = "nul\0 escape\x1b[31m \u202eesrever \ufffe"
    columns = ["<b>a.b</b>[0]", "n'); alert(3); ('"]
    rows = [[text, n] for n, text in enumerate([*TEXTS, unfit, "w" * 500], 1)]
    answer = Answer(
        id="x",
        ref=MARKUP,
        route="model",
        question=MARKUP + "w" * 500,
        status=Status.ANSWERED,
        sql="SELECT '</pre><script>alert(4)</script>'",
        columns=columns,
        rows=[*rows, [None, 2**70]],
        summary=MARKUP,
        chart=chart_of(result(columns, rows)),
    )
    (tmp_path / "page.html").write_bytes(answer_page(answer).encode())
    page = visit(tmp_path / "page.html", width=360)
    assert page.locator("script, img, b").count() == 0
    assert texts(page, "h1, #summary, #rows th") == [answer.question, MARKUP, *columns]
    assert texts(page, "#rows td:first-child")[:7] == [*TEXTS, "nul� escape�[31m �esrever �"]
    assert texts(page, "#rows td")[-1] == "1,180,591,620,717,411,303,424"
    assert page.locator("figure:visible .mark-rect path").count() == len(rows)
    assert set(TEXTS[1:5]) <= set(texts(page, "figure:visible text"))
    assert fits(page)


def test_a_long_table_says_where_it_stops():
    rows = [[f"row-{n}"] for n in range(1, 1202)]
    answer = Answer(id="x", question="q", status=Status.ANSWERED, columns=["a"], rows=rows)
    html = answer_page(answer)
    assert "row-1000<" in html and "row-1001<" not in html
    assert "The first 1,000 of 1,201 rows" in html


@pytest.mark.parametrize(
    "marked",
    [
        "SELECT 1 FROM sale s WHERE s.shop_id = 1«Shop» AND s.item_id IN (1«Item», 2) LIMIT 1",
        "SELECT * FROM sale WHERE 1«Shop» = shop_id AND item_id <> 1«Item» AND units = 1",
        "SELECT * FROM sale JOIN refund r ON r.shop_id = 1 WHERE sale.shop_id = -1«None»",
        "SELECT CASE shop_id WHEN 1«Shop» THEN 1 ELSE 1 END, CASE WHEN 1 THEN 1 END FROM sale",
        "WITH t AS (SELECT item_id AS shop_id FROM sale) SELECT * FROM t WHERE shop_id = 1«Item»",
        "SELECT * FROM (SELECT * FROM sale) AS t WHERE t.code = 'é'«Code» AND t.note = 'é'",
        "SELECT * FROM sale s WHERE EXISTS(SELECT 1 FROM refund WHERE s.shop_id = 1«Shop»)",
        "not ' SQL at all",
    ],
)
def test_only_keys_are_labelled_and_each_by_its_own_table(marked):
    uses = [("shop_id", 1, "Shop"), ("shop_id", -1, "None"), ("item_id", 1, "Item")]
    uses += [("code", "é", "Code")]
    keys = [KeyUse(table="t", column=f"sale.{c}", id=id, label=label) for c, id, label in uses]
    pieces = labelled_sql(re.sub("«.*?»", "", marked), keys)
    text = "".join(p.text + (f"«{p.label}»" if p.label else "") for p in pieces)
    assert "".join(text.split()) == "".join(marked.split())
