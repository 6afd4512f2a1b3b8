"""A small sound pack and its database, for tests to break."""

import json

import pytest

TABLES = (
    "CREATE TABLE region (region_id INTEGER, name TEXT, active INTEGER)",
    "CREATE TABLE shop (shop_id INTEGER, title TEXT, region_id INTEGER, size TEXT)",
    "CREATE TABLE sale (sale_id INTEGER, shop_id INTEGER, day DATE, amount DOUBLE PRECISION, "
    "final INTEGER)",
    "CREATE TABLE rate (day DATE, rate DOUBLE PRECISION)",
    "INSERT INTO region VALUES (1, 'Northland', 1), (2, 'Southland', 1), (3, 'Atlantis', 0)",
    "INSERT INTO shop VALUES (1, 'Corner', 1, 'small'), (2, 'Harbour', 2, 'large'), "
    "(3, 'Roaming', NULL, 'small')",
    "INSERT INTO sale VALUES (1, 1, '2025-01-01', 5, 1), (2, 1, '2025-01-01', 6, 0), "
    "(3, 2, '2025-01-02', 7, 1)",
    "INSERT INTO rate VALUES ('2025-01-01', 1.5), ('2025-01-02', 1.6)",
)

PACK = {
    "schema.csv": """\
table,column,type,key,references,condition
region,region_id,INTEGER,primary
region,name,TEXT
region,active,INTEGER
shop,shop_id,INTEGER,primary
shop,title,TEXT
shop,region_id,INTEGER,,region.region_id
shop,size,TEXT
sale,sale_id,INTEGER,primary
sale,shop_id,INTEGER,,shop.shop_id
sale,day,DATE
sale,amount,DOUBLE
sale,final,INTEGER
sale,shop_id+day,,unique,,final = 1
sale,,,,rate,rate.day = sale.day
rate,day,DATE
rate,rate,DOUBLE
""",
    "references.yaml": """\
references:
  region:
    key: region_id
    label: name
    curation: active = 1
    defaults: [Northland]
    synonyms:
      Southland: [the south]
    sets:
      - names: [mainland]
        rows: [Northland, Southland]
values:
  shop.size:
    synonyms:
      large: [big]
entities:
  shop:
    key: shop_id
    label: title
    traits: SELECT shop_id, size FROM shop
    synonyms:
      Harbour: [the dock]
""",
    "semantics.yaml": """\
subjects:
  shop:
    words: [shop]
    conditions:
      tiny: {words: [tiny], sql: size = 'small'}
events:
  sale:
    words: [sale]
    date: {column: day}
    roles:
      seller: {path: [sale.shop_id]}
ctes:
  past_sale:
    description: Sales so far.
    sql: SELECT shop_id, amount FROM sale WHERE day <= :as_of
""",
    "bank.yaml": """\
entity: {table: shop, labels: [Elsewhere, Corner]}
examples:
  - question: What has {entity} sold?
    sql: SELECT SUM(amount) FROM past_sale WHERE shop_id = KEY('shop', '{entity}')
  - question: Which shops are in Northland?
    sql: SELECT title FROM shop WHERE region_id = KEY('region', 'Northland')
  - question: Which regions are there?
    sql: SELECT name FROM region
""",
    "policy.yaml": """\
roles:
  northerner:
    row_filters:
      region: name = 'Northland'
    cascade: true
""",
}


@pytest.fixture
def pack(tmp_path):
    """`pack((file, old, new), ...)` is the folder of the pack with those edits."""

    def write(*edits):
        texts = dict(PACK)
        for name, old, new in edits:
            assert old in texts.get(name, "")
            texts[name] = texts.get(name, "").replace(old, new, 1)
        for name, text in texts.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path

    return write


@pytest.fixture(scope="session")
def sound_url(new_database):
    return new_database("sqlite", *TABLES)


@pytest.fixture
def findings(cli, pack, sound_url):
    def check(*edits, url=sound_url, options=()):
        result = cli("check", "--dataset", pack(*edits), "--database", url, "--json", *options)
        report = json.loads(result.stdout)
        assert result.exit_code == bool(report["errors"])
        assert all(each["problem"] and each["remedy"] for each in report["findings"])
        return report["findings"]

    return check


def brief(finding):
    file = (finding["file"] or finding["path"]).rpartition("/")[2]
    line = f":{finding['line']}" if finding["line"] else ""
    return f"{finding['severity']} {finding['code']} {file}{line}"


def said(finding):
    return f"{finding['problem']} {finding['remedy']}"
