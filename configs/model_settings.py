"""Settings of the chat model, the embedder and the vector store."""

from typing import Annotated, Literal, get_args

from pydantic import (
    Field,
    HttpUrl,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

ReplyFormat = Literal["json_schema", "json_object", "text"]
Part = Literal["lookup", "retrieval", "schema_linking", "reflection", "proof"]
PARTS: tuple[Part, ...] = get_args(Part)
Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class ModelSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SQLCHORD_", env_ignore_empty=True, frozen=True, protected_namespaces=()
    )

    model: str | None = None
    base_url: HttpUrl = Field(
        HttpUrl("https://api.openai.com/v1"), validation_alias="OPENAI_BASE_URL"
    )
    api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    # Sent with each request as they are: servers disagree on temperature and token limits.
    model_options: dict[str, JsonValue] = {}
    model_reply_format: ReplyFormat = "json_schema"
    model_timeout_seconds: PositiveFloat = 120
    # For all the workers of a fleet together.
    requests_per_minute: PositiveInt | None = None
    tokens_per_minute: PositiveInt | None = None
    reflections: NonNegativeInt = 1
    narrative: bool = False
    # For measuring: parts of the model route to leave out, or one call in place of them all.
    without: Annotated[frozenset[Part], NoDecode] = frozenset()
    baseline: Literal["zero_shot", "few_shot"] | None = None
    # For the schema, and again for the reference rows.
    prompt_characters: PositiveInt = 60_000
    # What a schema that is over that budget is pruned to.
    schema_characters: PositiveInt = 16_000

    # For a million tokens, in any one currency.
    price_input: Price | None = None
    price_output: Price | None = None
    price_cached_input: Price | None = None
    price_cache_write: Price | None = None

    embedder: Literal["local", "openai", "lexical"] = "local"
    embedding_model: str | None = None
    embedding_base_url: HttpUrl | None = None
    embedding_api_key: SecretStr | None = None
    embedding_retries: NonNegativeInt = 2

    weaviate_url: HttpUrl | None = None
    weaviate_grpc_url: HttpUrl | None = None
    weaviate_api_key: SecretStr | None = None

    @field_validator("without", mode="before")
    @classmethod
    def _split(cls, parts: object) -> object:
        if not isinstance(parts, str):
            return parts
        return parts.lower().replace("-", "_").replace(",", " ").split()

    @property
    def left_out(self) -> list[Part]:
        """The parts that the model route goes without, in the order of its stages."""
        kept = {"retrieval"} if self.baseline == "few_shot" else set()
        parts = {*self.without, *(set(PARTS) - kept if self.baseline else ())}
        return [part for part in PARTS if part in parts]
