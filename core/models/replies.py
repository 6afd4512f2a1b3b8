"""From the text that a model wrote to a validated value."""

import json
import re
from collections.abc import Iterator
from typing import Any, Self, TypeVar

import json_repair
from pydantic import BaseModel, ConfigDict, ValidationError

from sqlchord.core.errors import ModelError

_THINKING = "think|thinking|reasoning"
# Some chat templates put the opening tag in the prompt, so a closing tag is enough.
_CLOSED_THOUGHT = re.compile(rf"\A.*</(?:{_THINKING})>", re.DOTALL | re.IGNORECASE)
_OPEN_THOUGHT = re.compile(rf"<(?:{_THINKING})>.*", re.DOTALL | re.IGNORECASE)
_OBJECT_START = re.compile(r"""\{\s*["']?\w+["']?\s*:""")
# Not strict: models break long SQL over real lines inside a string.
_DECODER = json.JSONDecoder(strict=False)
_FENCED = re.compile(r"```(?:[\w-]*[ \t]*\n|sql\s)?(.*?)```", re.DOTALL | re.IGNORECASE)


class ReplyError(ModelError):
    """A reply cannot be used. The message is written for the model too."""


class Reply(BaseModel):
    """A structure that a model fills in. Defaults serve servers that ignore schemas."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def read(cls, text: str) -> Self:
        found = [value for value in _objects(text) if value.keys() & cls.model_fields.keys()]
        if not found:
            raise ReplyError("it holds no JSON object with the fields asked for")
        if any(value != found[0] for value in found):
            raise ReplyError("it holds several JSON objects, not one")
        try:
            return cls.model_validate(found[0])
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            raise ReplyError("; ".join(faults)) from None

    @classmethod
    def strict_schema(cls) -> dict[str, Any]:
        """The JSON schema as OpenAI's strict mode takes it, without `$ref` for llama.cpp."""
        schema = cls.model_json_schema()
        return _strict(schema, schema.get("$defs", {}))


AnyReply = TypeVar("AnyReply", bound=Reply)


def without_thinking(text: str) -> str:
    return _OPEN_THOUGHT.sub("", _CLOSED_THOUGHT.sub("", text, count=1)).strip()


def fenced_blocks(text: str) -> list[str]:
    return [block.strip() for block in _FENCED.findall(text)]


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Each JSON object in `text`. Valid JSON is taken as it is; only what is not gets repaired."""
    end = 0
    while start := _OBJECT_START.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            value, end = _repaired(text[start.start() : text.rfind("}") + 1]), len(text)
        values = value if isinstance(value, list) else [value]
        yield from (item for item in values if isinstance(item, dict))


def _repaired(text: str) -> Any:
    try:
        value = json_repair.loads(text)
    except (ValueError, RecursionError):
        return None
    # An odd key is the rest of a string that the repair cut short, such as a query's WHERE.
    return value if not isinstance(value, dict) or all(map(str.isidentifier, value)) else None


def _strict(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return _strict(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    strict: dict[str, Any] = {key: schema[key] for key in ("type", "enum") if key in schema}
    if "anyOf" in schema:
        strict["anyOf"] = [_strict(option, definitions) for option in schema["anyOf"]]
    if "items" in schema:
        strict["items"] = _strict(schema["items"], definitions)
    if "properties" in schema:
        fields = {name: _strict(part, definitions) for name, part in schema["properties"].items()}
        strict |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return strict
