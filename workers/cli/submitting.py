"""The command `paraph submit`."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option, Typer

from paraph.workers.cli import options
from paraph.workers.cli.client import connected_line
from paraph.workers.cli.output import printable, with_progress

if TYPE_CHECKING:
    from paraph.batch.manifest import Entry, Manifest
    from paraph.claims import Claim

commands = Typer()


@commands.command()
def submit(
    signer: options.SignerUnlessManifest = None,
    files: Annotated[list[str] | None, Argument(help="Files or folders. Cash letters need no signer.")] = None,
    manifest: options.ManifestFile = None,
    enroll: Annotated[bool, Option("--enroll", help="These are specimens to enrol from, not scans to check.")] = False,
    batch: Annotated[str | None, Option(help="The batch that the scans join. [default: the manifest's name]")] = None,
    urgent: Annotated[bool, Option("--urgent", help="Overtake the backlog.")] = False,
    signers: options.Joint = None,
    need: options.Need = None,
    household: options.Household = None,
    policy: Annotated[str | None, Option(help="The name of a policy.")] = None,
    profile: options.Profile = None,
    wait: Annotated[bool, Option(help="With --manifest --enroll: wait until the signers are learned.")] = True,
    out: options.ListFile = None,
) -> None:
    """Put files in the line's bucket. Run it again to go on with a manifest that was interrupted."""
    from paraph.batch.manifest import Manifest

    if signer and not (manifest or enroll) and _are_cash_letters([signer, *(files or ())]):
        signer, files = "", [signer, *(files or ())]
    options.check_files_or_manifest(signer, files, manifest)
    options.check_out(out, manifest)
    if (batch and enroll) or (out and not enroll):
        raise BadParameter("--batch is for scans, and --out for --enroll.")
    claim = options.claim_of(signer, signers, need, policy, profile, household)
    if manifest is None:
        _send_files(_entries(files or [], claim), enroll, batch, urgent)
    elif enroll:
        raise Exit(0 if _send_cards(Manifest.read(manifest), wait, out) else 1)
    else:
        raise Exit(0 if _send_scans(Manifest.read(manifest, claim), batch, urgent) else 1)


def _send_scans(manifest: Manifest, batch: str | None, is_urgent: bool) -> bool:
    """Whether every row was sent."""
    from shlex import quote

    from paraph.common.workflows.manifests import Receipt, delivery_of, send_scans

    with connected_line() as line:
        delivery = delivery_of(line, manifest, batch)
        receipt = Receipt.of(delivery, with_progress(send_scans(line, delivery, is_urgent), delivery.rows, "Uploading"))
    sys.stderr.writelines(f"{printable(fault)}\n" for fault in receipt.bad_rows + receipt.warnings)
    print(f"Sent: {receipt.sent:,}. Sent before: {receipt.sent_before:,}. Bad rows: {len(receipt.bad_rows):,}.")
    print(printable(f"For the list: paraph batch {quote(receipt.batch)} --wait"))
    return not receipt.bad_rows


def _send_cards(manifest: Manifest, waits: bool, out: Path | None) -> bool:
    from paraph.common.workflows.enrolling.manifests import Enrolment
    from paraph.workers.cli.listings import report_attention

    with connected_line() as line:
        enrolment = Enrolment(line, manifest)
        for _ in with_progress(enrolment.send(), enrolment.signers, "Uploading"):
            pass
        standings = with_progress(enrolment.standings(math.inf if waits else 0), enrolment.signers, "Learning")
        return report_attention(standings, manifest.sheet.columns, out)


def _send_files(entries: list[Entry], are_specimens: bool, batch: str | None, is_urgent: bool) -> None:
    """Prints their keys. Without a batch it needs only the object store."""
    from paraph.common.stores.buckets import ENROLLMENTS, SCANS
    from paraph.common.workflows.manifests import URGENT, expect_files, key_of, metadata_of

    if are_specimens:
        from paraph.common.workflows.enrolling.waiting import together

        bucket, metadata = ENROLLMENTS, together(len(entries))
    else:
        bucket, metadata = SCANS, metadata_of(entries[0], batch) | ({URGENT: "true"} if is_urgent else {})
    with connected_line(must_be_open=bool(batch)) as line:
        if batch:
            expect_files(line, batch, entries)
        for entry in with_progress(entries, len(entries), "Uploading"):
            with entry.path.open("rb") as file:
                line.buckets.put(bucket, key_of(entry), file if file.seekable() else file.read(), metadata)
            print(f"{line.buckets.names[bucket]}/{printable(key_of(entry))}")


def _entries(files: list[str], claim: Claim) -> list[Entry]:
    from paraph.batch.manifest import entries_of

    if missing := [file for file in files if not Path(file).exists()]:
        raise BadParameter(f"There is no file {missing[0]}.")
    return entries_of(files, claim)


def _are_cash_letters(files: list[str]) -> bool:
    from paraph.batch.manifest import NOTHING_CLAIMED, entries_of

    are_there = all(Path(file).exists() for file in files)
    return are_there and all(entry.is_cash_letter() for entry in entries_of(files, NOTHING_CLAIMED))
