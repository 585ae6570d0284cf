"""Signature pads in web pages deliver their picture as text: a `data:` URL, or only its Base64."""

import base64
import binascii
import re
from urllib.parse import unquote_to_bytes

from paraph.errors import UnreadableError

# jSignature leaves out the `data:` scheme. Bare Base64 is recognised only if it begins like a PNG, a JPEG or an SVG.
HEADER = re.compile(
    rb"""(?:\xef\xbb\xbf)?\s*["']?
    (?: (?:data:)?image/(?P<type>[\w.+-]+)(?:;[\w=-]+)*?(?P<coded>;base64)?, | (?=iVBORw0K|/9j/|(?P<svg>PHN2Zy)) )""",
    re.VERBOSE | re.IGNORECASE,
)


def holds_picture(content: bytes) -> bool:
    """True for a raster picture. SVG and jSignature data hold strokes, and are read as pen files."""
    header = HEADER.match(content)
    return header is not None and not header["svg"] and header["type"] not in (b"svg+xml", b"jsignature")


def unwrapped(content: bytes) -> bytes:
    """Decodes the file in a data URL. Any other content is returned unchanged."""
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
