"""What a bank knows of its accounts: mandates, how cheques are printed, and which have been presented."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, select, tuple_

from paraph.common.records.mandates import Mandate
from paraph.common.records.scans import now
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import mandates, presentments, routing_rules
from paraph.micr import Account, Rule, Serial, plain_number

MANDATES = select(mandates.c.record).where(mandates.c.number.in_(bindparam("numbers", expanding=True)))
RULE = select(routing_rules).where(routing_rules.c.routing == bindparam("routing"))
PRESENTED = (
    select(presentments.c.routing, presentments.c.result)
    .where(presentments.c.number == bindparam("number"), presentments.c.serial == bindparam("serial"))
    .order_by(presentments.c.presented_at, presentments.c.routing)
)


class Mandates(Queries):
    def with_numbers(self, accounts: Sequence[Account]) -> list[Mandate]:
        """Whatever their routing numbers."""
        return self._read(MANDATES, numbers=[account.number for account in accounts])

    def page(self, starting: str, after: str | None, count: int) -> list[Mandate]:
        """By account number. `after` is the account with which the last page ended."""
        order = (mandates.c.number, mandates.c.routing)
        query = select(mandates.c.record).order_by(*order).limit(count)
        if starting.strip("0 -"):
            query = query.where(mandates.c.number.startswith(Account.named(starting).number, autoescape=True))
        return self._read(query.where(tuple_(*order) > tuple(Account.named(after))) if after else query)

    def put(self, changed: Iterable[Mandate]) -> None:
        self._put(mandates, *({**one.key._asdict(), "record": one.model_dump_json()} for one in changed))

    def remove(self, account: Account) -> None:
        self._run(delete(mandates).where(mandates.c.number == account.number, mandates.c.routing == account.routing))

    def _read(self, query: Any, **values: Any) -> list[Mandate]:
        return [Mandate.model_validate_json(record) for record in self._run(query, values).scalars()]


class RoutingRules(Queries):
    def get(self, routing: str) -> Rule | None:
        row = self._run(RULE, {"routing": routing}).first()
        return Rule(Serial(row.serial), row.digits) if row else None

    def all(self) -> dict[str, Rule]:
        rows = self._run(select(routing_rules).order_by("routing"))
        return {routing: Rule(Serial(serial), digits) for routing, serial, digits in rows}

    def put(self, routing: str, rule: Rule) -> None:
        self._put(routing_rules, {"routing": routing, **vars(rule)})

    def remove(self, routing: str) -> None:
        self._run(delete(routing_rules).where(routing_rules.c.routing == routing))


class Presentments(Queries):
    def first(self, account: Account, serial: str) -> str | None:
        """The id of the result with which this cheque was first presented."""
        rows = self._run(PRESENTED, {"number": account.number, "serial": plain_number(serial)}).all()
        return next((result for routing, result in rows if account.may_be(Account(account.number, routing))), None)

    def add(self, cheques: Iterable[tuple[Account, str, str]]) -> None:
        """Each is an account, a serial and a result's id. Of two with the same account and serial, the first stays."""
        rows = (
            {**account._asdict(), "serial": plain_number(serial), "result": result, "presented_at": now()}
            for account, serial, result in cheques
        )
        self._add(presentments, *rows)
