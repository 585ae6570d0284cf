"""A spreadsheet that lists files, each with its signer and what else is claimed of it."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from unicodedata import normalize

from paraph import limits
from paraph.batch.regions import Region
from paraph.claims import Claim
from paraph.errors import LimitError, SheetError, UnreadableError
from paraph.folders import files_under
from paraph.scans import cash_letter
from paraph.sources import load
from paraph.spreadsheets import Row, Sheet

CLAIM_COLUMNS = ("signer", "signers", "need", "policy", "profile", "household")
CHEQUE_COLUMNS = ("routing", "account", "serial", "amount", "sequence")
KNOWN_COLUMNS = ("file", *CLAIM_COLUMNS, "page", "box", *CHEQUE_COLUMNS)
NOTHING_CLAIMED = Claim("")
TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One file, from a manifest's row or from the command line."""

    file: str  # as it was typed
    path: Path
    claim: Claim
    region: Region | None = None
    line: int | None = None
    cells: dict[str, str] = field(default_factory=dict)
    fault: str | None = None  # why the row cannot be used

    @property
    def name(self) -> str:
        return f"{self.path.name} {self.region}" if self.region else self.path.name

    def content(self) -> bytes:
        if self.fault:
            raise UnreadableError(self.fault)
        content = load(self.path)
        assert isinstance(content, bytes)
        return self.region.cut_from(content) if self.region else content

    def part(self, offset: int, length: int) -> bytes:
        with self.path.open("rb") as stream:
            stream.seek(offset)
            return stream.read(length)

    def is_cash_letter(self) -> bool:
        is_whole_file = not (self.fault or self.region) and self.path.is_file()
        return is_whole_file and cash_letter.recognises(self.part(0, cash_letter.HEAD_BYTES))

    def at_its_line(self, cause: object) -> str:
        return f"Line {self.line}: {cause}" if self.line else str(cause)


@dataclass(frozen=True)
class Manifest:
    path: Path
    sheet: Sheet
    defaults: Claim = NOTHING_CLAIMED  # for the cells that are empty
    root: Path | None = None  # no file outside it may be read

    @classmethod
    def read(cls, path: Path, defaults: Claim = NOTHING_CLAIMED, root: Path | None = None) -> Manifest:
        limits.BYTES.check(path.stat().st_size)
        sheet = Sheet(path.read_bytes(), ("file",), KNOWN_COLUMNS)
        if not {"signer", "signers", "account"} & {*sheet.columns}:
            raise SheetError(f"The file needs a column named signer. It has: {', '.join(sheet.columns)}")
        if not any(sheet):
            raise SheetError("The file names its columns, and has no rows below them.")
        return cls(path, sheet, defaults, root)

    def __iter__(self) -> Iterator[Entry]:
        for row in self.sheet:
            try:
                yield from self._entries_in(row)
            except (SheetError, OSError) as error:
                if _is_total(row):
                    continue
                claim = Claim(normalize("NFC", row.cells.get("signer", "")))
                fault = str(error).removeprefix(f"Line {row.line}: ")
                yield Entry(row.cells["file"], Path(row.cells["file"]), claim, None, row.line, row.cells, fault)

    def rows_of_signers(self) -> Counter[str]:
        return Counter(entry.claim.signer for entry in self)

    def by_signer(self, rows: Counter[str]) -> Iterator[list[Entry]]:
        """Each signer's entries together, as soon as they are complete. `rows` says how many each has."""
        waiting: dict[str, list[Entry]] = defaultdict(list)
        for entry in self:
            if not (signer := entry.claim.signer):
                yield [replace(entry, fault=entry.fault or "The column signer is empty.")]
                continue
            waiting[signer].append(entry)
            if len(waiting[signer]) == rows[signer]:
                yield waiting.pop(signer)
        yield from waiting.values()  # where a folder has changed since it was counted

    def _entries_in(self, row: Row) -> list[Entry]:
        row.name("file", is_needed=True)
        row.name("account")
        signers, household = (_names_in(row.name(column)) for column in ("signers", "household"))
        claim = Claim(
            row.name("signer"),
            signers or self.defaults.signers,
            row.count("need") or self.defaults.need,
            row.text("policy") or self.defaults.policy,
            row.text("profile") or self.defaults.profile,
            household or self.defaults.household,
        )
        entry = Entry(row.cells["file"], self._path_in(row), claim, Region.in_row(row), row.line, row.cells)
        return _with_folder_opened(entry)

    def _path_in(self, row: Row) -> Path:
        for path in (self.path.parent / spelling for spelling in _spellings_of(row.cells["file"])):
            is_there = os.path.isfile(path) or os.path.isdir(path)
            if is_there and (self.root is None or path.resolve().is_relative_to(self.root.resolve())):
                return path
        raise row.error(f"There is no file {row.cells['file']}. Paths are relative to the manifest.")


def entries_of(files: Iterable[str], claim: Claim) -> list[Entry]:
    """For a command's arguments."""
    return [entry for file in files for entry in _with_folder_opened(Entry(file, Path(file), claim))]


def contents_of(entries: Sequence[Entry]) -> tuple[list[tuple[Entry, bytes]], list[str]]:
    """One signer's specimens as far as they can be read, and what is wrong with the rest."""
    contents, problems = [], []
    try:
        limits.SAMPLES.check(len(entries))
    except LimitError as error:
        return [], [entries[0].at_its_line(error)]
    for entry in entries:
        try:
            contents.append((entry, entry.content()))
        except UnreadableError as error:
            problems.append(entry.at_its_line(error if entry.fault else f"{entry.file}: {error}"))
    return contents, problems


def _with_folder_opened(entry: Entry) -> list[Entry]:
    if not os.path.isdir(entry.path):
        return [entry]
    if not (paths := list(files_under(entry.path))):
        raise FileNotFoundError(f"The folder {entry.file} holds no files.")
    return [replace(entry, file=os.path.join(entry.file, path.relative_to(entry.path)), path=path) for path in paths]


def _is_total(row: Row) -> bool:
    """Its amount must not count as one more cheque's."""
    label = next(filter(None, row.cells.values()), "")
    is_about_nobody = not any(row.cells.get(column) for column in ("signer", "signers", "account"))
    return is_about_nobody and row.cells["file"] in ("", label) and TOTAL.fullmatch(label) is not None


def _spellings_of(file: str) -> Iterator[str]:
    """The manifest may come from Windows, with its backslashes, and the files from a Mac, with its accents apart."""
    yield file
    yield from (normalize(form, file.replace("\\", "/")) for form in ("NFC", "NFD"))


def _names_in(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, (name.strip() for name in cell.split(","))))
