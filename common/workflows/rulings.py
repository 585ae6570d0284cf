"""What a person's decision does to a signer's samples. Each runs in the transaction that records the review."""

from dataclasses import replace

from paraph.common.records.signers import Origin, StoredSample
from paraph.common.stores.sql.database import Transaction
from paraph.common.workflows.enrolling.arrivals import put_samples
from paraph.enrollment.reports import Status
from paraph.errors import ConflictError

RETIRED = "Retired by a person."
TAKEN_BACK = "Retired: the decision that kept it was corrected."
UNVOUCHED = "Held for a person: it was admitted beside a reference that has been taken back."


def admit(db: Transaction, sample: StoredSample) -> None:
    if sample.imprint is None:
        raise ConflictError(f"The sample {sample.name!r} holds no signature, so it cannot be a reference.")
    if not sample.is_present:
        raise ConflictError(f"The file of the sample {sample.name!r} has been deleted.")
    if sample.vouched_after is None:
        sample = replace(sample, vouched_after=len(db.samples.of(sample.signer)))
    put_samples(db, [sample if sample.is_admitted else replace(sample, status=Status.USED, note="")])
    db.signers.mark_stale(sample.signer, is_established=True)


def retire(db: Transaction, sample: StoredSample, note: str = RETIRED) -> None:
    """Retires a sample. If a person had admitted it, the samples that were admitted since go to a person again."""
    put_samples(db, [replace(sample, status=Status.RETIRED, note=note, vouched_after=None)])
    if sample.vouched_after is not None:
        later = [one for one in db.samples.of(sample.signer) if one.number > sample.vouched_after and one.is_admitted]
        unruled = [one for one in later if one.vouched_after is None and one.origin == Origin.BUCKET]
        put_samples(db, [replace(one, judged=Status.HELD, status=Status.HELD, note=UNVOUCHED) for one in unruled])
    db.signers.mark_stale(sample.signer)


def take_back(db: Transaction, case_id: str) -> list[StoredSample]:
    """Retires the references that earlier decisions on this document kept, and returns them."""
    kept = db.samples.kept_from(case_id)
    for sample in kept:
        is_present = sample.is_present and sample.origin == Origin.BUCKET
        retire(db, replace(sample, is_present=is_present, kept_from=None), TAKEN_BACK)
    return kept


def check_extensible(db: Transaction, name: str) -> None:
    """Raises ConflictError if a new reference would replace the signer's template, and not add to it."""
    signer = db.signers.get(name)
    if signer.is_copied and not any(sample.counts for sample in db.samples.of(name)):
        raise ConflictError("The signer's template was copied in, and cannot take more references. Start afresh.")
    if not signer.is_established:
        raise ConflictError("The signer has not enrolled on this line, so a new reference would be their only one.")
