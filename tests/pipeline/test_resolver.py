"""Entity linking through a Reconciliation API service."""

import json
import shutil
import socket
from urllib.parse import parse_qs

import pytest

from sqlchord.core.artifacts import Lookup
from sqlchord.core.errors import SettingsError, UnavailableError
from sqlchord.core.grounding import resolver
from sqlchord.core.language.spans import Mention, Spans
from sqlchord.core.stages.entities import link_entities
from tests.pipeline.scripted import Response, serving
from tests.pipeline.world import BRAMBLE, ODELL, PACK, TWIN_EAST, TWIN_WEST, question


def found(key, name="", score=50, **fields):
    return {"id": str(key), "name": name, "score": score, **fields}


RESULTS = {
    "thorny": [found(ODELL, score=99), found(BRAMBLE, score=0.7, match=True)],
    "dell": [found(ODELL, match=True, type=[{"id": "orchard", "broader": [{"id": "farm"}]}])],
    "twinoak": [found(TWIN_EAST, "Twinoak", 1), found(TWIN_WEST, "Twinoak", 2, description="West")],
    "neighbour": [found(BRAMBLE, "Bramblecote Farm", 100)],
    "unstored": [found(1, match=True), found(ODELL, "O'Dell")],
    "odd key": [found("1 OR 1=1", match=True), found("9" * 40, match=True)],
    "a town": [found(BRAMBLE, match=True, type=[{"id": "town", "name": "Town"}])],
}


class Service:
    def __init__(self):
        self.manifest = {"versions": ["0.2"], "batchSize": 3}
        self.largest_batch = 3
        self.fault = None
        self.batches = []

    def __call__(self, request):
        if request.method == "GET":
            return Response(200, self.manifest)
        queries = json.loads(parse_qs(request.body.decode())["queries"][0])
        if self.fault or len(queries) > self.largest_batch:
            return self.fault or Response(413, {})
        assert {query["type"] for query in queries.values()} == {"farm"}
        self.batches.append([query["query"] for query in queries.values()])
        return Response(200, {k: {"result": RESULTS[q["query"]]} for k, q in queries.items()})


@pytest.fixture
def service():
    service = Service()
    with serving(service) as service.url:
        yield service


@pytest.fixture
def link(service, open_orchard, tmp_path):
    pack = shutil.copytree(PACK, tmp_path / "orchard")
    references = (pack / "references.yaml").read_text()

    def link_(*names, role=None, pins=(), url=None, timeout=5):
        address = f"{url or service.url}/{tmp_path.name}"
        line = f"    resolver: {{url: '{address}', type: farm, timeout_seconds: {timeout}}}\n"
        (pack / "references.yaml").write_text(references + line)
        mentions = [Mention(text=name, table="grower") for name in names]
        lookup = Lookup(spans=Spans(), mentions=mentions)
        return link_entities(question(pins=pins), lookup, open_orchard(role, pack=pack))

    return link_


def test_only_a_match_that_the_warehouse_holds_is_linked(link):
    entities = link("thorny", "dell", "neighbour", "unstored", "odd key", "a town")
    assert [(each.id, each.label) for each in entities.links] == [
        (BRAMBLE, "Bramblecote Farm"),
        (ODELL, "O'Dell Orchards"),
    ]
    assert [each.text for each in entities.absent] == ["neighbour", "unstored", "odd key", "a town"]


def test_equal_names_are_namesakes_until_one_is_pinned(link):
    [ambiguous] = link("twinoak").links
    assert [(c.id, c.description) for c in ambiguous.namesakes] == [
        (TWIN_WEST, "West"),
        (TWIN_EAST, ""),
    ]
    [pinned] = link("twinoak", pins=(TWIN_EAST,)).links
    assert (pinned.id, pinned.namesakes) == (TWIN_EAST, [])


@pytest.mark.parametrize(("largest", "sizes"), [(3, [3, 3, 1]), (2, [1, 2, 1, 2, 1])])
def test_names_go_in_batches_that_the_service_takes(link, service, largest, sizes):
    service.largest_batch = largest
    assert len(link(*RESULTS).links) == 3
    assert list(map(len, service.batches)) == sizes


def test_replies_are_cached_but_each_role_sees_only_its_rows(link, service):
    assert link("dell").links
    assert [each.id for each in link("dell", "thorny", role="valley_agent").links] == [BRAMBLE]
    assert service.batches == [["dell"], ["thorny"]]


def test_the_cache_expires(link, service, monkeypatch):
    monkeypatch.setattr(resolver, "CACHE_SECONDS", 0)
    link("dell")
    link("dell")
    assert service.batches == [["dell"], ["dell"]]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Response(500, {}), "HTTP 500"),
        (Response(200, "<html>"), "did not reply as"),
        (Response(200, {}), "left a name unanswered"),
    ],
)
def test_a_faulty_service_is_an_outage_and_not_an_absent_entity(link, service, fault, cause):
    service.fault = fault
    with pytest.raises(UnavailableError, match=cause):
        link("dell")
    service.fault = None
    assert link("dell").links


def test_a_service_that_is_down_or_silent_is_named(link):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(UnavailableError, match="cannot be reached"):
            link("dell", url=url)
        silent.listen()
        with pytest.raises(UnavailableError, match="timeout_seconds"):
            link("dell", url=url, timeout=0.05)


def test_another_version_of_the_api_is_refused(link, service):
    service.manifest = {"versions": ["1.0-draft"]}
    with pytest.raises(SettingsError, match=r"API 0\.2"):
        link("dell")
