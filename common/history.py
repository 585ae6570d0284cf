"""The imprints of each signer's earlier signatures, by which copies are known."""

from common.buckets import TEMPLATES, Buckets
from paraph.copies import Imprint
from paraph.folder_store import file_name_of
from paraph.packing import pack, unpack

REMEMBERED = 1000


class History:
    def __init__(self, buckets: Buckets) -> None:
        self._buckets = buckets

    def original_of(self, signer: str, scan_id: str, imprint: Imprint) -> str | None:
        """The earlier scan that this is a copy of. Else it is remembered: of two racing copies, one comes first."""
        while True:
            content, etag = self._buckets.get_with_etag(TEMPLATES, _key(signer))
            earlier: dict[str, bytes] = unpack(content) if content else {}
            if scan_id in earlier:
                return None
            if (place := imprint.original_among(list(earlier.values()))) is not None:
                return list(earlier)[place]
            later = dict([*earlier.items(), (scan_id, imprint.code)][-REMEMBERED:])
            if self._buckets.put_if_unchanged(TEMPLATES, _key(signer), pack(later), etag):
                return None

    def forget(self, signer: str) -> None:
        self._buckets.delete(TEMPLATES, _key(signer))


def _key(signer: str) -> str:
    return f"{file_name_of(signer)}.history"
