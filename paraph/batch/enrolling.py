"""A manifest's signers into a folder. A template records its files, so a second run learns only what is left."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from paraph import limits
from paraph.batch.attention import Standing, problems_with
from paraph.batch.manifest import Entry, contents_of
from paraph.enrollment.learning import Sample, build_template, read_samples
from paraph.errors import ConfigurationError, EnrollmentError, LimitError, TemplateError, UnreadableError
from paraph.folder_store import FolderStore
from paraph.methods import method_named
from paraph.template import Template

TAKEN = "They are enrolled already, from other files, and stay so. To discard that template, add --replace."


def enroll_signer(store: FolderStore, method: str, replaces: bool, entries: Sequence[Entry]) -> Standing:
    """`entries` are all of one signer's rows."""
    first, template = entries[0], None
    contents, problems = contents_of(entries)
    try:
        files = _digest_of(content for _, content in contents)
        digest = f"{files} {method} {method_named(method).matcher.fingerprint()}"
        template = _stored(store, first.claim.signer, replaces)
        if template and not replaces:
            problems += [] if template.specimen_digest.startswith(files) else [TAKEN]
        elif contents and not (template and template.specimen_digest == digest):
            template = replace(build_template(_samples_in(contents), method), specimen_digest=digest)
            store.put(first.claim.signer, template)
    except ConfigurationError, OSError:
        raise  # it would fail every other signer too
    except (EnrollmentError, LimitError, TemplateError) as error:
        problems.append(first.at_its_line(error))
    except Exception as error:
        problems.append(first.at_its_line(f"paraph failed on this signer: {error!r}"))
    if template is None:
        return Standing(first.claim.signer, first.line, 0, problems, cells=first.cells)
    problems += problems_with(template.samples)
    return Standing(first.claim.signer, first.line, template.references, problems, [*template.warnings], first.cells)


def _stored(store: FolderStore, signer: str, replaces: bool) -> Template | None:
    try:
        return store.get(signer) if signer in store else None
    except TemplateError:
        if replaces:
            return None
        raise


def _samples_in(contents: Iterable[tuple[Entry, bytes]]) -> list[Sample]:
    samples = []
    for entry, content in contents:
        try:
            samples += read_samples(content, entry.name)
        except UnreadableError as error:
            samples.append(Sample(entry.name, None, entry.at_its_line(error)))
        limits.SAMPLES.check(len(samples))
    return samples


def _digest_of(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(content).digest() for content in contents))).hexdigest()[:32]
