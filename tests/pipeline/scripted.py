"""HTTP servers on loopback that play the outside services."""

import json
import threading
import time
from collections import defaultdict, deque
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


@dataclass
class Response:
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)


@contextmanager
def serving(respond):
    """Serves `respond(Request) -> Response`, and yields the server's URL."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            response = respond(Request(self.command, self.path, headers, body))
            is_text = isinstance(response.body, str)
            payload = (response.body if is_text else json.dumps(response.body)).encode()
            self.send_response(response.status)
            self.send_header("Content-Type", "text/html" if is_text else "application/json")
            self.send_header("Content-Length", str(len(payload)))
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(payload)

        do_GET = do_POST = do_DELETE = answer  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def completion(content, *, finish_reason="stop", usage=None, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = usage or {"prompt_tokens": 1000, "completion_tokens": 100}
    return Response(200, {"id": "c", "choices": [choice], "usage": usage})


def error(status, message, headers=None, **fields):
    return Response(status, {"error": {"message": message, **fields}}, headers or {})


class ScriptedModel:
    """Gives the replies queued for each kind of prompt in turn, and repeats the last."""

    KEY = "sk-not-a-real-key-0123456789"
    # The first field of the reply that each prompt ends by asking for.
    _KINDS = {
        '{"outcome"': "sql",
        '{"rows"': "rows",
        '"joins": []': "schema",
        '{"tables"': "tables",
    }

    def __init__(self):
        self.requests = []
        self.times = []
        self.prompts = defaultdict(list)
        self._replies = {}
        self.says(rows={"rows": [], "mentions": []}, schema={"tables": []})

    def says(self, **replies):
        for kind, reply in replies.items():
            self._replies[kind] = deque(reply if isinstance(reply, list) else [reply])

    def __call__(self, request):
        body = json.loads(request.body)
        self.requests.append(body)
        self.times.append(time.monotonic())
        system = body["messages"][0]["content"]
        kind = next((kind for mark, kind in self._KINDS.items() if mark in system), "other")
        self.prompts[kind].append("\n".join(message["content"] for message in body["messages"]))
        queue = self._replies[kind]
        reply = queue.popleft() if len(queue) > 1 else queue[0]
        if isinstance(reply, Response):
            return reply
        return completion(reply if isinstance(reply, str) else json.dumps(reply))
