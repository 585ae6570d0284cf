"""Why a person may reject a document. An administrator keeps the list."""

from typing import Annotated

from pydantic import BaseModel, StringConstraints

CODE_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
LONGEST_TEXT = 200


class Reason(BaseModel, extra="forbid"):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TEXT)]
