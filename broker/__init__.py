"""The Celery app, its queues and its result backend."""
