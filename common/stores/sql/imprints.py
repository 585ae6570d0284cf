"""The codes by which copies are detected: those of a signer's samples, and those from their latest documents."""

from collections.abc import Sequence
from typing import NamedTuple

import msgpack
from sqlalchemy import bindparam, delete, func, select

from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import imprints, samples

REMEMBERED = 1000  # how many documents, and how many samples, are remembered for each signer

OF_SIGNER = imprints.c.signer == bindparam("signer")
DOCUMENTS = select(imprints.c.position, imprints.c.result, imprints.c.codes).where(OF_SIGNER).order_by("position")
SAMPLES = (
    select(samples.c.name, samples.c.imprint)
    .where(samples.c.signer == bindparam("signer"), samples.c.imprint.is_not(None))
    .order_by(samples.c.number.desc())
    .limit(REMEMBERED)
)
NEWEST = select(func.max(imprints.c.position)).where(OF_SIGNER)
FORGET = delete(imprints).where(OF_SIGNER, imprints.c.position <= bindparam("up_to"))


class Earlier(NamedTuple):
    """Pairs of a sample's name or a result's id with its code, oldest first."""

    samples: list[tuple[str, bytes]]
    documents: list[tuple[str, bytes]]
    positions: list[int]


class Imprints(Queries):
    def earlier(self, signer: str) -> Earlier:
        rows = self._run(DOCUMENTS, {"signer": signer}).all()
        return Earlier(
            [(name, code) for name, code in reversed(self._run(SAMPLES, {"signer": signer}).all())],
            [(result, code) for _, result, codes in rows for code in msgpack.unpackb(codes)],
            [position for position, _, _ in rows],
        )

    def is_unchanged(self, signer: str, earlier: Earlier) -> bool:
        return self._run(NEWEST, {"signer": signer}).scalar() == max(earlier.positions, default=None)

    def add(self, signer: str, position: int, result_id: str, codes: Sequence[bytes]) -> None:
        self._add(
            imprints, {"signer": signer, "position": position, "result": result_id, "codes": msgpack.packb(codes)}
        )

    def make_room(self, signer: str, earlier: Earlier) -> None:
        if len(earlier.positions) >= REMEMBERED:
            self._run(FORGET, {"signer": signer, "up_to": earlier.positions[-REMEMBERED]})

    def forget(self, signer: str) -> None:
        self._run(delete(imprints).where(imprints.c.signer == signer))
