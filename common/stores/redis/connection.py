"""Reads PARAPH_REDIS_URL, which names either one server or the Sentinels that know the current primary."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from redis import ReadOnlyError, Redis, Sentinel
from redis.backoff import ExponentialBackoff
from redis.retry import Retry

from paraph.common.settings import Settings
from paraph.errors import ConfigurationError

SENTINEL_PORT = 26379
SENTINEL_FORM = "redis+sentinel://:PASSWORD@HOST:PORT,HOST:PORT/NAME[/DATABASE][?sentinel_password=PASSWORD]"
TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 3}


@dataclass(frozen=True, repr=False)
class SentinelAddress:
    hosts: list[tuple[str, int]]
    primary_name: str
    database: int
    username: str | None
    password: str | None  # of the primary and its replicas
    sentinel_options: dict[str, Any]  # for the connections to the Sentinels themselves


def connect(settings: Settings) -> Redis:
    url = settings.redis_url.get_secret_value()
    options: dict[str, Any] = TIMEOUTS | {
        "decode_responses": True,
        "retry": Retry(ExponentialBackoff(cap=1, base=0.05), 5),
        # After a failover an open connection still leads to the old primary. A retry reconnects, and finds the new one.
        "retry_on_error": [ReadOnlyError],
    }
    if address := sentinel_address(settings):
        sentinel = Sentinel(address.hosts, sentinel_kwargs=address.sentinel_options)
        options |= {"username": address.username, "password": address.password, "db": address.database}
        return sentinel.master_for(address.primary_name, **options, **_tls_options(url, settings.ca_file))
    return Redis.from_url(url, **options, **({"ssl_ca_certs": settings.ca_file} if uses_tls(url) else {}))


def uses_tls(url: str) -> bool:
    return url.startswith("rediss")


def sentinel_address(settings: Settings) -> SentinelAddress | None:
    """None where the URL names a single server."""
    url = settings.redis_url.get_secret_value()
    if url.startswith(("redis://", "rediss://", "unix://")):
        return None
    try:
        return _parse(url, settings.ca_file)
    except ValueError:
        raise ConfigurationError(
            f"PARAPH_REDIS_URL must begin with redis:// or rediss://, or have the form {SENTINEL_FORM}."
        ) from None


def _parse(url: str, ca_file: Path | None) -> SentinelAddress:
    parts = urlsplit(url)
    name, _, database = parts.path.strip("/").partition("/")
    hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
    if parts.scheme not in ("redis+sentinel", "rediss+sentinel") or not name or not all(one.hostname for one in hosts):
        raise ValueError
    query = parse_qs(parts.query)
    login = {part: query.get(f"sentinel_{part}", [None])[0] for part in ("username", "password")}
    return SentinelAddress(
        hosts=[(str(host.hostname), host.port or SENTINEL_PORT) for host in hosts],
        primary_name=unquote(name),
        database=int(database or 0),
        username=unquote(parts.username or "") or None,
        password=unquote(parts.password or "") or None,
        sentinel_options=login | TIMEOUTS | _tls_options(url, ca_file),
    )


def _tls_options(url: str, ca_file: Path | None) -> dict[str, Any]:
    return {"ssl": True, "ssl_ca_certs": ca_file} if uses_tls(url) else {}
