"""The writers that the networks learn from, with each signing act as ink."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from paraph.arrays import Pixels
from paraph.corpus import Writer
from paraph.enrollment.specimen_files import from_trace, read_specimens
from paraph.errors import CorpusError
from paraph.pen import read_traces

DEVICES = "devices"


@dataclass(frozen=True)
class Act:
    """One signing act as masks of packed bits, from paper or a tablet or both."""

    scan: Pixels | None = None
    drawn: Pixels | None = None
    drawn_without_pressure: Pixels | None = None

    def mask(self) -> Pixels:
        """From paper if there is one."""
        packed = self.drawn if self.scan is None else self.scan
        assert packed is not None
        return unpacked(packed)


@dataclass(frozen=True)
class Hand:
    set_name: str
    genuine: list[Act]
    forged: list[Act]
    text: str | None = None  # where several writers wrote the same name, each stands in for the others' forger


def unpacked(bits: Pixels) -> Pixels:
    return np.unpackbits(bits, axis=1) * np.uint8(255)


def read_hand(writer: Writer) -> Hand:
    references, genuine, forged = (
        _acts(samples.scans, samples.traces) for samples in (writer.references, writer.genuine, writer.forged)
    )
    return Hand(writer.set_name, references + genuine, forged)


def device_folders(root: Path) -> list[Path]:
    """Each WRITER/NAME/ holds pictures of one name, written on several devices."""
    if folders := sorted(root.glob("*/*/")):
        return folders
    raise CorpusError(f"{root} has no folders WRITER/NAME/, each with pictures of one name from several devices.")


def read_device_hand(folder: Path) -> Hand:
    return Hand(DEVICES, _acts(sorted(folder.glob("[!.]*")), ()), [], folder.name)


def _acts(scans: Iterable[Path], traces: Iterable[Path]) -> list[Act]:
    acts: dict[tuple[str, int], Act] = {}
    for file in scans:
        for place, specimen in enumerate(read_specimens(file)):
            if specimen:
                acts[file.stem, place] = Act(np.packbits(specimen.ink.mask, axis=1))
    for file in traces:
        for place, trace in enumerate(read_traces(file.read_bytes())):
            even = trace.of((stroke[:, :2] for stroke in trace.strokes), trace.mm_per_unit)
            specimens = [specimen for specimen in map(from_trace, (trace, even)) if specimen]
            if len(specimens) == 2:
                drawn, flat = (np.packbits(specimen.ink.mask, axis=1) for specimen in specimens)
                act = acts.get((file.stem, place), Act())
                acts[file.stem, place] = replace(act, drawn=drawn, drawn_without_pressure=flat)
    return [acts[name] for name in sorted(acts)]
