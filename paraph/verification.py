from paraph import steps
from paraph.errors import UnreadableError
from paraph.results import Decision, Result
from paraph.sources import Source
from paraph.template import Template


def verify(template: Template, scan: Source) -> Result:
    """Tells whether the signature in `scan` is by the template's signer.

    Raises UnreadableError where the scan is no image, is damaged or is past a limit.
    """
    work = steps.preprocess(template, scan)
    if work is None:
        return steps.unsigned(template)
    return steps.classify(template, steps.extract(template, steps.overlay(template, work)))


def verdict_on(template: Template, scan: Source) -> Result:
    """For batches: an unreadable scan gets a result too."""
    try:
        return verify(template, scan)
    except UnreadableError as error:
        return Result(Decision.UNREADABLE, str(error))
