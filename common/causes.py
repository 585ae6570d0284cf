"""How a failure is named in logs and in Flower, where no signer and no key may appear."""

from redis import exceptions

from paraph.errors import ParaphError

# Other errors may quote their input: a command for Redis, a record, a URL.
DISCREET = (ParaphError, exceptions.ConnectionError, exceptions.TimeoutError)


def public_cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if isinstance(error, DISCREET) else type(error).__name__
