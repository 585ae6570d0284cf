"""Where a command writes a table, and in which format."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated

from typer import BadParameter, Option

from paraph.common.records.exports import Format
from paraph.workers.cli.options import place_to_write

TableFormat = Annotated[Format | None, Option("--format", help="[default: as the file's name ends, or else csv]")]
OutputFile = Annotated[
    Path | None,
    Option("--out", "--output", "-o", dir_okay=False, callback=place_to_write, help="In place of standard output."),
]


@contextmanager
def table_file(path: Path | None, file_format: Format | None, has_mark: bool) -> Iterator[tuple[IO[bytes], Format]]:
    """Nothing is written unless all goes well, so half a list is never taken for the whole.

    `has_mark` gives CSV the byte order mark that Excel needs, and that programs may take for part of a name.
    """
    by_name = {f".{one}": one for one in Format}.get(path.suffix.lower()) if path else None
    file_format = file_format or by_name or Format.CSV
    if file_format is Format.XLSX and not path and sys.stdout.isatty():
        raise BadParameter("A workbook needs a file: --out FILE.xlsx.", param_hint="--format")
    with TemporaryFile() as whole:
        whole.write(file_format.mark if has_mark else b"")
        yield whole, file_format
        whole.seek(0)
        with path.open("wb") if path else nullcontext(sys.stdout.buffer) as file:
            shutil.copyfileobj(whole, file)
            file.flush()
