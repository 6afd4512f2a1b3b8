"""Database URLs, and keeping their secrets out of all that we say."""

import re
from urllib.parse import quote, quote_plus

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from sqlchord.core.errors import SettingsError

_SECRET_PARAMETER = re.compile(r"pass|pwd|secret|token|private_key$", re.IGNORECASE)
_PLACE_PARAMETERS = ("account", "dbname", "host", "options", "port", "schema", "service")
_DEFAULT_PORTS = {"postgresql": 5432, "snowflake": 443}
_FILE_ENGINES = ("sqlite", "duckdb")


def parse_url(text: str) -> URL:
    """`text` as a URL. The errors do not repeat it, as it may hold a password."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise SettingsError(
            "The database URL cannot be read. Write it as sqlite:///file.sqlite, "
            "duckdb:///file.duckdb, postgresql://user:password@host/database or "
            "snowflake://user@account/database/schema, and percent-encode the password."
        ) from None
    # The rest of such a password would be taken for the host, and shown in errors.
    if url.get_backend_name() not in _FILE_ENGINES and "@" in f"{url.host}{url.database}":
        raise SettingsError("The database URL has a second @. In a password, write it as %40.")
    return url


def address_of(url: URL) -> str:
    """Where `url` leads, the same for every user, password and driver option."""
    engine = url.get_backend_name()
    port = None if url.port == _DEFAULT_PORTS.get(engine) else url.port
    place = {name: value for name, value in url.query.items() if name in _PLACE_PARAMETERS}
    return str(
        URL.create(engine, None, None, url.host and url.host.lower(), port, url.database, place)
    )


def redact(text: str, url: URL) -> str:
    """`text` with the secrets of `url` masked, however they are encoded."""
    secrets = [url.password or ""]
    for name, values in url.normalized_query.items():
        if _SECRET_PARAMETER.search(name):
            secrets += values
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
            text = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", "***", text)
    return text
