"""The stores' errors. During an outage a job waits, and uses up none of its tries."""

from redis.exceptions import RedisError

from paraph.errors import ParaphError


class StoreError(ParaphError):
    """The object store or the database failed. The message holds no key, since keys name signers."""


class DatabaseError(StoreError):
    """The database failed, and not the object store."""


class FullError(StoreError):
    """The disk or the quota of the object store or the database is used up."""


class ClosedError(StoreError):
    """The line is not set up yet, or is being upgraded or restored."""


class OvertakenError(ParaphError):
    """An optimistic concurrency check failed: a record changed after it was read, so the work starts over."""


OUTAGES = (StoreError, RedisError)
