"""Mandates, routing rules, presentments and batches."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0002", "0001"

Ascii = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "awaited_accounts",
        sa.Column("position", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("number", Ascii, autoincrement=False, nullable=False),
        sa.Column("routing", Ascii, nullable=False),
        sa.PrimaryKeyConstraint("position", "number"),
    )
    op.create_index("awaited_accounts_by_number", "awaited_accounts", ["number"], unique=False)
    op.create_table(
        "batch_deliveries",
        sa.Column("batch", Ascii, autoincrement=False, nullable=False),
        sa.Column("name", Ascii, autoincrement=False, nullable=False),
        sa.Column("files", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("batch", "name"),
    )
    op.create_table(
        "batch_items",
        sa.Column("id", Ascii, autoincrement=False, nullable=False),
        sa.Column("batch", Ascii, nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("lacking", sa.Integer(), nullable=False),
        sa.Column("cents", sa.BigInteger(), nullable=True),
        sa.Column("problem", Ascii, nullable=True),
        sa.Column("unsent_from", Ascii, nullable=True),
        sa.Column("record", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("batch_items_in_order", "batch_items", ["batch", "received_at", "item", "id"], unique=False)
    op.create_table(
        "batches",
        sa.Column("name", Ascii, autoincrement=False, nullable=False),
        sa.Column("opened_at", sa.DateTime(), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.Column("letter", Ascii, nullable=True),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_index("batches_by_letter", "batches", ["letter"], unique=False)
    op.create_index("batches_by_time", "batches", ["opened_at"], unique=False)
    op.create_table(
        "mandates",
        sa.Column("number", Ascii, autoincrement=False, nullable=False),
        sa.Column("routing", Ascii, autoincrement=False, nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", "routing"),
    )
    op.create_table(
        "presentments",
        sa.Column("number", Ascii, autoincrement=False, nullable=False),
        sa.Column("serial", Ascii, autoincrement=False, nullable=False),
        sa.Column("routing", Ascii, autoincrement=False, nullable=False),
        sa.Column("result", Ascii, nullable=False),
        sa.Column("presented_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("number", "serial", "routing"),
    )
    op.create_table(
        "routing_rules",
        sa.Column("routing", Ascii, autoincrement=False, nullable=False),
        sa.Column("serial", Ascii, nullable=False),
        sa.Column("digits", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("routing"),
    )
    op.add_column("results", sa.Column("batch", Ascii, nullable=True))
    op.create_index("results_by_batch", "results", ["batch", "position"], unique=False)
