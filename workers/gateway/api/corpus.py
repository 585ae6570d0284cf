"""The signatures that people have decided, as a ZIP file."""

from tempfile import TemporaryFile
from typing import Annotated
from zipfile import ZipFile

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from paraph.common.records.listings import Selection
from paraph.common.stores.line import the_line
from paraph.common.workflows.batches import full_name
from paraph.common.workflows.corpus_export import corpus_files
from paraph.workers.gateway.access import Administrator
from paraph.workers.gateway.api.downloads import attachment
from paraph.workers.gateway.api.results import Day

router = APIRouter(tags=["results"])

ZIP = "application/zip"


@router.get("/export/corpus", response_class=StreamingResponse, responses={200: {"content": {ZIP: {}}}})
def export_corpus(
    _: Administrator,
    batch: str | None = None,
    since: Day = None,
    until: Day = None,
    reason: Annotated[list[str], Query(description="The codes whose rejections are forgeries. By default all.")] = [],  # noqa: B006
) -> StreamingResponse:
    """A corpus for `paraph evaluate`, `calibrate` and `train`."""
    line = the_line()
    selection = Selection(batch=full_name(line, batch, is_exact=True) if batch else None, since=since, until=until)
    file = TemporaryFile()  # noqa: SIM115  It is closed when it has been sent, or with its last reference
    with ZipFile(file, "w") as archive:
        for name, content in corpus_files(line, selection, reason):
            archive.writestr(name, content)
    return attachment(file, "paraph-corpus.zip", ZIP)
