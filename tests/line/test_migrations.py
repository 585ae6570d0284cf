"""What an earlier release stored is brought up to this one."""

from alembic import command
from sqlalchemy import create_engine, text

from paraph.common.records.cases import Kind
from paraph.common.records.scans import ScanResult, now
from paraph.common.stores.sql.database import Transaction
from paraph.common.stores.sql.migrations import configured, migrate

INSERT = text(
    "INSERT INTO results (position, id, decision, file_name, finished_at, hour, number_in_hour, is_due, record) "
    "VALUES (:position, :id, :decision, 'scan', :finished_at, 0, 1, FALSE, :record)"
)


def test_uncompared_results_reach_the_desk_and_waiting_accepts_stay_audits():
    decisions = {"drawn": "accept", "passed": "accept", "stranger": "unknown_signer", "broken": "unreadable"}
    with create_engine("sqlite://").begin() as connection:
        command.upgrade(configured(connection), "0001")
        for position, (name, decision) in enumerate(decisions.items(), 1):
            result = ScanResult(id=name, key="scan", version=None, etag="", signer=None, decision=decision, reason="")
            row = {"position": position, "id": name, "decision": decision, "finished_at": str(now())}
            connection.execute(INSERT, row | {"record": result.model_dump_json(exclude={"audit"})})
        connection.execute(text("INSERT INTO cases (id, rank) VALUES ('drawn', 0)"))
        migrate(connection)
        db = Transaction(connection)
        waiting = [(case.id, case.kind) for case in db.cases.waiting(0, 10)]
        assert waiting == [("drawn", Kind.AUDIT), ("stranger", Kind.DOCUMENT), ("broken", Kind.DOCUMENT)]
        assert not db.results.get("passed").audit
