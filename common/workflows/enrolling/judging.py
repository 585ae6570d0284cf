"""Gives each new sample its status. That happens once, and afterwards only a person changes it."""

from collections.abc import Sequence

from paraph.common.records.signers import Signer, StoredSample
from paraph.common.stores.inks import InkStore
from paraph.copies import Imprint
from paraph.enrollment.judging import Judgement, judge_against, judge_together, signing_acts
from paraph.enrollment.learning import NOTES, Sample, report_on_empty
from paraph.enrollment.reports import SampleReport, Status
from paraph.enrollment.screening import Screening

# Screening compares every pair of samples, so it is given only the newest of the known ones.
MOST_ADMITTED, MOST_OTHERS = 50, 30
COPY_OF_RETIRED = "Left out: it is a copy of a retired sample."
NOBODY_TO_VOUCH = "Held for a person: the signer has no undisputed reference to compare it with."


def judge(
    signer: Signer, known: Sequence[StoredSample], inks: InkStore, arrivals: Sequence[Sample]
) -> tuple[list[SampleReport], bool]:
    """A report on each arrival, and whether the signer is disputed now."""
    reports = {sample: report_on_empty(sample) for sample in arrivals if not sample.specimen}
    if signer.is_established:
        reports |= _copies_of_retired(known, arrivals)
    new = [sample for sample in arrivals if sample not in reports]
    if not new:
        return [reports[sample] for sample in arrivals], signer.is_disputed

    admitted, others = ([one for one in known if one.counts is counts and one.is_present] for counts in (True, False))
    references = list(inks.of(admitted[-MOST_ADMITTED:]).values())
    earlier = [*references, *inks.of(others[-MOST_OTHERS:]).values()] if signer.is_established else []
    screening = Screening([*earlier, *(sample.specimen for sample in new if sample.specimen)])
    places = range(len(earlier), len(earlier) + len(new))
    if signer.is_established:
        acts = [] if signer.is_disputed else signing_acts(screening, range(len(references)))
        judged = Judgement(judge_against(screening, places, acts, range(len(earlier))).statuses, signer.is_disputed)
    else:
        judged = judge_together(screening, places)
        acts = signing_acts(screening, [place for place in places if judged.statuses[place] is Status.USED])

    for place, sample in zip(places, new, strict=True):
        status, rest = judged.statuses[place], [act for act in acts if act != place]
        note = NOBODY_TO_VOUCH if status is Status.HELD and not acts else NOTES.get(status, "")
        reports[sample] = SampleReport(
            sample.name, status, round(screening.fit(place, rest), 2) if rest else None, note
        )
    return [reports[sample] for sample in arrivals], judged.is_disputed


def _copies_of_retired(known: Sequence[StoredSample], arrivals: Sequence[Sample]) -> dict[Sample, SampleReport]:
    """Finds new samples that copy a retired one.

    Imprints are kept after a file is deleted, and also match a photocopy.
    """
    retired = [one.imprint for one in known if one.imprint and one.status == Status.RETIRED]
    return {
        sample: SampleReport(sample.name, Status.DUPLICATE, note=COPY_OF_RETIRED)
        for sample in arrivals
        if retired and sample.specimen and Imprint.of(sample.specimen.ink).original_among(retired) is not None
    }
