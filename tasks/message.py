"""The one argument of every task."""

from dataclasses import dataclass

from paraph.common.stores.ids import document_of
from paraph.common.stores.redis.backlog import Lease
from paraph.common.workflows.intake import Comparison
from paraph.packing import packable

packable("lease")(Lease)
packable("comparison")(Comparison)


@packable("message")
@dataclass(frozen=True, repr=False)
class StepMessage:
    lease: Lease
    job: str  # the backlog's payload
    comparison: Comparison | None = None
    progress: bytes | str = b""  # a packed `Progress`, or the key of the parcel that holds a large one
    begun_at: float = 0  # when the first step renewed the lease

    def __repr__(self) -> str:
        """Flower and Celery's logs show tasks' arguments and results through this, so it reveals only the opaque id."""
        return f"<{document_of(self.lease.job)}>"
