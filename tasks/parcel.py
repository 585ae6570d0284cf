"""The one argument of every task."""

from dataclasses import dataclass, field

from common.backlog import Lease
from common.ids import document_of
from paraph.packing import packable

packable("lease")(Lease)


@packable("parcel")
@dataclass(frozen=True, repr=False)
class Parcel:
    lease: Lease
    job: str  # the backlog's payload, as JSON
    scan_id: str = ""
    template_ids: dict[str, str] = field(default_factory=dict)  # by signer
    works: bytes = b""  # the last step's output, packed

    def __repr__(self) -> str:
        """Flower and Celery's logs show arguments and results by this."""
        return f"<{document_of(self.lease.job)}>"
