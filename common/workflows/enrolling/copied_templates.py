"""Handles templates that someone copied into the bucket. Such a template establishes its signer, as specimens would."""

from dataclasses import replace

from paraph.common.records.signers import Origin, Signer, StoredSample, basis_of
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.workflows.enrolling.arrivals import put_samples, stored_sample
from paraph.enrollment.reports import SampleReport, Status
from paraph.enrollment.specimens import Specimen
from paraph.errors import TemplateError
from paraph.template import Template

REPLACED = "Retired: a template that was copied into the bucket has taken its place."


def reconcile_template(line: Line, signer: Signer) -> Signer:
    """Updates the signer's record to match the template in the bucket.

    Clearing `basis` has the template learned anew.
    """
    with line.database.read() as db:
        samples = db.samples.of(signer.name)
    try:
        stored = line.templates.current(signer.name)
    except TemplateError as error:
        is_ours = not signer.is_copied and any(sample.counts for sample in samples)
        with line.database.write() as db:
            kept = {"is_copied": not is_ours, "basis": "" if is_ours else basis_of(samples), "problem": str(error)}
            return db.signers.change(signer, is_established=True, template=None, **kept)
    if (stored.id if stored else None) == signer.template and (stored or not signer.is_copied):
        return signer
    if stored and stored.specimen_digest != line.ids.signer(signer.name):
        return _adopt(line, signer, samples, stored)

    # If a copied template was deleted, the samples that came from it go too.
    gone = [one for one in samples if one.origin == Origin.TEMPLATE and signer.is_copied and stored is None]
    with line.database.write() as db:
        signer = db.signers.change(signer, template=stored.id if stored else None, is_copied=False, basis="")
        put_samples(db, [replace(sample, is_present=False) for sample in gone])
    for file in {sample.file for sample in gone}:
        InkStore(line.buckets, line.ids, signer.name).purge(file)
    return signer


def _adopt(line: Line, signer: Signer, samples: list[StoredSample], template: Template) -> Signer:
    """Takes a copied template into use. It serves unchanged until the references change.

    If it holds pictures of its references, they become samples, and so remain references after that.
    """
    specimens = [Specimen(ink, is_scanned=not template.from_tablet) for ink in template.inks()]
    InkStore(line.buckets, line.ids, signer.name).put(template.id, specimens)
    adopted = []
    for place, specimen in enumerate(specimens):
        report = SampleReport(f"template {template.id[:12]} #{place + 1}", Status.USED)
        sample = stored_sample(line.ids, signer.name, len(samples) + place + 1, template.id, place, specimen, report)
        adopted.append(replace(sample, origin=Origin.TEMPLATE))
    with line.database.write() as db:
        put_samples(
            db, [*(replace(one, status=Status.RETIRED, note=REPLACED) for one in samples if one.is_admitted), *adopted]
        )
        return db.signers.change(
            signer,
            is_established=True,
            is_disputed=signer.is_disputed or template.is_disputed,
            is_copied=True,
            template=template.id,
            basis=basis_of(adopted),
            warnings=list(template.warnings),
            problem=None,
            model="",
        )
