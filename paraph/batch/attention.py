"""How each signer of a manifest stands after enrolling, in a folder or on the line."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from paraph.enrollment.reports import SampleReport, Status


@dataclass(frozen=True)
class Standing:
    signer: str
    line: int | None  # their first in the manifest
    references: int  # 0 where they have no template
    problems: list[str] = field(default_factory=list)  # with their rows and samples
    warnings: list[str] = field(default_factory=list)  # about their template, in the same words for everyone
    cells: dict[str, str] = field(default_factory=dict)  # of their first row
    is_learning: bool = False  # on the line, so nothing is known of their samples yet

    @property
    def needs_attention(self) -> bool:
        return bool(self.problems or self.warnings)


def problems_with(samples: Iterable[SampleReport]) -> list[str]:
    return [f"{sample.name}: {sample.note}" for sample in samples if sample.note and sample.status != Status.SUPERSEDED]
