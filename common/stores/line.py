"""One handle on all the stores that the line's processes share."""

import os
import sys
import time
from functools import cache

from paraph.common.settings import Settings, load_settings
from paraph.common.stores.buckets import RESULTS, Buckets
from paraph.common.stores.ids import Ids
from paraph.common.stores.redis.backlog import Backlog
from paraph.common.stores.redis.connection import connect
from paraph.common.stores.redis.heartbeats import Heartbeats
from paraph.common.stores.redis.metrics import Metrics
from paraph.common.stores.redis.parcels import Parcels
from paraph.common.stores.redis.recent_results import RecentResults
from paraph.common.stores.redis.sessions import Sessions
from paraph.common.stores.sql.database import Database
from paraph.common.stores.templates import TemplateStore

VERIFY, ENROLL = "verify", "enroll"
LINE_ID_KEY = "line-id"  # this object in the bucket `results` ties the buckets to their database
PARCEL_STEP_LIMITS = 5  # a parcel can wait this many times the limit of one step for its next step
STATE_SECONDS = 1  # how long a process caches the fact that the line is open


class Line:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.buckets = Buckets(settings)
        self.templates = TemplateStore(self.buckets)
        self.redis = connect(settings)
        self.scan_jobs = Backlog(self.redis, VERIFY, settings.max_backlog)
        self.learning_jobs = Backlog(self.redis, ENROLL)
        self.recent_results = RecentResults(self.redis, settings.results_in_redis_seconds)
        self.parcels = Parcels(self.redis, PARCEL_STEP_LIMITS * settings.step_limit_seconds)
        self.sessions = Sessions(self.redis)
        self.metrics = Metrics(self.redis)
        self.heartbeats = Heartbeats(self.redis)
        self._ids, self._open_until = Ids(""), 0.0

    @property
    def ids(self) -> Ids:
        self.check_open()
        return self._ids

    def check_open(self) -> None:
        """Raises ClosedError during set-up, an upgrade or a restore, so that nothing is decided from partial data."""
        if (asked := time.monotonic()) > self._open_until:
            with self.database.read() as db:
                self._ids, self._open_until = Ids(db.state.secret_if_open()), asked + STATE_SECONDS

    def check_stores(self) -> None:
        """Raises one of OUTAGES unless all three stores answer, and Redis takes writes."""
        self.check_open()
        self.heartbeats.check_writable()
        self.buckets.get(RESULTS, LINE_ID_KEY)


@cache
def the_line() -> Line:
    """The line that the environment names."""
    return Line(load_settings())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=the_line.cache_clear)  # a child must not share its parent's sockets
