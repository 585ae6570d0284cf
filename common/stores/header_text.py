"""Object metadata travels in HTTP headers, so text beyond ASCII arrives encoded, in a way that depends on the store."""

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from email.headerregistry import HeaderRegistry

ENCODED_WORD_START = "=?"


def decode_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """The same headers with their names in lower case, and their values as the sender meant them."""
    return {name.lower(): _decode(value) for name, value in headers.items()}


def encode_header(value: str) -> str:
    """ASCII stays as it is. Other text becomes an RFC 2047 encoded word."""
    return value if value.isascii() else f"=?UTF-8?B?{b64encode(value.encode()).decode()}?="


def _decode(value: str) -> str:
    if ENCODED_WORD_START in value:
        value = str(HeaderRegistry()("metadata", value))  # RFC 2047
    # Both AWS and Python's HTTP client read a header's raw UTF-8 bytes as Latin-1, which turns "ë" into "Ã«".
    with suppress(UnicodeError):
        return value.encode("latin-1").decode()
    return value
