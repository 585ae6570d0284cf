"""A small key-value table with the state of the line itself."""

from enum import StrEnum

from sqlalchemy import delete, inspect, select

from paraph.common.stores.errors import ClosedError
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import state


class Fact(StrEnum):
    PHASE = "phase"
    ID_SECRET = "id secret"
    RETIRED_POSITION = "retired position"  # the highest position of a removed result, which must never be reused
    WEBHOOK_POSITION = "webhook position"
    WEBHOOK_FAULT = "webhook fault"
    WRITE_PROBE = "write probe"  # exists only while `paraph status` tests whether the disk is full
    RESTORED_BACKUP = "restored backup"
    RESTORED_OBJECTS = "restored objects"


class Phase(StrEnum):
    NEW = "new"
    UPGRADING = "upgrading"
    RESTORING = "restoring"
    OPEN = "open"


WHY_CLOSED = {
    Phase.NEW: "The line is not set up. Run `paraph setup`.",
    Phase.UPGRADING: "The line is being upgraded. If that was interrupted, run `paraph setup` again.",
    Phase.RESTORING: "The line is being restored. If that was interrupted, run `paraph restore` again.",
}


class State(Queries):
    def get(self, fact: Fact) -> str | None:
        return self._run(select(state.c.value).where(state.c.name == fact)).scalar()

    def put(self, fact: Fact, value: object) -> None:
        self._put(state, {"name": fact, "value": str(value)})

    def remove(self, fact: Fact) -> None:
        self._run(delete(state).where(state.c.name == fact))

    def phase(self) -> Phase:
        return (
            Phase(self.get(Fact.PHASE) or Phase.NEW) if inspect(self._connection).has_table(state.name) else Phase.NEW
        )

    def secret_if_open(self) -> str:
        if (phase := self.phase()) is not Phase.OPEN:
            raise ClosedError(WHY_CLOSED[phase])
        return str(self.get(Fact.ID_SECRET))
