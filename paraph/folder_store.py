"""Templates in a folder, one file for each signer."""

import hashlib
from pathlib import Path
from urllib.parse import quote

from paraph.errors import UnknownSignerError
from paraph.template import Template

READABLE_CHARACTERS = 100


def file_name_of(signer: str) -> str:
    """The digest keeps long ids apart, and ids that differ only in case where the file system ignores it."""
    encoded = quote(signer, safe="", errors="surrogateescape").replace(".", "%2E")
    return f"{encoded[:READABLE_CHARACTERS]}.{hashlib.sha256(encoded.encode()).hexdigest()[:16]}.paraph"


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, signer: str) -> bool:
        return self.path_of(signer).exists()

    def path_of(self, signer: str) -> Path:
        return self.folder / file_name_of(signer)

    def put(self, signer: str, template: Template) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        template.save(self.path_of(signer))

    def get(self, signer: str) -> Template:
        try:
            return Template.load(self.path_of(signer))
        except FileNotFoundError:
            raise UnknownSignerError(f"{self.folder} has no template for {signer!r}. Enrol the signer first.") from None
