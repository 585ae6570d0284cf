"""The tables. A change here needs a revision in migrations/versions."""

from functools import partial

from sqlalchemy import JSON, BigInteger, Boolean, Double, Index, Integer, LargeBinary, MetaData, Table, Text
from sqlalchemy import Column as Optional

from paraph.common.stores.sql.columns import AnyText, Ascii, Moment, Name, Position

Column = partial(Optional, nullable=False)
Key = partial(Optional, primary_key=True, autoincrement=False)
metadata = MetaData()

state = Table("state", metadata, Key("name", Ascii), Column("value", Text))

results = Table(
    "results",
    metadata,
    Key("position", Position),
    Column("id", Ascii),
    Column("decision", Ascii),
    Column("file_name", Name),
    Column("finished_at", Moment),
    Column("hour", Integer),
    Column("number_in_hour", Integer),  # a serial number among the hour's results with this decision
    Optional("version", Text),  # the scan's current version id, which a restore or a second upload changes
    Column("is_due", Boolean),  # to be run again
    Column("record", Text),  # the ScanResult, as JSON
    Optional("batch", Name),
    Index("results_by_id", "id", unique=True),
    Index("results_by_decision", "decision", "position"),
    Index("results_by_file_name", "file_name", "position"),
    Index("results_by_batch", "batch", "position"),
    Index("results_by_time", "finished_at"),
    Index("results_by_hour", "decision", "hour", "number_in_hour"),
)
Index("results_due", results.c.position, sqlite_where=results.c.is_due == True, postgresql_where=results.c.is_due)  # noqa: E712
result_signers = Table("result_signers", metadata, Key("signer", Name), Key("position", BigInteger))
# A table of its own and a narrow one, since a search for part of a word reads all of it.
result_texts = Table("result_texts", metadata, Key("position", Position), Column("text", AnyText))
finished_uploads = Table("finished_uploads", metadata, Key("id", Ascii))
imprints = Table(
    "imprints",
    metadata,
    Key("signer", Name),
    Key("position", BigInteger),
    Column("result", Ascii),
    Column("codes", LargeBinary),  # a msgpack list, with one for each signature
)

batches = Table(
    "batches",
    metadata,
    Key("name", Name),
    Column("opened_at", Moment),
    Column("changed_at", Moment),
    Optional("letter", Ascii),  # the id of the cash letter after which the line named it
    Index("batches_by_time", "opened_at"),
    Index("batches_by_letter", "letter"),
)
batch_deliveries = Table("batch_deliveries", metadata, Key("batch", Name), Key("name", Name), Column("files", Integer))
batch_items = Table(
    "batch_items",
    metadata,
    Key("id", Ascii),  # its result's, or its job's until that is known
    Column("batch", Name),
    Column("received_at", Moment),
    Column("item", Integer),  # in its cash letter, or 0
    Column("lacking", Integer),  # how many cheques it stands for that its cash letter lacks, or 0
    Optional("cents", BigInteger),
    Optional("problem", AnyText),  # with its delivery
    Optional("unsent_from", Name),  # the delivery, for a manifest's row that never became a scan
    Optional("record", Text),  # the Upload, as JSON, while it has no result
    Index("batch_items_in_order", "batch", "received_at", "item", "id"),
)

# An account's number is kept without its leading zeros. Its routing number is empty where that is not known.
mandates = Table("mandates", metadata, Key("number", Name), Key("routing", Name), Column("record", Text))
routing_rules = Table(
    "routing_rules", metadata, Key("routing", Name), Column("serial", Ascii), Optional("digits", Integer)
)
presentments = Table(
    "presentments",
    metadata,
    Key("number", Name),
    Key("serial", Name),
    Key("routing", Name),
    Column("result", Ascii),
    Column("presented_at", Moment),
)
# The accounts that each `unknown_signer` result may be drawn on, so that a mandate or an enrolment wakes it.
awaited_accounts = Table(
    "awaited_accounts",
    metadata,
    Key("position", BigInteger),
    Key("number", Name),
    Column("routing", Name),
    Index("awaited_accounts_by_number", "number"),
)

