"""The three stores: buckets for files, the database for all records, and Redis for work in progress."""
