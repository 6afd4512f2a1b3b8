"""From a dataset's name to its pack and warehouse, each opened once a process."""

import threading
from functools import cache
from pathlib import Path

from sqlchord.configs.settings import DatasetSettings, Settings
from sqlchord.core.answers import Reading
from sqlchord.core.dataset import Dataset
from sqlchord.core.demo.warehouse import demo_url
from sqlchord.core.errors import SettingsError
from sqlchord.core.packs.pack import FILES, Pack, find_pack, load_pack, shipped_packs
from sqlchord.core.warehouse.warehouse import Warehouse

_opening = threading.Lock()
_datasets: dict[tuple[object, ...], Dataset] = {}


def open_dataset(settings: Settings, name: str | None = None, role: str | None = None) -> Dataset:
    """The dataset called `name` (by default the one that `settings` chooses), seen by `role`."""
    source = find_dataset(settings, name)
    with _opening:
        pack = open_pack(source)
        url = source.database_url.get_secret_value() if source.database_url else None
        warehouse = _warehouse(url or demo_url(pack.name, settings.home))
        key = (pack.folder, pack.version, warehouse, settings.home, role)
        if key not in _datasets:
            _datasets[key] = Dataset(pack, warehouse, settings.home, role)
        return _datasets[key]


def open_pack(source: DatasetSettings) -> Pack:
    """The pack as its files now stand. It is read again only after an edit."""
    folder = find_pack(source.pack)
    stats = [(folder / name).stat() for name in FILES if (folder / name).exists()]
    return _pack(folder, tuple((stat.st_mtime_ns, stat.st_size) for stat in stats))


def dataset_name(settings: Settings) -> str:
    """What messages call the chosen dataset. A folder's path would differ between machines."""
    if settings.dataset in settings.datasets:
        return settings.dataset
    return find_pack(settings.dataset).name


def recorded_name(name_or_folder: str) -> str:
    """What the audit store calls a dataset, whose pack may be gone or elsewhere."""
    return Path(name_or_folder).expanduser().resolve().name


def named_datasets(settings: Settings) -> dict[str, DatasetSettings]:
    """Every dataset that these settings can answer for."""
    datasets = dict(settings.datasets)
    if datasets and not {"dataset", "database_url"} & settings.model_fields_set:
        return datasets
    chosen = datasets.get(settings.dataset) or DatasetSettings(pack=settings.dataset)
    # Beside a real warehouse, invented rows are served only where a setting asks for them.
    if not datasets and not settings.database_url:
        datasets = {name: DatasetSettings(pack=name) for name in shipped_packs()}
    url = settings.database_url or chosen.database_url
    return datasets | {dataset_name(settings): DatasetSettings(pack=chosen.pack, database_url=url)}


def find_dataset(settings: Settings, name: str | None = None) -> DatasetSettings:
    datasets = named_datasets(settings)
    name = name or dataset_name(settings)
    if name not in datasets:
        raise SettingsError(
            f"There is no dataset '{name}' here, only {', '.join(sorted(datasets))}. "
            "Choose one with --dataset, or add it to the settings file."
        )
    return datasets[name]


def demo_reading(settings: Settings, name: str | None = None) -> list[Reading]:
    """Invented figures look like real ones, so every answer from a demo warehouse says so."""
    invented = Reading(kind="warehouse", meaning="the demo: its companies and figures are invented")
    return [] if find_dataset(settings, name).database_url else [invented]


@cache
def _pack(folder: Path, edits: object) -> Pack:
    return load_pack(folder)


@cache
def _warehouse(url: str) -> Warehouse:
    return Warehouse(url)
