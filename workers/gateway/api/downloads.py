"""A table as an answer. It is made whole first, so that a failure is an error and never a file that is cut short."""

from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO, Annotated, Any
from urllib.parse import quote

from fastapi import Query
from fastapi.responses import StreamingResponse

from paraph.common.records.exports import Format

MEDIA_TYPES = {
    Format.CSV: "text/csv",
    Format.JSON_LINES: "application/x-ndjson",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
TABLE: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}},
}
CHUNK_BYTES = 2**18
InFormat = Annotated[Format, Query(alias="format")]


def download(name: str, file_format: Format, write: Callable[[IO[bytes]], object]) -> StreamingResponse:
    file = TemporaryFile()  # noqa: SIM115  It is closed when it has been sent, or with its last reference
    file.write(file_format.mark)
    write(file)
    return attachment(file, f"{name}.{file_format}", MEDIA_TYPES[file_format])


def attachment(file: IO[bytes], name: str, media_type: str) -> StreamingResponse:
    headers = {
        "Content-Disposition": f'attachment; filename="{quote(name, safe="")}"',
        "Content-Length": str(file.seek(0, 2)),
    }
    return StreamingResponse(_chunks_of(file), 200, headers, media_type)


def _chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
