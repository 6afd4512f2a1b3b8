"""Plain-language questions in, proven SQL and rows out."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlchord.async_client import AsyncClient
    from sqlchord.client import Client
    from sqlchord.core.answers import Answer, Budget, Request, Status
    from sqlchord.core.audit.records import Batch, Page
    from sqlchord.core.errors import ConflictError, NotFoundError, PendingError, SqlchordError
    from sqlchord.core.feedback.store import Feedback

__all__ = [
    "Answer",
    "AsyncClient",
    "Batch",
    "Budget",
    "Client",
    "ConflictError",
    "Feedback",
    "NotFoundError",
    "Page",
    "PendingError",
    "Request",
    "SqlchordError",
    "Status",
]

# Loaded on first use, so that importing the package costs its host nothing.
_MODULES = {
    "Answer": "sqlchord.core.answers",
    "AsyncClient": "sqlchord.async_client",
    "Batch": "sqlchord.core.audit.records",
    "Budget": "sqlchord.core.answers",
    "Client": "sqlchord.client",
    "ConflictError": "sqlchord.core.errors",
    "Feedback": "sqlchord.core.feedback.store",
    "NotFoundError": "sqlchord.core.errors",
    "Page": "sqlchord.core.audit.records",
    "PendingError": "sqlchord.core.errors",
    "Request": "sqlchord.core.answers",
    "SqlchordError": "sqlchord.core.errors",
    "Status": "sqlchord.core.answers",
}

# Hidden from type checkers, which would otherwise accept any name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'sqlchord' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
