from typing import Annotated

from pydantic import BaseModel, Field


class Policy(BaseModel, extra="forbid"):
    """How strictly a scan is judged. Its metadata `policy` names one."""

    # Added to the score that an accept needs: 1 asks for ten times the evidence.
    stricter_by: Annotated[float, Field(ge=0, le=10)] = 0
    always_review: bool = False
    two_to_reject: bool = False  # it takes two different people to reject a document, and two to take that back
