"""The first tables, of release 0.2. Alembic wrote this from schema.py."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0001", None

Ascii = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Position = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("name", Ascii, autoincrement=False, nullable=False),
        sa.Column("role", Ascii, nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "backlog_readings",
        sa.Column("hour", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("scans", sa.Integer(), nullable=False),
        sa.Column("cases", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("hour"),
    )
    op.create_table(
        "cases",
        sa.Column("id", Ascii, autoincrement=False, nullable=False),
        sa.Column("signer", Ascii, nullable=True),
        sa.Column("rank", sa.Double(), nullable=False),
        sa.Column("holder", Ascii, nullable=True),
        sa.Column("held_until", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("cases_by_rank", "cases", ["rank", "id"])
    op.create_index("cases_by_signer", "cases", ["signer"])
    op.create_table(
        "erasures",
        sa.Column("signer_id", Ascii, autoincrement=False, nullable=False),
        sa.Column("erased_at", sa.DateTime(), autoincrement=False, nullable=False),
        sa.Column("erased_by", Ascii, nullable=False),
        sa.PrimaryKeyConstraint("signer_id", "erased_at"),
    )
    op.create_table(
        "finished_uploads", sa.Column("id", Ascii, autoincrement=False, nullable=False), sa.PrimaryKeyConstraint("id")
    )
    op.create_table(
        "imprints",
        sa.Column("signer", Ascii, autoincrement=False, nullable=False),
        sa.Column("position", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("result", Ascii, nullable=False),
        sa.Column("codes", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("signer", "position"),
    )
    op.create_table(
        "policies",
        sa.Column("name", Ascii, autoincrement=False, nullable=False),
        sa.Column("stricter_by", sa.Double(), nullable=False),
        sa.Column("always_review", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "result_signers",
        sa.Column("signer", Ascii, autoincrement=False, nullable=False),
        sa.Column("position", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("signer", "position"),
    )
    op.create_table(
        "results",
        sa.Column("position", Position, autoincrement=False, nullable=False),
        sa.Column("id", Ascii, nullable=False),
        sa.Column("decision", Ascii, nullable=False),
        sa.Column("file_name", Ascii, nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=False),
        sa.Column("hour", sa.Integer(), nullable=False),
        sa.Column("number_in_hour", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=True),
        sa.Column("is_due", sa.Boolean(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("position"),
    )
    op.create_index("results_by_decision", "results", ["decision", "position"])
    op.create_index("results_by_file_name", "results", ["file_name", "position"])
    op.create_index("results_by_hour", "results", ["decision", "hour", "number_in_hour"])
    op.create_index("results_by_id", "results", ["id"], unique=True)
    op.create_index("results_by_time", "results", ["finished_at"])
    op.create_index(
        "results_due", "results", ["position"], sqlite_where=sa.text("is_due = 1"), postgresql_where=sa.text("is_due")
    )
    op.create_table(
        "reviews",
        sa.Column("id", Ascii, autoincrement=False, nullable=False),
        sa.Column("revision", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("is_latest", sa.Boolean(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
        sa.Column("day", Ascii, nullable=False),
        sa.Column("machine_decision", Ascii, nullable=False),
        sa.Column("decision", Ascii, nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", "revision"),
    )
    op.create_index("reviews_by_day", "reviews", ["is_latest", "day", "machine_decision", "decision"])
    op.create_index("reviews_by_time", "reviews", ["decided_at", "id", "revision"])
    op.create_table(
        "samples",
        sa.Column("id", Ascii, autoincrement=False, nullable=False),
        sa.Column("signer", Ascii, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", Ascii, nullable=False),
        sa.Column("file", Ascii, nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("judged", Ascii, nullable=False),
        sa.Column("status", Ascii, nullable=False),
        sa.Column("fit", sa.Double(), nullable=True),
        sa.Column("note", Ascii, nullable=False),
        sa.Column("imprint", sa.LargeBinary(), nullable=True),
        sa.Column("origin", Ascii, nullable=False),
        sa.Column("is_present", sa.Boolean(), nullable=False),
        sa.Column("kept_from", Ascii, nullable=True),
        sa.Column("vouched_after", sa.Integer(), nullable=True),
        sa.Column("arrived_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("samples_by_case", "samples", ["kept_from"])
    op.create_index("samples_by_signer", "samples", ["signer", "number"], unique=True)
    op.create_table(
        "signers",
        sa.Column("name", Ascii, autoincrement=False, nullable=False),
        sa.Column("revision", Ascii, nullable=False),
        sa.Column("is_stale", sa.Boolean(), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.Column("is_established", sa.Boolean(), nullable=False),
        sa.Column("is_disputed", sa.Boolean(), nullable=False),
        sa.Column("is_being_erased", sa.Boolean(), nullable=False),
        sa.Column("template", Ascii, nullable=True),
        sa.Column("is_copied", sa.Boolean(), nullable=False),
        sa.Column("basis", Ascii, nullable=False),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("problem", Ascii, nullable=True),
        sa.Column("has_failed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_index("signers_by_dispute", "signers", ["is_disputed"])
    op.create_index("signers_by_staleness", "signers", ["is_stale"])
    op.create_table(
        "specimen_folders",
        sa.Column("folder", Ascii, autoincrement=False, nullable=False),
        sa.Column("signer", Ascii, nullable=False),
        sa.Column("digest", Ascii, nullable=False),
        sa.PrimaryKeyConstraint("folder"),
    )
    op.create_index("specimen_folders_by_signer", "specimen_folders", ["signer"])
    op.create_table(
        "specimen_versions",
        sa.Column("signer", Ascii, autoincrement=False, nullable=False),
        sa.Column("identity", Ascii, autoincrement=False, nullable=False),
        sa.Column("file", Ascii, nullable=False),
        sa.PrimaryKeyConstraint("signer", "identity"),
    )
    op.create_table(
        "state",
        sa.Column("name", Ascii, autoincrement=False, nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "tokens",
        sa.Column("digest", Ascii, autoincrement=False, nullable=False),
        sa.Column("name", Ascii, nullable=False),
        sa.Column("role", Ascii, nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
