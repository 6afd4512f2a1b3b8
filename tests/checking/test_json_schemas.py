"""The JSON Schemas that editors hold a pack's YAML files to."""

import json
import shutil

import pytest
import yaml
from jsonschema import Draft202012Validator

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.packs.json_schemas import SHIPPED_SCHEMAS, add_schemas, json_schemas
from sqlchord.core.packs.pack import load_pack


def complaints(name, text):
    schema = json.loads((SHIPPED_SCHEMAS / f"{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return [e.message for e in Draft202012Validator(schema).iter_errors(yaml.safe_load(text))]


def test_the_shipped_schemas_are_up_to_date():
    shipped = {file.name: file.read_text() for file in SHIPPED_SCHEMAS.glob("*.json")}
    assert shipped == json_schemas(), "Run: python -m sqlchord.core.packs.json_schemas"


@pytest.mark.parametrize(
    "file", sorted(SHIPPED_PACKS.glob("*/*.yaml")), ids=lambda f: f"{f.parent.name}/{f.name}"
)
def test_the_shipped_packs_meet_them(file):
    assert complaints(file.stem, file.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    ("name", "text", "is_sound"),
    [
        ("bank", "", True),
        ("bank", "examples:", True),
        ("references", "references: {form: {key: id, label: name, defaults: [1040]}}", True),
        ("references", "references: {form: {key: id, lable: name}}", False),
        ("semantics", "subjects: {shop: {}}", False),
        ("policy", "roles: {clerk: {cascade: sometimes}}", False),
    ],
)
def test_they_tell_sound_files_from_faulty_ones(name, text, is_sound):
    assert (complaints(name, text) == []) is is_sound


def test_a_pack_gets_its_own_copies_and_keeps_its_text(tmp_path):
    folder = shutil.copytree(SHIPPED_PACKS / "transactions", tmp_path / "own")
    (folder / "policy.yaml").write_bytes(b"\xef\xbb\xbfmax_rows: 5\r\n")
    add_schemas(folder)
    add_schemas(folder)
    line, rest = (folder / "policy.yaml").read_bytes().decode().split("\r\n", 1)
    assert rest == "max_rows: 5\r\n"
    named = folder / line.removeprefix("# yaml-language-server: $schema=")
    assert json.loads(named.read_text())["title"] == "policy.yaml"
    assert load_pack(folder).policy.max_rows == 5
