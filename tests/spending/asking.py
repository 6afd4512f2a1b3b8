"""A question that takes the model three calls, of 1,100 tokens each."""

from tests.pipeline.world import BRAMBLE, QUINCE

QUESTION = "weight of quince gathered by Bramblecote Farm"
VERIFIED = "How many kilos of quince has O'Dell Orchards picked?"
KILOS = [[75.5]]


def rows_reply(grower="Bramblecote Farm"):
    return {
        "rows": [{"table": "fruit", "ids": [QUINCE]}],
        "mentions": [{"words": grower, "table": "grower"}],
    }


def sql_reply(grower=BRAMBLE, total="SUM(kilos)"):
    where = f"grower_id = {grower} AND fruit_id = {QUINCE}"
    return {"outcome": "query", "sql": f"SELECT {total} AS kilos FROM harvest WHERE {where}"}


ROWS_REPLY, SQL_REPLY = rows_reply(), sql_reply()
