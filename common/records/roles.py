from enum import StrEnum


class Role(StrEnum):
    CLERK = "clerk"  # enrols signers and submits documents
    REVIEWER = "reviewer"  # reads results, decides cases and keeps references
    ADMINISTRATOR = "administrator"  # all that, and erases signers and keeps policies
