"""Receives uploaded files. A large one goes to a temporary file, so that uploads cannot fill the gateway's memory."""

import asyncio
import errno
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from paraph.errors import UnreadableError
from paraph.scans import is_scan

IN_MEMORY_BYTES = 2**21
HEAD_BYTES = 2**12  # enough to recognise any format

_decoding = asyncio.Lock()


@asynccontextmanager
async def uploaded_file(request: Request) -> AsyncIterator[BinaryIO]:
    """For an endpoint to call after authentication, so that a stranger cannot fill the disk."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise UnreadableError("Send the file itself as the body, and not a form: curl --data-binary @FILE.")
    with SpooledTemporaryFile(IN_MEMORY_BYTES) as file:
        try:
            async for chunk in request.stream():
                file.write(chunk)
            file.seek(0)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            raise HTTPException(HTTPStatus.INSUFFICIENT_STORAGE, "The gateway's temporary folder is full.") from None
        yield cast(BinaryIO, file)


def head_of(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(HEAD_BYTES)


async def with_whole_upload[Outcome](request: Request, job: Callable[[bytes], Outcome]) -> Outcome:
    """Runs a job that needs all of the file in memory. Pictures and large files take turns, to bound that memory."""
    async with uploaded_file(request) as file:
        is_costly = file.seek(0, os.SEEK_END) > IN_MEMORY_BYTES or is_scan(head_of(file))
        file.seek(0)
        async with _decoding if is_costly else nullcontext():
            return await run_in_threadpool(lambda: job(file.read()))
