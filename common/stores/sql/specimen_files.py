"""A cache of what was last seen in the bucket `enrollments`, which saves reading unchanged files again."""

from collections.abc import Mapping

from sqlalchemy import delete, select

from paraph.common.records.keys import spellings_of
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import specimen_folders as folders
from paraph.common.stores.sql.schema import specimen_versions as versions


class SpecimenFiles(Queries):
    def folders_of(self, signer: str) -> set[str]:
        return spellings_of(signer) | self.digests(signer).keys()

    def digests(self, signer: str | None = None) -> dict[str, str]:
        """Each folder's digest, for one signer or for all."""
        query = select(folders.c.folder, folders.c.digest)
        return dict(self._run(query if signer is None else query.where(folders.c.signer == signer)).all())

    def note_folder(self, signer: str, folder: str) -> None:
        self._add(folders, {"folder": folder, "signer": signer, "digest": ""})

    def put_digests(self, signer: str, digests: Mapping[str, str]) -> None:
        self._run(delete(folders).where(folders.c.signer == signer))
        self._put(folders, *({"folder": name, "signer": signer, "digest": digest} for name, digest in digests.items()))

    def contents(self, signer: str) -> dict[str, str]:
        """The SHA-256 of each version that has been read, by the version's identity."""
        return dict(self._run(select(versions.c.identity, versions.c.file).where(versions.c.signer == signer)).all())

    def put_contents(self, signer: str, contents: Mapping[str, str]) -> None:
        self._run(delete(versions).where(versions.c.signer == signer))
        self._put(versions, *({"signer": signer, "identity": one, "file": file} for one, file in contents.items()))

    def identities(self) -> set[str]:
        return set(self._run(select(versions.c.identity)).scalars())
