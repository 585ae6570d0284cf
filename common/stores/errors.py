"""What a store raises. An outage is waited out, and costs a job none of its tries."""

from redis.exceptions import RedisError

from paraph.errors import ParaphError


class StoreError(ParaphError):
    """The object store or the database failed. The message holds no key, since keys name signers."""


class DatabaseError(StoreError):
    """It was the database that failed."""


class FullError(StoreError):
    """The disk or the quota of the object store or the database is used up."""


class ClosedError(StoreError):
    """The line is not set up yet, or is being upgraded or restored."""


class OvertakenError(ParaphError):
    """A record changed after it was read, so the work that depended on it starts over."""


OUTAGES = (StoreError, RedisError)
