"""A warehouse of one table, whose verified questions need neither the planner nor a model."""

import json
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHEAPEST = "cheapest fruit"
ALL_FRUIT = "list the fruit"
# In no bank, and beyond the planner.
FOR_THE_MODEL = "whichever costs most"
DEAREST_SQL = "SELECT name FROM fruit ORDER BY price DESC LIMIT 1"

_FILES = {
    "schema.csv": """table,column,type,key,references,condition,description
fruit,,,,,,What the shop sells.
fruit,fruit_id,INTEGER,primary,,,
fruit,name,TEXT,,,,
fruit,price,INTEGER,,,,
""",
    "bank.yaml": f"""examples:
  - question: {CHEAPEST}
    sql: SELECT name, price FROM fruit ORDER BY price LIMIT 1
  - question: {ALL_FRUIT}
    sql: SELECT name FROM fruit ORDER BY fruit_id
""",
    "policy.yaml": """roles:
  clerk:
    row_filters:
      fruit: price > 3
  porter: {}
""",
}


def write_pack(folder):
    folder.mkdir()
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    return folder


def write_database(file, fruit=(("plum", 3), ("fig", 5), ("quince", 9))):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE fruit (fruit_id INTEGER PRIMARY KEY, name TEXT, price INT)")
        database.executemany("INSERT INTO fruit (name, price) VALUES (?, ?)", fruit)
    return f"sqlite:///{file}"


class ShopModel(ThreadingHTTPServer):
    """Answers every purpose. It writes `queries` in turn, and holds SQL back until `may_write`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.environment = {
            "SQLCHORD_MODEL": "shop",
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
        }
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def reset(self):
        self.asked, self.queries, self.is_away = [], [], False
        self.writing, self.may_write = threading.Event(), threading.Event()
        self.may_write.set()

    def reply(self, shape):
        self.asked.append(shape)
        if shape != "SqlReply":
            return {"tables": ["fruit"]}
        self.writing.set()
        self.may_write.wait(60)
        return {"sql": self.queries.pop(0) if self.queries else DEAREST_SQL}

    def handle_error(self, *_):
        """A killed worker hangs up before its reply."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.is_away:
            self.send_error(503)
            return
        reply = self.server.reply(request["response_format"]["json_schema"]["name"])
        message = {"role": "assistant", "content": json.dumps(reply)}
        completion = {
            "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(completion).encode())

    def log_message(self, *_):
        pass
