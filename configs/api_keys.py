"""What one caller of the HTTP API may do."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr
from pydantic_settings import NoDecode


def _names(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class ApiKey(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    secret: SecretStr = Field(min_length=16)
    datasets: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_names)] = ()
    # With none, only the policy's limits bind.
    role: str | None = None
    # Whether it may read /metrics, which counts every caller's questions.
    metrics: bool = False
