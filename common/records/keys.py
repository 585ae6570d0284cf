"""How a signer's id, which may be any text, is written in an object's key or metadata."""

import re
from typing import Annotated
from unicodedata import normalize
from urllib.parse import quote, unquote

from pydantic import AfterValidator

LONGEST_SEGMENT_BYTES = 255  # MinIO uses each segment of a key as a file name
CONTINUED = "%%/"  # ends a segment where a long name continues in the next one
FOLDER = re.compile(rf"(?:[^/]{{60,}}{CONTINUED})*[^/]+(?=/)")


def composed(text: str) -> str:
    """Normalises to Unicode NFC, because one keyboard writes "ë" as one character and another as two."""
    return normalize("NFC", text)


SignerId = Annotated[str, AfterValidator(composed)]


def encode(text: str) -> str:
    encoded = quote(text, safe="")
    return encoded.replace(".", "%2E") if encoded in (".", "..") else encoded


def decode(text: str) -> str:
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:
        return text  # the percent sign was literal; replacing the invalid bytes would merge different signers


def in_key(name: str) -> str:
    """A name as it is written in a key: percent-encoded, if that fits in one segment.

    Otherwise letters beyond ASCII are left unencoded, and the name is split over as many segments as it needs.
    """
    if len(encoded := encode(name)) <= LONGEST_SEGMENT_BYTES:
        return encoded
    segments = [""]
    for character in name:
        written = character if character.isprintable() and not character.isascii() else encode(character)
        if len(f"{segments[-1]}{written}{CONTINUED}".encode()) > LONGEST_SEGMENT_BYTES:
            segments.append("")
        segments[-1] += written
    return CONTINUED.join(segments)


def key_for(signer: str, file_name: str) -> str:
    return f"{in_key(signer)}/{in_key(file_name)}"


def folder_of(key: str) -> str | None:
    found = FOLDER.match(key)
    return found[0] if found else None


def decoded_key(key: str) -> str:
    """A key, or a part of one, as it was typed."""
    return composed(decode(key.replace(CONTINUED, "")))


def file_name_in(key: str) -> str:
    return composed(decode(key.replace(CONTINUED, "").rpartition("/")[2]))


def signer_in(folder: str) -> str:
    return decoded_key(folder)


def signer_of(key: str, metadata_signer: str | None = None) -> str | None:
    named = metadata_signer or folder_of(key)
    return signer_in(named) if named else None


def spellings_of(signer: str) -> set[str]:
    """The folders in which people are likely to put this signer's files."""
    forms = {signer, normalize("NFD", signer)}
    is_plain = "/" not in signer and decode(signer) == signer and signer.strip() not in (".", "..")
    return {*map(in_key, forms), *(forms if is_plain else ())}
