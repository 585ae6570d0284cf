"""People's accounts, and tokens for programs."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from paraph.common.records.accounts import User
from paraph.common.records.roles import Role
from paraph.common.stores.line import the_line
from paraph.common.workflows import accounts
from paraph.errors import ConflictError
from paraph.workers.gateway.access import Administrator
from paraph.workers.gateway.api.parameters import GivenName

router = APIRouter(tags=["accounts"])

Password = Annotated[str, Field(min_length=accounts.SHORTEST_PASSWORD, max_length=1000)]


class Login(BaseModel, extra="forbid"):
    name: GivenName
    role: Role


class NewAccount(Login):
    password: Password


class Change(BaseModel, extra="forbid"):
    role: Role | None = None
    password: Password | None = None


class ListedToken(Login):
    made_at: datetime


class NewToken(Login):
    secret: str


@router.get("/accounts")
def list_accounts(_: Administrator) -> list[Login]:
    with the_line().database.read() as db:
        return [Login(name=account.name, role=account.role) for account in db.accounts.all()]


@router.post("/accounts", status_code=201)
def add_account(_: Administrator, new: NewAccount) -> Login:
    accounts.put_account(the_line(), new.name, new.role, new.password, may_replace=False)
    return Login(name=new.name, role=new.role)


@router.patch("/accounts", status_code=204)
def change_account(user: Administrator, name: str, change: Change) -> None:
    """A new password ends the account's sessions, and unlocks it."""
    if change.role not in (None, Role.ADMINISTRATOR):
        _check_is_another(user, name)
    accounts.change_account(the_line(), name, change.role, change.password)


@router.delete("/accounts", status_code=204)
def remove_account(user: Administrator, name: str) -> None:
    _check_is_another(user, name)
    accounts.remove_account(the_line(), name)


@router.get("/tokens")
def list_tokens(_: Administrator) -> list[ListedToken]:
    with the_line().database.read() as db:
        return [ListedToken(name=token.name, role=token.role, made_at=token.made_at) for token in db.tokens.all()]


@router.post("/tokens", status_code=201)
def add_token(_: Administrator, new: Login) -> NewToken:
    """The secret is not kept, and cannot be shown again."""
    return NewToken(name=new.name, role=new.role, secret=accounts.add_token(the_line(), new.name, new.role))


@router.delete("/tokens", status_code=204)
def remove_token(_: Administrator, name: str) -> None:
    accounts.remove_token(the_line(), name)


def _check_is_another(user: User, name: str) -> None:
    if name == user.name:
        raise ConflictError(
            "Only another administrator can remove your account or lower its role, so that one is left."
        )
