"""Signers and their samples."""

import secrets
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, exists, or_, select

from paraph.common.records.scans import now
from paraph.common.records.signers import Signer, StoredSample
from paraph.common.stores.errors import OvertakenError
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import erasures, samples, signers

BY_NAME = select(signers).where(signers.c.name == bindparam("name"))
REVISION = select(signers.c.revision).where(signers.c.name == bindparam("name"))
LAST_CHARACTER = "\U0010ffff"


class Signers(Queries):
    def get(self, name: str) -> Signer:
        row = self._run(BY_NAME, {"name": name}).mappings().first()
        return Signer(**{**row, "name": name}) if row else Signer(name)

    def check_unchanged(self, name: str, revision: str) -> None:
        if (self._run(REVISION, {"name": name}).scalar() or "") != revision:
            raise OvertakenError("The signer has changed meanwhile.")

    def change(self, signer: Signer, **changes: Any) -> Signer:
        """Raises OvertakenError unless the signer is still as it was read."""
        self.check_unchanged(signer.name, signer.revision)
        changed = replace(signer, revision=secrets.token_hex(8), **changes)
        self._put(signers, vars(changed))
        return changed

    def mark_stale(self, name: str, **changes: Any) -> None:
        self.change(self.get(name), is_stale=True, changed_at=now(), **changes)

    def remove(self, name: str) -> None:
        self._run(delete(signers).where(signers.c.name == name))

    def names(self, starting: str, after: str, count: int) -> list[str]:
        """Those with something to show, in the order of their bytes."""
        name = signers.c.name
        has_samples = exists().where(samples.c.signer == name, samples.c.is_present)
        is_shown = or_(signers.c.template.is_not(None), signers.c.has_failed, signers.c.is_being_erased, has_samples)
        start = name > after if after >= starting else name >= starting
        query = select(name).where(start, name < starting + LAST_CHARACTER, is_shown).order_by(name).limit(count)
        return list(self._run(query).scalars())

    def stale(self) -> list[str]:
        return list(self._run(select(signers.c.name).where(signers.c.is_stale)).scalars())

    def disputed(self) -> list[str]:
        return sorted(self._run(select(signers.c.name).where(signers.c.is_disputed)).scalars())

    def note_erasure(self, signer_id: str, by: str, at: datetime) -> None:
        self._add(erasures, {"signer_id": signer_id, "erased_by": by, "erased_at": at})


class Samples(Queries):
    def get(self, sample_id: str) -> StoredSample | None:
        return next(iter(self._where(samples.c.id == sample_id)), None)

    def of(self, signer: str) -> list[StoredSample]:
        """Oldest first, with those whose file is deleted."""
        return self._where(samples.c.signer == signer)

    def kept_from(self, case_id: str) -> list[StoredSample]:
        return self._where(samples.c.kept_from == case_id)

    def put(self, *changed: StoredSample) -> None:
        self._put(samples, *map(vars, changed))

    def remove_all_of(self, signer: str) -> None:
        self._run(delete(samples).where(samples.c.signer == signer))

    def _where(self, condition: ColumnElement[bool]) -> list[StoredSample]:
        query = select(samples).where(condition).order_by(samples.c.number)
        return [StoredSample(**row) for row in self._run(query).mappings()]
