"""Gathering the settings from arguments, the environment and a settings file."""

import os
import tomllib
from pathlib import Path
from typing import Any

import pydantic_settings
from pydantic import ValidationError

from sqlchord.configs.settings import Settings
from sqlchord.core.errors import SettingsError
from sqlchord.core.packs.pack import shipped_packs

FILE_VARIABLE = "SQLCHORD_SETTINGS_FILE"


def load_settings(base: Settings | Path | str | None = None, **arguments: Any) -> Settings:
    """The settings in force. `base` is a settings file, or settings that are already gathered.

    An argument that is None is not given.
    """
    given = {name: value for name, value in arguments.items() if value is not None}
    if isinstance(base, Settings):
        return Settings(**(dict(base) | given)) if given else base
    file = base or os.environ.get(FILE_VARIABLE)
    try:
        environment = pydantic_settings.EnvSettingsSource(Settings)()
        return Settings(**_merge(_read(Path(file)) if file else {}, environment | given))
    except pydantic_settings.SettingsError as error:
        raise SettingsError(f"A SQLCHORD_ variable cannot be read ({error}). Unset it.") from None
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise SettingsError(f"There is no setting {name}. Mend or remove it.") from None
        variable = "SQLCHORD_" + name.replace(".", "__").upper()
        raise SettingsError(f"The setting {name} ({variable}): {first['msg']}.") from None


def _merge(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = under | over
    for name in under.keys() & over.keys():
        if isinstance(under[name], dict) and isinstance(over[name], dict):
            merged[name] = _merge(under[name], over[name])
    return merged


def _read(file: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(file.expanduser().read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}. Check the settings file's path.") from None
    except ValueError as error:
        raise SettingsError(f"{file}: {error}. A settings file is TOML, in UTF-8.") from None
    _anchor_packs(values.get("datasets"), file.expanduser().absolute().parent)
    return values


def _anchor_packs(datasets: object, folder: Path) -> None:
    """Make pack folders relative to the file, so that it means the same wherever it is used."""
    for dataset in datasets.values() if isinstance(datasets, dict) else ():
        pack = dataset.get("pack") if isinstance(dataset, dict) else None
        if isinstance(pack, str) and pack not in shipped_packs():
            dataset["pack"] = str(folder / Path(pack).expanduser())
