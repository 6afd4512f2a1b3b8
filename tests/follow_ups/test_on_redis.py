"""Follow-ups on a fleet, from our client and from another system's Celery."""

import pytest
from celery import Celery

from sqlchord import Client
from tests.queue.fleet import Fleet

pytestmark = pytest.mark.slow


def test_a_fleet_follows_up_for_a_client_and_for_a_foreign_caller(on_demo, tmp_path, monkeypatch):
    with Fleet(tmp_path) as fleet:
        url = fleet.redis.url
        monkeypatch.setenv("SQLCHORD_BROKER_URL", url)
        with Client() as client, Celery(broker=url, backend=url, set_as_current=False) as other:

            def send(question, **fields):
                sent = other.send_task("sqlchord.ask", [question], fields, queue="sqlchord")
                return sent.get(timeout=120)

            first = send("top 3 companies by revenue last year", as_of="2025-03-01")
            second = client.ask("only banks", follow_up=first["id"])
            third = send("in euros", follow_up=second.id)
            whole = client.ask("top 3 banks by revenue in 2024 in euros")
            assert third["rows"] == whole.rows != []
            assert third["follows"] == second.id
            with pytest.raises(ValueError, match="No question"):
                send("in euros", follow_up=first["id"], role="tech_analyst")
