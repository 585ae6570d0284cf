"""Batches: how far each has come, and its list."""

import asyncio
import time
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from paraph.common.records.batches import LONGEST_NAME, MOST_FILES, Batch
from paraph.common.records.exports import Format
from paraph.common.records.keys import SignerId
from paraph.common.stores.line import the_line
from paraph.common.workflows import batches
from paraph.common.workflows.export import export_batch
from paraph.errors import NotFoundError
from paraph.workers.gateway.access import Anyone, Reviewer
from paraph.workers.gateway.api.downloads import TABLE, InFormat, download

router = APIRouter(tags=["batches"])

POLL_SECONDS = 0.5
Name = Annotated[SignerId, Path(min_length=1, max_length=LONGEST_NAME, pattern=r"\S")]


class BatchPage(BaseModel):
    batches: list[Batch]


class Declaration(BaseModel, extra="forbid"):
    files: Annotated[int, Field(ge=0, le=MOST_FILES, description="A cash letter is one, whatever it holds.")]
    delivery: Annotated[str, Field(max_length=LONGEST_NAME, description="The files of all deliveries add up.")] = ""


@router.get("/batches")
def list_batches(
    _: Reviewer, start: Annotated[int, Query(ge=0, le=10**9)] = 0, limit: Annotated[int, Query(ge=1, le=100)] = 20
) -> BatchPage:
    """The newest first."""
    return BatchPage(batches=batches.newest(the_line(), start, limit))


@router.get("/batches/{name:path}/items", **TABLE)
def list_items(
    _: Reviewer,
    name: Name,
    file_format: InFormat = Format.CSV,
    exact: Annotated[bool, Query(description="Even if later cash letters came under the same key.")] = False,
) -> StreamingResponse:
    """One row for each item, finished or not, with its outcome."""
    found = batches.full_name(the_line(), name, exact)
    return download(f"paraph-{found}", file_format, partial(export_batch, the_line(), found, file_format))


@router.get("/batches/{name:path}")
async def get_batch(
    _: Reviewer, name: Name, wait: Annotated[float, Query(ge=0, le=60, description="Seconds, until complete.")] = 0
) -> Batch:
    began = time.monotonic()
    while True:
        waited = time.monotonic() - began
        try:
            batch = await run_in_threadpool(batches.summary, the_line(), name)
            if batch.is_complete or waited >= wait:
                return batch
        except NotFoundError:
            if waited >= wait or (waited >= POLL_SECONDS and await run_in_threadpool(batches.is_idle, the_line())):
                raise
        await asyncio.sleep(POLL_SECONDS)


@router.put("/batches/{name:path}", status_code=204)
def declare_size(_: Anyone, name: Name, declaration: Declaration) -> None:
    """Says how many files to expect. It replaces what the same delivery declared before."""
    batches.declare(the_line(), name, declaration.files, declaration.delivery)
