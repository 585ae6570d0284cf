"""The Celery tasks, and the chain that they form."""
