from functools import cache

import pytest
import sqlglot

from sqlchord.core.warehouse.warehouse import Warehouse
from tests.servers import ENGINES

SHOP = (
    "CREATE TABLE sale (id INTEGER, units INTEGER, views BIGINT, price DECIMAL(12, 2), "
    "weight DOUBLE PRECISION, sold DATE, paid TIMESTAMP, note TEXT)",
    "INSERT INTO sale VALUES "
    "(1, 7, 7, 5.00, 2.5, '2024-03-31', '2024-03-31 10:30:00', '50% off :today'), "
    "(2, -7, 2, 19.99, 0, '2024-02-29', NULL, '北京 O''Neil'), "
    "(3, 1, 1, NULL, NULL, NULL, NULL, NULL)",
    "CREATE TABLE digit (n INTEGER)",
    "INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
    'CREATE TABLE "OrderLine" ("LineId" INTEGER, "order" INTEGER, "unit price" INTEGER)',
    'INSERT INTO "OrderLine" VALUES (1, 20, 300)',
    "CREATE VIEW heavy_sale AS SELECT id FROM sale WHERE weight > 1",
)


@pytest.fixture(scope="session")
def shop_url(new_database):
    """`shop_url(engine)` is the URL of a small database on that engine."""
    return cache(lambda engine: new_database(engine, *SHOP))


@pytest.fixture(scope="session", params=ENGINES)
def shop(request, shop_url):
    warehouse = Warehouse(shop_url(request.param))
    yield warehouse
    warehouse.close()


def run(warehouse, sql, read="postgres", **limits):
    """Run `sql` with no guard in front."""
    limits = {"max_rows": 100, "max_bytes": 100_000, "timeout_seconds": 30, "tag": "q1"} | limits
    return warehouse.run(sqlglot.parse_one(sql, read=read), **limits)
