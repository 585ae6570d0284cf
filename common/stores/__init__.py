"""Where things are kept: files in buckets, facts in the database, and work under way in Redis."""
