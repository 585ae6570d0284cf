"""Column types that behave alike in SQLite and in PostgreSQL."""

import hashlib
from datetime import UTC, datetime

from sqlalchemy import BigInteger, DateTime, Dialect, Integer, Text, TypeDecorator

LONGEST_NAME_BYTES = 2000  # PostgreSQL cannot index a value of more than about 2,700 bytes

Ascii = Text().with_variant(Text(collation="C"), "postgresql")  # sorts by bytes on both databases
Position = BigInteger().with_variant(Integer(), "sqlite")  # SQLite makes only an INTEGER key its rowid


class AnyText(TypeDecorator[str]):
    """Text from users. PostgreSQL refuses NUL characters, so they are escaped in a way that keeps the sort order."""

    impl, cache_ok = Ascii, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\1", "\1\3").replace("\0", "\1\2")

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\1\2", "\0").replace("\1\3", "\1")


class Name(AnyText):
    """Text from users that is indexed. A value that is too long for that is cut, and ends in its digest."""

    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value and len(encoded := value.encode()) > LONGEST_NAME_BYTES:
            value = value[:100] + hashlib.sha256(encoded).hexdigest()
        return super().process_bind_param(value, dialect)


class Moment(TypeDecorator[datetime]):
    """Stored in UTC without a zone, since SQLite keeps none."""

    impl, cache_ok = DateTime, True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)
