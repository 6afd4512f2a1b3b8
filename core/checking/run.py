"""All the checks of a pack, in their order."""

from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

from sqlchord.configs.settings import DatasetSettings
from sqlchord.core.checking.drift import check_drift
from sqlchord.core.checking.files import check_files
from sqlchord.core.checking.findings import Place, Report
from sqlchord.core.checking.inspection import Inspection
from sqlchord.core.checking.keys import check_keys
from sqlchord.core.checking.labels import check_labels
from sqlchord.core.checking.names import check_names
from sqlchord.core.checking.pack_sql import check_bank, check_sql
from sqlchord.core.checking.places import Places
from sqlchord.core.dataset import Dataset
from sqlchord.core.demo.warehouse import NOTICE_TABLE, demo_url
from sqlchord.core.errors import QueryError, SettingsError, UnavailableError
from sqlchord.core.packs.pack import salvage_pack
from sqlchord.core.sql.names import table_node
from sqlchord.core.warehouse.warehouse import Warehouse

_AGAINST_THE_WAREHOUSE = {
    "tables and grants": check_drift,
    "keys": check_keys,
    "labels": check_labels,
    "names": check_names,
    "pack SQL": check_sql,
    "bank": check_bank,
}


class PackCheck:
    """Made by checking the pack's files. The warehouse is then held against what is sound."""

    def __init__(self, source: DatasetSettings) -> None:
        self._source = source
        self._read = salvage_pack(source.pack)
        self._places = Places(self._read)
        self.report = Report(list(check_files(self._read, self._places)), ["files"])
        self.report.skipped += [
            f"the rest of {name}, which cannot be read"
            for name, file in self._read.files.items()
            if () in file.left_out
        ]

    def check_warehouse(self, home: Path, as_of: date, seconds: float) -> None:
        pack, secret, report = self._read.pack, self._source.database_url, self.report
        if not pack.schema.tables:
            report.skipped.append("the warehouse, as schema.csv cannot be read")
            return
        policy = pack.policy.model_copy(update={"timeout_seconds": seconds})
        faulty = {self._places.of_fault(fault) for fault in self._read.faults}
        try:
            url = secret.get_secret_value() if secret else demo_url(pack.name, home)
            with closing(Warehouse(url, seconds)) as warehouse:
                dataset = Dataset(replace(pack, policy=policy), warehouse, home)
                is_demo = bool(warehouse.stored_columns.of(table_node(NOTICE_TABLE)))
                inspection = Inspection(dataset, self._places, as_of, seconds, faulty, is_demo)
                for name, check in _AGAINST_THE_WAREHOUSE.items():
                    report.findings.extend(check(inspection))
                    report.checked.append(name)
        except (SettingsError, UnavailableError, QueryError) as error:
            report.findings.append(Place(path="SQLCHORD_DATABASE_URL").told("warehouse", error))
            rest = [name for name in _AGAINST_THE_WAREHOUSE if name not in report.checked]
            report.skipped.append(f"{', '.join(rest)}, as the warehouse cannot be used")
            return
        if inspection.unreadable:
            report.skipped.append("what needs a table or column that cannot be read")
        if is_demo:
            report.skipped.append("the shipped synonyms and sets of rows that the demo lacks")
