"""A warehouse of another trade, with the pack that the pack reference gives as its example."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlchord.core.dataset import Dataset
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.warehouse.warehouse import Warehouse

REFERENCE = Path(__file__).parents[2] / "docs" / "packs.md"
PORTS = {1: "Rotterdam", 2: "Singapore"}
# Key, name, code, home port, vessels.
CARRIERS = [
    (11, "Northwind Lines Ltd", "NWL", 1, 120),
    (12, "Northwind Ferries", None, 2, 3),
    (13, "Kestrel Marine", "ALL", 2, 60),
    (14, "Osprey Shipping", None, 1, 8),
    (15, "Osprey Shipping", None, 2, 9),
    (16, "Société Générale Maritime S.A.", "SGM", 1, 70),
    (17, "Anchor Inc", None, 1, 55),
    (18, "Quintessa Bulk", None, 1, 2),
    (19, "O'Dell & Sons Co", None, 2, 4),
    (20, "Trans Pacific Container Corp", None, 2, 90),
]
# Key, carrier, kind, day, amount.
CLAIMS = [
    (1, 11, 1, "2025-02-03", 4000.0),
    (2, 11, 1, "2025-09-12", 1500.0),
    (3, 11, 2, "2025-09-30", 900.0),
    (4, 13, 1, "2024-11-20", 7000.0),
    (5, 13, 1, "2025-12-31 09:00:00", None),
    (6, 15, 2, "2025-05-05", 250.0),
]


def write_pack(folder):
    folder.mkdir(parents=True)
    for name, text in re.findall(r"(?s)`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", REFERENCE.read_text()):
        (folder / name).write_text(text)
    return folder


def write_warehouse(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(
            """CREATE TABLE port (port_id, name);
               CREATE TABLE carrier (carrier_id, name, code, port_id, vessels);
               CREATE TABLE claim_kind (claim_kind_id, name);
               CREATE TABLE claim (claim_id, carrier_id, claim_kind_id, filed_on, amount);
               INSERT INTO claim_kind VALUES (1, 'Cargo damage'), (2, 'Late delivery');"""
        )
        database.executemany("INSERT INTO port VALUES (?, ?)", PORTS.items())
        database.executemany("INSERT INTO carrier VALUES (?, ?, ?, ?, ?)", CARRIERS)
        database.executemany("INSERT INTO claim VALUES (?, ?, ?, ?, ?)", CLAIMS)


def open_freight(folder):
    if not (folder / "pack").exists():
        write_pack(folder / "pack")
        write_warehouse(folder / "freight.sqlite")
    warehouse = Warehouse(f"sqlite:///{folder / 'freight.sqlite'}")
    return Dataset(load_pack(folder / "pack"), warehouse, folder)
