"""The orchard warehouse's rows."""

from datetime import date
from itertools import product
from pathlib import Path

from sqlchord.core.answers import Question

PACK = Path(__file__).with_name("orchard")
AS_OF = date(2024, 6, 30)

VALLEY, UPLANDS = 31, 32
QUINCE, MEDLAR, PEAR, WILD_PEAR, MIXED, RETIRED, KIWI = 701, 702, 703, 704, 705, 706, 707
ODELL, BRAMBLE, TWIN_EAST, TWIN_WEST, TANSY_IDLE, TANSY_BUSY = 9001, 9002, 9003, 9004, 9005, 9006

_COLOURS = "Amber Azure Bronze Coral Ivory Jade Lilac Ochre Russet Scarlet Teal Umber"
_KINDS = "Berry Cherry Citron Currant Damson Date Fig Gage Grape Guava Lime Mango Melon Olive"
_FILLERS = product(_COLOURS.split(), _KINDS.split(), ("Early", "Late"))

TABLES = {
    "region": [(VALLEY, "Valley"), (UPLANDS, "Uplands")],
    "fruit": [
        (QUINCE, "Quince", None, 0),
        (MEDLAR, "Medlar", "Eaten only after frost has softened it.", 0),
        (PEAR, "Pear", None, 1),
        (WILD_PEAR, "Wild Pear", None, 0),
        (MIXED, "Mixed Crate", None, 0),
        (RETIRED, "Retired Plum", None, 0),
        (KIWI, "猕猴桃", None, 0),
        *((1000 + n, " ".join(words), None, 0) for n, words in enumerate(_FILLERS)),
    ],
    "grower": [
        (ODELL, "O'Dell Orchards", "Ashwick", UPLANDS, "T-1"),
        (BRAMBLE, "Bramblecote Farm", "Ashwick", VALLEY, "T-2"),
        (TWIN_EAST, "Twinoak Farm", "Eastmere", VALLEY, "T-3"),
        (TWIN_WEST, "Twinoak Farm", "Westmere", VALLEY, "T-4"),
        (TANSY_IDLE, "Tansyfield Farm", "Eastmere", VALLEY, "T-5"),
        (TANSY_BUSY, "Tansyfield Farm", "Westmere", VALLEY, "T-6"),
    ],
    "harvest": [
        (1, ODELL, QUINCE, "2023-10-01", 120.0),
        (2, ODELL, QUINCE, "2024-10-01", 900.0),
        (3, BRAMBLE, QUINCE, "2023-10-02", 40.0),
        (4, BRAMBLE, QUINCE, "2023-10-09", 35.5),
        (5, BRAMBLE, WILD_PEAR, "2023-09-01", 7.0),
        (6, TWIN_EAST, QUINCE, "2023-10-03", 11.0),
        (7, TWIN_WEST, QUINCE, "2023-10-04", 22.0),
        (8, TANSY_BUSY, QUINCE, "2023-10-05", 33.0),
    ],
    "subsidy": [(1, BRAMBLE, 500.0)],
}


def question(text="a question", **fields):
    return Question(id="q", text=text, as_of=AS_OF, dataset="orchard", **fields)
