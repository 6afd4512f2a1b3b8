"""Settings: arguments first, then `SQLCHORD_*` variables, then the settings file."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from sqlchord.configs.api_keys import ApiKey

SHIPPED_PACKS = Path(__file__).parent / "packs"

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Seconds = Annotated[float, Field(gt=0, le=7 * 24 * 3600)]


class DatasetSettings(BaseModel):
    """A pack and its warehouse. With no `database_url`, the warehouse is the pack's demo."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    pack: str
    database_url: SecretStr | None = None


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SQLCHORD_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        frozen=True,
        hide_input_in_errors=True,
    )

    # A name in `datasets`, a shipped pack's name, or a pack's folder.
    dataset: str = "financials"
    database_url: SecretStr | None = None
    datasets: dict[str, DatasetSettings] = {}
    home: Folder = Field(default_factory=lambda: Path.home() / ".sqlchord")
    broker_url: SecretStr | None = None
    audit_url: SecretStr | None = None

    # Tasks that one worker runs at once.
    concurrency: PositiveInt = 16
    # Questions of one batch that are in the queues at once.
    batch_window: PositiveInt = 32
    # A question with no final status after this long has failed.
    deadline_seconds: Seconds = 900
    # A question that shows no sign of life for this long is submitted again.
    stall_seconds: Seconds = 60
    # How long a stage keeps trying a warehouse, model or store that is away.
    outage_seconds: Seconds = 120
    # How long the model's replies to a question serve when it is repeated. 0: never.
    cache_seconds: Annotated[float, Field(ge=0, le=366 * 24 * 3600)] = 3600
    # A question fails once this many workers have died in one of its stages.
    max_crashes: PositiveInt = 4

    @property
    def lease_seconds(self) -> float:
        """How long a silent worker keeps its tasks. Others take them before a question stalls."""
        return self.stall_seconds / 4

    # The callers of the HTTP API, by name. With none, it serves this machine alone.
    api_keys: dict[str, ApiKey] = {}
    # Unanswered questions past which the HTTP API takes no more.
    max_waiting: PositiveInt = 1_000
    max_waiting_in_batches: PositiveInt = 100_000
    # How long the audit store keeps what has finished; None is for ever.
    retention_days: Annotated[float, Field(gt=0, le=36_500)] | None = None
    log_format: Literal["text", "json"] = "text"
