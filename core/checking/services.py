"""Whether the services that the settings name can be used. No record is stored in any."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.configs.settings import Settings
from sqlchord.core.audit.connecting import audit_engine
from sqlchord.core.audit.tables import REVISION, metadata, version
from sqlchord.core.checking.findings import Place, Report
from sqlchord.core.errors import SettingsError, SqlchordError, UnavailableError
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.models.replies import Reply
from sqlchord.core.models.settings import model_settings
from sqlchord.core.vectors.embedders import embedder_for
from sqlchord.core.vectors.search import weaviate_for

_AUDIT_PRIVILEGES = ("SELECT", "INSERT", "UPDATE", "DELETE")


@dataclass(frozen=True)
class Service:
    name: str
    setting: str
    # Raises one of our errors if the service cannot be used, or gives a warning.
    attempt: Callable[[], str | None]


def check_services(settings: Settings, report: Report, *others: Service) -> None:
    """`others` are those that only a layer above this one can reach."""
    services = list(others)
    if settings.audit_url:
        attempt = partial(_try_audit_store, settings.audit_url.get_secret_value())
        services.append(Service("audit store", "SQLCHORD_AUDIT_URL", attempt))
    try:
        services += _of_models(model_settings())
    except SettingsError as error:
        report.findings.append(Place(path=str(error).split()[0]).told("service", error))
    for service in services:
        place = Place(path=service.setting)
        try:
            if warning := service.attempt():
                report.findings.append(place.told("service", warning, "warning"))
        except SqlchordError as error:
            report.findings.append(place.told("service", error))
        report.checked.append(service.name)


def _of_models(settings: ModelSettings) -> Iterator[Service]:
    if settings.model:
        yield Service("model", "SQLCHORD_MODEL", partial(_try_model, settings.model, settings))
    # Unasked, the default embedder is left alone: trying it may download its model.
    if settings.model_fields_set & {"model", "embedder", "embedding_model", "weaviate_url"}:
        yield Service("embedder", "SQLCHORD_EMBEDDER", partial(_try_embedder, settings))
    if settings.weaviate_url:
        yield Service("vector store", "SQLCHORD_WEAVIATE_URL", partial(_try_weaviate, settings))


class _Greeting(Reply):
    ready: bool


def _try_model(name: str, settings: ModelSettings) -> None:
    request = 'Reply with this JSON object, and nothing else: {"ready": true}'
    ChatModel(name, settings).ask("check", [{"role": "user", "content": request}], _Greeting, [])


def _try_embedder(settings: ModelSettings) -> None:
    embedder_for(settings).embed(["check"])


def _try_weaviate(settings: ModelSettings) -> None:
    if store := weaviate_for(settings):
        store.ping()


def _try_audit_store(url: str) -> None:
    """Opening the store would migrate it, under workers that may still run the last release."""
    engine = audit_engine(url)
    try:
        with engine.connect() as connection:
            tables = set(sa.inspect(connection).get_table_names())
            found = connection.scalar(sa.select(version)) if version.name in tables else None
            lacks = _lacks(connection, tables, found) if engine.name == "postgresql" else None
    except sa.exc.DBAPIError as error:
        place = engine.url.set(query={}).render_as_string(hide_password=True)
        cause = str(error.orig).partition("\n")[0]
        raise UnavailableError(
            f"The audit store at {place} cannot be used: {cause}. Check its URL, and that it is up."
        ) from None
    finally:
        engine.dispose()
    if found and found > REVISION:
        raise SettingsError(f"A newer sqlchord wrote the audit store ({found}). Upgrade this one.")
    if lacks:
        raise SettingsError(f"The audit store's account lacks {lacks}. Grant it that.")


def _lacks(connection: sa.Connection, tables: set[str], revision: str | None) -> str | None:
    def holds(test: sa.ColumnElement[bool]) -> bool:
        return bool(connection.scalar(sa.select(test)))

    if holds(sa.func.current_setting("transaction_read_only") == "on"):
        return "the right to write, as its sessions are read-only"
    may_create = sa.func.has_schema_privilege(sa.func.current_schema(), "CREATE")
    if revision != REVISION and not holds(may_create):
        return "CREATE on its schema, for the store's tables"
    for table in sorted(tables & metadata.tables.keys() - {version.name}):
        for privilege in _AUDIT_PRIVILEGES:
            if not holds(sa.func.has_table_privilege(table, privilege)):
                return f"{privilege} on {table}"
    return None
