"""Logging, as one JSON object a line. Signatures are biometric data, so logs hold only opaque ids."""

import logging

import structlog
from redis import exceptions

from paraph.errors import ParaphError

log = structlog.stdlib.get_logger("paraph")

# Only these errors' messages are safe to log. Others may quote their input, such as a Redis command, a record or a URL.
DISCREET = (ParaphError, exceptions.ConnectionError, exceptions.TimeoutError)


def public_cause(error: BaseException) -> str:
    """How a failure is named in logs and in Flower, where no signer and no key may appear."""
    return f"{type(error).__name__}: {error}" if isinstance(error, DISCREET) else type(error).__name__


def log_as_json(role: str) -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        lambda _logger, _level, event: {**event, "role": role},
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        [*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    renderer = structlog.processors.JSONRenderer()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=shared))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("paraph").setLevel(logging.INFO)
    logging.getLogger("urllib3").setLevel(logging.ERROR)  # its warnings quote the URL, which contains the object's key
