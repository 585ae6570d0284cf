"""Who may use the pages and the API."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from paraph.common.records.roles import Role
from paraph.common.records.scans import now


class Account(BaseModel):
    name: str
    role: Role
    password_hash: str


class Token(BaseModel):
    name: str
    role: Role
    digest: str  # of the secret, which is not kept
    made_at: datetime = Field(default_factory=now)


class Session(BaseModel):
    name: str
    password_digest: str  # a new password ends the sessions of the old one
    csrf: str = Field(default_factory=secrets.token_urlsafe)


@dataclass(frozen=True)
class User:
    name: str
    role: Role
    csrf: str = ""  # of a person's session
