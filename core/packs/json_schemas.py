"""JSON Schemas of a pack's YAML files, for editors.

To bring the shipped copies up to date: python -m sqlchord.core.packs.json_schemas
"""

import codecs
import inspect
import json
import re
from pathlib import Path

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.errors import PackError
from sqlchord.core.packs.pack import YAML_MODELS
from sqlchord.core.packs.semantics import Concept

SHIPPED_SCHEMAS = SHIPPED_PACKS.with_name("schemas")
FOLDER_IN_PACK = ".schemas"

_MODELINE = "# yaml-language-server: $schema="
_COMMENTED_FIELD = re.compile(r"((?:^    # .*\n)+)    (\w+):", re.MULTILINE)


def json_schemas() -> dict[str, str]:
    """Each schema's text, by the name of its file."""
    texts = {}
    for name, model in YAML_MODELS.items():
        schema: JsonSchemaValue = {"$schema": _ForEditors.schema_dialect, "title": name}
        schema |= model.model_json_schema(schema_generator=_ForEditors)
        # A file may be empty.
        schema |= {"title": name, "type": ["object", "null"]}
        texts[_schema_name(name)] = json.dumps(schema, indent=2) + "\n"
    return texts


def add_schemas(pack_folder: Path) -> None:
    """Write the schemas into a pack, and begin each YAML file with the line that names its own.

    A file that names a schema already is left as it is.
    """
    try:
        _write(pack_folder / FOLDER_IN_PACK)
        for name in YAML_MODELS:
            if (pack_folder / name).exists():
                _add_modeline(pack_folder / name)
    except OSError as error:
        problem = f"{error.strerror}. Check that you may write there."
        raise PackError(error.filename or pack_folder, "", problem) from None


def _write(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, text in json_schemas().items():
        (folder / name).write_text(text, encoding="utf-8")


def _add_modeline(file: Path) -> None:
    content = file.read_bytes()
    if _MODELINE.encode() not in content:
        ending = "\r\n" if b"\r\n" in content else "\n"
        line = f"{_MODELINE}{FOLDER_IN_PACK}/{_schema_name(file.name)}{ending}"
        file.write_bytes(line.encode() + content.removeprefix(codecs.BOM_UTF8))


def _schema_name(yaml_name: str) -> str:
    return yaml_name.replace(".yaml", ".schema.json")


class _ForEditors(GenerateJsonSchema):
    """Describes the files as they are written, which is not quite as the models hold them."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        # YAML reads the label 2024 as a number, which the models take as text.
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model, described = schema["cls"], super().model_schema(schema)
        fields = described["properties"]
        if issubclass(model, Concept):
            # These come from the entry's key, and from its owner.
            del fields["name"], fields["table"]
            described["required"] = [name for name in described["required"] if name in fields]
        for field in fields.values():
            # A heading may have nothing under it.
            if field.get("default") in ([], {}) and "type" in field:
                field["type"] = [field["type"], "null"]
        for base in reversed(model.__mro__):
            if base.__module__.startswith("sqlchord."):
                for comment, name in _COMMENTED_FIELD.findall(inspect.getsource(base)):
                    if name in fields:
                        fields[name]["description"] = " ".join(comment.replace("# ", "").split())
        return described


if __name__ == "__main__":
    _write(SHIPPED_SCHEMAS)
