"""Who is calling, and what that caller may ask and read."""

import hashlib
import re
import secrets
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from sqlchord.configs.api_keys import ApiKey
from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import dataset_name, named_datasets, open_pack
from sqlchord.core.errors import SettingsError
from sqlchord.core.submissions import Terms


@dataclass(frozen=True)
class Caller:
    # The key's name. None where no key is set: the caller is then a user of this machine.
    key: str | None
    role: str | None
    datasets: tuple[str, ...]
    default_dataset: str | None
    reads_metrics: bool

    @property
    def owner(self) -> str:
        """Holds the role, so that a key whose role is narrowed loses what it saw before."""
        return "http" if self.key is None else f"key:{self.key}:{self.role or ''}"

    def owns(self, owner: str | None, dataset: str) -> bool:
        return owner == self.owner and dataset in self.datasets

    def dataset_for(self, terms: Terms) -> str:
        name = terms.dataset or self.default_dataset
        if name in self.datasets:
            return name
        if not self.datasets:
            raise HTTPException(403, "This key may ask no dataset. Use one that lists datasets.")
        # The same words whether or not some other caller has a dataset of that name.
        choice = f"Set dataset to one of: {', '.join(self.datasets)}."
        if name is None:
            raise HTTPException(422, f"This key has several datasets. {choice}")
        raise HTTPException(403 if self.key else 422, f"You have no such dataset. {choice}")

    def role_for(self, terms: Terms) -> str | None:
        if self.key is None:
            return terms.role
        if terms.role not in (None, self.role):
            raise HTTPException(403, "A key's role is fixed. Leave role out.")
        return self.role

    def id_for(self, kind: str, idempotency_key: str | None) -> str:
        """The same on every replica for one caller's `Idempotency-Key`, and for no other's."""
        if idempotency_key is None:
            return secrets.token_hex(8)
        return _digest(f"{kind}\0{self.owner}\0{idempotency_key}")[:32]


class Callers:
    def __init__(self, settings: Settings) -> None:
        served = named_datasets(settings)
        chosen = dataset_name(settings)
        default = chosen if chosen in served else None
        self._local = None if settings.api_keys else _caller(None, tuple(served), default)
        # By digest, so that the time taken by a look-up says nothing about a secret.
        self._by_digest: dict[str, Caller] = {}
        for name, key in settings.api_keys.items():
            _check_key(name, key, settings)
            digest = _digest(key.secret.get_secret_value())
            if twin := self._by_digest.get(digest):
                raise SettingsError(
                    f"The API keys {twin.key} and {name} have one secret. Give each its own."
                )
            self._by_digest[digest] = _caller(name, key.datasets, default, key)

    def anyone_owns(self, owner: str | None, dataset: str) -> bool:
        everyone = [self._local] if self._local else self._by_digest.values()
        return any(caller.owns(owner, dataset) for caller in everyone)

    def identify(self, secret: str | None) -> Caller:
        if self._local and secret is None:
            return self._local
        if caller := self._by_digest.get(_digest(secret or "")):
            return caller
        # Serving a key as if it were none would drop the role that its sender counts on.
        problem = (
            "This server has no API keys. Send none, or have the key added to its settings."
            if self._local
            else "The API key is missing or unknown. Send one as: Authorization: Bearer KEY"
        )
        raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})


def _caller(
    name: str | None, datasets: tuple[str, ...], default: str | None, key: ApiKey | None = None
) -> Caller:
    if len(datasets) == 1:
        default = datasets[0]
    return Caller(
        key=name,
        role=key.role if key else None,
        datasets=datasets,
        default_dataset=default if default in datasets else None,
        reads_metrics=key.metrics if key else True,
    )


def _check_key(name: str, key: ApiKey, settings: Settings) -> None:
    if not re.fullmatch(r"[\w-]+", name):
        raise SettingsError(f"Name the API key '{name}' with letters, digits, _ and - alone.")
    if not re.fullmatch(r"[!-~]+", key.secret.get_secret_value()):
        raise SettingsError(
            f"The secret of the API key {name} has a space, a line break or a character that a "
            "header cannot carry. Make one with: openssl rand -hex 24"
        )
    if not key.datasets and not key.metrics:
        raise SettingsError(f"The API key {name} may do nothing. List its datasets.")
    served = named_datasets(settings)
    for dataset in key.datasets:
        if dataset not in served:
            raise SettingsError(
                f"The API key {name} lists the dataset '{dataset}', which is not served. "
                f"Choose from {', '.join(served)}."
            )
        try:
            open_pack(served[dataset]).policy.role(key.role)
        except SettingsError as error:
            raise SettingsError(f"The API key {name}, on {dataset}: {error}") from None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
