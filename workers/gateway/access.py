"""Authentication and roles. A request comes with a bearer token, or with a person's session cookie."""

import secrets
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBasic, HTTPBasicCredentials, HTTPBearer

from paraph.common.records.accounts import User
from paraph.common.records.roles import Role
from paraph.common.stores.line import the_line
from paraph.common.workflows.accounts import bearer_of, person_with

SESSION_COOKIE, CSRF_HEADER = "paraph_session", "X-CSRF-Token"
OPERATOR = User("token:PARAPH_API_TOKEN", Role.ADMINISTRATOR)
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
Basic = Annotated[HTTPBasicCredentials | None, Depends(HTTPBasic(auto_error=False))]


def requires(setting: str) -> Any:
    """A dependency that admits only requests with the token in this setting, and none while it is unset.

    The token may also be the password of basic authentication, which is all that SNS and Ceph can send.
    """

    async def check(bearer: Bearer, basic: Basic) -> None:
        token = bearer.credentials if bearer else basic.password if basic else ""
        if not _is_setting(token, setting):
            advice = f"Send PARAPH_{setting.upper()} as a bearer token, or as the password of basic authentication."
            raise HTTPException(401, advice, {"WWW-Authenticate": 'Basic realm="paraph"'})  # SNS waits for this

    return Depends(check)


def _with_role(*roles: Role) -> Any:
    def check(request: Request, bearer: Bearer) -> User:
        the_line().check_open()
        request.state.user = user = _bearer_of(bearer.credentials) if bearer else _person(request)
        if user is None:
            raise _unauthorized()
        if user.role not in (*roles, Role.ADMINISTRATOR):
            raise HTTPException(403, f"This needs the role {' or '.join((*roles, Role.ADMINISTRATOR))}.")
        return user

    return Depends(check)


Anyone = Annotated[User, _with_role(Role.CLERK, Role.REVIEWER)]
Clerk = Annotated[User, _with_role(Role.CLERK)]
Reviewer = Annotated[User, _with_role(Role.REVIEWER)]
Administrator = Annotated[User, _with_role()]


def person_in(request: Request) -> User | None:
    session = request.cookies.get(SESSION_COOKIE)
    return person_with(the_line(), session) if session else None


def is_same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(), secret.encode())


def _bearer_of(token: str) -> User | None:
    return OPERATOR if _is_setting(token, "api_token") else bearer_of(the_line(), token)


def _person(request: Request) -> User | None:
    user = person_in(request)
    if user and request.method != "GET" and not is_same(request.headers.get(CSRF_HEADER, ""), user.csrf):
        raise HTTPException(403, "This page is from an earlier login. Reload it.")
    return user


def _is_setting(token: str, setting: str) -> bool:
    secret = getattr(the_line().settings, setting)
    return secret is not None and is_same(token, secret.get_secret_value())


def _unauthorized() -> HTTPException:
    return HTTPException(
        401, "Log in, or send the header `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"}
    )
