"""How a signer's id, which is any text, stands in an object's key or metadata."""

from urllib.parse import quote, unquote


def encode_signer(signer: str) -> str:
    encoded = quote(signer, safe="")
    return encoded.replace(".", "%2E") if encoded in (".", "..") else encoded


def decode_signer(text: str) -> str:
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:
        return text  # a literal percent sign; replacing the bad bytes would merge different signers


def folder_of(key: str) -> str | None:
    folder, slash, _ = key.partition("/")
    return folder if folder and slash else None


def signer_of(key: str, metadata_signer: str | None = None) -> str | None:
    named = metadata_signer or folder_of(key)
    return decode_signer(named) if named else None


def spellings_of(signer: str) -> set[str]:
    """The folders in which people are likely to put this signer's files."""
    is_plain = "/" not in signer and decode_signer(signer) == signer and signer.strip() not in (".", "..")
    return {encode_signer(signer), signer} if is_plain else {encode_signer(signer)}
