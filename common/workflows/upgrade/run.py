"""The parts of the upgrade, in their order. Nothing in the buckets is changed or deleted."""

from collections.abc import Callable
from itertools import chain

from paraph.common.stores.ids import Ids
from paraph.common.stores.line import Line
from paraph.common.workflows.upgrade.registries import import_histories, import_registries
from paraph.common.workflows.upgrade.results import import_results, import_reviews, import_webhook_cursor
from paraph.common.workflows.upgrade.signers import dispute_copied_twins, import_signers


def upgrade(line: Line, ids: Ids, report: Callable[[str], None]) -> None:
    report("Reading release 0.1's accounts, reviews and results into the database...")
    import_registries(line)
    import_reviews(line)
    import_results(line, ids)
    import_webhook_cursor(line)
    report("Reading its signers...")
    for name in chain(import_signers(line, ids), dispute_copied_twins(line)):
        report(f"{name!r} has two Unicode spellings. A reviewer must start afresh with the right samples.")
    import_histories(line)
