"""What several endpoints take."""

import secrets
from typing import Annotated, Any

from fastapi import Path, Query
from pydantic import AfterValidator

from paraph.common.records.keys import SignerId, in_key, key_for
from paraph.common.records.scans import now
from paraph.common.workflows.accounts import checked_name
from paraph.errors import ConfigurationError

ID_PATTERN = r"^[0-9a-f]{20}-[0-9a-f]{20}$"
BOX_PATTERN = r"^[1-9][0-9]{0,5}(,[0-9]{1,6}){2}(,[1-9][0-9]{0,5}){2}$"
Id = Annotated[str, Path(pattern=ID_PATTERN)]
Signer = Annotated[SignerId, Query(min_length=1, max_length=200, description="Any text.")]
FileName = Annotated[
    str | None, Query(max_length=200, description="With a name, sending the same file again changes nothing.")
]
FILE_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": "The file itself.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


def _given_name(name: str) -> str:
    try:
        return checked_name(name)
    except ConfigurationError as error:
        raise ValueError(str(error)) from None


GivenName = Annotated[str, AfterValidator(_given_name)]  # of an account, a token or a policy


def new_key(signer: str | None, name: str | None) -> str:
    name = name or f"{now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(6)}"
    return key_for(signer, name) if signer else in_key(name)
