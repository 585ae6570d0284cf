"""Many scans or signers in one call: a ZIP file of a manifest and the files that it names."""

import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from paraph import limits
from paraph.batch.attention import Standing
from paraph.batch.manifest import NOTHING_CLAIMED, Manifest
from paraph.claims import Claim
from paraph.common.stores.line import the_line
from paraph.common.workflows.enrolling.manifests import Enrolment
from paraph.common.workflows.manifests import Receipt, delivery_of, send_scans
from paraph.errors import UnreadableError
from paraph.folders import files_under
from paraph.tasks.dispatch import dispatch
from paraph.workers.gateway.access import Anyone, Clerk
from paraph.workers.gateway.api.parameters import FILE_BODY
from paraph.workers.gateway.api.uploads import uploaded_file

router = APIRouter(prefix="/manifests", tags=["manifests"])

Name = Annotated[str | None, Query(min_length=1, max_length=200)]
ManifestName = Annotated[str | None, Query(max_length=200, description="Its path, if the ZIP file has several.")]


class Enrolled(BaseModel):
    enrolled: int
    learning: int  # send the same file again to hear of them
    attention: list[Standing]


@router.post("/scans", status_code=202, openapi_extra=FILE_BODY)
async def submit_scans(
    _: Anyone,
    request: Request,
    batch: Name = None,
    manifest: ManifestName = None,
    policy: Name = None,
    profile: Name = None,
    urgent: bool = False,
) -> Receipt:
    """Sends a manifest's scans as one batch. The same file again adds only what is not there yet."""
    async with uploaded_file(request) as archive:
        defaults = Claim("", policy=policy, profile=profile)
        return await run_in_threadpool(_deliver, archive, manifest, defaults, batch, urgent)


@router.post("/enrollments", status_code=202, openapi_extra=FILE_BODY)
async def enroll_signers(
    _: Clerk,
    request: Request,
    manifest: ManifestName = None,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds, for the signers to be learned.")] = 30,
) -> Enrolled:
    """Enrols a manifest's signers, and reports on all who need attention."""
    async with uploaded_file(request) as archive:
        return await run_in_threadpool(_enrol, archive, manifest, wait)


def _deliver(archive: BinaryIO, name: str | None, defaults: Claim, batch: str | None, is_urgent: bool) -> Receipt:
    with _unpacked(archive, name, defaults) as manifest:
        delivery = delivery_of(the_line(), manifest, batch)
        return Receipt.of(delivery, send_scans(the_line(), delivery, is_urgent))


def _enrol(archive: BinaryIO, name: str | None, seconds: float) -> Enrolled:
    with _unpacked(archive, name, NOTHING_CLAIMED) as manifest:
        enrolment = Enrolment(the_line(), manifest)
        deque(enrolment.send(), maxlen=0)
        dispatch(the_line().learning_jobs)
        standings = list(enrolment.standings(seconds))
    return Enrolled(
        enrolled=sum(bool(one.references) for one in standings),
        learning=sum(one.is_learning for one in standings),
        attention=[one for one in standings if one.needs_attention],
    )


@contextmanager
def _unpacked(archive: BinaryIO, name: str | None, defaults: Claim) -> Iterator[Manifest]:
    with TemporaryDirectory() as temporary:
        root = Path(temporary)
        try:
            with zipfile.ZipFile(archive) as files:
                limits.ARCHIVED_FILES.check(len(files.infolist()))
                limits.UNPACKED_BYTES.check(sum(file.file_size for file in files.infolist()))
                files.extractall(root)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else error
            raise UnreadableError(f"The body must be a ZIP file of a manifest and its files: {cause}.") from None
        yield Manifest.read(_manifest_in(root, name), defaults, root)


def _manifest_in(root: Path, name: str | None) -> Path:
    """The one that is named, or else the CSV file that lies highest. Pen files can be CSV too."""
    files = {file.relative_to(root).as_posix(): file for file in files_under(root)}
    tables = [path for path in files if path == name or (not name and path.lower().endswith(".csv"))]
    top = min((path.count("/") for path in tables), default=0)
    highest = [path for path in tables if path.count("/") == top]
    if len(highest) != 1:
        raise UnreadableError(f"The ZIP file has {len(highest)} manifests. Give the path of one in `manifest`.")
    return files[highest[0]]
