"""Finding and loading a pack."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.errors import PackError, SettingsError
from sqlchord.core.packs.bank import Bank
from sqlchord.core.packs.checks import Checks
from sqlchord.core.packs.files import read_text, read_yaml
from sqlchord.core.packs.policy import Policy, check_policy
from sqlchord.core.packs.references import References
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.schema_file import read_schema
from sqlchord.core.packs.semantics import Semantics

FILES = ("schema.csv", "references.yaml", "bank.yaml", "rules.md", "semantics.yaml", "policy.yaml")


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


def load_pack(name_or_folder: str | Path) -> Pack:
    folder = find_pack(name_or_folder)
    rules = folder / "rules.md"
    pack = Pack(
        name=folder.name,
        folder=folder,
        version=_digest(folder),
        schema=read_schema(folder / "schema.csv"),
        references=read_yaml(folder / "references.yaml", References),
        bank=read_yaml(folder / "bank.yaml", Bank),
        rules=read_text(rules) if rules.exists() else "",
        semantics=read_yaml(folder / "semantics.yaml", Semantics),
        policy=read_yaml(folder / "policy.yaml", Policy),
    )
    _check(pack)
    return pack


def _check(pack: Pack) -> None:
    checks = Checks(pack.schema, pack.references)
    for file, faults in {
        "references.yaml": checks.of_references(),
        "semantics.yaml": checks.of_semantics(pack.semantics),
        "bank.yaml": checks.of_bank(pack.bank, pack.semantics),
    }.items():
        if fault := next(faults, None):
            raise PackError(pack.folder / file, *fault)
    check_policy(pack.policy, pack.schema, pack.references, pack.folder / "policy.yaml")


def shipped_packs() -> list[str]:
    return sorted(schema.parent.name for schema in SHIPPED_PACKS.glob("*/schema.csv"))


def find_pack(name_or_folder: str | Path) -> Path:
    if name_or_folder in shipped_packs():
        return SHIPPED_PACKS / name_or_folder
    folder = Path(name_or_folder).expanduser()
    if not (folder / "schema.csv").is_file():
        raise SettingsError(
            f"There is no pack '{name_or_folder}'. Name a shipped one "
            f"({', '.join(shipped_packs())}) or a folder that holds a schema.csv."
        )
    return folder.resolve()


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in FILES:
        if (folder / name).exists():
            digest.update(f"{name}\0{read_text(folder / name)}\0".encode())
    return digest.hexdigest()[:12]
