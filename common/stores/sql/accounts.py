"""What administrators keep: accounts, tokens and policies."""

from collections.abc import Iterable

from sqlalchemy import bindparam, delete, select

from paraph.common.records.accounts import Account, Token
from paraph.common.records.policies import Policy
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import accounts, policies, tokens

TOKEN = select(tokens).where(tokens.c.digest == bindparam("digest"))
RULES = policies.c[*Policy.model_fields]
POLICY = select(*RULES).where(policies.c.name == bindparam("name"))


class Accounts(Queries):
    def get(self, name: str) -> Account | None:
        row = self._run(select(accounts).where(accounts.c.name == name)).mappings().first()
        return Account(**row) if row else None

    def all(self) -> list[Account]:
        return [Account(**row) for row in self._run(select(accounts).order_by("name")).mappings()]

    def put(self, account: Account) -> None:
        self._put(accounts, vars(account))

    def remove(self, name: str) -> bool:
        return self._run(delete(accounts).where(accounts.c.name == name)).rowcount > 0


class Tokens(Queries):
    def get(self, digest: str) -> Token | None:
        row = self._run(TOKEN, {"digest": digest}).mappings().first()
        return Token(**row) if row else None

    def all(self) -> list[Token]:
        return [Token(**row) for row in self._run(select(tokens).order_by("name")).mappings()]

    def put(self, token: Token) -> None:
        self._put(tokens, vars(token))

    def remove(self, name: str) -> bool:
        return self._run(delete(tokens).where(tokens.c.name == name)).rowcount > 0


class Policies(Queries):
    def get(self, name: str) -> Policy | None:
        row = self._run(POLICY, {"name": name}).mappings().first()
        return Policy(**row) if row else None

    def all(self) -> dict[str, Policy]:
        rows = self._run(select(policies.c.name, *RULES).order_by("name"))
        return {name: Policy(**dict(zip(RULES.keys(), rules, strict=True))) for name, *rules in rows}

    def known_among(self, names: Iterable[str]) -> list[Policy]:
        return [policy for name in names if (policy := self.get(name))]

    def put(self, name: str, policy: Policy) -> None:
        self._put(policies, {"name": name, **vars(policy)})

    def remove(self, name: str) -> None:
        self._run(delete(policies).where(policies.c.name == name))
