"""The command and the environment of each process of a local line."""

import json
import os
import sys
from pathlib import Path

from paraph.common.stores.line import ENROLL, VERIFY
from paraph.workers.stack.layout import EVENT_TARGET, HOST, Layout, write_private
from paraph.workers.stack.process import Process
from paraph.workers.stack.programs import find_program

# -P keeps the files in the current folder, such as a `redis.py`, from being imported in place of libraries.
PARAPH = (sys.executable, "-P", "-m", "paraph.workers")


def stores(folder: Path, layout: Layout) -> list[Process]:
    return [_redis(folder, layout), _minio(folder, layout)]


def roles(folder: Path, layout: Layout, workers: int) -> list[Process]:
    arguments = {
        "gateway": ["gateway", f"--host={HOST}", f"--port={layout.ports['gateway']}"],
        "sweeper": ["sweeper"],
        VERIFY: ["worker", f"--queue={VERIFY}", f"--processes={workers}"],
        ENROLL: ["worker", f"--queue={ENROLL}", "--processes=1"],
        "flower": ["flower", f"--host={HOST}", f"--port={layout.ports['flower']}"],
    }
    environment = os.environ | layout.environment()
    return [Process(name, [*PARAPH, *words], environment, folder) for name, words in arguments.items()]


def _redis(folder: Path, layout: Layout) -> Process:
    settings = {
        "bind": HOST,
        "port": layout.ports["redis"],
        "requirepass": layout.redis_password,
        "dir": str(folder / "redis"),
        # Signatures pass through Redis, and the database has every fact, so nothing is written to disk.
        "appendonly": "no",
        "save": "",
        "maxmemory-policy": "noeviction",
    }
    lines = [f"{name} {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items()]
    write_private(folder / "redis.conf", "".join(lines))
    return Process("redis", [find_program("redis-server"), folder / "redis.conf"], os.environ, folder)


def _minio(folder: Path, layout: Layout) -> Process:
    ours = layout.environment()
    # No QUEUE_DIR: MinIO reads that only every 3 s. The sweep finds what happened while no gateway was up.
    webhook = {
        "ENABLE": "on",
        "ENDPOINT": f"{ours['PARAPH_API_URL']}/events",
        "AUTH_TOKEN": layout.event_token,
    }
    environment = {
        "HOME": str(folder),
        "PATH": os.environ.get("PATH", ""),
        "MINIO_ROOT_USER": ours["PARAPH_S3_ACCESS_KEY"],
        "MINIO_ROOT_PASSWORD": layout.s3_secret_key,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
    } | {f"MINIO_NOTIFY_WEBHOOK_{name}_{EVENT_TARGET}": value for name, value in webhook.items()}
    arguments = ["server", "--quiet", f"--address={layout.address('minio')}", str(folder / "minio")]
    return Process("minio", [find_program("minio"), *arguments], environment, folder)
