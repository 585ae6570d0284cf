"""Who may use the pages and the API."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import BaseModel, Field
from redis import Redis

from common.buckets import Buckets
from common.records import now
from common.registry import Registry
from common.roles import Role
from paraph.errors import ConfigurationError, ConflictError, NotFoundError, ParaphError

SHORTEST_PASSWORD, LONGEST_NAME = 12, 64
SESSION_SECONDS = 12 * 3600
TRIES_PER_ACCOUNT, TRIES_PER_ADDRESS, LOCK_SECONDS = 5, 100, 900
SESSIONS, FAILURES = "paraph:sessions:", "paraph:logins:"
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)  # Argon2id, as OWASP advises


class LockedOutError(ParaphError):
    """There were too many failed logins."""


class Account(BaseModel):
    role: Role
    password_hash: str


class Token(BaseModel):
    name: str
    role: Role
    made_at: datetime = Field(default_factory=now)


class Session(BaseModel):
    name: str
    password_digest: str  # a new password ends the sessions of the old one
    csrf: str = Field(default_factory=secrets.token_urlsafe)


@dataclass(frozen=True)
class User:
    name: str
    role: Role
    csrf: str = ""  # of a person's session


class Accounts:
    def __init__(self, redis: Redis, buckets: Buckets) -> None:
        self._redis = redis
        self.people = Registry(redis, buckets, "accounts", Account)
        self.tokens = Registry(redis, buckets, "tokens", Token)  # by the secret's digest

    def put(self, name: str, role: Role, password: str) -> None:
        if len(password) < SHORTEST_PASSWORD:
            raise ConfigurationError(f"A password needs {SHORTEST_PASSWORD} characters or more.")
        self.people.put(checked_name(name), Account(role=role, password_hash=HASHER.hash(password)))
        self._redis.delete(FAILURES + _digest(f"account {name}"))

    def remove(self, name: str) -> None:
        if self.people.get(name) is None:
            raise NotFoundError(f"There is no account {name!r}.")
        self.people.remove(name)

    def add_token(self, name: str, role: Role) -> str:
        """Gives the secret, which is not kept."""
        if any(token.name == name for token in self.tokens.all().values()):
            raise ConflictError(f"There is a token {name!r} already. Remove it first.")
        secret = secrets.token_hex(24)
        self.tokens.put(_digest(secret), Token(name=checked_name(name), role=role))
        return secret

    def remove_token(self, name: str) -> None:
        digests = [digest for digest, token in self.tokens.all().items() if token.name == name]
        if not digests:
            raise NotFoundError(f"There is no token {name!r}.")
        for digest in digests:
            self.tokens.remove(digest)

    def bearer_of(self, secret: str) -> User | None:
        token = self.tokens.get(_digest(secret))
        return User(f"token:{token.name}", token.role) if token else None

    def log_in(self, name: str, password: str, address: str) -> str | None:
        """Gives the session's secret. A try counts before it is checked, so that many at once gain nothing."""
        by_account, by_address = FAILURES + _digest(f"account {name}"), FAILURES + _digest(f"address {address}")
        for counter, most in ((by_address, TRIES_PER_ADDRESS), (by_account, TRIES_PER_ACCOUNT)):
            if self._count(counter, 1) > most:
                raise LockedOutError(f"Too many failed logins. Try again in {LOCK_SECONDS // 60} minutes.")
        account = self.people.get(name)
        try:
            # An unknown name takes as long as a wrong password.
            HASHER.verify(account.password_hash, password) if account else HASHER.hash(password)
        except VerificationError:
            return None
        if account is None:
            return None
        self._redis.delete(by_account)
        self._count(by_address, -1)
        secret, session = secrets.token_urlsafe(), Session(name=name, password_digest=_digest(account.password_hash))
        self._redis.set(SESSIONS + _digest(secret), session.model_dump_json(), ex=SESSION_SECONDS)
        return secret

    def log_out(self, secret: str) -> None:
        self._redis.delete(SESSIONS + _digest(secret))

    def person_with(self, secret: str) -> User | None:
        if not (stored := self._redis.get(SESSIONS + _digest(secret))):
            return None
        session = Session.model_validate_json(stored)
        account = self.people.get(session.name)
        is_current = account is not None and _digest(account.password_hash) == session.password_digest
        return User(session.name, account.role, session.csrf) if account and is_current else None

    def _count(self, counter: str, step: int) -> int:
        pipe = self._redis.pipeline()
        pipe.incrby(counter, step)
        pipe.expire(counter, LOCK_SECONDS, nx=True)
        return pipe.execute()[0]


def checked_name(name: str) -> str:
    """The colon is kept for tokens, so that no person can pass for one in the records."""
    if not (0 < len(name.encode(errors="replace")) <= LONGEST_NAME and name.isprintable()) or ":" in name:
        raise ConfigurationError(f"A name has 1 to {LONGEST_NAME} printable characters, and no colon.")
    return name


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
