"""Templates in a folder, one file for each signer."""

import hashlib
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize
from urllib.parse import quote

from paraph.errors import TemplateError, UnknownSignerError
from paraph.folders import stamp_of
from paraph.template import Template

READABLE_CHARACTERS = 100
MOST_ZEROS = 12
TEMPLATES_IN_MEMORY = 16


def file_name_of(signer: str) -> str:
    """A readable name with a digest. That keeps apart ids that are long, or that differ only in case."""
    encoded = quote(signer, safe="", errors="surrogateescape").replace(".", "%2E")
    return f"{encoded[:READABLE_CHARACTERS]}.{hashlib.sha256(encoded.encode()).hexdigest()[:16]}.paraph"


def file_names_of(signer: str) -> list[str]:
    """The names that the signer's file may have. New files get the first; earlier releases did not normalise ids."""
    return [*dict.fromkeys(map(file_name_of, (normalize("NFC", signer), normalize("NFD", signer), signer)))]


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, signer: str) -> bool:
        return bool(self._files_of(signer))

    def path_of(self, signer: str) -> Path:
        return self.folder / file_names_of(signer)[0]

    def put(self, signer: str, template: Template) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        template.save(self.path_of(signer))
        for other_spelling in file_names_of(signer)[1:]:
            (self.folder / other_spelling).unlink(missing_ok=True)

    def get(self, signer: str) -> Template:
        if template := self.find(signer):
            return template
        raise UnknownSignerError(self.why_unknown(signer))

    def find(self, signer: str) -> Template | None:
        files = self._files_of(signer)
        if len(files) > 1:
            raise TemplateError(
                f"{signer!r} has a template for each of two Unicode spellings: {files[0]} and {files[1]}. "
                "Delete one, or enrol again with --replace."
            )
        return _loaded(files[0], stamp_of(files[0])) if files else None

    def why_unknown(self, signer: str) -> str:
        cause = f"{self.folder} has no template for {signer!r}."
        padded = ("0" * zeros + signer for zeros in range(1, MOST_ZEROS + 1)) if signer.isdecimal() else ()
        if likely := next((one for one in padded if one in self), None):
            return f"{cause} It has one for {likely!r}, so a spreadsheet may have dropped the zeros."
        return f"{cause} Enrol the signer first."

    def stamp_of(self, signer: str) -> list[tuple[int, ...]]:
        """Changes whenever the signer's template does."""
        return [*map(stamp_of, self._files_of(signer))]

    def _files_of(self, signer: str) -> list[Path]:
        return [self.folder / name for name in file_names_of(signer) if (self.folder / name).exists()]


@lru_cache(maxsize=TEMPLATES_IN_MEMORY)
def _loaded(file: Path, _stamp: tuple[int, ...]) -> Template:
    return Template.load(file)
