"""What can be exported, and how."""

from enum import StrEnum


class Records(StrEnum):
    RESULTS = "results"  # each with its latest review
    REVIEWS = "reviews"  # corrections and specimens included


class Format(StrEnum):
    CSV = "csv"
    JSON_LINES = "jsonl"
