"""The folded texts by which results and signers are searched."""

import sqlalchemy as sa
from alembic import op

from paraph.common.records.scans import ScanResult
from paraph.common.records.searching import folded, searched_text
from paraph.common.stores.sql.columns import AnyText, Ascii, Name, Position

revision, down_revision = "0003", "0002"

ROWS = 1000


def upgrade() -> None:
    run = op.get_bind().execute
    texts = op.create_table(
        "result_texts",
        sa.Column("position", Position, autoincrement=False, primary_key=True),
        sa.Column("text", AnyText, nullable=False),
    )
    results = sa.table("results", sa.column("position", Position), sa.column("record"))
    page, after = sa.select(results).order_by(results.c.position).limit(ROWS), 0
    while rows := run(page.where(results.c.position > after)).all():
        read = ((position, ScanResult.model_validate_json(record)) for position, record in rows)
        run(sa.insert(texts), [{"position": position, "text": searched_text(result)} for position, result in read])
        after = rows[-1].position

    op.add_column("signers", sa.Column("folded", Ascii, nullable=False, server_default=""))
    signers = sa.table("signers", sa.column("name", Name), sa.column("folded", Name))
    if names := run(sa.select(signers.c.name)).scalars().all():
        filling = sa.update(signers).where(signers.c.name == sa.bindparam("known"))
        run(filling, [{"known": name, "folded": folded(name)} for name in names])
    op.create_index("signers_by_folded_name", "signers", ["folded"])
