"""Adding an example to `bank.yaml`, with the owner's comments and order kept."""

import shlex
from io import StringIO
from pathlib import Path
from typing import Any

from filelock import FileLock
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.errors import InputError, PackError
from sqlchord.core.files import replacing
from sqlchord.core.packs.bank import Bank, BankExample, normalized_question
from sqlchord.core.packs.files import read_text, read_yaml
from sqlchord.core.packs.pack import Pack


def check_editable(pack: Pack) -> None:
    if pack.folder.parent == SHIPPED_PACKS:
        raise InputError(
            f"The pack '{pack.name}' ships with sqlchord, so an upgrade would undo the change. "
            f"Copy it (cp -r {shlex.quote(str(pack.folder))} .) and use --dataset ./{pack.name}"
        )


def add_example(pack: Pack, example: BankExample, home: Path) -> bool:
    """Whether it took the place of an example with the same question."""
    file = pack.folder / "bank.yaml"
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "promote.lock"), replacing(file) as draft:
        text, replaced = _with_example(read_text(file) if file.exists() else "", example)
        draft.write(text.encode())
        draft.flush()
        # Workers read the file with another parser.
        if example not in read_yaml(Path(draft.name), Bank).examples:
            raise PackError(file, "", "the example would not read back. Add it yourself.")
    return replaced


def _with_example(text: str, example: BankExample) -> tuple[str, bool]:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    # The library drops the comments of a file that has nothing else.
    document = yaml.load(text) or yaml.load(f"{text}\nexamples: []".lstrip())
    examples = document["examples"] = document.get("examples") or []
    asked = [normalized_question(str(each["question"])) for each in examples]
    if replaced := (question := normalized_question(example.question)) in asked:
        entry = examples[asked.index(question)]
        for field in BankExample.model_fields.keys() - _fields(example):
            entry.pop(field, None)
        entry.update(_fields(example))
    else:
        examples.append(_fields(example))
    yaml.dump(document, written := StringIO())
    return written.getvalue(), replaced


def _fields(example: BankExample) -> dict[str, Any]:
    fields = example.model_dump(exclude_defaults=True)
    quoted = {name: DoubleQuotedScalarString(v) for name, v in fields.items() if isinstance(v, str)}
    return fields | quoted | {"sql": LiteralScalarString(example.sql)}
