"""Settings, read from `SQLCHORD_*` environment variables."""

from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

SHIPPED_PACKS = Path(__file__).parent / "packs"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SQLCHORD_", env_ignore_empty=True, frozen=True)

    dataset: str = "financials"
    database_url: SecretStr | None = None
    home: Path = Field(default_factory=lambda: Path.home() / ".sqlchord")
    broker_url: SecretStr | None = None
    audit_url: SecretStr | None = None
