"""Reads into the database what release 0.1 kept in its buckets. Each part skips what it has done before."""
