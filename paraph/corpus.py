"""A folder of labelled signatures, for evaluation, calibration and training."""

from dataclasses import dataclass
from pathlib import Path

from paraph.errors import CorpusError
from paraph.scans import is_scan

LAYOUT = """\
  CORPUS/[SET/]WRITER/genuine/01.png   the writer's own signatures: scans or pen files
  CORPUS/[SET/]WRITER/forged/01.png    imitations by others
A scan and a pen file with the same name before the dot are one signing act."""

CLUTTER = {"thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Samples:
    scans: tuple[Path, ...]
    traces: tuple[Path, ...]


@dataclass(frozen=True)
class Writer:
    set_name: str
    name: str
    genuine: Samples
    forged: Samples


def read_corpus(root: Path) -> list[Writer]:
    folders = sorted(found.parent for pattern in ("*/genuine/", "*/*/genuine/") for found in root.glob(pattern))
    writers = [
        Writer(folder.parent.resolve().name, folder.name, _samples(folder / "genuine"), _samples(folder / "forged"))
        for folder in folders
    ]
    writers = [writer for writer in writers if writer.genuine.scans or writer.genuine.traces]
    if not writers:
        raise CorpusError(f"{root} is not a corpus. The expected layout is:\n{LAYOUT}")
    return writers


def _samples(folder: Path) -> Samples:
    files = [file for file in sorted(folder.glob("[!.]*")) if file.is_file() and file.name.lower() not in CLUTTER]
    scans = tuple(filter(_is_scan, files))
    return Samples(scans, tuple(file for file in files if file not in scans))


def _is_scan(file: Path) -> bool:
    with file.open("rb") as stream:
        return is_scan(stream.read(1024))
