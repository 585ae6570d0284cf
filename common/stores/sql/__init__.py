"""The database. It is the single source of truth for everything except the files."""
