"""fakesnow's server, adapted to connector 5: `python -m tests.snowflake_stand_in SOCKET_FD`.

fakesnow checks no login and keeps no time limit. This adds both, the way Snowflake documents them,
so tests show what our side sends and how it takes the reply. They show nothing about Snowflake.
"""

import asyncio
import gzip
import importlib
import json
import socket
import sys
import types

import snowflake.connector.converter
import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

# fakesnow imports two helpers that connector 5 dropped, for features that we do not use.
sys.modules["snowflake.connector.file_util"] = types.SimpleNamespace(SnowflakeFileUtil=None)
snowflake.connector.converter.SnowflakeConverter = object

server = importlib.import_module("fakesnow.server")

PASSWORD = "stand-in-password"
received = []


async def record(request):
    body = await request.body()
    if request.headers.get("Content-Encoding") == "gzip":
        body = gzip.decompress(body)
    content = json.loads(body)
    received.append({"path": request.url.path, "query": dict(request.query_params), **content})
    return content


def failure(code, message, state):
    data = {"errorCode": code, "sqlState": state}
    return JSONResponse({"success": False, "code": code, "message": message, "data": data})


async def login(request):
    given = (await record(request))["data"]
    if given.get("PASSWORD") != PASSWORD and given.get("AUTHENTICATOR") != "SNOWFLAKE_JWT":
        return failure("390100", "Incorrect username or password was specified.", "08001")
    reply = json.loads((await server.login_request(request)).body)
    reply["data"] |= {
        "masterToken": reply["data"]["token"],
        "sessionId": len(received),
        "validityInSeconds": 3600,
        "masterValidityInSeconds": 14400,
    }
    return JSONResponse(reply)


async def query(request):
    parameters = (await record(request)).get("parameters") or {}
    session = server.sessions.get(server.to_token(request))
    if session is None:
        return failure("390111", "Session no longer exists. New login required.", "08001")
    running = asyncio.ensure_future(server.query_request(request))
    seconds = int(parameters.get("STATEMENT_TIMEOUT_IN_SECONDS", 0))
    if (await asyncio.wait([running], timeout=seconds or None))[0]:
        reply = running.result()
        if reply.status_code == 500:
            # The connector would retry this, and fakesnow will never do better.
            return failure("002003", json.loads(reply.body)["message"], "42000")
        return reply
    session._duck_conn.interrupt()
    await running
    return failure("000630", f"Statement reached its timeout of {seconds} second(s).", "57014")


def end_sessions(_):
    server.sessions.clear()
    return JSONResponse({})


if __name__ == "__main__":
    server.shared_fs.duck_conn.execute("SET GLOBAL autoinstall_known_extensions = false")
    routes = [
        Route("/session/v1/login-request", login, methods=["POST"]),
        Route("/queries/v1/query-request", query, methods=["POST"]),
        Route("/stand-in/received", lambda _: JSONResponse(received)),
        Route("/stand-in/end-sessions", end_sessions, methods=["POST"]),
        *server.routes,
    ]
    config = uvicorn.Config(Starlette(routes=routes), log_level="critical")
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
