"""Snowflake, through snowflake-connector-python."""

import os
from typing import Any

import sqlalchemy
from sqlalchemy import Engine

from sqlchord.core.warehouse.driver import Driver


class Snowflake(Driver):
    dialect = "snowflake"

    def create_engine(self) -> Engine:
        # Otherwise each login probes the metadata addresses of the cloud providers.
        os.environ.setdefault("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
        return sqlalchemy.create_engine(self.url)

    def cancel(self, session: Any) -> None:
        """The server does it: each statement carries its own timeout."""
