"""Prepares the object store and the database for the line, and upgrades them. Running it again changes nothing."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from paraph.common.stores.buckets import RESULTS
from paraph.common.stores.errors import StoreError
from paraph.common.stores.ids import Ids
from paraph.common.stores.line import LINE_ID_KEY, Line
from paraph.common.stores.sql.migrations import migrate
from paraph.common.stores.sql.state import Fact, Phase
from paraph.common.workflows.bucket_setup import make_buckets, prepare_minio
from paraph.errors import ConfigurationError

PATIENCE_SECONDS = 30
OLD_SECRET_KEY = "id-secret"  # in the bucket `results`, if release 0.1 has used it
MISMATCH = (
    "The database and the buckets are not of one line. Check PARAPH_DATABASE_URL, PARAPH_S3_ENDPOINT and the "
    "buckets' names. If the database or the buckets are lost, restore a backup into a new line."
)


def set_up(line: Line, is_minio: bool, report: Callable[[str], None]) -> None:
    make_buckets(line)
    if is_minio:
        prepare_minio(line)
    with line.database.write() as db:
        migrate(db.connection)
    _open(line, report)


def set_up_patiently(line: Line, is_minio: bool, report: Callable[[str], None]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(StoreError):
            return set_up(line, is_minio, report)
        time.sleep(0.5)
    return set_up(line, is_minio, report)


def _open(line: Line, report: Callable[[str], None]) -> None:
    old_secret, marked = (line.buckets.get(RESULTS, key) for key in (OLD_SECRET_KEY, LINE_ID_KEY))
    is_old = bool(old_secret) or next(line.buckets.entries(RESULTS, "registry/"), None) is not None
    with line.database.write() as db:
        phase, secret = db.state.phase(), db.state.get(Fact.ID_SECRET)
        if phase is Phase.RESTORING:
            return
        # With another database, every scan would get a second verdict and every sample would be judged again.
        if (marked or phase is Phase.OPEN) and not (secret and marked == Ids(secret).line.encode()):
            raise ConfigurationError(MISMATCH)
        if phase is Phase.OPEN:
            return
        secret = secret or (old_secret.decode() if old_secret else secrets.token_hex(32))
        db.state.put(Fact.ID_SECRET, secret)
        db.state.put(Fact.PHASE, Phase.UPGRADING if is_old else Phase.NEW)
    if is_old:
        from paraph.common.workflows.upgrade.run import upgrade  # it loads the engine

        upgrade(line, Ids(secret), report)
    line.buckets.put(RESULTS, LINE_ID_KEY, Ids(secret).line.encode())
    with line.database.write() as db:
        db.state.put(Fact.PHASE, Phase.OPEN)
