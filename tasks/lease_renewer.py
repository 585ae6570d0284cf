"""A worker process's one background thread."""

import threading
import time
from contextlib import suppress
from functools import cache

from paraph.common.stores.errors import OUTAGES
from paraph.common.stores.line import Line
from paraph.common.stores.redis.backlog import Backlog, Lease

TOUCHES_PER_LEASE = 4


class LeaseRenewer(threading.Thread):
    """Renews the lease during a long step, and sends the process's metrics to Redis.

    If the process crashes, the thread dies with it and the lease expires. That is how a crash is noticed.
    """

    held: tuple[Backlog, Lease] | None = None

    def __init__(self, line: Line) -> None:
        super().__init__(daemon=True)
        self._line, self.interval = line, line.settings.lease_seconds / TOUCHES_PER_LEASE

    def run(self) -> None:
        while True:
            time.sleep(self.interval)
            with suppress(*OUTAGES):
                if held := self.held:
                    held[0].touch(held[1])
                self._line.metrics.flush()


@cache
def renewer_for(line: Line) -> LeaseRenewer:
    renewer = LeaseRenewer(line)
    renewer.start()
    return renewer
