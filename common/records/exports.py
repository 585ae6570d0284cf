"""What can be exported, and how."""

from codecs import BOM_UTF8
from enum import StrEnum


class Records(StrEnum):
    RESULTS = "results"  # each with its latest review
    REVIEWS = "reviews"  # corrections and specimens included
    CONTACTS = "contacts"  # the signers of rejected documents


class Format(StrEnum):
    CSV = "csv"
    JSON_LINES = "jsonl"
    XLSX = "xlsx"

    @property
    def mark(self) -> bytes:
        """What must stand first in a file for Excel to read it as UTF-8."""
        return BOM_UTF8 if self is Format.CSV else b""
