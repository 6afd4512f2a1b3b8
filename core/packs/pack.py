"""Finding and loading a pack."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.errors import PackError, SettingsError
from sqlchord.core.packs.bank import Bank
from sqlchord.core.packs.checks import Checks
from sqlchord.core.packs.files import Fault, PackModel, Salvaged, read_text, salvage_yaml
from sqlchord.core.packs.policy import Policy, policy_faults
from sqlchord.core.packs.references import References
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.schema_file import salvage_schema
from sqlchord.core.packs.semantics import Semantics

FILES = ("schema.csv", "references.yaml", "bank.yaml", "rules.md", "semantics.yaml", "policy.yaml")
YAML_MODELS: dict[str, type[PackModel]] = {
    "references.yaml": References,
    "bank.yaml": Bank,
    "semantics.yaml": Semantics,
    "policy.yaml": Policy,
}

_WHOLE_SECTIONS = {(), ("references",), ("entities",), ("subjects",), ("ctes",)}


@dataclass(frozen=True)
class Pack:
    name: str
    folder: Path
    # A digest of the files: any edit makes a new version.
    version: str
    schema: Schema
    references: References
    bank: Bank
    rules: str
    semantics: Semantics
    policy: Policy


@dataclass(frozen=True)
class SalvagedPack:
    """All the faults of a pack's files, and the pack without the entries that cannot be read."""

    pack: Pack
    faults: list[Fault]
    files: dict[str, Salvaged[Any]]


def load_pack(name_or_folder: str | Path) -> Pack:
    read = salvage_pack(name_or_folder)
    if read.faults:
        (file, place, problem), more = read.faults[0], len(read.faults) - 1
        others = f" `sqlchord check` lists this fault and {more} more." if more else ""
        raise PackError(file, place, problem + others)
    return read.pack


def salvage_pack(name_or_folder: str | Path) -> SalvagedPack:
    folder = find_pack(name_or_folder)
    schema, faults = salvage_schema(folder / "schema.csv")
    files: dict[str, Salvaged[Any]] = {
        name: salvage_yaml(folder / name, model) for name, model in YAML_MODELS.items()
    }
    faults += [fault for file in files.values() for fault in file.faults]
    misnamed = dict(_misnamed(folder))
    faults += [
        Fault(file, "", f"this file is not read. Rename it to {name}.")
        for name, file in misnamed.items()
    ]
    texts = _texts(folder, faults)
    pack = Pack(
        name=folder.name,
        folder=folder,
        version=_digest(texts),
        schema=schema,
        references=files["references.yaml"].content,
        bank=files["bank.yaml"].content,
        rules=texts.get("rules.md", ""),
        semantics=files["semantics.yaml"].content,
        policy=files["policy.yaml"].content,
    )
    if schema.tables:
        faults += _disagreements(pack, files, set(misnamed))
    return SalvagedPack(pack, list(dict.fromkeys(faults)), files)


def _disagreements(
    pack: Pack, files: dict[str, Salvaged[Any]], unread: set[str]
) -> Iterator[Fault]:
    checks = Checks(pack.schema, pack.references)
    # A file would seem to be at fault for naming what another has lost.
    lost = unread | {name for name, file in files.items() if file.left_out & _WHOLE_SECTIONS}
    lost_names = {at[1] for file in files.values() for at in file.left_out if len(at) == 2}
    for name, needs, faults in (
        ("references.yaml", set(), checks.of_references()),
        ("semantics.yaml", {"references.yaml"}, checks.of_semantics(pack.semantics)),
        (
            "bank.yaml",
            {"references.yaml", "semantics.yaml"},
            checks.of_bank(pack.bank, pack.semantics),
        ),
        (
            "policy.yaml",
            {"references.yaml"},
            policy_faults(pack.policy, pack.schema, pack.references),
        ),
    ):
        for place, problem in () if needs & lost else faults:
            if lost_names.isdisjoint(re.findall(r"\w+(?:\.\w+)*", problem)):
                yield Fault(pack.folder / name, files[name].place_in_file(place), problem)


def shipped_packs() -> list[str]:
    return sorted(schema.parent.name for schema in SHIPPED_PACKS.glob("*/schema.csv"))


def find_pack(name_or_folder: str | Path) -> Path:
    if name_or_folder in shipped_packs():
        return SHIPPED_PACKS / name_or_folder
    folder = Path(name_or_folder).expanduser()
    if not (folder / "schema.csv").is_file():
        if other := dict(_misnamed(folder)).get("schema.csv"):
            raise PackError(other, "", 'this file is not read. Save it as schema.csv, "CSV UTF-8".')
        raise SettingsError(
            f"There is no pack '{name_or_folder}'. Name a shipped one "
            f"({', '.join(shipped_packs())}) or a folder that holds a schema.csv."
        )
    return folder.resolve()


def _misnamed(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each absent file that is there under another name. A policy.yml would silently never hold."""
    for file in sorted(folder.glob("*")):
        name = file.name.lower().removesuffix(".txt").replace(".yml", ".yaml")
        name = re.sub(r"\.(tsv|xlsx?)$", ".csv", re.sub(r"(\.\w+)\1$", r"\1", name))
        if name in FILES and not (folder / name).exists():
            yield name, file


def _texts(folder: Path, faults: list[Fault]) -> dict[str, str]:
    texts = {}
    for file in (folder / name for name in FILES if (folder / name).exists()):
        try:
            texts[file.name] = read_text(file)
        except PackError as error:
            if not any(fault.file == file for fault in faults):
                faults.append(Fault(file, "", str(error).removeprefix(f"{file}: ")))
    return texts


def _digest(texts: dict[str, str]) -> str:
    content = "".join(f"{name}\0{text}\0" for name, text in texts.items())
    return hashlib.sha256(content.encode()).hexdigest()[:12]
