"""What a sender asks of one document: who must have signed it, and how it is to be judged."""

from collections.abc import Sequence
from dataclasses import dataclass

NAMED_TWICE = "`signers` names someone twice, and one person cannot count as two."


@dataclass(frozen=True)
class Claim:
    signer: str  # beside `signers` it may be a mere account
    signers: tuple[str, ...] = ()  # of a joint account
    need: str | None = None  # how many of them: any, all or a number
    policy: str | None = None
    profile: str | None = None
    household: tuple[str, ...] = ()  # other signers at the address

    @property
    def names(self) -> list[str]:
        return [*dict.fromkeys(filter(None, [self.signer, *self.signers]))]

    @property
    def members(self) -> list[str]:
        """Those of the household who are not meant to sign."""
        return [member for member in dict.fromkeys(self.household) if member not in self.names]


def needed_of(need: str | None, holders: int) -> int | None:
    """How many of the holders must sign. None if `need` is not valid."""
    counts = {str(count): count for count in range(1, holders + 1)}
    return (counts | {"any": 1, "all": holders}).get((need or "all").strip().lower())


def doubt_about_signers(signers: Sequence[str], need: str | None, holders: int) -> str | None:
    if len(set(signers)) < len(signers):
        return NAMED_TWICE
    if needed_of(need, holders) is None:
        return f"`need` is {need!r}, and must be any, all or a number up to {holders}."
    return None
