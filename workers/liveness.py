"""Periodic background jobs that survive outages, and each role's heartbeat."""

import threading
import time
from collections.abc import Callable

from kombu.exceptions import OperationalError

from paraph.common.logs import log, public_cause
from paraph.common.stores.errors import OUTAGES
from paraph.common.stores.line import Line

AFTER_OUTAGE_SECONDS = 1


def repeat(chore: Callable[[], object], seconds: float, stop: threading.Event) -> threading.Thread:
    """Runs `chore` in a thread every `seconds`, or back to back if it takes longer. An unexpected error ends it."""

    def run() -> None:
        while not stop.is_set():
            due = time.monotonic() + seconds
            try:
                chore()
            except (*OUTAGES, OperationalError) as error:
                log.warning("outage", cause=public_cause(error))
                due = time.monotonic() + AFTER_OUTAGE_SECONDS
            stop.wait(due - time.monotonic())

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def beat(line: Line, *roles: str) -> None:
    if line.settings.heartbeat_file:
        line.settings.heartbeat_file.touch()  # first, since the liveness probe must not fail when Redis is down
    for role in roles:
        line.heartbeats.beat(role)
