"""Holds that belong to one open desk, rejections by two people, their reasons, and the mark of an audit draw."""

import json
from datetime import datetime

import sqlalchemy as sa
from alembic import op

from paraph.common.stores.sql.columns import Name

revision, down_revision = "0005", "0004"

Ascii = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
URGENT_LEAD_SECONDS = 1e9


def upgrade() -> None:
    op.create_table(
        "reasons",
        sa.Column("code", Ascii, autoincrement=False, nullable=False),
        sa.Column("text", Ascii, nullable=False),
        sa.PrimaryKeyConstraint("code"),
    )
    op.add_column("policies", sa.Column("two_to_reject", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("reviews", sa.Column("is_audit", sa.Boolean(), nullable=False, server_default=sa.false()))
    for column in ("holders_session", "holders_desk", "first_reviewer"):
        op.add_column("cases", sa.Column(column, Ascii, nullable=True))
    _mark_audit_draws()
    _open_uncompared()


def _mark_audit_draws() -> None:
    """Until now an accept counted as drawn if it waited at the desk or had been reviewed."""
    run = op.get_bind().execute
    run(sa.text("UPDATE reviews SET is_audit = TRUE WHERE machine_decision = 'accept'"))
    drawn = "decision = 'accept' AND id IN (SELECT id FROM cases UNION SELECT id FROM reviews)"
    for result, record in run(sa.text(f"SELECT id, record FROM results WHERE {drawn}")).all():
        marked = json.dumps(json.loads(record) | {"audit": True})
        run(sa.text("UPDATE results SET record = :record WHERE id = :id"), {"record": marked, "id": result})


def _open_uncompared() -> None:
    run, cases = op.get_bind().execute, sa.table("cases", sa.column("id"), sa.column("signer", Name), sa.column("rank"))
    uncompared = "decision IN ('unknown_signer', 'unreadable', 'failed') AND id NOT IN (SELECT id FROM reviews)"
    for record in run(sa.text(f"SELECT record FROM results WHERE {uncompared}")).scalars():
        result = json.loads(record)
        rank = datetime.fromisoformat(result["received_at"]).timestamp() - URGENT_LEAD_SECONDS * result["urgent"]
        run(cases.insert(), {"id": result["id"], "signer": result["signer"], "rank": rank})
