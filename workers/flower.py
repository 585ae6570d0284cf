"""The role `flower`: Celery's monitor, read-only and behind a password."""

import os

from flower.urls import handlers

from paraph.common.logs import log_as_json
from paraph.common.settings import load_settings
from paraph.tasks.app import connect

USER = "operator"


def run_flower(host: str, port: int) -> None:
    settings = load_settings()
    log_as_json("flower")
    # The password goes through the environment, since anyone on the machine can read a command line.
    os.environ["FLOWER_BASIC_AUTH"] = f"{USER}:{settings.secret('flower_password')}"
    # Flower's /metrics would need no login, so it is removed.
    handlers[:] = [route for route in handlers if not (isinstance(route, tuple) and route[0] == "/metrics")]
    options = [f"--address={host}", f"--port={port}", "--read_only", "--max_tasks=20000", "--logging=none"]
    ignore_users_config = f"--conf={os.devnull}"  # or Flower would run a flowerconfig.py from the current folder
    connect(settings).start(["--quiet", "flower", ignore_users_config, *options])
