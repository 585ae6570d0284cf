"""Decides which samples may become references. A sample is given by its index in the `Screening`."""

from collections.abc import Sequence
from dataclasses import dataclass

from paraph.enrollment.reports import Status
from paraph.enrollment.screening import Screening

MOST_REFERENCES = 20


@dataclass(frozen=True)
class Judgement:
    statuses: dict[int, Status]
    is_disputed: bool = False  # no single hand wrote more than half of the samples


def judge_together(screening: Screening, samples: Sequence[int]) -> Judgement:
    """Judges a first enrolment. The hand that wrote most of the samples is taken to be the signer's."""
    distinct = without_copies(screening, samples)
    majority = screening.majority(distinct)
    statuses = {sample: Status.USED if sample in (majority or distinct) else Status.STRANGER for sample in distinct}
    is_disputed = majority is None or screening.majority(signing_acts(screening, majority)) is None
    return Judgement(dict.fromkeys(samples, Status.DUPLICATE) | statuses, is_disputed)


def judge_against(
    screening: Screening, samples: Sequence[int], references: Sequence[int], known: Sequence[int]
) -> Judgement:
    """Judges samples that come after the first enrolment.

    Each must be accepted against the existing references, as a scan would be. So new samples can neither vouch for each
    other nor outvote the references.
    """
    statuses = dict.fromkeys(samples, Status.DUPLICATE)
    for sample in without_copies(screening, samples, known):
        fits = bool(references) and screening.would_be_accepted(sample, references)
        statuses[sample] = Status.USED if fits else Status.HELD
    return Judgement(statuses)


def without_copies(screening: Screening, samples: Sequence[int], known: Sequence[int] = ()) -> list[int]:
    distinct: list[int] = []
    for sample in samples:
        if screening.original_of(sample, [*known, *distinct]) is None:
            distinct.append(sample)
    return distinct


def signing_acts(screening: Screening, samples: Sequence[int]) -> list[int]:
    """One sample for each of the newest signing acts. Where an act has both a scan and a trace, that is the scan."""
    scan_of = screening.scans_of_traces(samples)
    return [sample for sample in samples if sample not in scan_of][-MOST_REFERENCES:]
