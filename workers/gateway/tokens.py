import secrets
from typing import Annotated, Any

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from common.line import the_line

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def requires(setting: str) -> Any:
    """A dependency that lets in only the bearer of the token in this setting. Where it is unset, nobody."""

    async def check(bearer: Bearer) -> None:
        token = getattr(the_line().settings, setting)
        if not (
            token and bearer and secrets.compare_digest(bearer.credentials.encode(), token.get_secret_value().encode())
        ):
            raise HTTPException(401, "Send the header `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})

    return Depends(check)
