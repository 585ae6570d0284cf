"""The files of a corpus that cannot be read. Trials alone would miss those that no draw picks."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

from paraph.corpus import Writer
from paraph.errors import UnreadableError
from paraph.parallel import map_on_all_cores
from paraph.pen import read_traces
from paraph.scans import is_scan, read_pages
from paraph.sources import load


def unreadable_among(writers: Sequence[Writer]) -> dict[Path, str]:
    """Each with its cause."""
    files = [file for one in writers for file in one.references.files + one.genuine.files + one.forged.files]
    return {file: cause for file, cause in zip(files, map_on_all_cores(_fault_of, files), strict=True) if cause}


def _fault_of(file: Path) -> str | None:
    try:
        content = load(file)
        assert isinstance(content, bytes)
        deque(read_pages(content) if is_scan(content) else read_traces(content), maxlen=0)
    except UnreadableError as error:
        return str(error)
    return None