cases = Table(  # only those that wait
    "cases",
    metadata,
    Key("id", Ascii),
    Optional("signer", Name),
    Column("rank", Double),
    Optional("holder", AnyText),
    Optional("held_until", Moment),
    Optional("holders_session", Ascii),
    Optional("holders_desk", Ascii),
    Optional("first_reviewer", AnyText),  # whose decision waits for a second person's
    Index("cases_by_rank", "rank", "id"),
    Index("cases_by_signer", "signer"),
)
reviews = Table(
    "reviews",
    metadata,
    Key("id", Ascii),
    Key("revision", Integer),
    Column("is_latest", Boolean),
    Column("decided_at", Moment),
    Column("day", Ascii),
    Column("machine_decision", Ascii),
    Column("decision", Ascii),  # accept, reject, or pending while it waits for a second person
    Column("is_audit", Boolean),
    Column("record", Text),  # the Review, as JSON
    Index("reviews_by_time", "decided_at", "id", "revision"),
    Index("reviews_by_day", "is_latest", "day", "machine_decision", "decision"),
)
backlog_readings = Table(
    "backlog_readings", metadata, Key("hour", Integer), Column("scans", Integer), Column("cases", Integer)
)

signers = Table(
    "signers",
    metadata,
    Key("name", Name),
    Column("revision", Ascii),
    Column("is_stale", Boolean),
    Column("changed_at", Moment),
    Column("is_established", Boolean),
    Column("is_disputed", Boolean),
    Column("is_being_erased", Boolean),
    Optional("template", Ascii),
    Column("is_copied", Boolean),
    Column("basis", Ascii),
    Column("warnings", JSON),
    Optional("problem", AnyText),
    Column("has_failed", Boolean),
    Column("folded", Name, server_default=""),  # the name without case and accents
    Column("model", Ascii, server_default=""),
    Index("signers_by_model", "model"),
    Index("signers_by_folded_name", "folded"),
    Index("signers_by_staleness", "is_stale"),
    Index("signers_by_dispute", "is_disputed"),
)
samples = Table(
    "samples",
    metadata,
    Key("id", Ascii),
    Column("signer", Name),
    Column("number", Integer),
    Column("name", AnyText),
    Column("file", Ascii),
    Column("place", Integer),
    Column("judged", Ascii),
    Column("status", Ascii),
    Optional("fit", Double),
    Column("note", AnyText),
    Optional("imprint", LargeBinary),
    Column("origin", Ascii),
    Column("is_present", Boolean),
    Optional("kept_from", Ascii),
    Optional("vouched_after", Integer),
    Column("arrived_at", Moment),
    Index("samples_by_signer", "signer", "number", unique=True),
    Index("samples_by_case", "kept_from"),
)
# What was last seen in the bucket `enrollments`: a digest of each folder's listing, and of each version's content.
specimen_folders = Table(
    "specimen_folders",
    metadata,
    Key("folder", Name),
    Column("signer", Name),
    Column("digest", Ascii),
    Index("specimen_folders_by_signer", "signer"),
)
specimen_versions = Table(
    "specimen_versions", metadata, Key("signer", Name), Key("identity", Ascii), Column("file", Ascii)
)
erasures = Table("erasures", metadata, Key("signer_id", Ascii), Key("erased_at", Moment), Column("erased_by", AnyText))

accounts = Table("accounts", metadata, Key("name", Name), Column("role", Ascii), Column("password_hash", Text))
tokens = Table(
    "tokens",
    metadata,
    Key("digest", Ascii),
    Column("name", Name),
    Column("role", Ascii),
    Column("made_at", Moment),
)
policies = Table(
    "policies",
    metadata,
    Key("name", Name),
    Column("stricter_by", Double),
    Column("always_review", Boolean),
    Column("two_to_reject", Boolean),
)
reasons = Table("reasons", metadata, Key("code", Ascii), Column("text", AnyText))
