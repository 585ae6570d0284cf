"""The database, which is the one home of every fact."""
