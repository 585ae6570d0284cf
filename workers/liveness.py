"""Background chores that outlast outages, and the signs of life that each role gives."""

import threading
import time
from collections.abc import Callable

from kombu.exceptions import OperationalError

from paraph.common.logs import log, public_cause
from paraph.common.stores.errors import OUTAGES
from paraph.common.stores.line import Line

AFTER_OUTAGE_SECONDS = 1


def repeat(chore: Callable[[], object], seconds: float, stop: threading.Event) -> threading.Thread:
    """Starts `chore` every `seconds`, or at once where it took longer. An unexpected error ends the thread."""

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
        line.settings.heartbeat_file.touch()  # first, since restarting a process mends no outage of Redis
    for role in roles:
        line.heartbeats.beat(role)
