"""Signers and their samples."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce
from operator import add
from typing import Any

from sqlalchemy import ColumnElement, Integer, bindparam, cast, delete, desc, exists, func, or_, select, tuple_, update

from paraph.common.records.scans import now
from paraph.common.records.searching import folded, fragments_of, nearest
from paraph.common.records.signers import Signer, StoredSample
from paraph.common.stores.errors import OvertakenError
from paraph.common.stores.sql.queries import Queries, has_part, has_words
from paraph.common.stores.sql.schema import erasures, samples, signers

BY_NAME = select(*(column for column in signers.c if column.name != "folded")).where(
    signers.c.name == bindparam("name")
)
REVISION = select(signers.c.revision).where(signers.c.name == bindparam("name"))
IS_SHOWN = or_(  # only signers with something to show are listed
    signers.c.template.is_not(None),
    signers.c.has_failed,
    signers.c.is_being_erased,
    exists().where(samples.c.signer == signers.c.name, samples.c.is_present),
)
AMONG = select(signers.c.name).where(signers.c.name.in_(bindparam("names", expanding=True)))
LAST_CHARACTER = "\U0010ffff"
NEAR_CANDIDATES = 300


class Signers(Queries):
    def get(self, name: str) -> Signer:
        row = self._run(BY_NAME, {"name": name}).mappings().first()
        return Signer(**{**row, "name": name}) if row else Signer(name)

    def known_among(self, names: Sequence[str]) -> list[str]:
        return sorted(self._run(AMONG, {"names": names}).scalars())

    def check_unchanged(self, name: str, revision: str) -> None:
        if (self._run(REVISION, {"name": name}).scalar() or "") != revision:
            raise OvertakenError("The signer has changed meanwhile.")

    def change(self, signer: Signer, **changes: Any) -> Signer:
        """Raises OvertakenError unless the signer is still as it was read."""
        self.check_unchanged(signer.name, signer.revision)
        changed = replace(signer, revision=secrets.token_hex(8), **changes)
        self._put(signers, vars(changed) | {"folded": folded(changed.name)})
        return changed

    def mark_stale(self, name: str, **changes: Any) -> None:
        self.change(self.get(name), is_stale=True, changed_at=now(), **changes)

    def remove(self, name: str) -> None:
        self._run(delete(signers).where(signers.c.name == name))

    def names(self, starting: str, after: str, count: int) -> list[str]:
        """In the order of their bytes."""
        name = signers.c.name
        start = name > after if after >= starting else name >= starting
        query = select(name).where(start, name < starting + LAST_CHARACTER, IS_SHOWN).order_by(name).limit(count)
        return list(self._run(query).scalars())

    def search(self, text: str, beyond: str, count: int, backwards: bool = False) -> list[str]:
        """In alphabetical order, from the name after `beyond`. Or backwards, from the one before it."""
        order = (signers.c.folded, signers.c.name)
        place, start = tuple_(*order), (folded(beyond), beyond)
        query = select(signers.c.name).where(has_words(signers.c.folded, text), IS_SHOWN)
        query = query.where(place < start if backwards else place > start)
        return list(self._run(query.order_by(*(map(desc, order) if backwards else order)).limit(count)).scalars())

    def near(self, name: str, count: int) -> list[str]:
        """The name itself if it is known, and then those that may have been meant."""
        shared = [has_part(signers.c.folded, fragment) for fragment in fragments_of(name)]
        order = (
            desc(signers.c.name == name),
            desc(reduce(add, (cast(is_shared, Integer) for is_shared in shared))),
            func.abs(func.length(signers.c.folded) - len(name)),
        )
        query = select(signers.c.name).where(or_(*shared), IS_SHOWN).order_by(*order).limit(NEAR_CANDIDATES)
        return nearest(name, self._run(query).scalars())[:count]

    def stale(self) -> list[str]:
        return list(self._run(select(signers.c.name).where(signers.c.is_stale)).scalars())

    def outdated(self, model: str, count: int) -> list[str]:
        """Signers whose template was not yet brought up to date with this model."""
        return list(self._run(select(signers.c.name).where(_is_outdated(model)).limit(count)).scalars())

    def count_outdated(self, model: str) -> int:
        return self._run(select(func.count()).where(_is_outdated(model))).scalar_one()

    def note_model(self, name: str, model: str) -> None:
        """The revision stays, since no result depends on this."""
        self._run(update(signers).where(signers.c.name == name).values(model=model))

    def disputed(self) -> list[str]:
        return sorted(self._run(select(signers.c.name).where(signers.c.is_disputed)).scalars())

    def note_erasure(self, signer_id: str, by: str, at: datetime) -> None:
        self._add(erasures, {"signer_id": signer_id, "erased_by": by, "erased_at": at})

    def was_erased_after(self, signer_id: str, moment: datetime) -> bool:
        is_so = (erasures.c.signer_id == signer_id) & (erasures.c.erased_at > moment)
        return self._run(select(erasures.c.signer_id).where(is_so)).first() is not None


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


def _is_outdated(model: str) -> ColumnElement[bool]:
    return or_(signers.c.model < model, signers.c.model > model)  # `!=` could not use the index
