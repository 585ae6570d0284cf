"""Notes for each signer which model the stored template is from."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0004", "0003"

Ascii = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("signers", sa.Column("model", Ascii, server_default="", nullable=False))
    op.create_index("signers_by_model", "signers", ["model"])
