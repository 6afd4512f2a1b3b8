"""One OpenAI-compatible endpoint, and its failures in words that name a remedy."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import httpx2
import openai
from pydantic import HttpUrl, SecretStr

from sqlchord.core.errors import BusyError, ModelError, SqlchordError, UnavailableError

_NO_QUOTA = "insufficient_quota"
_QUOTED_CHARACTERS = 300
# An endpoint that keeps saying "0" must not be asked in a tight loop.
_SHORTEST_WAIT_SECONDS = 0.25
_LONGEST_WAIT_SECONDS = 7 * 24 * 3600


class Endpoint:
    def __init__(self, url: HttpUrl, key: SecretStr | None, timeout: float, retries: int) -> None:
        secret = key.get_secret_value().strip() if key else ""
        self.address = f"{url.host}:{url.port}"
        self._secrets = [text for text in (secret, url.password) if text]
        self.client = openai.OpenAI(
            base_url=str(url),
            # The SDK insists on a key, which local servers ignore.
            api_key=secret or "none",
            timeout=timeout,
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(event_hooks={"response": [_stop_without_quota]}),
        )

    def explain(self, error: openai.OpenAIError) -> SqlchordError:
        """Our error for the SDK's, with no key in it."""
        where = f"The model endpoint {self.address}"
        if isinstance(error, openai.APITimeoutError):
            return UnavailableError(
                f"{where} did not answer in time. Try again, or raise "
                "SQLCHORD_MODEL_TIMEOUT_SECONDS."
            )
        if isinstance(error, openai.APIConnectionError):
            return UnavailableError(f"{where} cannot be reached. Check its URL and that it is up.")
        if not isinstance(error, openai.APIStatusError):
            return self.not_compatible()
        if error.status_code == 401:
            # Its own words are left out, as they often quote a part of the key.
            return ModelError(f"{where} rejected the API key. Check OPENAI_API_KEY.")
        if _NO_QUOTA in (error.code, error.type):
            return ModelError(f"{where} says that the quota is used up. Add credit or raise it.")
        said = f"{where} answered HTTP {error.status_code} ({self._quote(error)})."
        if error.status_code == 429 and (seconds := _told_wait(error.response.headers)):
            return BusyError(f"{said} It asks for a wait of {math.ceil(seconds):,} s.", seconds)
        if error.status_code in (408, 409, 429) or error.status_code >= 500:
            return UnavailableError(f"{said} Try again later.")
        return ModelError(f"{said} Check the model's name, its options and the endpoint's URL.")

    def not_compatible(self) -> ModelError:
        return ModelError(
            f"The reply of {self.address} is not in OpenAI's format. Check its URL, which "
            "usually ends in /v1."
        )

    def _quote(self, error: openai.APIStatusError) -> str:
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error)
        for secret in self._secrets:
            said = said.replace(secret, "***")
        return " ".join(said.split())[:_QUOTED_CHARACTERS]


@cache
def endpoint(url: HttpUrl, key: SecretStr | None, timeout: float, retries: int) -> Endpoint:
    """One pool of connections for each process."""
    return Endpoint(url, key, timeout, retries)


def _told_wait(headers: httpx2.Headers) -> float | None:
    """Retry-After is seconds or a date. OpenAI and Azure add milliseconds, which are finer."""
    after = headers.get("retry-after", "")
    readings: tuple[Callable[[], float], ...] = (
        lambda: float(headers.get("retry-after-ms", "")) / 1000,
        lambda: float(after),
        lambda: parsedate_to_datetime(after).timestamp() - time.time(),
    )
    for read in readings:
        with suppress(ValueError, OverflowError):
            return max(_SHORTEST_WAIT_SECONDS, min(read(), _LONGEST_WAIT_SECONDS))
    return None


def _stop_without_quota(response: httpx2.Response) -> None:
    # The SDK retries every 429 without reading it, but waiting brings no quota back.
    if response.status_code == 429 and _NO_QUOTA.encode() in response.read():
        response.headers["x-should-retry"] = "false"
