"""Stores each sample's signature as it was cropped on arrival, so that a later model cannot crop it differently."""

import zlib
from collections.abc import Iterable, Sequence

from paraph.common.records.signers import StoredSample
from paraph.common.stores.buckets import TEMPLATES, Buckets
from paraph.common.stores.ids import Ids
from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink
from paraph.packing import pack, packable, unpack
from paraph.results import Box

packable("box")(Box)
packable("ink")(Ink)
packable("specimen")(Specimen)


class InkStore:
    """The cropped signatures of one signer, with one object for each file of samples."""

    def __init__(self, buckets: Buckets, ids: Ids, signer: str) -> None:
        self._buckets, self._prefix = buckets, f"inks/{ids.signer(signer)}/"

    def put(self, file: str, specimens: Sequence[Specimen | None]) -> None:
        self._buckets.put(TEMPLATES, self._prefix + file, zlib.compress(pack(list(specimens)), level=1))

    def of(self, samples: Iterable[StoredSample]) -> dict[str, Specimen]:
        """Maps each sample's id to its signature. Samples that are blank or deleted are left out."""
        signed = [sample for sample in samples if sample.imprint and sample.is_present]
        files = {file: self._get(file) for file in {sample.file for sample in signed}}
        return {sample.id: found for sample in signed if (found := files[sample.file].get(sample.place))}

    def purge(self, file: str = "") -> None:
        """Deletes the signatures from one file or, if none is given, from all of the signer's files."""
        self._buckets.purge(TEMPLATES, self._prefix + file)

    def _get(self, file: str) -> dict[int, Specimen | None]:
        content = self._buckets.get(TEMPLATES, self._prefix + file)
        return dict(enumerate(unpack(zlib.decompress(content)))) if content else {}
