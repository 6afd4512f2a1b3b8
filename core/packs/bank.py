"""`bank.yaml`: worked examples around one canonical entity."""

from sqlchord.core.packs.files import PackModel, Sql

ENTITY_SLOT = "{entity}"


class CanonicalEntity(PackModel):
    table: str
    # The first label that the warehouse holds fills `{entity}` in every example.
    labels: list[str]


class BankExample(PackModel):
    question: str
    reasoning: str = ""
    sql: Sql


class Bank(PackModel):
    entity: CanonicalEntity | None = None
    examples: list[BankExample] = []
