"""The arguments and options that several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from unicodedata import normalize

from typer import Argument, BadParameter, Option

if TYPE_CHECKING:
    from paraph.claims import Claim

SIGNER_HELP = "The signer's id: any text."


def _composed(text: str | None) -> str | None:
    return text and normalize("NFC", text)


Signer = Annotated[str, Argument(help=SIGNER_HELP, callback=_composed)]
SignerUnlessManifest = Annotated[str | None, Argument(help=SIGNER_HELP, callback=_composed)]
ManifestFile = Annotated[
    Path | None,
    Option(exists=True, dir_okay=False, metavar="FILE.csv", help="In place of the arguments: columns file and signer."),
]
Joint = Annotated[list[str] | None, Option("--joint", help="A signer of this joint account. Repeat it.")]
Need = Annotated[str | None, Option(help="How many must sign: any, all or a number. [default: all]")]
Household = Annotated[list[str] | None, Option(help="Another signer at the address. Repeat it.")]
Profile = Annotated[str | None, Option(help="Where the form is signed: a name in the file PARAPH_PROFILES.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]


def claim_of(
    signer: str | None,
    signers: Sequence[str] | None,
    need: str | None,
    policy: str | None,
    profile: str | None,
    household: Sequence[str] | None,
) -> Claim:
    from paraph.claims import Claim

    joint, members = (tuple(normalize("NFC", name) for name in names or ()) for names in (signers, household))
    return Claim(signer or "", joint, need, policy, profile, members)


def check_files_or_manifest(signer: str | None, files: Sequence[str] | None, manifest: Path | None) -> None:
    if not (signer is None if manifest else files):
        raise BadParameter("Give a signer and files, or else --manifest FILE.csv.")


def place_to_write(file: Path | None) -> Path | None:
    """Checked first, so that no long run ends with nowhere to put its outcome."""
    if file and not file.parent.is_dir():
        raise BadParameter(f"There is no folder {file.parent} to write {file.name} in.")
    return file


def check_out(out: Path | None, manifest: Path | None) -> None:
    if out and not manifest:
        raise BadParameter("It lists a manifest's rows, so give --manifest.", param_hint="--out")
    check_spares(manifest, out)


def check_spares(manifest: Path | None, file: Path | None) -> None:
    if manifest and file and file.exists() and file.samefile(manifest):
        raise BadParameter("That would overwrite the manifest. Name another file to write.")


ListFile = Annotated[
    Path | None, Option(dir_okay=False, metavar="FILE", callback=place_to_write, help="Write the list: .csv or .xlsx.")
]
