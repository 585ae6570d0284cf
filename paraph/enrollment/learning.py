"""From a signer's samples to a template, with a report on each sample."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from paraph import limits
from paraph.copies import Imprint
from paraph.enrollment.advice import warnings_about
from paraph.enrollment.judging import MOST_REFERENCES, Judgement, judge_together, signing_acts, without_copies
from paraph.enrollment.reports import SampleReport, Status
from paraph.enrollment.screening import Screening
from paraph.enrollment.specimen_files import read_specimens
from paraph.enrollment.specimens import Specimen, are_from_tablet, one_act
from paraph.errors import EnrollmentError, UnreadableError
from paraph.ink.quality import flaw_of_most
from paraph.methods import DEFAULT_METHOD, method_named
from paraph.sources import Source, name_of
from paraph.template import Template

SLOPPY_FIT = -0.5
NOTES = {
    Status.BLANK: "Left out: it holds no signature.",
    Status.DUPLICATE: "Left out: it is a copy of another sample.",
    Status.STRANGER: "Left out: it is plainly not by the same hand as the others.",
    Status.HELD: "Held for a person: it does not fit the signer's established samples.",
    Status.SUPERSEDED: f"Only the newest {MOST_REFERENCES} count.",
}
NO_SIGNATURE = "No sample holds a signature. Give pen files or scans; five are best."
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


def build_template(samples: Sequence[Sample], method: str) -> Template:
    """Makes the template of a first enrolment. It judges the samples together, and learns from those that pass."""
    specimens = _specimens_of(samples)
    screening = Screening(specimens)
    return _learn(samples, method, screening, judge_together(screening, range(len(specimens))))


def derive_template(references: Sequence[Sample], method: str, is_disputed: bool = False) -> Template:
    """Makes a template from samples that were admitted earlier, without judging again who wrote them."""
    specimens = _specimens_of(references)
    screening, places = Screening(specimens), range(len(specimens))
    statuses = dict.fromkeys(places, Status.DUPLICATE) | dict.fromkeys(without_copies(screening, places), Status.USED)
    return _learn(references, method, screening, Judgement(statuses, is_disputed))


def _specimens_of(samples: Sequence[Sample]) -> list[Specimen]:
    if specimens := [sample.specimen for sample in samples if sample.specimen]:
        return specimens
    raise EnrollmentError(" ".join([NO_SIGNATURE, *sorted({sample.problem for sample in samples if sample.problem})]))


def _learn(samples: Sequence[Sample], method: str, screening: Screening, judgement: Judgement) -> Template:
    signed, specimens = [sample for sample in samples if sample.specimen], _specimens_of(samples)
    admitted = [place for place, status in judgement.statuses.items() if status is Status.USED]
    acts, scan_of = signing_acts(screening, admitted), screening.scans_of_traces(admitted)
    trace_of = {scan: trace for trace, scan in scan_of.items()}
    references = [
        one_act(specimens[trace_of[act]], specimens[act]) if act in trace_of else specimens[act] for act in acts
    ]

    reports = {}
    for place, sample in enumerate(signed):
        own_act = scan_of.get(place, place)
        status = Status.SUPERSEDED if place in admitted and own_act not in acts else judgement.statuses[place]
        others = [act for act in acts if act != own_act]
        reports[sample] = _report(sample, status, round(screening.fit(place, others), 2) if others else None)
    fits = [report.fit for report in reports.values() if report.status == Status.USED and report.fit is not None]
    flaw = flaw_of_most([reference.ink for reference in references])
    return Template(
        method,
        method_named(method).matcher.learn(references),
        len(references),
        are_from_tablet(references),
        judgement.is_disputed,
        [reports.get(sample) or report_on_empty(sample) for sample in samples],
        warnings_about(references, fits, judgement.is_disputed, flaw),
        imprints=[Imprint.of(specimens[place].ink).code for place in admitted],
        imprint_names=[signed[place].name for place in admitted],
        flaw=flaw,
    )


def _report(sample: Sample, status: Status, fit: float | None) -> SampleReport:
    is_sloppy = fit is not None and fit < SLOPPY_FIT
    return SampleReport(sample.name, status, fit, NOTES.get(status, SLOPPY_NOTE if is_sloppy else ""))


def report_on_empty(sample: Sample) -> SampleReport:
    if sample.problem:
        return SampleReport(sample.name, Status.UNREADABLE, note=sample.problem)
    return SampleReport(sample.name, Status.BLANK, note=NOTES[Status.BLANK])
