"""After a model upgrade, stores each template as the new model sees it.

A template from an older model still works, but its references go through the new model whenever it is loaded. Storing
the outcome saves that time and changes no score. The template keeps its id and its method, and no scan has to wait.
"""

from contextlib import suppress
from dataclasses import replace

from paraph.common.stores.line import Line
from paraph.errors import TemplateError
from paraph.methods import DEFAULT_METHOD, method_named


def installed_model() -> str:
    """The fingerprint of the default method's networks. The other methods' templates depend on no model."""
    return method_named(DEFAULT_METHOD).matcher.fingerprint()


def relearn_if_outdated(line: Line, name: str) -> None:
    """Only for the job that holds the signer's lease, so that no newer template is overwritten."""
    with line.database.read() as db:
        signer = db.signers.get(name)
    if not signer.is_known or signer.model == installed_model():
        return
    with suppress(TemplateError):  # a damaged template is reported by the next scan or enrolment
        template = line.templates.relearned(name)
        if template and template.id == signer.template:
            # Marked as the line's own. If the signer is erased meanwhile, it is then deleted and not adopted.
            line.templates.put(name, replace(template, specimen_digest=line.ids.signer(name)))
    note_model(line, name)


def note_model(line: Line, name: str) -> None:
    with line.database.write() as db:
        db.signers.note_model(name, installed_model())
