"""Web pads hand their picture over as text: a `data:` URL, or its Base64 alone."""

import base64
import binascii
import re
from urllib.parse import unquote_to_bytes

from paraph.errors import UnreadableError

# jSignature leaves out the scheme. Without any header, only the Base64 of a PNG, a JPEG or an SVG is known.
HEADER = re.compile(
    rb"""(?:\xef\xbb\xbf)?\s*["']?
    (?: (?:data:)?image/(?P<type>[\w.+-]+)(?:;[\w=-]+)*?(?P<coded>;base64)?, | (?=iVBORw0K|/9j/|(?P<svg>PHN2Zy)) )""",
    re.VERBOSE | re.IGNORECASE,
)


def holds_picture(content: bytes) -> bool:
    """False for strokes, which are a pen file's."""
    header = HEADER.match(content)
    return header is not None and not header["svg"] and header["type"] not in (b"svg+xml", b"jsignature")


def unwrapped(content: bytes) -> bytes:
    """The file in a data URL. Any other file comes back as it is."""
    header = HEADER.match(content)
    if header is None:
        return content
    payload = unquote_to_bytes(content[header.end() :].rstrip(b"\"' \t\r\n"))
    if header["type"] and not header["coded"]:
        return payload
    try:
        return base64.b64decode(payload + b"==")
    except binascii.Error:
        raise UnreadableError("The data URL is cut short or damaged: its Base64 cannot be decoded.") from None
