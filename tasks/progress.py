"""What the steps of one chain hand to each other.

A document may have hundreds of signatures and many signers. So whatever belongs to a signature is sent once, and only
the comparisons are sent for each signer.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from paraph import steps
from paraph.ink.ink import Ink
from paraph.packing import packable
from paraph.steps import Work, Works
from paraph.template import Template

Templates = Mapping[str, Template]  # by signer
MOST_OVERLAYS = 100  # in one message. An overlay takes tens of kilobytes, and its features about a hundred bytes


@packable("progress")
@dataclass(eq=False)
class Progress:
    signatures: dict[str, list[Work]]  # by method, since preprocessing does not depend on the signer
    values: dict[str, list[Any]] = field(default_factory=dict)  # by signer: each signature's overlay, or its features
    has_features: bool = False

    @classmethod
    def preprocess(cls, templates: Templates, inks: Iterable[Ink]) -> Progress:
        by_method = steps.preprocess_for_all({template.method: template for template in templates.values()}, inks)
        return cls({method: list(works) for method, works in by_method.items()})

    def overlay(self, templates: Templates) -> None:
        """Where the overlays would be too large to send, each is reduced to its features at once."""
        count = len(next(iter(self.signatures.values())))
        self.has_features = count * len(templates) > MOST_OVERLAYS
        self.values = {signer: [] for signer in templates}
        for place in range(count):
            for signer, template in templates.items():
                work = steps.overlay(template, self.signatures[template.method][place])
                self.values[signer].append((steps.extract(template, work) if self.has_features else work).value)
            for works in self.signatures.values():
                works[place] = replace(works[place], value=None)  # no later step needs the preprocessed signature

    def extract(self, templates: Templates) -> None:
        if not self.has_features:
            for signer, works in self.works(templates).items():
                self.values[signer] = [steps.extract(templates[signer], work).value for work in works]
            self.has_features = True

    def works(self, templates: Templates) -> Works:
        return {
            signer: [
                replace(work, value=value)
                for work, value in zip(self.signatures[template.method], self.values[signer], strict=True)
            ]
            for signer, template in templates.items()
        }

    def fits(self, template: Template) -> bool:
        """False where a worker with other models began the chain."""
        return all(steps.fits(template, work) for work in self.signatures[template.method])
