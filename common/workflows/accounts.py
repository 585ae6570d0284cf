"""Passwords, tokens and logins."""

import hashlib
import secrets

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from paraph.common.records.accounts import Account, Session, Token, User
from paraph.common.records.roles import Role
from paraph.common.stores.line import Line
from paraph.common.stores.redis.sessions import LOCK_SECONDS
from paraph.errors import ConfigurationError, ConflictError, NotFoundError, ParaphError

SHORTEST_PASSWORD, LONGEST_NAME = 12, 64
TRIES_PER_ACCOUNT, TRIES_PER_ADDRESS = 5, 100
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)  # Argon2id, as OWASP advises


class LockedOutError(ParaphError):
    """There were too many failed logins."""


def put_account(line: Line, name: str, role: Role, password: str, may_replace: bool = True) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise ConfigurationError(f"A password needs {SHORTEST_PASSWORD} characters or more.")
    account = Account(name=checked_name(name), role=role, password_hash=HASHER.hash(password))
    with line.database.write() as db:
        if not may_replace and db.accounts.get(name):
            raise ConflictError(f"There is an account {name!r} already.")
        db.accounts.put(account)
    line.sessions.forget_failures(_digest(f"account {name}"))


def change_account(line: Line, name: str, role: Role | None, password: str | None) -> None:
    """None leaves the role or the password as it is."""
    password_hash = HASHER.hash(password) if password else None
    with line.database.write() as db:
        if (old := db.accounts.get(name)) is None:
            raise NotFoundError(f"There is no account {name!r}.")
        db.accounts.put(Account(name=name, role=role or old.role, password_hash=password_hash or old.password_hash))
    if password:
        line.sessions.forget_failures(_digest(f"account {name}"))


def remove_account(line: Line, name: str) -> None:
    with line.database.write() as db:
        if not db.accounts.remove(name):
            raise NotFoundError(f"There is no account {name!r}.")


def add_token(line: Line, name: str, role: Role) -> str:
    """Gives the secret, which is not kept."""
    secret = secrets.token_hex(24)
    with line.database.write() as db:
        if any(token.name == name for token in db.tokens.all()):
            raise ConflictError(f"There is a token {name!r} already. Remove it first.")
        db.tokens.put(Token(name=checked_name(name), role=role, digest=_digest(secret)))
    return secret


def remove_token(line: Line, name: str) -> None:
    with line.database.write() as db:
        if not db.tokens.remove(name):
            raise NotFoundError(f"There is no token {name!r}.")


def bearer_of(line: Line, secret: str) -> User | None:
    with line.database.read() as db:
        token = db.tokens.get(_digest(secret))
    return User(f"token:{token.name}", token.role) if token else None


def log_in(line: Line, name: str, password: str, address: str) -> str | None:
    """Gives the session's secret. A try counts before it is checked, so that many at once gain nothing."""
    account = _account(line, name)
    by_account, by_address = _digest(f"account {name}"), _digest(f"address {address}")
    for counter, most in ((by_address, TRIES_PER_ADDRESS), (by_account, TRIES_PER_ACCOUNT)):
        if line.sessions.count_failure(counter) > most:
            raise LockedOutError(f"Too many failed logins. Try again in {LOCK_SECONDS // 60} minutes.")
    try:
        # An unknown name takes as long as a wrong password.
        HASHER.verify(account.password_hash, password) if account else HASHER.hash(password)
    except VerificationError:
        return None
    if account is None:
        return None
    line.sessions.forget_failures(by_account)
    line.sessions.count_failure(by_address, -1)
    secret = secrets.token_urlsafe()
    line.sessions.put(_digest(secret), Session(name=name, password_digest=_digest(account.password_hash)))
    return secret


def log_out(line: Line, secret: str) -> None:
    line.sessions.remove(_digest(secret))


def person_with(line: Line, secret: str) -> User | None:
    session = line.sessions.get(_digest(secret))
    account = _account(line, session.name) if session else None
    if session and account and _digest(account.password_hash) == session.password_digest:
        return User(session.name, account.role, session.csrf)
    return None


def checked_name(name: str) -> str:
    """The colon is kept for tokens, so that no person can pass for one in the records."""
    if not (0 < len(name.encode(errors="replace")) <= LONGEST_NAME and name.isprintable()) or ":" in name:
        raise ConfigurationError(f"A name has 1 to {LONGEST_NAME} printable characters, and no colon.")
    return name


def _account(line: Line, name: str) -> Account | None:
    with line.database.read() as db:
        return db.accounts.get(name)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
