"""A folder of labelled signatures, for evaluation, calibration and training."""

import filecmp
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paraph.errors import CorpusError
from paraph.folders import files_under
from paraph.scans import is_scan

LAYOUT = """\
  CORPUS/[SET/]WRITER/genuine/01.png      the writer's own signatures: scans or pen files
  CORPUS/[SET/]WRITER/forged/01.png       imitations by others
  CORPUS/[SET/]WRITER/references/01.png   optional: what the writer is really enrolled from
A scan and a pen file with the same name before the dot are one signing act."""


@dataclass(frozen=True)
class Samples:
    scans: tuple[Path, ...]
    traces: tuple[Path, ...]

    @property
    def files(self) -> tuple[Path, ...]:
        return self.scans + self.traces


@dataclass(frozen=True)
class Writer:
    set_name: str
    name: str
    genuine: Samples
    forged: Samples
    references: Samples


def read_corpus(root: Path) -> list[Writer]:
    patterns = [f"{depth}/{name}/" for depth in ("*", "*/*") for name in ("genuine", "references")]
    writers = map(_writer_in, sorted({found.parent for pattern in patterns for found in root.glob(pattern)}))
    if signing := [writer for writer in writers if writer.genuine.files or writer.references.files]:
        return signing
    raise CorpusError(f"{root} is not a corpus. The expected layout is:\n{LAYOUT}")


def _writer_in(folder: Path) -> Writer:
    references = _samples(folder / "references")
    genuine, forged = _samples(folder / "genuine", but=references.files), _samples(folder / "forged")
    return Writer(folder.parent.resolve().name, folder.name, genuine, forged, references)


def _samples(folder: Path, but: Sequence[Path] = ()) -> Samples:
    """Leaves out copies of the files in `but`, since testing a reference against itself would flatter the rates."""
    found = files_under(folder) if folder.is_dir() else ()
    files = [file for file in found if not any(filecmp.cmp(file, other, shallow=False) for other in but)]
    scans = tuple(filter(_is_scan, files))
    return Samples(scans, tuple(file for file in files if file not in scans))


def _is_scan(file: Path) -> bool:
    with file.open("rb") as stream:
        return is_scan(stream.read(1024))
