"""The reasons for which a person may reject a document."""

from sqlalchemy import delete, select

from paraph.common.records.reasons import Reason
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import reasons
from paraph.errors import NotFoundError


class Reasons(Queries):
    def all(self) -> dict[str, Reason]:
        """By their codes."""
        return {code: Reason(text=text) for code, text in self._run(select(reasons).order_by("code"))}

    def put(self, code: str, reason: Reason) -> None:
        self._put(reasons, {"code": code, "text": reason.text})

    def remove(self, code: str) -> None:
        if not self._run(delete(reasons).where(reasons.c.code == code)).rowcount:
            raise NotFoundError(f"There is no reason with the code {code!r}.")
