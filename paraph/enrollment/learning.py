"""From a signer's samples to a template, with a report on each sample."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from paraph import limits
from paraph.copies import Imprint
from paraph.enrollment.advice import warnings_about
from paraph.enrollment.screening import Screening
from paraph.enrollment.specimen_files import read_specimens
from paraph.enrollment.specimens import Specimen, are_from_tablet, one_act
from paraph.errors import EnrollmentError, UnreadableError
from paraph.methods import DEFAULT_METHOD, method_named
from paraph.sources import Source, name_of
from paraph.template import SampleReport, Status, Template

MOST_REFERENCES = 20
SLOPPY_FIT = -0.5
NOTES = {
    Status.BLANK: "Left out: it holds no signature.",
    Status.DUPLICATE: "Left out: it is a copy of another sample.",
    Status.STRANGER: "Left out: it is plainly not by the same hand as the others.",
    Status.HELD: "Held for a person: it does not fit the signer's established samples.",
    Status.SUPERSEDED: f"Only the newest {MOST_REFERENCES} count.",
}
SLOPPY_NOTE = "Kept, but unlike the others. Consider signing it again."


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    specimen: Specimen | None
    problem: str | None = None  # why it could not be read


def enroll(sources: Iterable[Source] | Source, method: str = DEFAULT_METHOD) -> Template:
    """Learns a signer from pen files, scans or both, oldest first. `template.samples` reports on each sample.

    Raises UnreadableError for a damaged file, and EnrollmentError where no sample holds a signature.
    """
    is_single = isinstance(sources, str | os.PathLike | bytes | bytearray | memoryview | Image.Image | np.ndarray)
    listed: list[Source] = [sources] if is_single or hasattr(sources, "read") else list(sources)  # type: ignore[list-item, arg-type]
    samples = []
    for number, source in enumerate(listed, 1):
        path = name_of(source)
        try:
            samples += read_samples(source, os.path.basename(path) if path else f"source {number}")
        except UnreadableError as error:
            raise type(error)(f"{path or f'Source {number}'}: {error}") from error
        limits.SAMPLES.check(len(samples))
    return build_template(samples, method)


def read_samples(source: Source, name: str) -> list[Sample]:
    specimens = read_specimens(source) or [None]
    if len(specimens) == 1:
        return [Sample(name, specimens[0])]
    return [Sample(f"{name} #{number}", specimen) for number, specimen in enumerate(specimens, 1)]


def build_template(samples: Sequence[Sample], method: str, established: Collection[str] = ()) -> Template:
    """`established` names the samples that an earlier template or a person trusted. Others cannot outvote them."""
    matcher = method_named(method).matcher
    signed = [sample for sample in samples if sample.specimen]
    if not signed:
        problems = sorted({sample.problem for sample in samples if sample.problem})
        raise EnrollmentError(
            " ".join(["No sample holds a signature. Give pen files or scans; five are best.", *problems])
        )
    specimens = [sample.specimen for sample in signed if sample.specimen]
    screening = Screening(specimens)
    statuses = _sort_out(screening, [sample.name in established for sample in signed])

    kept = [place for place, status in enumerate(statuses) if status is Status.USED]
    scan_of = screening.scans_of_traces(kept)
    trace_of = {scan: trace for trace, scan in scan_of.items()}
    acts = [place for place in kept if place not in scan_of][-MOST_REFERENCES:]
    for place in kept:
        statuses[place] = Status.USED if scan_of.get(place, place) in acts else Status.SUPERSEDED
    references = [
        one_act(specimens[trace_of[act]], specimens[act]) if act in trace_of else specimens[act] for act in acts
    ]

    reports = {}
    for place, (sample, status) in enumerate(zip(signed, statuses, strict=True)):
        others = [act for act in acts if act != scan_of.get(place, place)]
        reports[sample] = _report(sample, status, round(screening.fit(place, others), 2) if others else None)
    fits = [report.fit for report in reports.values() if report.status == Status.USED and report.fit is not None]
    is_disputed = screening.majority(acts) is None
    return Template(
        method,
        matcher.learn(references),
        len(references),
        are_from_tablet(references),
        is_disputed,
        [reports.get(sample) or _report_on_empty(sample) for sample in samples],
        warnings_about(references, fits, is_disputed),
        imprints=[Imprint.of(specimens[place].ink).code for place in kept if specimens[place].is_scanned],
    )


def _sort_out(screening: Screening, is_established: list[bool]) -> list[Status]:
    statuses: dict[int, Status] = {}
    distinct: list[int] = []
    # Established samples go first, so that a copy never displaces its original.
    for place in sorted(range(len(is_established)), key=lambda place: not is_established[place]):
        if screening.original_of(place, distinct) is None:
            distinct.append(place)
    if trusted := [place for place in distinct if is_established[place]]:
        for place in distinct:
            fits = is_established[place] or screening.would_be_accepted(place, trusted[-MOST_REFERENCES:])
            statuses[place] = Status.USED if fits else Status.HELD
    else:
        majority = screening.majority(distinct) or distinct
        statuses = {place: Status.USED if place in majority else Status.STRANGER for place in distinct}
    return [statuses.get(place, Status.DUPLICATE) for place in range(len(is_established))]


def _report(sample: Sample, status: Status, fit: float | None) -> SampleReport:
    is_sloppy = fit is not None and fit < SLOPPY_FIT
    return SampleReport(sample.name, status, fit, NOTES.get(status, SLOPPY_NOTE if is_sloppy else ""))


def _report_on_empty(sample: Sample) -> SampleReport:
    if sample.problem:
        return SampleReport(sample.name, Status.UNREADABLE, note=sample.problem)
    return SampleReport(sample.name, Status.BLANK, note=NOTES[Status.BLANK])
