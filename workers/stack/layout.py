"""A local line's ports and secrets. They stay the same across restarts, so that scanners need no new settings."""

import os
import secrets
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from pydantic import BaseModel, Field

from paraph.common.settings import PREFIX, BucketSettings
from paraph.workers.flower import USER

HOST = "127.0.0.1"
ADMIN = "admin"
EVENT_TARGET = "PARAPH"
SECRETS_FILE = "secrets.json"
SERVERS = ("redis", "minio", "gateway", "flower")
Secret = Annotated[str, Field(default_factory=lambda: secrets.token_hex(20))]


class Layout(BaseModel):
    ports: dict[str, int] = {}
    bucket_settings: dict[str, str] = BucketSettings.model_construct().model_dump()
    postgresql_url: str | None = None
    sqlite_url: str = Field("", exclude=True)  # not saved, so that the folder can be moved
    redis_password: Secret
    s3_secret_key: Secret
    scanner_secret_key: Secret
    api_token: Secret
    event_token: Secret
    metrics_token: Secret
    flower_password: Secret
    admin_password: Secret

    @classmethod
    def of(cls, folder: Path) -> Layout:
        file = folder / SECRETS_FILE
        if file.exists():
            layout = cls.model_validate_json(file.read_bytes())
        else:
            layout = cls.model_validate({"bucket_settings": BucketSettings().model_dump()})
        with ExitStack() as held:  # hold all the ports at once, or the system could hand out one of them twice
            for server in SERVERS:
                layout.ports[server] = held.enter_context(_listener(layout.ports.get(server, 0))).getsockname()[1]
        layout.save(folder)
        layout.sqlite_url = f"sqlite:///{quote(str(folder / 'database' / 'paraph.sqlite'))}"
        layout.postgresql_url = _postgresql_asked_for(layout) or layout.postgresql_url  # saved once it has worked
        return layout

    def save(self, folder: Path) -> None:
        write_private(folder / SECRETS_FILE, self.model_dump_json())

    def address(self, server: str) -> str:
        return f"{HOST}:{self.ports[server]}"

    def environment(self) -> dict[str, str]:
        return {
            "PARAPH_S3_ENDPOINT": f"http://{self.address('minio')}",
            "PARAPH_S3_ACCESS_KEY": "operator",
            "PARAPH_S3_SECRET_KEY": self.s3_secret_key,
            "PARAPH_SCANNER_ACCESS_KEY": "scanner",
            "PARAPH_SCANNER_SECRET_KEY": self.scanner_secret_key,
            **{PREFIX + name.upper(): value for name, value in self.bucket_settings.items()},
            "PARAPH_DATABASE_URL": self.postgresql_url or self.sqlite_url,
            "PARAPH_REDIS_URL": f"redis://:{self.redis_password}@{self.address('redis')}/0",
            "PARAPH_API_URL": f"http://{self.address('gateway')}",
            "PARAPH_API_TOKEN": self.api_token,
            "PARAPH_ADMIN_PASSWORD": self.admin_password,
            "PARAPH_EVENT_TOKEN": self.event_token,
            "PARAPH_EVENT_TARGET": EVENT_TARGET,
            "PARAPH_METRICS_TOKEN": self.metrics_token,
            "PARAPH_FLOWER_URL": f"http://{USER}:{self.flower_password}@{self.address('flower')}",
            "PARAPH_FLOWER_PASSWORD": self.flower_password,
        }


def write_private(file: Path, text: str) -> None:
    """Writes the file atomically, with mode 600 from the start."""
    draft = file.with_name(f".{file.name}")
    with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.write(text)
    draft.replace(file)


def _postgresql_asked_for(layout: Layout) -> str | None:
    """The PARAPH_DATABASE_URL that the user has set.

    It is ignored if the shell has loaded another line's `env` file.
    """
    url = os.environ.get("PARAPH_DATABASE_URL", "")
    is_of_another_line = os.environ.get("PARAPH_ADMIN_PASSWORD", layout.admin_password) != layout.admin_password
    return None if is_of_another_line or url.startswith("sqlite:") else url


def _listener(wanted_port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, wanted_port))
    except OSError:
        return socket.create_server((HOST, 0))
